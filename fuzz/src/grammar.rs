//! Generates well-formed programs from the rules in `grammar.txt`, which describes its own format.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Past this depth every rule takes its first alternative, which ends the expansion.
const MAX_DEPTH: usize = 9;
const MAX_STATEMENTS: usize = 24;

/// Defines every name that the rules use.
const PRELUDE: &str = include_str!("prelude.py");

static RULES: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let lines = include_str!("grammar.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let (mut rules, mut name) = (HashMap::<_, Vec<_>>::new(), "");
    for line in lines {
        match line.strip_prefix("  ") {
            Some(alternatives) => rules.entry(name).or_default().extend(alternatives.split(" ¦ ")),
            None => name = line.trim_end_matches(':'),
        }
    }
    rules
});

/// The program that `choices` stand for. Each byte picks one alternative.
pub fn program(choices: &[u8]) -> String {
    format!("{PRELUDE}{}", statements(choices).concat())
}

/// The same, as the top-level statements that follow the [`prelude`].
pub fn statements(choices: &[u8]) -> Vec<String> {
    let mut choices = choices.iter();
    let next = || {
        let mut text = String::new();
        (choices.len() > 0).then(|| expand("$top\\n", &mut choices, 0, "", &mut text)).map(|()| text)
    };
    std::iter::from_fn(next).take(MAX_STATEMENTS).collect()
}

/// What every program starts with.
pub fn prelude() -> &'static str {
    PRELUDE
}

fn expand(template: &str, choices: &mut std::slice::Iter<u8>, depth: usize, indent: &str, out: &mut String) {
    let mut pieces = template.split('$');
    let new_line = format!("\n{indent}");
    out.push_str(&pieces.next().unwrap_or_default().replace("\\n", &new_line));
    for piece in pieces {
        let (name, rest) =
            piece.split_at(piece.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(piece.len()));
        let alternatives = RULES.get(name).unwrap_or_else(|| panic!("grammar.txt has no rule `{name}`"));
        let choice = if depth < MAX_DEPTH { choices.next().copied().unwrap_or(0) } else { 0 };
        let line = out.rsplit('\n').next().unwrap_or_default();
        let inner_indent = " ".repeat(line.len() - line.trim_start_matches(' ').len());
        expand(alternatives[usize::from(choice) % alternatives.len()], choices, depth + 1, &inner_indent, out);
        out.push_str(&rest.replace("\\n", &new_line));
    }
}
