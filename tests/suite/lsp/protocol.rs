//! The session as a whole: its start and end, bad messages, and memory.

use std::process::Command;

use serde_json::{Value, json};

use super::client::{self, Client};
use super::editor::Editor;
use super::{MAIN, PROJECT};
use crate::support::{KLC, Scratch};

#[test]
fn a_session_starts_and_ends_in_order() {
    let scratch = Scratch::new();
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let mut client = Client::start(scratch.command(KLC).arg("lsp"));
        assert_eq!(client.request("workspace/symbol", json!({ "query": "" })).unwrap_err()["code"], -32002);
        let watches = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
        assert_eq!(client.initialise(&scratch.path(""), watches)["capabilities"]["positionEncoding"], "utf-16");
        assert_eq!(client.receive()["method"], "client/registerCapability");
        client.send(r#"{ "jsonrpc": "2.0", "id": 0, "result": null }"#);
        if shuts_down {
            assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
            assert_eq!(client.request("workspace/symbol", json!({ "query": "" })).unwrap_err()["code"], -32600);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(status));
    }
    assert!(scratch.run("klc lsp main.kl").failure(2).contains("takes no files"));
}

#[test]
fn bad_messages_do_not_end_the_server() {
    let mut editor = Editor::new(&[("a.kl", "let answer = 42;\nprintln(answer);\n")]);
    let (uri, client) = (editor.uri("a.kl"), &mut editor.client);
    for (body, code) in [("{ not json", -32700), ("", -32700), ("[1, 2]", -32600), ("{}", -32600)] {
        client.send(body);
        let reply = client.receive();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&Value::Null, &json!(code)), "{body}");
    }
    client.write(b"\xff\xfe\r\n\r\nContent-Length: many\r\n\r\n{}");
    assert_eq!(client.request("no/such", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(client.request("textDocument/hover", json!({ "position": 1 })).unwrap_err()["code"], -32602);
    let (far, start) = (json!({ "line": 4_000_000_000_u32, "character": 7 }), json!({ "line": 0, "character": 0 }));
    assert_eq!(
        client.request("textDocument/hover", json!({ "textDocument": { "uri": uri }, "position": far })),
        Ok(Value::Null)
    );
    let missing = json!({ "textDocument": { "uri": uri.replace("a.kl", "none.kl") }, "position": start });
    assert_eq!(client.request("textDocument/hover", missing).unwrap_err()["code"], -32803);
    client.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    assert_eq!(client.receive()["method"], "window/logMessage");
    client.notify("$/cancelRequest", json!({ "id": 1 }));
    assert_eq!(editor.hover("a.kl", "(¦answer"), "let answer: i64");

    for (text, error) in [("\0binary", "binary file"), (&"(".repeat(5000), "nests more than")] {
        editor.set("a.kl", text);
        assert!(editor.published("a.kl")[0]["message"].as_str().unwrap().contains(error));
    }
    assert_eq!(editor.hover("a.kl", "(¦("), "");
}

#[test]
fn a_uri_may_leave_characters_unescaped() {
    let mut editor = Editor::new(&[("a.kl", ""), ("[é b]/m.kl", "pub fn f() {}")]);
    let uri = editor.uri("") + "[é b]/main.kl";
    let document = json!({ "uri": uri, "languageId": "kl", "version": 1, "text": "import m;\nm.f();" });
    editor.client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let place = json!({ "textDocument": { "uri": uri }, "position": { "line": 1, "character": 2 } });
    let found = editor.client.request("textDocument/definition", place).unwrap();
    assert_eq!(editor.show_all(&found), ["[é b]/m.kl: pub fn «f»() {}"]);
}

#[test]
fn memory_does_not_grow_with_edits() {
    let scratch = Scratch::with(&PROJECT);
    let mut client = Client::start(Command::new(KLC).arg("lsp"));
    client.initialise(&scratch.path(""), json!({}));
    let uri = client::uri(&scratch.path("main.kl"));
    let document = json!({ "uri": uri, "languageId": "kl", "version": 0, "text": MAIN });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let mut peaks = Vec::new();
    for version in 1..=200 {
        // Each version has names of its own, which an interner would keep. Losing one copy of each would cost 3 MB.
        let text = format!("{MAIN}fn f() {{ name_{version}_{} }}", "x".repeat(20_000));
        let change =
            json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] });
        client.notify("textDocument/didChange", change);
        client.await_diagnostics(&uri, version);
        let place = json!({ "textDocument": { "uri": uri }, "position": { "line": 37, "character": 4 } });
        client.request(["textDocument/completion", "textDocument/hover"][version as usize % 2], place).unwrap();
        peaks.push(client.peak_kilobytes());
    }
    // The heap may take one more huge page.
    assert!(peaks[199] <= peaks[49] + 2300, "{peaks:?}");
}
