//! A host whose own features of `serde_json` must not change what puffadder answers.

use puffadder::{Interpreter, Response};
use serde_json::json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let deals: Response = json!([{"won": true, "amount": 0.1}, {"won": false, "amount": 7}]).to_string().parse()?;
    let report =
        Interpreter::new().input("deals", deals).run("{'z': deals[0]['amount'] + 0.2, 'a': [deals[1]['amount']]}");

    let expected = json!({"z": 0.30000000000000004, "a": [7]});
    assert_eq!(report.deserialize::<serde_json::Value>()?, expected);
    assert_eq!(serde_json::to_value(&report)?["value"], expected);
    assert_eq!(serde_json::to_string(report.value())?, r#"{"z":0.30000000000000004,"a":[7]}"#);
    assert_eq!(report.citations().records().len(), 2);
    Ok(())
}
