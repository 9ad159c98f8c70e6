//! `puffadder mcp`, spoken to as a client does.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::command::puffadder;
use crate::project_path;

struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    requests_sent: u64,
}

impl Client {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puffadder"));
        command.arg("mcp").args(arguments).current_dir(project_path("grammar_tests/small"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(server.stdout.take().unwrap()), server, requests_sent: 0 };
        let about = json!({"name": "test", "version": "1"});
        let id = client
            .send("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}));
        assert_eq!(client.reply_to(id)["result"]["serverInfo"]["name"], "puffadder");
        client.write(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn write(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.requests_sent += 1;
        self.write(json!({"jsonrpc": "2.0", "id": self.requests_sent, "method": method, "params": params}));
        self.requests_sent
    }

    fn next_reply(&mut self) -> Value {
        serde_json::from_str(&(&mut self.replies).lines().next().unwrap().unwrap()).unwrap()
    }

    fn reply_to(&mut self, id: u64) -> Value {
        std::iter::repeat_with(|| self.next_reply()).find(|reply| reply["id"] == id).unwrap()
    }

    fn start_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// Whether the result is an error, and its text.
    fn call(&mut self, tool: &str, arguments: Value) -> (bool, String) {
        let id = self.start_call(tool, arguments);
        let result = &self.reply_to(id)["result"];
        (result["isError"] == true, result["content"][0]["text"].as_str().unwrap().into())
    }

    fn finish(mut self) {
        drop(self.server.stdin.take());
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn scripts_share_a_notebook_and_the_server_outlives_their_failures() {
    let mut client = Client::start(&["-i", "accounts=accounts.json", "--max-steps", "100000"]);
    let id = client.send("tools/list", json!({}));
    let listed = client.reply_to(id);
    let names: Vec<_> = listed["result"]["tools"].as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["load_json", "describe_data", "run_python"]);

    // Calls that are sent without waiting still run in order.
    client.start_call("load_json", json!({"name": "rates", "text": r#"[{"rate": 2}]"#}));
    client.start_call("run_python", json!({"code": "total = accounts[2]['arr'] * rates[0]['rate']"}));
    for (tool, arguments) in [
        ("run_python", json!({"code": "1 / 0"})),
        ("run_python", json!({"code": "while True: pass"})),
        ("run_python", json!({"code": "open('users.json').read()"})),
        ("run_python", json!({"script": "1"})),
        ("load_json", json!({"name": "rates", "text": "users.json"})),
        ("load_json", json!({"name": "not a name", "text": "1"})),
    ] {
        assert!(client.call(tool, arguments.clone()).0, "{arguments}");
    }
    let id = client.start_call("read_file", json!({}));
    assert_eq!(client.reply_to(id)["error"]["code"], -32602);

    let (failed, text) = client.call("run_python", json!({"code": "total"}));
    assert!(
        !failed && text.starts_with("Result: 600\n") && text.contains("accounts/2") && text.contains("rates/0"),
        "{text}"
    );
    let (_, text) = client.call("describe_data", json!({}));
    assert!(text.contains("list at accounts") && text.contains(r#""rate": int = 2"#), "{text}");
    client.finish();
}

#[test]
fn a_cancelled_call_stops_its_script_alone() {
    let mut client = Client::start(&["--max-steps", "999999999999", "--timeout", "600"]);
    client.call("run_python", json!({"code": "kept = 1"}));
    let id = client.start_call("run_python", json!({"code": "while True: pass"}));
    let ping = client.send("ping", json!({}));
    client.reply_to(ping);
    client.write(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}));
    assert!(client.call("run_python", json!({"code": "kept"})).1.starts_with("Result: 1"));
    client.finish();
}

#[test]
fn a_line_that_is_not_json_gets_a_parse_error_and_the_server_goes_on() {
    let mut client = Client::start(&[]);
    for line in [&br#"{"jsonrpc": "2.0", "id": 7,"#[..], b"\r\n  \nhello", b"\"\xff\""] {
        client.server.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        assert_eq!(client.next_reply()["error"]["code"], -32700);
    }
    let id = client.send("ping", json!({}));
    assert_eq!(client.next_reply()["id"], id);
    client.finish();

    let (code, stdout, _) = puffadder(&["mcp"], "{\n");
    assert_eq!((code, &serde_json::from_str::<Value>(&stdout).unwrap()["error"]["code"]), (0, &json!(-32700)));
}

#[test]
fn a_mistake_on_the_command_line_stops_the_server_from_starting() {
    for flags in [["-i", "a=missing.json"], ["-i", "a=-"], ["-i", "1=quote.json"], ["--modules", "os"]] {
        let (code, stdout, _) = puffadder(&["mcp", flags[0], flags[1]], "");
        assert_eq!((code, stdout.as_str()), (2, ""), "{flags:?}");
    }
}

#[cfg(feature = "charts")]
#[test]
fn figures_come_as_images_and_files_as_resources() {
    let mut client = Client::start(&[]);
    let code = "import matplotlib.pyplot as plt\nopen('a.txt', 'w').write('hi')\nplt.plot([1, 2])\nplt.show()";
    let id = client.start_call("run_python", json!({"code": code}));
    let content = &client.reply_to(id)["result"]["content"];
    assert!(content[0]["text"].as_str().unwrap().contains("figure-1.png: a chart (line)"), "{content}");
    assert_eq!(content[1]["resource"]["blob"], "aGk=");
    assert_eq!((&content[2]["type"], &content[2]["mimeType"]), (&json!("image"), &json!("image/png")));
    client.finish();
}
