//! `SequenceMatcher` and `get_close_matches`.

use super::super::{attribute, attributes, refuse_subclass};
use super::align::{Alignment, Block, Edit, ratio};
use super::target::Target;
use crate::library::named_tuple::NamedTuple;
use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Up to `n` of the possibilities whose ratio to the word reaches the cutoff, best first. Each keeps its own citation.
    ///
    /// >>> difflib.get_close_matches("Acme Inc", ["Apex", "Acme Inc.", "Acne"])
    /// ['Acme Inc.']
    Def "get_close_matches(word, possibilities, n=3, cutoff=0.6)" => close_matches, Itself;
};

pub(super) static MATCH: NativeType = NativeType::new("difflib", "Match", &Table { natives: &[natives! {
    /// A block that two sequences share: it starts at `a` and `b`, and has `size` elements.
    Def "Match(a, b, size)" => |_: &mut Vm, a: &Value, b: &Value, size: &Value| match_value([a, b, size].map(Value::clone));
}], operators: "", lacks: "_asdict _fields _make _replace" }).extending(&types::TUPLE);

pub(super) static SEQUENCE_MATCHER: NativeType = NativeType::new(
    "difflib",
    "SequenceMatcher",
    &Table {
        natives: &[natives! {
                /// Compares two sequences of hashable elements. Subclasses are refused.
                ///
                /// Differs: `b` is read again for each answer, so a change to a list that was passed in is seen.
                ///
                /// >>> difflib.SequenceMatcher(None, "abcd", "bcde").ratio()
                /// 0.75
                Def "SequenceMatcher(isjunk=None, a='', b='', autojunk=True)" => |vm: &mut Vm, is_junk, a, b, automatic| Ok(Matcher { attributes: attributes(vm, [("isjunk", is_junk), ("a", a), ("b", b), ("autojunk", automatic)])? }), Itself;
                /// Replaces both sequences.
                Def "set_seqs(self, a, b)" => |vm: &mut Vm, matcher: &Matcher, a, b| matcher.set(vm, "a", a).and_then(|()| matcher.set(vm, "b", b)), Itself;
                /// Replaces the first sequence.
                Def "set_seq1(self, a)" => |vm: &mut Vm, matcher: &Matcher, a| matcher.set(vm, "a", a), Itself;
                /// Replaces the second sequence.
                Def "set_seq2(self, b)" => |vm: &mut Vm, matcher: &Matcher, b| matcher.set(vm, "b", b), Itself;
                /// The similarity, from 0 to 1: twice the elements in matching blocks, over all the elements.
                Def "ratio(self)" => |vm: &mut Vm, matcher| align(vm, matcher, |vm, alignment| alignment.ratio(vm));
                /// An upper bound on the ratio.
                Def "quick_ratio(self)" => |vm: &mut Vm, matcher| align(vm, matcher, |_, alignment| alignment.quick_ratio());
                /// An upper bound on the ratio, from the lengths alone.
                Def "real_quick_ratio(self)" => |vm: &mut Vm, matcher| align(vm, matcher, |_, alignment| Ok(length_bound(alignment.lens())));
                /// The longest block that the two stretches share. Bounds outside the sequences are refused.
                Def "find_longest_match(self, alo=0, ahi=None, blo=0, bhi=None)" => longest_match;
                /// The shared blocks in order, and then an empty one.
                Def "get_matching_blocks(self)" => |vm: &mut Vm, matcher| align(vm, matcher, |vm, alignment| alignment.blocks(vm)).and_then(|blocks| list_of(vm, &blocks, |_, block| block_value(*block)));
                /// The edits that turn `a` into `b`.
                Def "get_opcodes(self)" => |vm: &mut Vm, matcher| align(vm, matcher, |vm, alignment| alignment.edits(vm)).and_then(|edits| list_of(vm, &edits, edit_value));
                /// The edits in groups, each with up to `n` equal elements on either side.
        ///
        /// Differs: CPython trims the list that `get_opcodes` returns as a side effect, and this does not.
                Def "get_grouped_opcodes(self, n=3)" => grouped_edits;
            }],
        operators: "class_getitem",
        lacks: "b2j bjunk bpopular fullbcount matching_blocks opcodes",
    },
);

struct Matcher {
    attributes: Attributes,
}

impl Matcher {
    fn set(&self, vm: &mut Vm, name: &str, sequence: &Value) -> Result<()> {
        self.attributes.set(vm, name, Some(sequence)).map(drop)
    }
}

impl Object for Matcher {
    fn class() -> &'static NativeType {
        &SEQUENCE_MATCHER
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        ["a", "b"].into_iter().filter_map(|name| self.attributes.get(name)).for_each(|sequence| visit(&sequence));
    }

    super::super::attribute_hooks!();
}

fn align<T>(
    vm: &mut Vm,
    (matcher, this): (&Matcher, &Value),
    work: impl FnOnce(&mut Vm, &mut Alignment) -> Result<T>,
) -> Result<T> {
    refuse_subclass(this, "difflib.SequenceMatcher")?;
    let [is_junk, a, b, automatic] = ["isjunk", "a", "b", "autojunk"].map(|name| attribute(&matcher.attributes, name));
    let (is_junk, a, b) = (is_junk?, a?, b?);
    // Only sequences will do: an iterator would be used up by the first answer.
    vm.len(&b).and_then(|_| vm.len(&a))?;
    let (has_junk, skips_popular) = (vm.truth(&is_junk)?, vm.truth(&automatic?)?);
    let target = Target::new(vm, &b, has_junk.then_some(&is_junk), skips_popular)?;
    target.against(vm, &a).and_then(|mut alignment| work(vm, &mut alignment))
}

fn length_bound((a, b): (usize, usize)) -> f64 {
    ratio(a.min(b), a.saturating_add(b))
}

fn list_of<T>(vm: &mut Vm, items: &[T], value: impl Fn(&mut Vm, &T) -> Result<Value>) -> Result<Value> {
    vm.charge(8 * items.len())?;
    let mut values = Items::new();
    for item in items {
        values.push(value(vm, item)?)?;
    }
    Value::list(values)
}

fn match_value(fields: [Value; 3]) -> Result<Value> {
    NamedTuple::create(&MATCH, &["a", "b", "size"], fields)
}

fn block_value(block: Block) -> Result<Value> {
    match_value([block.a, block.b, block.len].map(|number| Value::int(number as i64)))
}

fn edit_value(_: &mut Vm, Edit { tag, a, b }: &Edit) -> Result<Value> {
    let [a_start, a_end, b_start, b_end] = [a.start, a.end, b.start, b.end].map(|number| Value::int(number as i64));
    Value::tuple([Value::str(tag)?, a_start, a_end, b_start, b_end])
}

fn grouped_edits(vm: &mut Vm, matcher: (&Matcher, &Value), context: i64) -> Result<Iter> {
    let hunks = align(vm, matcher, |vm, alignment| alignment.hunks(vm, context))?;
    let (groups, origin) = (list_of(vm, &hunks, |vm, hunk| list_of(vm, hunk, edit_value))?, vm.cited_by(matcher.1));
    let groups = vm.computed(groups, origin);
    vm.iterate(&groups)
}

fn longest_match(
    vm: &mut Vm,
    matcher: (&Matcher, &Value),
    a_start: i64,
    a_end: Option<i64>,
    b_start: i64,
    b_end: Option<i64>,
) -> Result<Value> {
    let within = |start: i64, end: Option<i64>, len: usize| {
        let bound = |bound: i64| {
            usize::try_from(bound)
                .ok()
                .filter(|&bound| bound <= len)
                .ok_or_else(|| Error::unsupported("`find_longest_match` with a bound outside the sequence"))
        };
        Ok::<_, Error>(bound(start)?..end.map_or(Ok(len), bound)?)
    };
    align(vm, matcher, |vm, alignment| {
        let (a, b) = alignment.lens();
        block_value(alignment.longest(vm, within(a_start, a_end, a)?, within(b_start, b_end, b)?)?)
    })
}

/// The ratio of `first` to the target, unless a cheaper bound shows that `is_enough` would not hold for it.
pub(super) fn ratio_if(
    vm: &mut Vm,
    target: &Target,
    first: &Value,
    is_enough: impl Fn(f64) -> bool,
) -> Result<Option<f64>> {
    if !is_enough(length_bound((vm.len(first)?, target.len()))) {
        return Ok(None);
    }
    let mut alignment = target.against(vm, first)?;
    Ok(is_enough(alignment.quick_ratio()?).then(|| alignment.ratio(vm)).transpose()?.filter(|&ratio| is_enough(ratio)))
}

fn close_matches(
    vm: &mut Vm,
    word: &Value,
    possibilities: &Value,
    most: i64,
    (cutoff, given): (f64, &Value),
) -> Result<Value> {
    if most <= 0 {
        return Err(Error::value_error(format!("n must be > 0: {most}")));
    } else if !(0.0..=1.0).contains(&cutoff) {
        return Err(Error::value_error(format!("cutoff must be in [0.0, 1.0]: {}", &*vm.repr(given)?)));
    }
    let (target, mut scored) = (Target::new(vm, word, None, true)?, Items::new());
    vm.for_each(possibilities, |vm, candidate| match ratio_if(vm, &target, &candidate, |ratio| ratio >= cutoff)? {
        Some(ratio) => Ok(scored.push(Value::pair(Value::float(ratio), candidate)?)?),
        None => Ok(()),
    })?;
    vm.sort(&mut scored, None, true)?;
    let origin = vm.cited_by(word);
    list_of(vm, &scored[..scored.len().min(most as usize)], |_, pair| {
        Ok(pair.item_at(1).unwrap_or(Value::NONE).or_origin(origin))
    })
}
