//! "What do people complain about?" A host function labels each ticket, and the script counts the labels.
//!
//!     cargo run --example themes
//!
//! A model is good at reading one ticket and bad at counting three hundred, so each does its own half.

use std::error::Error;

use indexmap::IndexMap;
use puffadder::{HostFunction, Interpreter, Limits, Report, Response};

const SCRIPT: &str = r#"
from collections import Counter
themes = Counter(theme_of(ticket["short_description"]) for ticket in tickets["result"])
dict(themes.most_common())
"#;

const KEYWORDS: [(&str, &[&str]); 4] = [
    ("connectivity", &["vpn", "wi-fi", "dns"]),
    ("signing in", &["password", "mfa"]),
    ("equipment", &["laptop", "printer"]),
    ("applications", &["mail", "licence"]),
];

fn main() -> Result<(), Box<dyn Error>> {
    let report = count_themes()?;
    for (theme, count) in report.deserialize::<IndexMap<String, usize>>()? {
        let first = report.citations().of_value(&format!("/{theme}")).next();
        println!("{count:4} {theme}, such as {}", first.map(|ticket| ticket.to_string()).unwrap_or_default());
    }
    Ok(())
}

fn count_themes() -> Result<Report, Box<dyn Error>> {
    let theme_of = HostFunction::new("theme_of", |call| Ok(Response::from_text(classify(call.argument("text")?))?))
        .parameter("text")
        .description("The theme of a ticket: connectivity, signing in, equipment, applications or other.");
    let tickets = Response::from_slice(include_bytes!("responses/tickets.json"))?;
    // Each call may cost money, so the budget is set to the size of the job.
    let limits = Limits::default().with_host_calls(400);
    Ok(Interpreter::new().input("tickets", tickets).function(theme_of).limits(limits).run(SCRIPT))
}

/// Keywords keep the example offline. A real host would ask a small model here.
fn classify(text: &str) -> &'static str {
    let text = text.to_lowercase();
    KEYWORDS.iter().find(|(_, words)| words.iter().any(|word| text.contains(word))).map_or("other", |(theme, _)| theme)
}

#[test]
fn each_count_cites_the_tickets_that_got_its_label() {
    main().unwrap();
    let report = count_themes().unwrap();
    let counts: IndexMap<String, usize> = report.deserialize().unwrap();
    assert_eq!(counts.values().sum::<usize>(), 310);
    for (theme, count) in counts {
        let cited = report.citations().of_value(&format!("/{theme}")).filter(|record| record.input() == "tickets");
        let tickets: Vec<_> = cited.map(|ticket| serde_json::to_value(ticket.json()).unwrap()).collect();
        assert_eq!(tickets.len(), count);
        assert!(tickets.iter().all(|ticket| classify(ticket["short_description"].as_str().unwrap()) == theme));
    }
}
