//! The editor's end of the Language Server Protocol. The benchmark uses it too.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Client {
    pub server: Child,
    output: BufReader<ChildStdout>,
    last_id: i64,
    /// The latest that were published for each URI, with their version.
    pub diagnostics: BTreeMap<String, Value>,
}

pub fn uri(path: &Path) -> String {
    let escape = |byte: u8| match byte {
        b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", path.to_str().unwrap().bytes().map(escape).collect::<String>())
}

impl Client {
    pub fn start(command: &mut Command) -> Client {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Client { server, output, last_id: 0, diagnostics: BTreeMap::new() }
    }

    pub fn initialise(&mut self, folder: &Path, capabilities: Value) -> Value {
        let result = self.request("initialize", json!({ "rootUri": uri(folder), "capabilities": capabilities }));
        self.notify("initialized", json!({}));
        result.unwrap()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if message["method"] == "textDocument/publishDiagnostics" {
            self.diagnostics.insert(message["params"]["uri"].as_str().unwrap().into(), message["params"].clone());
        }
        message
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The result, or the error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.last_id += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }).to_string());
        loop {
            let message = self.receive();
            if message["id"] == self.last_id && message["method"].is_null() {
                return message.get("result").cloned().ok_or_else(|| message["error"].clone());
            }
        }
    }

    pub fn await_diagnostics(&mut self, uri: &str, version: i64) {
        while self.diagnostics.get(uri).is_none_or(|published| published["version"] != version) {
            self.receive();
        }
    }

    /// The most memory that the server has had at once.
    pub fn peak_kilobytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).unwrap();
        status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    }
}

impl Drop for Client {
    /// Waiting closes the server's input, which ends it.
    fn drop(&mut self) {
        self.server.wait().unwrap();
    }
}
