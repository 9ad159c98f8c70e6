//! Holds the docs to the product. Their Rust examples are doctests, which `src/lib.rs` includes.

use puffadder::{Limits, Report, Response};
use serde_json::Value;

use crate::{project_path, sample_response, succeeded, with_small_inputs};

fn page(path: &str) -> String {
    std::fs::read_to_string(project_path(path)).unwrap()
}

fn pages() -> Vec<String> {
    let names = std::fs::read_dir(project_path("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let guides = names.map(|name| format!("docs/{}", name.to_string_lossy())).filter(|path| path.ends_with(".md"));
    guides.chain(["README.md".into()]).collect()
}

/// The fenced blocks of a page that are in this language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The published schema allows new fields. Closing it makes a field that it lacks an error.
fn closed(mut schema: Value) -> Value {
    if let Value::Object(members) = &mut schema {
        members.values_mut().for_each(|member| *member = closed(member.take()));
        if members.contains_key("required") {
            members.insert("additionalProperties".into(), false.into());
        }
        if let Some(kinds) = members.remove("examples") {
            members.insert("enum".into(), kinds);
        }
    }
    if let Value::Array(items) = &mut schema {
        items.iter_mut().for_each(|item| *item = closed(item.take()));
    }
    schema
}

fn check_against_the_schema(report: &Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler
        .add_resource("urn:report", closed(serde_json::from_str(&page("docs/report.schema.json")).unwrap()))
        .unwrap();
    let schema = compiler.compile("urn:report", &mut schemas).unwrap();
    schemas.validate(report, schema).map_err(|error| format!("{error:#}\n{report:#}"))
}

#[test]
fn every_kind_of_report_fits_the_published_schema() {
    let interpreter = with_small_inputs().limits(Limits::default().with_steps(10_000_000));
    let scripts = [
        "print(accounts[0]['arr'])\n{'n': len([a for a in accounts if a['industry'] == 'Tele com'])}",
        "def f(a):\n    return a['arr'] + 1\n[f(a) for a in accounts]",
        "import os\neval('1')",
        "1 +",
        "while True: pass",
        "display(accounts)\nopen('a.bin', 'wb').write(bytes([255]))",
        "import matplotlib.pyplot as plt\nplt.bar(['a'], [accounts[0]['arr']], hatch='/')",
    ];
    let mut reports = scripts.map(|script| interpreter.run(script)).to_vec();
    reports.push(Report::from(Response::from_slice(b"{").unwrap_err()));
    let mut notebook = puffadder::Notebook::new(interpreter);
    reports.extend(["def f(): return 1 / 0", "f()"].map(|script| notebook.run(script)));
    for report in reports {
        check_against_the_schema(&serde_json::to_value(report).unwrap()).unwrap_or_else(|fault| panic!("{fault}"));
    }
    assert!(check_against_the_schema(&serde_json::json!({"ok": true})).is_err());
}

/// The first block of a page that is JSON with comments.
fn json_example(path: &str) -> Value {
    let text = page(path);
    let lines = blocks(&text, "jsonc").next().unwrap().lines().map(|line| line.split("//").next().unwrap());
    serde_json::from_str(&lines.collect::<String>()).unwrap()
}

#[test]
fn the_sample_report_fits_the_schema() {
    check_against_the_schema(&json_example("docs/running.md")).unwrap_or_else(|fault| panic!("{fault}"));
}

#[test]
#[cfg(feature = "cli")]
fn the_report_of_a_command_that_saves_files_fits_the_schema() {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/saved");
    let arguments = ["run", "--json", "--out-dir", folder, "--overwrite", "-c", "display([{'a': 1}])"];
    let report: Value = serde_json::from_str(&crate::command::puffadder(&arguments, "").1).unwrap();
    assert!(report["saved"][0].is_string());
    check_against_the_schema(&report).unwrap_or_else(|fault| panic!("{fault}"));
}

#[test]
#[cfg(feature = "charts")]
fn the_sample_chart_is_what_its_script_makes() {
    let report = succeeded(with_small_inputs().run(blocks(&page("docs/charts.md"), "python").next().unwrap()));
    assert_eq!(report.artifacts()[0].chart(), Some(&json_example("docs/charts.md")));
}

#[test]
fn the_sample_profile_is_part_of_a_real_one() {
    let (text, profile) =
        (page("docs/embedding.md"), sample_response("invoices.json").describe("invoices").to_string());
    let sample = blocks(&text, "text").find(|block| block.starts_with("invoices:")).unwrap();
    sample.lines().for_each(|line| assert!(profile.lines().any(|real| real == line), "{line}"));
}

/// A Rust example is a doctest, or else starts with the path of the file that it quotes.
#[test]
fn every_rust_example_is_compiled() {
    for path in pages().iter().filter(|path| !page("src/lib.rs").contains(&format!("include_str!(\"../{path}\")"))) {
        for example in blocks(&page(path), "rust") {
            let (file, quoted) = example.strip_prefix("// ").and_then(|rest| rest.split_once('\n')).expect(example);
            let source = page(file);
            let mut lines = source.lines().map(str::trim);
            for line in quoted.lines().map(str::trim).filter(|line| *line != "// ...") {
                assert!(lines.any(|real| real == line), "{path} quotes what {file} lacks: {line}");
            }
        }
    }
}

#[test]
#[cfg(feature = "cli")]
fn each_synopsis_has_the_flags_of_its_command() {
    let flags = |text: &str| -> std::collections::BTreeSet<String> {
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        // A synopsis gives these two by their short names.
        let is_flag = |word: &&str| word.starts_with("--") && !["--code", "--input", "--help"].contains(word);
        words.filter(is_flag).map(String::from).collect()
    };
    let text = page("docs/running.md") + &page("docs/embedding.md");
    for command in ["run", "check", "describe", "mcp"] {
        let synopsis = blocks(&text, "text").find(|block| block.starts_with(&format!("puffadder {command} "))).unwrap();
        assert_eq!(flags(synopsis), flags(&crate::command::puffadder(&[command, "--help"], "").1), "{command}");
    }
}

#[test]
#[cfg(feature = "cli")]
fn the_client_configuration_starts_the_server() {
    let text = page("docs/embedding.md").replace("/data/", "");
    let configuration: Value = serde_json::from_str(blocks(&text, "json").next().unwrap()).unwrap();
    let arguments = configuration["mcpServers"]["puffadder"]["args"].as_array().unwrap();
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.as_str().unwrap()).collect();
    assert_eq!(crate::command::puffadder(&arguments, ""), (0, String::new(), String::new()));
}

#[test]
fn every_python_example_runs() {
    for path in pages().into_iter().filter(|path| cfg!(feature = "charts") || path != "docs/charts.md") {
        let text = page(&path);
        for script in blocks(&text, "python") {
            let report = succeeded(with_small_inputs().run(script));
            // A quotation right after an example is its explanation.
            let after = text.split_once(script).unwrap().1.trim_start_matches(['`', '\n']);
            let quoted: Vec<_> = after.lines().map_while(|line| line.strip_prefix("> ")).collect();
            assert!(
                quoted.is_empty() || quoted.join(" ") == report.explanation().join(" "),
                "{path}: {:?}",
                report.explanation()
            );
            let marked = (1..).zip(script.lines()).filter(|(_, line)| line.contains("# cited"));
            let marked: Vec<usize> = marked.map(|(number, _)| number).collect();
            let cited: Vec<_> = report.citations().code().iter().map(|block| block.first_line()).collect();
            assert!(marked.is_empty() || marked == cited, "{path}: lines {cited:?} are cited");
        }
    }
}

/// `cargo run` stands for the binary that is already built. The commands that test and fuzz are `.ci/run`'s to run.
#[test]
#[cfg(all(feature = "cli", feature = "charts", unix))]
fn every_command_that_runs_puffadder_works() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("docs");
    drop(std::fs::remove_dir_all(&folder));
    std::fs::create_dir_all(&folder).unwrap();
    std::os::unix::fs::symlink(project_path("examples"), folder.join("examples")).unwrap();
    let mut ran = 0;
    for text in pages().iter().map(|path| page(path)) {
        for command in blocks(&text, "sh")
            .flat_map(|block| block.split("\n\n"))
            .filter(|command| command.contains("cargo run -q --"))
        {
            let command = command.replace("cargo run -q --", env!("CARGO_BIN_EXE_puffadder"));
            let output =
                std::process::Command::new("sh").args(["-ec", &command]).current_dir(&folder).output().unwrap();
            assert!(output.status.success(), "{command}\n{}", String::from_utf8_lossy(&output.stderr));
            ran += 1;
        }
    }
    assert!(ran >= 2);
}

#[test]
fn every_link_leads_to_a_file() {
    for path in pages() {
        let text = page(&path);
        let prose: String = text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                link.starts_with("http") || project_path(&path).with_file_name(link).exists(),
                "{path} links to {link}"
            );
        }
    }
}
