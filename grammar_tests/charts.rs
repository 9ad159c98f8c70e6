//! Figures as artifacts, and their layout. What scripts read back from them is in `cases/charts/`.

use puffadder::{ErrorKind, Interpreter, Notebook, Report, WarningKind};
use serde_json::json;

use crate::artifacts::{names, text};
use crate::{assert_snapshot, failure, project_path, sample_response, succeeded, with_small_inputs};

const IMPORTS: &str = "import io\nfrom datetime import date\nimport matplotlib.pyplot as plt\nimport numpy as np\n";

#[track_caller]
fn draw(script: &str) -> Report {
    succeeded(with_small_inputs().run(&format!("{IMPORTS}{script}")))
}

/// The opening tag and the content of each `text` element.
fn texts(svg: &str) -> Vec<(&str, &str)> {
    svg.lines().filter_map(|line| line.strip_prefix("<text")?.strip_suffix("</text>")?.split_once('>')).collect()
}

fn attribute(tag: &str, name: &str) -> f64 {
    tag.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
}

#[test]
fn each_figure_becomes_one_artifact() {
    for (script, expected) in [
        ("plt.plot([1])", &["figure-1.svg"][..]),
        ("plt.figure()", &[]),
        ("plt.plot([1])\nplt.close()\nplt.plot([2])\nplt.show()\nplt.show()", &["figure-1.svg", "figure-2.svg"]),
        ("plt.plot([1])\nplt.savefig('out/a.png')\nplt.show()", &["a.png"]),
        ("plt.plot([1])\nplt.show()\nplt.savefig('a.svg')", &["a.svg"]),
        ("plt.plot([1])\nplt.savefig('a')\nplt.clf()\nplt.plot([2])", &["a.png", "figure-1.svg"]),
        (
            "plt.plot([1])\nb = io.BytesIO()\nplt.savefig(b, format='png')\nassert b.getvalue()[1:4] == b'PNG'",
            &["figure-1.svg"],
        ),
    ] {
        assert_eq!(names(&draw(script)), expected, "{script}");
    }
}

#[test]
fn the_host_can_ask_for_png() {
    let report = succeeded(
        Interpreter::new().png_figures(true).run(&format!("{IMPORTS}plt.figure(figsize=(3, 2))\nplt.plot([1, 2])")),
    );
    let image = &report.artifacts()[0];
    assert_eq!((image.name(), image.media_type()), ("figure-1.png", "image/png"));
    assert_eq!(image.content()[16..24], [0, 0, 1, 44, 0, 0, 0, 200]);
}

#[test]
fn a_notebook_reports_a_figure_once() {
    let mut notebook = Notebook::new(Interpreter::new());
    assert_eq!(names(&notebook.run(&format!("{IMPORTS}plt.plot([1])"))), ["figure-1.svg"]);
    assert!(notebook.run("plt.plot([2])\n1 / 0").artifacts().is_empty());
    assert_eq!(notebook.run("plt.plot([3])").artifacts()[0].chart().unwrap()["plots"][0]["series"][0]["y"], json!([3]));
}

#[test]
fn a_figure_carries_its_data_and_its_records() {
    let report = draw(
        "plt.bar([a['name'] for a in accounts[:2]], [a['arr'] for a in accounts[:2]], label='ARR')\nplt.title('Top')\n\
         plt.figure()\nplt.plot([date(2024, 1, 31)], [1.5])",
    );
    let series = json!({"kind": "bar", "label": "ARR", "count": 2, "x": ["Acme", "Birch"], "y": [120, 40]});
    let plot = json!({"title": "Top", "x_label": null, "y_label": null, "series": [series]});
    assert_eq!(report.artifacts()[0].chart(), Some(&json!({"kind": "bar", "title": null, "plots": [plot]})));
    assert_eq!(report.artifacts()[1].chart().unwrap()["plots"][0]["series"][0]["x"], json!(["2024-01-31"]));
    assert_eq!(["figure-1.svg", "figure-2.svg"].map(|name| report.citations().of_artifact(name).count()), [2, 0]);
}

#[test]
fn a_cosmetic_gap_is_a_warning_and_any_other_is_refused() {
    let report = draw("plt.pie([1, 2], shadow=True)");
    assert_eq!(report.warnings().iter().map(|warning| warning.kind()).collect::<Vec<_>>(), [WarningKind::Cosmetic]);
    for script in [
        "plt.boxplot([1], usermedians=[2])",
        "plt.subplot(polar=True)",
        "plt.hist([1], bottom=1)",
        "plt.hexbin([1], [1])",
    ] {
        assert_eq!(
            failure(&Interpreter::new().run(&format!("{IMPORTS}{script}"))).0,
            ErrorKind::Unsupported,
            "{script}"
        );
    }
}

#[test]
fn removed_spellings_still_work() {
    let report =
        draw("plt.style.use('seaborn')\nplt.boxplot([[1, 2]], labels=['old'])\nprint(plt.cm.get_cmap('Set2', 3).N)");
    assert_eq!((report.stdout(), report.warnings()), ("3\n", &[][..]));
    assert!(text(&report, 0).contains(">old</text>"));
}

#[test]
fn text_stays_text() {
    let report = draw("plt.title('</text><script>&\\0')\nplt.xlabel('$5 to $10')");
    let shown: Vec<_> = texts(text(&report, 0)).into_iter().map(|(_, text)| text).collect();
    assert!(shown.contains(&"&lt;/text&gt;&lt;script&gt;&amp;\u{fffd}") && shown.contains(&"$5 to $10"), "{shown:?}");
}

#[test]
fn ticks_are_round_and_written_in_full() {
    let report = draw("plt.plot([2021, 2023], [0, 2_600_000])");
    let shown: Vec<_> = texts(text(&report, 0)).into_iter().map(|(_, text)| text).collect();
    assert_eq!(shown.join(" "), "2021 2022 2023 2,500,000 2,000,000 1,500,000 1,000,000 500,000 0");
}

#[test]
fn crowded_labels_turn_and_then_thin_out() {
    let labels = |count: usize| {
        let report = draw(&format!("plt.bar([f'Category {{n}}' for n in range({count})], 1)"));
        let all: Vec<_> =
            texts(text(&report, 0)).into_iter().filter(|(_, text)| text.starts_with("Category")).collect();
        (all.len(), all.iter().all(|(tag, _)| tag.contains("rotate")))
    };
    assert_eq!([labels(3), labels(15)], [(3, false), (15, true)]);
    assert!(labels(400).0 < 40);
}

#[test]
fn a_legend_leaves_an_axes_that_is_full() {
    let report = draw("plt.bar([0], [1], label='key')\nplt.axis([-0.3, 0.3, 0, 1])\nplt.legend()");
    let svg = text(&report, 0);
    let area = svg.lines().skip(1).find(|line| line.starts_with("<svg")).unwrap();
    let (key, _) = texts(svg).into_iter().find(|(_, text)| *text == "key").unwrap();
    assert!(attribute(key, "x") > attribute(area, "x") + attribute(area, "width"));
}

#[test]
fn twins_make_room_for_a_legend_only_where_it_covers_data() {
    let top_tick = |heights: &str| {
        let report = draw(&format!(
            "plt.bar([0, 1], {heights}, label='key')\nplt.legend(loc='upper left')\nplt.twinx()\nplt.yticks([])"
        ));
        texts(text(&report, 0)).into_iter().filter_map(|(_, text)| text.parse::<u32>().ok()).max()
    };
    assert_eq!([top_tick("[50, 112]"), top_tick("[112, 50]")], [Some(100), Some(120)]);
}

#[test]
fn a_line_over_the_bars_of_periods_shares_their_places() {
    let report = draw(
        "import pandas as pd\ns = pd.Series([1, 2], index=pd.period_range('2024-01', periods=2, freq='M'))\n\
         s.plot.bar()\ns.plot()",
    );
    let series = &report.artifacts()[0].chart().unwrap()["plots"][0]["series"];
    assert_eq!([&series[0]["x"], &series[1]["x"]], [&json!(["2024-01", "2024-02"]); 2]);
}

#[test]
fn a_frame_is_displayed_with_its_index_and_its_records() {
    let report = draw("import pandas as pd\ndisplay(pd.DataFrame(accounts[:2]).set_index('name')[['arr']])");
    assert_eq!(text(&report, 0), "name,arr\r\nAcme,120\r\nBirch,40\r\n");
    assert_eq!(report.citations().of_artifact("table-1.csv").count(), 2);
}

#[test]
fn many_points_make_a_small_file() {
    for call in ["plot(y.cumsum())", "scatter(y, y[::-1], s=1)"] {
        let report = draw(&format!("y = np.random.default_rng(0).normal(size=100_000)\nplt.{call}"));
        assert!(report.artifacts()[0].content().len() < 600_000, "{call}");
    }
}

#[test]
fn the_readme_shows_what_its_command_draws() {
    let script = std::fs::read_to_string(project_path("examples/arr_by_industry.py")).unwrap();
    let report = succeeded(Interpreter::new().input("accounts", sample_response("accounts.json")).run(&script));
    assert_snapshot("docs/arr_by_industry.svg", text(&report, 0));
}
