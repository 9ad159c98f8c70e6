//! Renders the native tables as `docs/reference/`, and checks every row.

use std::fmt::Write;
use std::path::Path;

use super::LIBRARY;
use crate::Interpreter;
use crate::runtime::native::Style;
use crate::runtime::prelude::*;

const NOTICE: &str = "<!-- Generated from the native tables by `UPDATE_SNAPSHOTS=1 cargo test`. -->\n";

/// Types that scripts meet although no module names them.
static UNNAMED_BUILTINS: [&NativeType; 3] = [&types::DICT_KEYS, &types::DICT_VALUES, &types::GENERATOR];

fn modules() -> impl Iterator<Item = &'static Module> {
    [LIBRARY.builtins].into_iter().chain(LIBRARY.modules.iter().copied())
}

fn types_of(module: &'static Module) -> impl Iterator<Item = &'static NativeType> {
    module.all_types().chain(UNNAMED_BUILTINS.into_iter().filter(|_| module.name == "builtins"))
}

/// The rows of a module, and then of each of its types, with the name of their owner.
fn sections(module: &'static Module) -> impl Iterator<Item = (&'static str, Vec<&'static Native>)> {
    let of_types = types_of(module).map(|class| (class.name, class.table(&LIBRARY).all_natives().collect()));
    [(module.name, module.all_natives().collect())].into_iter().chain(of_types)
}

fn paragraphs(native: &Native) -> Vec<String> {
    let lines: Vec<_> = native.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    lines.split(|line| line.is_empty()).map(|paragraph| paragraph.join("\n")).collect()
}

fn write_rows(page: &mut String, natives: &[&Native]) {
    for native in natives {
        let heading = if native.style == Style::Getter {
            native.name.into()
        } else {
            native.signature.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t")
        };
        write!(page, "- `{heading}`").unwrap();
        for (position, paragraph) in paragraphs(native).iter().enumerate() {
            match position {
                0 => writeln!(page, " {}", paragraph.replace('\n', " ")),
                _ if paragraph.starts_with(">>>") => {
                    writeln!(page, "  ```pycon\n  {}\n  ```", paragraph.replace('\n', "\n  "))
                }
                _ => writeln!(page, "  {}", paragraph.replace('\n', " ")),
            }
            .unwrap();
        }
    }
}

fn write_lacks(page: &mut String, lacks: &str) {
    let names: Vec<_> = lacks.split_ascii_whitespace().map(|name| format!("`{name}`")).collect();
    if !names.is_empty() {
        writeln!(page, "\nRefused as `unsupported`: {}.", names.join(", ")).unwrap();
    }
}

fn module_page(module: &'static Module) -> String {
    let mut page = format!("{NOTICE}\n# `{}`\n\n", module.name);
    write_rows(&mut page, &module.all_natives().collect::<Vec<_>>());
    write_lacks(&mut page, module.lacks);
    let (bare, with_rows): (Vec<_>, Vec<_>) =
        types_of(module).partition(|class| class.table(&LIBRARY).natives.is_empty());
    for class in with_rows {
        writeln!(page, "\n## `{}`\n", class.name).unwrap();
        write_rows(&mut page, &class.table(&LIBRARY).all_natives().collect::<Vec<_>>());
        write_lacks(&mut page, class.table(&LIBRARY).lacks);
    }
    if !bare.is_empty() {
        let names: Vec<_> = bare.iter().map(|class| format!("`{}`", class.name)).collect();
        writeln!(page, "\n## Other classes\n\n{}.", names.join(", ")).unwrap();
    }
    page
}

fn index_page() -> String {
    let links: Vec<_> = modules().map(|module| format!("[`{0}`]({0}.md)", module.name)).collect();
    let mut page = format!("{NOTICE}\n# Reference\n\nEverything that a script can call: {}.\n", links.join(", "));
    page += "\n## Known differences from CPython 3.13\n\nThose of the language itself are in [language.md](../language.md).\n\n";
    page += "| Where | Difference |\n|---|---|\n";
    for (owner, natives) in modules().flat_map(sections) {
        for native in natives {
            for difference in paragraphs(native).iter().filter_map(|paragraph| paragraph.strip_prefix("Differs: ")) {
                writeln!(page, "| `{owner}.{}` | {} |", native.name, difference.replace('\n', " ").replace('|', "\\|"))
                    .unwrap();
            }
        }
    }
    page
}

#[test]
fn the_reference_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reference");
    let pages = modules().map(|module| (module.name, module_page(module))).chain([("README", index_page())]);
    for (name, page) in pages {
        let path = folder.join(format!("{name}.md"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            std::fs::write(&path, &page).unwrap();
        }
        let stored = std::fs::read_to_string(&path).unwrap_or_default();
        assert!(stored == page, "{} is stale: run `UPDATE_SNAPSHOTS=1 cargo test`", path.display());
    }
}

#[test]
fn no_name_is_declared_twice_or_also_lacking() {
    for module in modules() {
        let tables = types_of(module).map(|class| class.table(&LIBRARY));
        let of_types = tables.map(|table| (table.all_natives().map(|native| native.name).collect(), table.lacks));
        for (mut names, lacks) in [(module.names().collect::<Vec<_>>(), module.lacks)].into_iter().chain(of_types) {
            names.extend(lacks.split_ascii_whitespace());
            names.sort_unstable();
            let repeated: Vec<_> = names.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
            assert!(repeated.is_empty(), "{} repeats {repeated:?}", module.name);
        }
    }
}

/// In an example, the last `>>>` line is an expression and the lines after it are its `repr`.
#[test]
fn the_examples_hold() {
    for module in modules() {
        let import = if module.name == "builtins" { String::new() } else { format!("import {}", module.name) };
        for example in sections(module)
            .flat_map(|(_, natives)| natives)
            .flat_map(paragraphs)
            .filter(|text| text.starts_with(">>>"))
        {
            let (code, expected): (Vec<_>, Vec<_>) =
                example.lines().partition(|line| line.starts_with(">>> ") || line.starts_with("... "));
            let code: Vec<_> = code.iter().map(|line| &line[4..]).collect();
            let (last, setup) = code.split_last().unwrap();
            let report = Interpreter::new().run(&format!("{import}\n{}\nprint(repr(({last})))", setup.join("\n")));
            assert_eq!((report.error(), report.stdout().trim_end()), (None, expected.join("\n").as_str()), "{example}");
        }
    }
}
