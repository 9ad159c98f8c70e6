//! A host that answers a question over a CRM response, and shows the records behind each number.
//!
//!     cargo run --example host

use std::collections::BTreeMap;

use puffadder::{Interpreter, Limits, Response};

/// What a model wrote for "What is our customer ARR by region?".
const SCRIPT: &str = r#"
totals = {}
for account in accounts["records"]:
    if account["Type"] == "Customer":
        totals[account["Region__c"]] = totals.get(account["Region__c"], 0) + account["ARR__c"]
totals
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", answer()?.join("\n"));
    Ok(())
}

fn answer() -> Result<Vec<String>, Box<dyn std::error::Error>> {
    let accounts = Response::from_slice(include_bytes!("responses/accounts.json"))?;
    let interpreter = Interpreter::new().input("accounts", accounts).limits(Limits::default().with_steps(10_000_000));

    let report = interpreter.run(SCRIPT);

    let totals: BTreeMap<String, f64> = report.deserialize()?;
    let lines = totals.iter().map(|(region, total)| {
        let mut records = report.citations().of_value(&format!("/{region}"));
        let count = records.len();
        let first = records.next().map(|record| record.to_string()).unwrap_or_default();
        format!("{region}: {total:.0} from {count} records, the first being {first}")
    });
    Ok(lines.collect())
}

#[test]
fn each_region_has_its_total_and_its_records() {
    assert!(
        answer().unwrap().contains(&"LATAM: 3171700 from 13 records, the first being accounts/records/0".to_owned())
    );
}
