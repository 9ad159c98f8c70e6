//! Differences between lists of lines, as text. A line of a delta cites the line that it shows.

use std::ops::Range;

use super::align::{EQUAL, Edit};
use super::matcher::ratio_if;
use super::target::Target;
use crate::runtime::prelude::*;
use crate::runtime::text::unicode::is_space;

/// `ndiff` marks the changes within a pair of lines that are at least this similar.
const SIMILAR: f64 = 0.75;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The lines of a unified diff. `lineterm` defaults to a newline.
    ///
    /// Differs: this and the other deltas are worked out at the call, and are plain iterators rather than generators.
    ///
    /// >>> list(difflib.unified_diff(["a"], ["b"], lineterm=""))
    /// ['--- ', '+++ ', '@@ -1 +1 @@', '-a', '+b']
    Def "unified_diff(a, b, fromfile='', tofile='', fromfiledate='', tofiledate='', n=3, lineterm=...)"
        => |vm: &mut Vm, a, b, from, to, from_date, to_date, context, ending| diff(vm, [a, b], [("---", from, from_date), ("+++", to, to_date)], context, ending, Delta::unified_hunk), Itself;
    /// The lines of a context diff.
    Def "context_diff(a, b, fromfile='', tofile='', fromfiledate='', tofiledate='', n=3, lineterm=...)"
        => |vm: &mut Vm, a, b, from, to, from_date, to_date, context, ending| diff(vm, [a, b], [("***", from, from_date), ("---", to, to_date)], context, ending, Delta::context_hunk), Itself;
    /// Every line with a mark, and `?` lines that point at the changes in similar lines. `charjunk` defaults to blanks.
    Def "ndiff(a, b, linejunk=None, charjunk=...)" => ndiff, Itself;
    /// The lines of sequence 1 or 2, out of an `ndiff`.
    Def "restore(delta, which)" => restore, Itself;
    /// Whether the character is a space or a tab.
    Def "IS_CHARACTER_JUNK(ch)" => |_: &mut Vm, c: &str| Ok(" \t".contains(c));
};

pub(super) static DIFFER: NativeType = NativeType::new(
    "difflib",
    "Differ",
    &Table {
        natives: &[natives! {
            /// Makes deltas as `ndiff` does, but by default no character is junk.
            Def "Differ(linejunk=None, charjunk=None)" => |_: &mut Vm, line_junk: Option<&Value>, char_junk: Option<&Value>| Ok(Differ { line_junk: line_junk.cloned(), char_junk: char_junk.cloned() });
            /// The lines of the delta.
            Def "compare(self, a, b)" => |vm: &mut Vm, differ: &Differ, a, b| differ.delta(vm, [a, b]), Itself;
        }],
        operators: "",
        lacks: "charjunk linejunk",
    },
);

/// The two texts, and the lines written so far.
struct Delta {
    sides: [Items; 2],
    lines: Items,
}

impl Delta {
    fn new(vm: &mut Vm, [a, b]: [&Value; 2]) -> Result<Self> {
        vm.len(a).and_then(|_| vm.len(b))?;
        Ok(Self { sides: [vm.collect(a)?, vm.collect(b)?], lines: Items::new() })
    }

    fn side(&self, side: usize) -> Result<Value> {
        Value::list(Items::from_slice(&self.sides[side])?)
    }

    fn add(&mut self, vm: &mut Vm, text: std::fmt::Arguments, origin: Origin) -> Result<()> {
        let mut line = TextBuffer::new();
        line.write_fmt(text)?;
        vm.charge(4 + line.len() / 32)?;
        Ok(self.lines.push(Value::from_buffer(line)?.with_origin(origin))?)
    }

    fn show(&mut self, vm: &mut Vm, mark: &str, side: usize, mut range: Range<usize>) -> Result<()> {
        range.try_for_each(|index| {
            let (line, origin) = (vm.text(&self.sides[side][index])?, vm.cited_by(&self.sides[side][index]));
            self.add(vm, format_args!("{mark}{}", &*line), origin)
        })
    }

    fn finish(self, vm: &mut Vm) -> Result<Iter> {
        vm.iterate(&Value::list(self.lines)?)
    }

    fn unified_hunk(&mut self, vm: &mut Vm, hunk: &[Edit], ending: &str) -> Result<()> {
        let [a, b] = extents(hunk).map(|range| match range.len() {
            1 => range.end.to_string(),
            len => format!("{},{len}", range.start + len.min(1)),
        });
        self.add(vm, format_args!("@@ -{a} +{b} @@{ending}"), Origin::NONE)?;
        hunk.iter().try_for_each(|edit| match edit.tag {
            EQUAL => self.show(vm, " ", 0, edit.a.clone()),
            _ => self.show(vm, "-", 0, edit.a.clone()).and_then(|()| self.show(vm, "+", 1, edit.b.clone())),
        })
    }

    fn context_hunk(&mut self, vm: &mut Vm, hunk: &[Edit], ending: &str) -> Result<()> {
        self.add(vm, format_args!("***************{ending}"), Origin::NONE)?;
        for (side, (extent, (rule, lone_mark))) in
            extents(hunk).into_iter().zip([("****", "- "), ("----", "+ ")]).enumerate()
        {
            let lines =
                if extent.len() <= 1 { extent.end.to_string() } else { format!("{},{}", extent.start + 1, extent.end) };
            self.add(vm, format_args!("{} {lines} {rule}{ending}", &rule[1..]), Origin::NONE)?;
            let range = |edit: &Edit| [&edit.a, &edit.b][side].clone();
            if hunk.iter().any(|edit| edit.tag != EQUAL && !range(edit).is_empty()) {
                for edit in hunk {
                    let mark = match edit.tag {
                        EQUAL => "  ",
                        "replace" => "! ",
                        _ => lone_mark,
                    };
                    self.show(vm, mark, side, range(edit))?;
                }
            }
        }
        Ok(())
    }
}

fn extents(hunk: &[Edit]) -> [Range<usize>; 2] {
    hunk.first()
        .zip(hunk.last())
        .map_or([0..0, 0..0], |(first, last)| [first.a.start..last.a.end, first.b.start..last.b.end])
}

fn diff(
    vm: &mut Vm,
    texts: [&Value; 2],
    headers: [(&str, &str, &str); 2],
    context: i64,
    Omittable(ending): Omittable<&str>,
    write_hunk: fn(&mut Delta, &mut Vm, &[Edit], &str) -> Result<()>,
) -> Result<Iter> {
    let (mut delta, ending) = (Delta::new(vm, texts)?, ending.unwrap_or("\n"));
    if let Some(line) = delta.sides.iter().flat_map(|side| side.iter()).find(|line| line.as_str().is_none()) {
        return Err(Error::type_error(format!(
            "lines to compare must be str, not {} ({})",
            line.type_name(),
            &*vm.repr(line)?
        )));
    }
    let hunks = Target::new(vm, &delta.side(1)?, None, true)?.against(vm, &delta.side(0)?)?.hunks(vm, context)?;
    for (mark, name, date) in headers.into_iter().filter(|_| !hunks.is_empty()) {
        delta.add(
            vm,
            format_args!("{mark} {name}{}{date}{ending}", if date.is_empty() { "" } else { "\t" }),
            Origin::NONE,
        )?;
    }
    hunks.iter().try_for_each(|hunk| write_hunk(&mut delta, vm, hunk, ending))?;
    delta.finish(vm)
}

struct Differ {
    line_junk: Option<Value>,
    char_junk: Option<Value>,
}

impl Object for Differ {
    fn class() -> &'static NativeType {
        &DIFFER
    }
}

impl Differ {
    fn delta(&self, vm: &mut Vm, texts: [&Value; 2]) -> Result<Iter> {
        let mut delta = Delta::new(vm, texts)?;
        let edits =
            Target::new(vm, &delta.side(1)?, self.line_junk.as_ref(), true)?.against(vm, &delta.side(0)?)?.edits(vm)?;
        for Edit { tag, a, b } in edits.iter().cloned() {
            if tag == EQUAL { delta.show(vm, "  ", 0, a)? } else { self.replace(vm, &mut delta, a, b)? }
        }
        delta.finish(vm)
    }

    /// Lines the two stretches up at their most similar pair, and does the same before and after it.
    fn replace(&self, vm: &mut Vm, delta: &mut Delta, a: Range<usize>, b: Range<usize>) -> Result<()> {
        let (mut best, mut identical) = (None::<(f64, usize, usize)>, None);
        for j in b.clone().filter(|_| !a.is_empty()) {
            let target = Target::new(vm, &delta.sides[1][j], self.char_junk.as_ref(), true)?;
            for i in a.clone() {
                vm.charge(2)?;
                let is_better = |ratio| best.map_or(ratio >= SIMILAR, |(best, ..)| ratio > best);
                if vm.same_or_equal(&delta.sides[0][i], &delta.sides[1][j])? {
                    identical.get_or_insert((i, j));
                } else if let Some(ratio) = ratio_if(vm, &target, &delta.sides[0][i], is_better)? {
                    best = Some((ratio, i, j));
                }
            }
        }
        let Some((i, j)) = best.map(|(_, i, j)| (i, j)).or(identical) else {
            let mut blocks = [("- ", 0, a), ("+ ", 1, b)];
            blocks.sort_by_key(|(_, _, range)| range.len());
            return blocks.into_iter().try_for_each(|(mark, side, range)| delta.show(vm, mark, side, range));
        };
        vm.nested(|vm| self.replace(vm, delta, a.start..i, b.start..j))?;
        if best.is_some() {
            self.similar_pair(vm, delta, [i, j])?
        } else {
            delta.show(vm, "  ", 0, i..i + 1)?
        }
        vm.nested(|vm| self.replace(vm, delta, i + 1..a.end, j + 1..b.end))
    }

    fn similar_pair(&self, vm: &mut Vm, delta: &mut Delta, indices: [usize; 2]) -> Result<()> {
        let lines = [0, 1].map(|side| delta.sides[side][indices[side]].clone());
        let edits = Target::new(vm, &lines[1], self.char_junk.as_ref(), true)?.against(vm, &lines[0])?.edits(vm)?;
        for (side, mark) in [(0, "- "), (1, "+ ")] {
            let text = lines[side].as_str().ok_or_else(|| Error::unsupported("`ndiff` of lines that are not text"))?;
            let (mut guide, mut chars) = (TextBuffer::new(), text.chars());
            for edit in edits.iter() {
                for c in chars.by_ref().take([&edit.a, &edit.b][side].len()) {
                    guide.push(match edit.tag {
                        EQUAL if is_space(c) => c,
                        EQUAL => ' ',
                        "replace" => '^',
                        _ => ['-', '+'][side],
                    })?;
                }
            }
            delta.show(vm, mark, side, indices[side]..indices[side] + 1)?;
            let guide = guide.trim_end_matches(is_space);
            if !guide.is_empty() {
                delta.add(vm, format_args!("? {guide}\n"), lines[side].origin())?;
            }
        }
        Ok(())
    }
}

fn ndiff(
    vm: &mut Vm,
    a: &Value,
    b: &Value,
    line_junk: Option<&Value>,
    Omittable(char_junk): Omittable<Option<&Value>>,
) -> Result<Iter> {
    let blanks = FUNCTIONS
        .iter()
        .find(|native| native.name == "IS_CHARACTER_JUNK")
        .map(|native| Value::Native(Origin::NONE, native));
    Differ { line_junk: line_junk.cloned(), char_junk: char_junk.map_or(blanks, Option::<&Value>::cloned) }
        .delta(vm, [a, b])
}

fn restore(vm: &mut Vm, delta: Items, which: i64) -> Result<Iter> {
    let mark = match which {
        1 => "- ",
        2 => "+ ",
        _ => return Err(Error::value_error(format!("unknown delta choice (must be 1 or 2): {which}"))),
    };
    let mut lines = Items::new();
    for line in delta.iter() {
        let text = line.as_str().ok_or_else(|| Error::unsupported("`restore` of lines that are not text"))?;
        vm.charge(2 + text.len() / 32)?;
        if let Some(text) = text.strip_prefix(mark).or_else(|| text.strip_prefix("  ")) {
            lines.push(Value::str(text)?.with_origin(line.origin()))?;
        }
    }
    vm.iterate(&Value::list(lines)?)
}
