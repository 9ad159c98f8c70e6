//! Reads calls of the script's own functions, and of methods.

use super::meaning::{Callable, Cleanup, Container, Kind, Meaning, Note, Shape};
use super::{Binding, Doubt, Frame, Reader, Relation};
use crate::report::places::{Place, Step};
use crate::syntax::tree::{Arguments, Expr, ExprKind, FunctionDef, MethodCall, Static};
use crate::syntax::{Span, is_changing_method};

const MAX_CALL_DEPTH: usize = 6;

/// The arguments of a call, read.
#[derive(Default)]
pub(super) struct Given<'a> {
    pub(super) positional: Vec<Meaning<'a>>,
    pub(super) keywords: Vec<(&'a str, Meaning<'a>)>,
    /// There is a `*` or a `**`, so nothing is known of which argument is which.
    pub(super) is_spread: bool,
}

impl<'a> Given<'a> {
    pub(super) fn keyword(&self, name: &str) -> Option<&Meaning<'a>> {
        self.keywords.iter().find(|(keyword, _)| *keyword == name).map(|(_, value)| value)
    }

    fn all(&self) -> impl Iterator<Item = &Meaning<'a>> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value))
    }

    /// As they would be written between the brackets.
    fn names(&self) -> Option<String> {
        let keywords = self.keywords.iter().map(|(keyword, value)| Some(format!("{keyword}={}", value.name.as_ref()?)));
        let names =
            self.positional.iter().map(|value| value.name.clone()).chain(keywords).collect::<Option<Vec<_>>>()?;
        (!self.is_spread).then(|| names.join(", "))
    }
}

impl<'a> Reader<'a> {
    fn arguments(&mut self, arguments: &'a Arguments) -> Given<'a> {
        let mut given = Given::default();
        for argument in &arguments.positional {
            given.is_spread |= matches!(argument.kind, ExprKind::Starred(_));
            given.positional.push(self.read(argument));
            self.stops_early = false;
        }
        for (name, value) in &arguments.keywords {
            let value = self.read(value);
            match name.map(|name| &self.program.statics[name.index as usize]) {
                Some(Static::Text(name)) => given.keywords.push((name, value)),
                _ => given.is_spread = true,
            }
        }
        given
    }

    pub(super) fn call(&mut self, callee: &Meaning<'a>, arguments: &'a Arguments, span: Span) -> Meaning<'a> {
        let is_lazy =
            matches!(arguments.positional.first(), Some(first) if matches!(first.kind, ExprKind::Generator(..)));
        self.stops_early = is_lazy
            && matches!(&callee.shape, Shape::Library(name) if matches!(&**name, "next" | "any" | "all" | "itertools.islice"));
        let given = self.arguments(arguments);
        self.apply(callee, given, span)
    }

    pub(super) fn apply(&mut self, callee: &Meaning<'a>, given: Given<'a>, span: Span) -> Meaning<'a> {
        let known = match (&callee.shape, &given.positional[..]) {
            _ if given.is_spread => None,
            (Shape::Function(Callable(function), outer), _) => self.enter(callee, function, *outer, &given),
            (Shape::Library(name), _) => {
                self.table_function(name, &given, span).or_else(|| self.library_call(name, &given, span))
            }
            (Shape::Lookup(index), [_]) => self.containers[*index].item.clone(),
            (Shape::Getter(key), [container]) => Some(self.look_up(container, &Meaning::constant(key), [0, 0], span)),
            _ => None,
        };
        let is_printing = matches!(&callee.shape, Shape::Library(name) if matches!(&**name, "print" | "json.dumps" | "pprint.pprint" | "str" | "repr" | "isinstance"));
        match known {
            Some(known) if known.name.is_some() || !matches!(known.shape, Shape::Unknown | Shape::Truth { .. }) => {
                known
            }
            _ if is_printing => {
                given.positional.iter().for_each(|shown| self.say_shown(shown, span));
                Meaning::of(Shape::Text)
            }
            known => self.opaque_call(callee.operand(), None, &given, known.is_some(), span),
        }
    }

    /// A call is named as it is written. One that is not understood and takes a whole list is a step to point to.
    fn opaque_call(
        &mut self,
        callee: Option<String>,
        receiver: Option<&Meaning<'a>>,
        given: &Given<'a>,
        was_read: bool,
        span: Span,
    ) -> Meaning<'a> {
        let parts: Vec<_> = receiver.into_iter().chain(given.all()).collect();
        let is_list = |part: &&Meaning| {
            part.container().or(part.table()).is_some()
                || part
                    .data()
                    .and_then(|data| self.search.example(&data.place))
                    .is_some_and(|example| example.is_array())
        };
        if !was_read && parts.iter().any(is_list) {
            self.point_to(span);
            parts.iter().filter_map(|part| part.container()).for_each(|index| self.containers[index].size = None);
        }
        let call =
            Meaning::derived(callee.zip(given.names()).map(|(callee, names)| format!("{callee}({names})")), &parts);
        let is_formula = parts.iter().any(|part| part.shape == Shape::Formula);
        Meaning { shape: if is_formula { Shape::Formula } else { Shape::Unknown }, ..call }
    }

    /// Reads the body of a function with its parameters bound. `None` if it cannot be.
    fn enter(
        &mut self,
        callee: &Meaning,
        function: &'a FunctionDef,
        outer: usize,
        given: &Given<'a>,
    ) -> Option<Meaning<'a>> {
        let code = &*function.code;
        if code.is_generator || self.calls.len() >= MAX_CALL_DEPTH || self.calls.contains(&Callable(function)) {
            self.point_to(code.body.first()?.span);
            self.forget_sizes();
            return None;
        }
        let defaults: Vec<_> = function
            .defaults
            .iter()
            .map(|default| default.as_ref().filter(|default| is_constant(default)).map(|default| self.read(default)))
            .collect();
        let (caller, times, was_shared) = (self.frame, self.times, self.is_shared);
        let (passes, guards) = (self.passes.len(), self.guards.len());
        self.frames.push(Frame { outer: Some(outer), returns: Some(Vec::new()), passes, guards, ..Frame::default() });
        self.frame = self.frames.len() - 1;
        for (position, (name, default)) in code.parameters.iter().zip(defaults).enumerate() {
            let positional = given.positional.get(position).filter(|_| position < code.arity.positional);
            let value = positional.or(given.keyword(name)).cloned().or(default).unwrap_or_default();
            // Parameters have the first slots.
            self.frames[self.frame].set(
                name,
                position as u32,
                Binding { meaning: value.called(name), depth: passes, start: None },
            );
        }
        let uses = callee.name.as_deref().and_then(|name| self.outline.uses.get(name));
        self.is_shared |=
            uses.is_some_and(|&uses| uses > 1) || callee.name.as_deref().is_some_and(|name| name != &*code.name);
        self.times = times.filter(|_| !self.is_shared);
        self.calls.push(Callable(function));
        self.block(&code.body, false);
        self.calls.pop();
        let (returns, falls_off) = (self.frames[self.frame].returns.take(), self.times != Some(0));
        self.guards.truncate(guards);
        (self.frame, self.times, self.is_shared) = (caller, times, was_shared);
        let options = returns.filter(|_| !falls_off).unwrap_or_default().into_iter();
        Some(Self::choice(
            options.map(|(condition, value)| (Meaning::default().named(condition), None, value)).collect(),
        ))
    }

    pub(super) fn method_call(&mut self, call: &'a MethodCall, span: Span) -> Meaning<'a> {
        let (receiver, name) = (self.read(&call.receiver), &*call.name);
        if matches!(receiver.shape, Shape::Library(_)) {
            let callee = self.attribute(&receiver, name);
            return self.call(&callee, &call.arguments, span);
        }
        let given = self.arguments(&call.arguments);
        if let Some(table) = receiver.table() {
            return self.table_method(table, name, &given, self.traced.rows.of(call), span);
        }
        let known = match (name, &given.positional[..]) {
            _ if self.outline.methods.contains(name) && receiver.container().is_none() && receiver.data().is_none() => {
                self.point_to(span);
                None
            }
            _ if given.is_spread => None,
            ("reverse", []) if receiver.container().is_some() => return self.reversed(&receiver, span),
            ("get", [key, default @ ..]) => Some(self.get(&receiver, key, default.first(), call, span)),
            ("setdefault", [key, default]) => self.set_default(&receiver, key, default, span),
            ("append" | "add" | "appendleft", [item]) => {
                self.collect(&receiver, item.clone(), span);
                return Meaning::default();
            }
            ("values" | "keys" | "items", []) => self.view(&receiver, name),
            ("copy", []) => return self.copied(&receiver, span),
            ("sort", []) => return self.sort_in_place(&receiver, &given, span),
            ("most_common", count) => self.most_common(&receiver, count.first(), span),
            ("lower" | "casefold", []) => Some(cleaned(&receiver, Cleanup::Lower, "in lower case")),
            ("upper", []) => Some(cleaned(&receiver, Cleanup::Upper, "in upper case")),
            ("strip", []) => Some(cleaned(&receiver, Cleanup::Strip, "trimmed")),
            ("startswith" | "endswith", [part]) => Some(self.affix(&receiver, name == "startswith", part, span)),
            ("join" | "format", _) if receiver.text().is_some() => Some(Meaning::of(Shape::Text)),
            _ => None,
        };
        known.unwrap_or_else(|| {
            if is_changing_method(name) {
                self.has_resized_input |= receiver.data().is_some();
                if let Some(index) = receiver.container() {
                    self.admit(index, Meaning::default());
                    self.containers[index].noun = None;
                }
                self.point_to(span);
            }
            let callee = receiver.operand().map(|receiver| format!("{receiver}.{name}"));
            self.opaque_call(callee, Some(&receiver), &given, false, span)
        })
    }

    fn get(
        &mut self,
        dict: &Meaning<'a>,
        key: &Meaning<'a>,
        default: Option<&Meaning<'a>>,
        call: &MethodCall,
        span: Span,
    ) -> Meaning<'a> {
        let tally = self.tally(call.site);
        let value = self.look_up(dict, key, tally, span);
        let place = match &dict.shape {
            Shape::Data(data) => Some(data.place.clone()),
            Shape::Unknown => Some(Place::ANYWHERE),
            _ => None,
        };
        if let Some(place) =
            place.filter(|place| tally[0] > 0 && (tally[1] == 0 || self.is_shared && place.input.is_some()))
        {
            let keys = key.constants().iter().filter_map(|key| key.as_text());
            keys.for_each(|key| self.doubt(span, Doubt::AbsentKey(place.clone(), key)));
        }
        let is_running_total = dict
            .container()
            .is_some_and(|index| self.containers[index].item.as_ref().is_none_or(|item| item.shape == Shape::Summary));
        match default {
            Some(default) if !is_running_total => {
                let has_nulls =
                    self.has_nulls(&value) && default.only_constant().is_some_and(|given| *given != Static::None);
                let mut value = self.with_default(value, default, ["missing", ""], tally);
                if let (true, Some(Note::Assumption(clause))) = (has_nulls, value.notes.last_mut()) {
                    clause.push_str(" but not a null one");
                }
                value
            }
            _ => value,
        }
    }

    fn set_default(
        &mut self,
        dict: &Meaning<'a>,
        key: &Meaning<'a>,
        default: &Meaning<'a>,
        span: Span,
    ) -> Option<Meaning<'a>> {
        let index = dict.container()?;
        if key.text().is_none() && self.containers[index].item.is_none() {
            self.add_entry(index, key.clone(), default.clone());
        }
        Some(self.entry_to_change(dict, key, span))
    }

    fn view(&mut self, dict: &Meaning<'a>, part: &str) -> Option<Meaning<'a>> {
        let (key, value, noun, depth) = match &dict.shape {
            Shape::Container(index) => {
                let Container { key, item, noun, depth, .. } = self.containers[*index].clone();
                let group = item.as_ref().and_then(Meaning::container).map(|_| String::new());
                (
                    key.unwrap_or_default(),
                    Meaning { group, ..item.unwrap_or_default() },
                    noun.or(dict.name.clone()),
                    depth,
                )
            }
            Shape::Data(data) => {
                (Meaning::default(), Meaning::at(data.place.then(Step::Each)), data.place.noun(self.search.inputs), 0)
            }
            _ => return None,
        };
        let item = match part {
            "keys" => key,
            "values" => value,
            _ => self.tuple(vec![key, value]),
        };
        let view = self.create(Container { kind: Kind::List, item: Some(item), noun, ..Container::default() });
        self.containers.last_mut()?.depth = depth;
        Some(view)
    }

    pub(super) fn affix(&mut self, text: &Meaning<'a>, is_start: bool, part: &Meaning<'a>, span: Span) -> Meaning<'a> {
        let (relation, verbs) = match is_start {
            true => (Relation::StartsWith, ["starts with", "does not start with"]),
            false => (Relation::EndsWith, ["ends with", "does not end with"]),
        };
        self.doubt_match(text, relation, part, [0, 0], span);
        Meaning::claim(text, verbs, Some(part))
    }
}

fn is_constant(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Load(variable) if variable.name.is_empty())
}

pub(super) fn cleaned<'a>(text: &Meaning<'a>, cleanup: Cleanup, how: &str) -> Meaning<'a> {
    let mut cleaned = Meaning::derived(text.operand().map(|name| format!("{name} {how}")), &[text]);
    if let Some(mut data) = text.data().filter(|data| data.cleanups.len() < 4).cloned() {
        data.cleanups.push(cleanup);
        cleaned.shape = Shape::Data(data);
    }
    cleaned
}
