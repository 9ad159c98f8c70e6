//! Tests the loop against a server on loopback that gives set replies.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread::JoinHandle;

use puffadder::Response;
use serde_json::{Value, json};

use crate::{MAX_TURNS, Model, answer, present};

/// A model that says each of `messages` in turn, and the requests that it got.
fn scripted(messages: Vec<Value>) -> (Model, JoinHandle<Vec<Value>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let model = Model::new(&format!("http://{}/v1/", listener.local_addr().unwrap()), "scripted", None);
    let reply = move |message| {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let head: Vec<_> = (&mut stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        assert_eq!(head[0], "POST /v1/chat/completions HTTP/1.1");
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let request = serde_json::from_reader((&mut stream).take(length.unwrap())).unwrap();
        let body = json!({"choices": [{"message": message}]}).to_string();
        let head = format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}", body.len());
        write!(stream.get_mut(), "{head}\r\n\r\n{body}").unwrap();
        request
    };
    (model, std::thread::spawn(move || messages.into_iter().map(reply).collect()))
}

fn tool_call(arguments: &str) -> Value {
    let function = json!({"name": "run_python", "arguments": arguments});
    json!({"role": "assistant", "content": null, "tool_calls": [{"id": "c1", "type": "function", "function": function}]})
}

fn accounts() -> Vec<(String, Response)> {
    vec![("accounts".into(), Response::from_slice(include_bytes!("../responses/accounts.json")).unwrap())]
}

#[test]
fn a_failed_script_is_retried_and_the_answer_is_cited() {
    let script = |code: &str| tool_call(&json!({"code": code}).to_string());
    let (model, server) = scripted(vec![
        script("rows = [a for a in accounts['records'] if a['Type'] == 'Customer']\nsum(a['ARR_c'] for a in rows)"),
        script("sum(a['ARR__c'] for a in rows if a['Region__c'] == 'LATAM')"),
        json!({"role": "assistant", "content": "They bring $3,171,700."}),
    ]);

    let answer = answer(&model, "What ARR do our LATAM customers bring?", accounts()).unwrap();

    assert!(present(&answer).starts_with("They bring $3,171,700.\n\nFrom 13 records: accounts/records/0, "));
    let last = server.join().unwrap().pop().unwrap();
    let content = |index: usize| last["messages"][index]["content"].as_str().unwrap();
    assert_eq!(last["tools"][0]["function"]["name"], "run_python");
    assert!(content(1).contains(r#""ARR__c""#) && content(1).len() < 4200);
    assert!(content(3).contains("KeyError") && content(3).contains("ARR__c"), "{}", content(3));
    assert!(content(5).starts_with("Result: 3171700"), "{}", content(5));
}

#[test]
fn a_model_that_never_gets_its_call_right_is_given_up_on() {
    let (model, server) = scripted(vec![tool_call("{not json"); MAX_TURNS]);
    assert!(answer(&model, "Anything?", accounts()).is_err());
    assert!(server.join().unwrap()[1]["messages"][3]["content"].as_str().unwrap().contains("call run_python with"));
}
