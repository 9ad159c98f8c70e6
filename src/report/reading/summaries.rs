//! Reads calls of the library's functions: totals, counts, extremes, sorting and the like.

use super::calls::Given;
use super::loops::{Items, UNKNOWN_NOUN};
use super::meaning::{Container, Kind, Meaning, Member, Shape};
use super::{Doubt, Reader};
use crate::report::wording::{counted, number};
use crate::syntax::Span;
use crate::syntax::tree::Static;

/// Functions of one list, and what their result is called.
const STATISTICS: &[(&str, &str)] = &[
    ("statistics.mean statistics.fmean numpy.mean", "mean"),
    ("statistics.median numpy.median", "median"),
    ("statistics.median_low", "low median"),
    ("statistics.median_high", "high median"),
    ("statistics.mode", "commonest"),
    ("statistics.stdev", "sample standard deviation"),
    ("statistics.pstdev numpy.std", "population standard deviation"),
    ("statistics.variance", "sample variance"),
    ("statistics.pvariance numpy.var", "population variance"),
    ("statistics.geometric_mean", "geometric mean"),
    ("statistics.harmonic_mean", "harmonic mean"),
    ("math.prod", "product"),
];

impl<'a> Reader<'a> {
    /// `None` for a function or a form of call that is not known here.
    pub(super) fn library_call(&mut self, name: &str, given: &Given<'a>, span: Span) -> Option<Meaning<'a>> {
        let statistic = STATISTICS.iter().find(|(functions, _)| functions.split(' ').any(|function| function == name));
        Some(match (name, &given.positional[..]) {
            ("sorted", [list]) => self.sorted(list, given, span),
            ("max" | "min", [list]) => {
                self.extreme(list, given, if name == "max" { "largest" } else { "smallest" }, span)
            }
            ("heapq.nlargest" | "heapq.nsmallest", [count, list]) => {
                self.top(count, list, given, name == "heapq.nlargest", span)
            }
            ("enumerate", [list, ..]) if given.has_only(&["start"]) => {
                let items = self.items_of(list, span);
                let item = self.tuple(vec![Meaning::default(), items.item.clone()]);
                self.list(Items { item, ..items })
            }
            ("dict", []) => {
                let dict = self.create(Container { kind: Kind::Dict, ..Container::default() });
                given
                    .keywords
                    .iter()
                    .for_each(|(key, value)| self.set_member(self.containers.len() - 1, key, value.clone()));
                dict
            }
            _ if !given.has_only(&[]) => return None,
            ("sum" | "math.fsum", [list]) => self.total(list, span),
            ("sum", [list, start])
                if start.is_zero()
                    || start.name.as_deref().is_some_and(|name| name.ends_with("(0)") || name.ends_with("(\"0\")")) =>
            {
                self.total(list, span)
            }
            ("len", [list]) => return self.count(list, span),
            (_, [list]) if let Some((_, statistic)) = statistic => self.statistic(list, statistic, span),
            ("any" | "all", [list]) => self.check(list, name, span),
            ("next", [list, ..]) if list.container().is_some() => {
                let item = self.items_of(list, span).item;
                self.say(span, format!("took the first{}", self.for_each(self.passes.len())), &[]);
                item
            }
            ("reversed", [list]) if list.container().is_some_and(|index| self.containers[index].is_sorted) => {
                self.reversed(list, span);
                self.copied(list, span)
            }
            ("list" | "tuple" | "reversed" | "iter", [list]) => self.copied(list, span),
            ("set" | "frozenset", [list]) => {
                let item = self.items_of(list, span).item;
                self.distinct(item)
            }
            ("list" | "set", []) => self.create(empty(name)?),
            ("collections.defaultdict", [Meaning { shape: Shape::Library(factory), .. }]) => {
                let item = empty(factory).map(|container| self.create(container));
                self.create(Container { kind: Kind::Dict, item, noun: Some("groups".into()), ..Container::default() })
            }
            ("collections.defaultdict", [_]) | ("collections.Counter" | "collections.OrderedDict", []) => {
                self.create(Container { kind: Kind::Dict, noun: Some("groups".into()), ..Container::default() })
            }
            ("collections.Counter", [list]) => return self.counter(list, span),
            ("dict", [pairs]) => return self.dict_of(pairs, span),
            ("map", [function, list]) => {
                let items = self.items_of(list, span);
                let item = self.applied(function, &items, span);
                self.list(Items { item, ..items })
            }
            ("filter", [function, list]) => self.filter(function, list, span),
            ("round", [value, places @ ..]) if value.constants().is_empty() => {
                let places = places.first().map_or(Some("0".into()), Meaning::operand);
                let name = value.name.as_ref().zip(places).map(|(name, places)| format!("round({name}, {places})"));
                Meaning {
                    shape: if value.data().is_some() { Shape::Unknown } else { value.shape.clone() },
                    ..value.clone().named(name)
                }
            }
            ("zip", lists) => {
                let parts = lists.iter().map(|list| self.items_of(list, span).item).collect();
                let item = Some(self.tuple(parts));
                self.create(Container { item, ..Container::default() })
            }
            ("operator.itemgetter", [key]) => Meaning::of(Shape::Getter(key.only_constant()?)),
            ("float" | "decimal.Decimal", [value]) if value.constants().is_empty() => Meaning {
                shape: if value.data().is_some() { Shape::Unknown } else { value.shape.clone() },
                ..value.clone()
            },
            _ => return None,
        })
    }

    fn list(&mut self, items: Items<'a>) -> Meaning<'a> {
        self.create(Container {
            item: Some(items.item),
            noun: Some(items.noun),
            size: items.size,
            is_of_whole: !items.is_part,
            ..Container::default()
        })
    }

    pub(super) fn copied(&mut self, list: &Meaning<'a>, span: Span) -> Meaning<'a> {
        let is_dict = list.container().is_some_and(|index| self.containers[index].kind == Kind::Dict);
        if self.source_of(span).ends_with(".copy()") && (is_dict || list.container().is_none()) {
            return list.container().map_or(list.clone(), |index| self.create(self.containers[index].clone()));
        }
        let items = self.items_of(list, span);
        self.list(items)
    }

    /// What a callback makes of each item.
    fn applied(&mut self, function: &Meaning<'a>, items: &Items<'a>, span: Span) -> Meaning<'a> {
        let given = Given { positional: vec![items.item.clone()], ..Given::default() };
        let result = self.in_pass(items, self.counts_of(items), false, |this| this.apply(function, given, span));
        self.note_field(&result, span);
        result
    }

    /// The items of a list that is about to be summed up.
    fn summed(&mut self, list: &Meaning<'a>, span: Span) -> (Items<'a>, String) {
        let items = self.items_of(list, span);
        self.note_field(&items.item, span);
        let name = items.item.name.clone().or(list.name.clone()).unwrap_or_else(|| self.name_of(&items.item, span));
        (items, name)
    }

    fn summary(&mut self, action: String, name: String, items: &Items<'a>, span: Span) -> Meaning<'a> {
        if items.noun == UNKNOWN_NOUN && items.item.name.is_none() {
            self.point_to(span);
            return Meaning::of(Shape::Summary);
        }
        self.say(span, action + &self.for_each(self.passes.len()), &[&items.item]);
        // The same summary of two lists needs two names.
        Meaning::of(Shape::Summary).named(if items.size.is_some() || name == "count" {
            format!("{name} of {}", items.counted())
        } else {
            name
        })
    }

    fn total(&mut self, list: &Meaning<'a>, span: Span) -> Meaning<'a> {
        let (items, name) = self.summed(list, span);
        let counted = items.counted();
        let (action, name) = match &items.item {
            Meaning { shape: Shape::Truth { .. }, .. } => {
                (self.counting(&items.item, &counted, items.size, span), "matching count".into())
            }
            item if item.integer() == Some(1) => (format!("counted {counted}"), "count".into()),
            item if item.name.is_none() && counted.split(' ').any(|word| word == name) => {
                (format!("added up {counted}"), "total".into())
            }
            item if item.is_compound || item.name.is_none() => {
                (format!("added up, over {counted}, {name}"), "total".into())
            }
            _ => (format!("added up {name} over {counted}"), format!("total {}", name.trim_start_matches("total "))),
        };
        self.summary(action, name, &items, span)
    }

    fn count(&mut self, list: &Meaning<'a>, span: Span) -> Option<Meaning<'a>> {
        let example = list.data().and_then(|data| self.search.example(&data.place));
        if list.container().is_none() && example.is_none_or(|example| example.text().is_some()) {
            return None;
        }
        if let Some(data) = list.data().filter(|_| example.is_some_and(|example| example.is_object())) {
            self.doubt(span, Doubt::TakenForList { place: data.place.clone(), was_counted: true });
        }
        let items = Items { item: Meaning::default(), ..self.items_of(list, span) };
        Some(self.summary(format!("counted {}", items.counted()), "count".into(), &items, span))
    }

    fn statistic(&mut self, list: &Meaning<'a>, statistic: &str, span: Span) -> Meaning<'a> {
        let (items, name) = self.summed(list, span);
        if statistic.ends_with("median") {
            self.doubt_order(&items.item, None, span);
        }
        let name = if items.item.is_compound { format!("({name})") } else { name };
        self.summary(
            format!("took the {statistic} of {name} over {}", items.counted()),
            format!("{statistic} of {name}"),
            &items,
            span,
        )
    }

    fn check(&mut self, list: &Meaning<'a>, quantity: &str, span: Span) -> Meaning<'a> {
        let items = self.items_of(list, span);
        let condition = self.truth_of(items.item);
        let clause =
            |words: &str| condition.name.as_ref().map(|name| format!("{name} for {words} of the {}", items.noun));
        let opposite = clause(if quantity == "any" { "none" } else { "not all" });
        let claim = Meaning {
            shape: Shape::Truth { opposite, is_join: false, tally: [0, 0] },
            ..Meaning::derived(clause(quantity), &[&condition])
        };
        match &claim.name {
            Some(name) if self.passes.is_empty() => self.say(span, format!("checked whether {name}"), &[&claim]),
            Some(_) => {}
            None => self.point_to(span),
        }
        claim
    }

    /// What the items are ordered by.
    fn sort_key(&mut self, items: &Items<'a>, given: &Given<'a>, span: Span) -> Meaning<'a> {
        let key = given.keyword("key").map_or(items.item.clone(), |function| self.applied(function, items, span));
        self.note_field(&key, span);
        self.doubt_order(&key, None, span);
        key
    }

    /// The parts of a key as far as they have names, each with whether it is negated. `None` if the first has none.
    fn key_parts(&self, key: &Meaning<'a>) -> Option<Vec<(String, bool)>> {
        let members = key.container().map(|index| &self.containers[index].members);
        let parts = members.filter(|members| matches!(members.first(), Some((Member::Position(_), _))));
        let parts = parts.map_or(vec![key], |parts| parts.iter().map(|(_, part)| part).collect());
        let signed = |name: String| name.strip_prefix('-').map_or((name.clone(), false), |name| (name.into(), true));
        Some(parts.into_iter().map_while(|part| part.operand().map(signed)).collect::<Vec<_>>())
            .filter(|parts| !parts.is_empty())
    }

    fn say_sorted(&mut self, items: &Items<'a>, given: &Given<'a>, span: Span) {
        let key = self.sort_key(items, given, span);
        let reverse = given.keyword("reverse").map_or(Some(&Static::Bool(false)), Meaning::only_constant);
        let by = match (self.key_parts(&key), reverse) {
            (None, _) if items.noun == UNKNOWN_NOUN => return self.point_to(span),
            (Some(parts), Some(&Static::Bool(reverse))) => {
                let direction = |is_negated: bool| if is_negated == reverse { "ascending" } else { "descending" };
                parts
                    .iter()
                    .take(4)
                    .map(|(name, is_negated)| format!("by {name}, {}", direction(*is_negated)))
                    .collect::<Vec<_>>()
                    .join(", then ")
            }
            _ => format!("as line {} says", self.line(span)),
        };
        let mut notes = vec![key.clone()];
        notes.extend(
            key.container()
                .into_iter()
                .flat_map(|index| self.containers[index].members.iter().map(|(_, part)| part.clone())),
        );
        self.say(span, format!("sorted {} {by}", items.counted()), &notes.iter().collect::<Vec<_>>());
    }

    fn sorted(&mut self, list: &Meaning<'a>, given: &Given<'a>, span: Span) -> Meaning<'a> {
        let items = self.items_of(list, span);
        self.say_sorted(&items, given, span);
        let sorted = self.list(items);
        self.containers.last_mut().into_iter().for_each(|container| container.is_sorted = true);
        sorted
    }

    pub(super) fn sort_in_place(&mut self, list: &Meaning<'a>, given: &Given<'a>, span: Span) -> Meaning<'a> {
        let items = self.items_of(list, span);
        self.say_sorted(&items, given, span);
        list.container().into_iter().for_each(|index| self.containers[index].is_sorted = true);
        Meaning::default()
    }

    pub(super) fn reversed(&mut self, list: &Meaning<'a>, span: Span) -> Meaning<'a> {
        let items = self.items_of(list, span);
        self.say(span, format!("reversed the order of {}{}", items.counted(), self.for_each(self.passes.len())), &[]);
        Meaning::default()
    }

    /// `largest arr`, turned round for a key that is negated.
    fn superlative(
        &mut self,
        items: &Items<'a>,
        given: &Given<'a>,
        extreme: &str,
        span: Span,
    ) -> (String, Meaning<'a>) {
        let key = self.sort_key(items, given, span);
        let words = match self.key_parts(&key).as_deref() {
            Some([(name, false), ..]) => format!("{extreme} {name}"),
            Some([(name, true), ..]) => format!("{} {name}", if extreme == "largest" { "smallest" } else { "largest" }),
            _ => format!("{extreme} value on line {}", self.line(span)),
        };
        (words, key)
    }

    fn extreme(&mut self, list: &Meaning<'a>, given: &Given<'a>, extreme: &str, span: Span) -> Meaning<'a> {
        let items = self.items_of(list, span);
        let (words, key) = self.superlative(&items, given, extreme, span);
        let has_key = given.keyword("key").is_some() || items.item.container().is_some();
        let action = match has_key {
            true => format!("picked, from {}, the one with the {words}", items.counted()),
            false => format!("found the {words} among {}", items.counted()),
        };
        self.say(span, action + &self.for_each(self.passes.len()), &[&key]);
        if has_key { items.item.named(None) } else { Meaning::of(Shape::Summary).named(words) }
    }

    fn top(
        &mut self,
        count: &Meaning<'a>,
        list: &Meaning<'a>,
        given: &Given<'a>,
        is_largest: bool,
        span: Span,
    ) -> Meaning<'a> {
        let items = self.items_of(list, span);
        let (words, key) = self.superlative(&items, given, if is_largest { "largest" } else { "smallest" }, span);
        let action = format!("took, from {}, the {} with the {words}", items.counted(), self.name_of(count, span));
        self.say(span, action + &self.for_each(self.passes.len()), &[&key]);
        self.list(Items { size: None, ..items })
    }

    fn filter(&mut self, function: &Meaning<'a>, list: &Meaning<'a>, span: Span) -> Meaning<'a> {
        let items = self.items_of(list, span);
        let tested =
            if function.only_constant().is_some() { items.item.clone() } else { self.applied(function, &items, span) };
        let condition = self.truth_of(tested);
        let clause = self.condition_or_line(condition.name.clone(), span);
        let [failed, held] = condition.tally();
        let size = self.stated(held).filter(|_| items.size == Some(failed + held));
        self.say(
            span,
            format!("kept {} of {} where {clause}", size.map_or("those".into(), number), items.counted()),
            &[&condition],
        );
        self.list(Items { size, ..items })
    }

    fn counter(&mut self, list: &Meaning<'a>, span: Span) -> Option<Meaning<'a>> {
        let is_object =
            list.data().and_then(|data| self.search.example(&data.place)).is_some_and(|found| found.is_object());
        if is_object || list.container().is_some_and(|index| self.containers[index].kind == Kind::Dict) {
            return None;
        }
        let (items, name) = self.summed(list, span);
        let action = format!("counted {}, by {}", items.counted(), self.key_name(&items.item).unwrap_or(name));
        let item = Some(self.summary(action, String::new(), &items, span).named("count".to_owned()));
        Some(self.create(Container {
            kind: Kind::Dict,
            key: Some(items.item),
            item,
            noun: Some("groups".into()),
            ..Container::default()
        }))
    }

    pub(super) fn most_common(
        &mut self,
        counter: &Meaning<'a>,
        count: Option<&Meaning<'a>>,
        span: Span,
    ) -> Option<Meaning<'a>> {
        let Container { key, item, .. } = self.containers[counter.container()?].clone();
        let by = item.as_ref().and_then(Meaning::operand).unwrap_or("value".into());
        let action = match count {
            Some(count) => {
                format!(
                    "took the {} with the largest {by}",
                    count.integer().map_or(format!("{} groups", count.name.as_ref()?), |count| counted(
                        count.unsigned_abs(),
                        "groups"
                    ))
                )
            }
            None => format!("sorted the groups by {by}, descending"),
        };
        self.say(span, action + &self.for_each(self.passes.len()), &[]);
        let item = Some(self.tuple(vec![key.unwrap_or_default(), item.unwrap_or_default()]));
        Some(self.create(Container { item, noun: Some("groups".into()), ..Container::default() }))
    }

    fn dict_of(&mut self, pairs: &Meaning<'a>, span: Span) -> Option<Meaning<'a>> {
        let container = self.containers[pairs.container()?].clone();
        if container.kind == Kind::Dict {
            return Some(self.create(container));
        }
        let Items { item: pair, noun, .. } = self.items_of(pairs, span);
        let (key, item) = (Some(self.item_at(&pair, 0)), Some(self.item_at(&pair, 1)));
        Some(self.create(Container { kind: Kind::Dict, key, item, noun: Some(noun), ..Container::default() }))
    }
}

/// The empty container that calling a type makes.
fn empty<'a>(class: &str) -> Option<Container<'a>> {
    let kind = match class {
        "list" => Kind::List,
        "set" => Kind::Set,
        "dict" | "collections.Counter" => Kind::Dict,
        _ => return None,
    };
    Some(Container { kind, size: Some(0), ..Container::default() })
}
