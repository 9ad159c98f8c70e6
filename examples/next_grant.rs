//! "What is my next stock grant worth?", from a grants response and a quote plugin.
//!
//!     cargo run --example next_grant

use std::error::Error;
use std::time::{Duration, SystemTime};

use puffadder::{HostError, HostFunction, Interpreter, Report, Response};
use serde::Deserialize;

/// What a model wrote for the employee 21002, given the profile of `grants` and the tool's description.
const SCRIPT: &str = r#"
from datetime import date
from decimal import Decimal

upcoming = [
    (vest, grant)
    for grant in grants["Report_Entry"] if grant["Employee_ID"] == "21002"
    for vest in grant["Vesting_Schedule_group"] if date.fromisoformat(vest["Vest_Date"]) > date.today()
]
vest, grant = min(upcoming, key=lambda pair: pair[0]["Vest_Date"])
price = Decimal(str(get_quote("NRLM")["price"]))
gain = max(price - Decimal(grant.get("Strike_Price", "0")), 0)
{"date": vest["Vest_Date"], "shares": int(vest["Shares"]), "dollars": gain * int(vest["Shares"])}
"#;

#[derive(Debug, Deserialize, PartialEq)]
struct NextVest {
    date: String,
    shares: u32,
    /// A `Decimal` arrives as text, so no cent is lost.
    dollars: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let report = ask()?;
    let NextVest { date, shares, dollars } = report.deserialize()?;
    println!("{shares} shares vest on {date}, worth ${dollars} today. That comes from:");
    for record in report.citations().of_value("/dollars") {
        println!("  {record}");
    }
    Ok(())
}

fn ask() -> Result<Report, Box<dyn Error>> {
    // The sample data is as of 30 June 2025.
    let today = SystemTime::UNIX_EPOCH + Duration::from_secs(1_751_241_600);
    let grants = Response::from_slice(include_bytes!("responses/grants.json"))?;
    Ok(Interpreter::new().input("grants", grants).function(quote_plugin(vec!["NRLM"])).now(today).run(SCRIPT))
}

/// The closure carries the user's own permissions. A real one would hold their token, and call the broker.
fn quote_plugin(permitted: Vec<&'static str>) -> HostFunction {
    HostFunction::new("get_quote", move |call| {
        let symbol: &str = call.argument("symbol")?;
        if !permitted.contains(&symbol) {
            return Err(HostError::permission_denied(format!("you have no access to quotes of {symbol}")));
        }
        Ok(Response::from_slice(include_bytes!("responses/quote.json"))?)
    })
    .parameter("symbol")
    .description(r#"The latest quote of a stock: {"price": float, "currency": str, ...}. Ours is "NRLM"."#)
}

#[test]
fn the_value_cites_the_vesting_event_and_the_quote() {
    main().unwrap();
    let report = ask().unwrap();
    let expected = NextVest { date: "2025-07-15".into(), shares: 59, dollars: "5343.04".into() };
    assert_eq!(report.deserialize::<NextVest>().unwrap(), expected);
    let cited: Vec<_> = report.citations().of_value("/dollars").map(|record| record.to_string()).collect();
    assert!(cited.contains(&"grants/Report_Entry/1/Vesting_Schedule_group/11".into()), "{cited:?}");
    assert!(cited.contains(&"get_quote#1".into()), "{cited:?}");
}
