//! Tables, files and the page.

use puffadder::{ArtifactKind, ErrorKind, Interpreter, Limits, Report};

use crate::{failure, succeeded, with_small_inputs};

pub fn names(report: &Report) -> Vec<&str> {
    report.artifacts().iter().map(|artifact| artifact.name()).collect()
}

pub fn text(report: &Report, position: usize) -> &str {
    str::from_utf8(report.artifacts()[position].content()).unwrap()
}

#[test]
fn a_table_has_csv_markdown_and_its_records() {
    let report =
        succeeded(with_small_inputs().run("display([{'name': a['name'], 'arr': a['arr']} for a in accounts[:2]])"));
    let table = &report.artifacts()[0];
    assert_eq!((table.kind(), table.media_type()), (ArtifactKind::Table, "text/csv"));
    assert_eq!(text(&report, 0), "name,arr\r\nAcme,120\r\nBirch,40\r\n");
    assert_eq!(table.markdown(), Some("| name | arr |\n|---|---|\n| Acme | 120 |\n| Birch | 40 |\n"));
    let cited: Vec<_> = report.citations().of_artifact(table.name()).map(|record| record.to_string()).collect();
    assert_eq!(cited, ["accounts/0", "accounts/1"]);
}

#[test]
fn text_in_a_table_is_neither_a_formula_nor_markup() {
    let report = succeeded(Interpreter::new().run("display([{'=a': '@b', 'n': -5, 'm': '<i>|[x](y)\\n'}])"));
    assert_eq!(text(&report, 0), "'=a,n,m\r\n'@b,-5,\"<i>|[x](y)\n\"\r\n");
    assert!(report.artifacts()[0].markdown().unwrap().ends_with("| \\@b | -5 | \\<i\\>\\|\\[x\\](y)  |\n"));
}

#[test]
fn files_get_plain_and_distinct_names() {
    let script =
        "for path in ['../../up.txt', '/tmp/UP.txt', '.hidden', 'C:\\\\con.txt']:\n    open(path, 'w').write('=1')";
    let report = succeeded(Interpreter::new().run(script));
    assert_eq!(names(&report), ["up.txt", "UP-2.txt", "hidden", "_con.txt"]);
    assert_eq!(text(&report, 0), "=1");
}

#[test]
fn a_script_reads_only_what_it_wrote() {
    let report = Interpreter::new().run("open('Cargo.toml').read()");
    assert_eq!(failure(&report), (ErrorKind::Exception, "FileNotFoundError"));
}

#[test]
fn artifacts_have_a_budget() {
    let interpreter = Interpreter::new().limits(Limits::default().with_artifact_bytes(10_000));
    let report = interpreter.run("open('a.txt', 'w').write('a')\nopen('b.txt', 'w').write('b' * 10_000)");
    assert_eq!((failure(&report), text(&report, 0)), ((ErrorKind::Limit, "artifacts"), "a"));
}

#[test]
fn the_page_links_values_to_records_and_keeps_text_as_text() {
    let response = r#"[{"name": "</script><img src=x>"}, {"name": "Birch"}]"#.parse().unwrap();
    let script = "unused = 1  # <img>\nprint(rows[0]['name'])\ndisplay(rows[:1])\n{'<img>': rows[0]['name']}";
    let page = succeeded(Interpreter::new().input("rows", response).run(script)).to_html();
    assert!(!page.contains("<img") && page.matches("</script>").count() == 2, "{page}");
    assert!(page.contains("\">&#60;/script&#62;&#60;img src=x&#62;</button>") && page.contains("rows/0"));
    assert!(page.contains("<span>unused = 1") && page.contains("<mark>print(") && !page.contains("Birch"));
}

#[cfg(feature = "cli")]
#[test]
fn the_command_saves_inside_the_folder_and_replaces_nothing_unasked() {
    let root = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("saving");
    let (folder, page) = (root.join("out"), root.join("page.html"));
    let _ = std::fs::remove_dir_all(&root);
    let save = |text: &str, flags: &[&str]| {
        let script = format!("open('../a.txt', 'w').write('{text}')");
        let arguments = [&["run", "-c", &script, "--out-dir", folder.to_str().unwrap()], flags].concat();
        assert_eq!(crate::command::puffadder(&arguments, "").0, 0);
    };
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    save("first", &[]);
    save("second", &[]);
    assert_eq!([read("a.txt"), read("a-2.txt")], ["first", "second"]);
    save("third", &["--overwrite", "--html", page.to_str().unwrap()]);
    assert_eq!(read("a.txt"), "third");
    assert!(page.is_file() && !root.join("a.txt").exists());
}
