//! A pretend editor. Tests name a place by the text around it, with `¦` for the cursor.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::client::{self, Client};
use crate::support::{KLC, Scratch};

pub struct Editor {
    pub client: Client,
    pub scratch: Scratch,
    /// The open files, by name.
    buffers: BTreeMap<String, String>,
    version: i64,
    counts_bytes: bool,
}

impl Editor {
    /// Saves the files, and opens the first.
    pub fn new(files: &[(&str, &str)]) -> Editor {
        Editor::with(files, &[], "utf-16")
    }

    pub fn with(files: &[(&str, &str)], options: &[&str], encoding: &str) -> Editor {
        let scratch = Scratch::with(files);
        let mut command = scratch.command(KLC);
        let mut client = Client::start(command.arg("lsp").args(options).env("XDG_CACHE_HOME", scratch.path(".cache")));
        let capabilities = json!({
            "general": { "positionEncodings": [encoding] },
            "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } },
        });
        let server = client.initialise(&scratch.path(""), capabilities);
        assert_eq!(server["capabilities"]["positionEncoding"], encoding);
        let mut editor =
            Editor { client, scratch, buffers: BTreeMap::new(), version: 0, counts_bytes: encoding == "utf-8" };
        editor.set(files[0].0, files[0].1);
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.into() } else { client::uri(&self.scratch.path(name)) }
    }

    pub fn name(&self, uri: &Value) -> String {
        let path = percent_encoding::percent_decode_str(uri.as_str().unwrap()).decode_utf8().unwrap();
        path.trim_start_matches(&format!("file://{}", self.scratch.path("").display())).into()
    }

    /// Editors do not show a byte-order mark.
    pub fn text(&self, name: &str) -> String {
        let saved = || std::fs::read_to_string(self.scratch.path(name)).unwrap().trim_start_matches('\u{feff}').into();
        self.buffers.get(name).cloned().unwrap_or_else(saved)
    }

    /// Opens a file with this text, or gives an open one this text. Nothing is saved.
    pub fn set(&mut self, name: &str, text: &str) {
        if self.buffers.insert(name.into(), text.into()).is_some() {
            return self.change(name, json!([{ "text": text }]));
        }
        self.version += 1;
        let language = if name.ends_with(".c") { "c" } else { "kl" };
        let document = json!({ "uri": self.uri(name), "languageId": language, "version": self.version, "text": text });
        self.client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.settle(name);
    }

    pub fn open(&mut self, name: &str) {
        self.set(name, &self.text(name));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.client.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Sends only the part that changes.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        let start = text.find(old).unwrap();
        let range = json!({ "start": self.position(&text, start), "end": self.position(&text, start + old.len()) });
        self.buffers.insert(name.into(), text.replacen(old, new, 1));
        self.change(name, json!([{ "range": range, "text": new }]));
    }

    fn change(&mut self, name: &str, changes: Value) {
        self.version += 1;
        let document = json!({ "uri": self.uri(name), "version": self.version });
        self.client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        self.settle(name);
    }

    fn settle(&mut self, name: &str) {
        self.client.await_diagnostics(&self.uri(name), self.version);
        // Those of the other files come before any answer.
        self.client.request("test/nothing", Value::Null).unwrap_err();
    }

    fn width(&self, text: &str) -> usize {
        if self.counts_bytes { text.len() } else { text.encode_utf16().count() }
    }

    fn position(&self, text: &str, offset: usize) -> Value {
        let before = &text[..offset];
        json!({ "line": before.matches('\n').count(), "character": self.width(before.rsplit('\n').next().unwrap()) })
    }

    fn offset(&self, text: &str, position: &Value) -> usize {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        let start: usize = lines.map(str::len).sum();
        let mut ends = (start..=text.len()).filter(|&end| text.is_char_boundary(end));
        ends.find(|&end| position["character"] == self.width(&text[start..end])).unwrap()
    }

    /// The line that holds `range`, with brackets around that.
    pub fn show(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        let [start, end] = ["start", "end"].map(|end| self.offset(&text, &range[end]));
        let (before, after) = (text[..start].rsplit('\n').next().unwrap(), text[end..].split('\n').next().unwrap());
        format!("{before}«{}»{after}", &text[start..end]).trim().into()
    }

    /// Each as `file: line`.
    pub fn show_all(&self, locations: &Value) -> Vec<String> {
        let show = |location: &Value| {
            let name = self.name(&location["uri"]);
            format!("{name}: {}", self.show(&name, &location["range"]))
        };
        locations.as_array().unwrap().iter().map(show).collect()
    }

    pub fn published(&self, name: &str) -> Vec<Value> {
        let published = self.client.diagnostics.get(&self.uri(name));
        published.map(|published| published["diagnostics"].as_array().unwrap().clone()).unwrap_or_default()
    }

    /// Each as its line, and the first line of its message.
    pub fn diagnostics(&self, name: &str) -> Vec<String> {
        let title = |diagnostic: &Value| diagnostic["message"].as_str().unwrap().lines().next().unwrap().to_owned();
        self.published(name).iter().map(|it| format!("{} -- {}", self.show(name, &it["range"]), title(it))).collect()
    }

    pub fn ask_about(&mut self, method: &str, name: &str, mut params: Value) -> Result<Value, Value> {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.client.request(&format!("textDocument/{method}"), params)
    }

    pub fn ask(&mut self, method: &str, name: &str, place: &str, mut params: Value) -> Result<Value, Value> {
        let text = self.text(name);
        let start = text.find(&place.replace('¦', "")).unwrap_or_else(|| panic!("{name} has no `{place}`"));
        params["position"] = self.position(&text, start + place.find('¦').unwrap());
        self.ask_about(method, name, params)
    }

    /// Gives the file a text that has the cursor in it, and asks there.
    pub fn type_and_ask(&mut self, method: &str, name: &str, text: &str) -> Value {
        self.set(name, &text.replace('¦', ""));
        self.ask(method, name, text, json!({})).unwrap()
    }

    pub fn hover(&mut self, name: &str, place: &str) -> String {
        let hover = self.ask("hover", name, place, json!({})).unwrap();
        hover["contents"]["value"].as_str().unwrap_or_default().replacen("```kl\n", "", 1).replacen("\n```", "", 1)
    }

    pub fn definition(&mut self, name: &str, place: &str) -> Vec<String> {
        let found = self.ask("definition", name, place, json!({})).unwrap();
        self.show_all(&found)
    }

    pub fn references(&mut self, name: &str, place: &str) -> Vec<String> {
        let found = self.ask("references", name, place, json!({ "context": { "includeDeclaration": true } })).unwrap();
        let mut shown = self.show_all(&found);
        shown.sort();
        shown
    }

    /// Applies the rename, or gives the reason for its refusal.
    pub fn rename(&mut self, name: &str, place: &str, new_name: &str) -> Result<(), String> {
        let edit = self.ask("rename", name, place, json!({ "newName": new_name }));
        edit.map(|edit| self.apply(&edit)).map_err(|error| error["message"].as_str().unwrap().into())
    }

    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            self.apply_to(&self.name(&json!(uri)), edits);
        }
    }

    pub fn apply_to(&mut self, name: &str, edits: &Value) {
        let mut text = self.text(name);
        for edit in edits.as_array().unwrap().iter().rev() {
            let [start, end] = ["start", "end"].map(|end| self.offset(&text, &edit["range"][end]));
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
        }
        self.set(name, &text);
    }

    /// Saves every file, and gives what the program prints.
    pub fn run(&self, name: &str) -> String {
        self.buffers.iter().for_each(|(name, text)| self.scratch.write(name, text));
        self.scratch.run(&format!("klc run -O0 {name}")).success()
    }
}
