//! How soon the language server answers: wall time from sending a message to having the reply.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

use crate::client::{self, Client};
use crate::measure::Job;
use crate::shapes;
use crate::table::{Cell, Table};
use crate::tools::Bench;

const LINES: usize = 100_000;
/// Each figure is the median of this many.
const EDITS: i64 = 15;
/// The line of each module before which the typing is done.
const PLACE: &str = "    let route = route_length";

pub fn all(bench: &mut Bench) {
    let title = format!("The language server, on a KL program of {LINES} lines: time from an edit to each answer.");
    let mut table = Table::new(&title, ["diagnostics", "members", "names", "hover", "references", "rename", "MB"]);
    let modules = shapes::kl_application(LINES);
    if bench.wants("modules") {
        let paths: Vec<_> =
            modules.iter().map(|(name, text)| bench.write(&format!("application/{name}"), text)).collect();
        table.row("modules", session(bench, &paths[paths.len() / 2]));
    }
    if bench.wants("one file") {
        let path = bench.write("single/main.kl", &as_one_file(&modules));
        table.row("one file", session(bench, &path));
    }
}

/// The same code, with a number after the name of each item.
fn as_one_file(modules: &shapes::Sources) -> String {
    let items = "SALT PLACES Item Order Warehouse Point checksum parse scatter route_length best_load median run";
    let mut program = String::new();
    for (number, (_, module)) in modules[1..].iter().enumerate() {
        let text = module.replace("import part", "// part");
        for piece in text.split_inclusive(|character: char| !character.is_alphanumeric() && character != '_') {
            let word = piece.trim_end_matches(|character: char| !character.is_alphanumeric() && character != '_');
            program += &match word {
                _ if items.split(' ').any(|item| item == word) => piece.replacen(word, &format!("{word}{number}"), 1),
                _ if word.starts_with("part") => String::new(),
                _ => piece.to_owned(),
            };
        }
    }
    program
}

/// Types in the middle of the file at `path`.
fn session(bench: &mut Bench, path: &Path) -> Vec<Cell> {
    let (uri, text) = (client::uri(path), std::fs::read_to_string(path).expect("the file has just been written"));
    let places: Vec<usize> =
        text.lines().enumerate().filter(|line| line.1.starts_with(PLACE)).map(|line| line.0).collect();
    let mut client = Client::start(Command::new(&bench.klc).arg("lsp"));
    client.initialise(path.parent().expect("it is in a directory"), json!({}));
    let document = json!({ "uri": uri, "languageId": "kl", "version": 0, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    client.await_diagnostics(&uri, 0);
    let is_clean = client.diagnostics.values().all(|published| published["diagnostics"] == json!([]));
    let mut session = Session { client, uri, line: places[places.len() / 2], version: 0, typed: 0, is_right: is_clean };

    let has = |label: &'static str| {
        move |list: &Value| list["items"].as_array().is_some_and(|items| items.iter().any(|it| it["label"] == label))
    };
    let mut cells = vec![
        session.diagnostics("warehouse.worth(1);"),
        session.answer("completion", "warehouse.", "", has("takings")),
        session.answer("completion", "println(", "", has("warehouse")),
        session.answer("hover", "warehouse.worth", "();", |hover| {
            hover["contents"].to_string().contains("fn worth(self)")
        }),
        session
            .answer("references", "warehouse.worth", "();", |found| found.as_array().is_some_and(|it| it.len() == 3)),
        session.answer("rename", "warehouse.worth", "();", |edit| edit.to_string().matches("renamed").count() == 3),
    ];
    cells.push(Cell::Count(session.client.peak_kilobytes() as f64 / 1024.0));
    if !session.is_right {
        bench.fail(&Job::new(["klc", "lsp"]), "gave a wrong answer");
    }
    cells
}

struct Session {
    client: Client,
    uri: String,
    line: usize,
    version: i64,
    /// How many characters at the start of the line have been typed.
    typed: usize,
    is_right: bool,
}

impl Session {
    /// Replaces what was typed before.
    fn type_in(&mut self, text: &str) {
        self.version += 1;
        let [start, end] = [0, self.typed].map(|column| json!({ "line": self.line, "character": column }));
        let changes = json!([{ "range": { "start": start, "end": end }, "text": text }]);
        let document = json!({ "uri": self.uri, "version": self.version });
        self.client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        self.typed = text.len();
    }

    /// The median time of `step`, each time from when the server is idle.
    fn median(&mut self, step: impl Fn(&mut Session)) -> Cell {
        let mut seconds = Vec::new();
        for _ in 0..EDITS {
            let start = Instant::now();
            step(self);
            seconds.push(start.elapsed().as_secs_f64());
            self.client.await_diagnostics(&self.uri, self.version);
        }
        seconds.sort_by(f64::total_cmp);
        Cell::Seconds(seconds[seconds.len() / 2])
    }

    fn diagnostics(&mut self, mistake: &str) -> Cell {
        self.median(|session| {
            session.type_in(mistake);
            session.client.await_diagnostics(&session.uri, session.version);
            let found = &session.client.diagnostics[&session.uri]["diagnostics"];
            session.is_right &= found[0]["range"]["start"]["line"] == session.line && found[1].is_null();
        })
    }

    /// Asks with the cursor between `before` and `after`.
    fn answer(&mut self, method: &str, before: &str, after: &str, is_right: impl Fn(&Value) -> bool) -> Cell {
        self.median(|session| {
            session.type_in(&format!("{before}{after}"));
            let params = json!({
                "textDocument": { "uri": session.uri },
                "position": { "line": session.line, "character": before.len() },
                "context": { "triggerKind": 1, "includeDeclaration": true },
                "newName": "renamed",
            });
            let answer = session.client.request(&format!("textDocument/{method}"), params);
            session.is_right &= answer.is_ok_and(|answer| is_right(&answer));
        })
    }
}
