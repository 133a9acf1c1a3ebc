//! `klc lsp`: the Language Server Protocol, over standard input and output.
//!
//! The server keeps the text of the open files and little else. Each answer comes from a fresh [`snapshot`] of the
//! sources, which [`crate::kl::analysis`] reads anew, and which is dropped with all that was made from it.
//!
//! Invariants:
//! - There is one thread. [`crate::heap`] keeps a freed block for the thread that frees it, so a thread that only read
//!   messages for another would take new memory for each of them.
//! - No message and no panic ends the server: only `exit` does, or the end of its input.
//! - Files are checked when no message is waiting, so a burst of edits costs one check.

mod diagnostics;
mod library;
mod navigation;
mod rename;
mod snapshot;
mod symbols;
mod text;
mod typing;
mod uri;
mod wire;
mod workspace;

use std::io;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::diagnostics::Reports;
use self::text::Encoding;
use self::wire::{Received, Wire};
use self::workspace::Workspace;
use crate::diagnostic::{Diagnostic, Warnings};
use crate::source::{LibrarySources, Sources};

/// What the command line tells the server.
pub struct Setup<'a> {
    pub library: LibrarySources,
    /// `-I`
    pub directories: Vec<PathBuf>,
    pub warnings: Warnings,
    /// Finds the errors and warnings in a C file.
    pub check_c: &'a dyn Fn(&Sources, &Path) -> Vec<Diagnostic>,
}

/// Serves one editor, and says whether it ended the session in the proper way.
pub fn serve(setup: Setup) -> io::Result<bool> {
    let (wire, workspace, reports) = (Wire::open()?, Workspace::new(setup), Reports::default());
    let mut server = Server { wire, workspace, reports, phase: Phase::Starting, capabilities: Value::Null };
    crate::parallel::with_large_stack(|| server.run())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server<'a> {
    wire: Wire,
    workspace: Workspace<'a>,
    reports: Reports,
    phase: Phase,
    /// What the editor says that it can do.
    capabilities: Value,
}

/// Why a message gets no ordinary answer.
#[derive(Debug)]
struct Refusal {
    code: ErrorCode,
    message: String,
}

type Answer<T> = Result<T, Refusal>;

impl Refusal {
    fn new(code: ErrorCode, message: impl ToString) -> Refusal {
        Refusal { code, message: message.to_string() }
    }

    /// The request was well formed, but cannot be met.
    fn because(message: impl ToString) -> Refusal {
        Refusal::new(ErrorCode::RequestFailed, message)
    }
}

impl Server<'_> {
    fn run(&mut self) -> io::Result<bool> {
        loop {
            if self.phase == Phase::Serving && self.reports.are_due() && !self.wire.has_input() {
                self.publish()?;
            }
            match self.wire.receive()? {
                Received::Message(Message::Request(request)) => self.respond(request)?,
                Received::Message(Message::Notification(it)) if it.method == notice::Exit::METHOD => break,
                Received::Message(Message::Notification(notification)) => self.take_notice(notification)?,
                Received::Message(Message::Response(_)) => {}
                Received::Unreadable(refusal) => self.wire.refuse_unreadable(&refusal)?,
                Received::End => break,
            }
        }
        Ok(self.phase == Phase::ShutDown)
    }

    fn publish(&mut self) -> io::Result<()> {
        match guarded(|| Ok(self.reports.news(&self.workspace))) {
            Ok(news) => news.into_iter().try_for_each(|params| self.notify::<notice::PublishDiagnostics>(params)),
            Err(refusal) => self.log(refusal.message),
        }
    }

    fn notify<N: notice::Notification>(&mut self, params: N::Params) -> io::Result<()> {
        self.wire.send(Notification::new(N::METHOD.to_owned(), params))
    }

    fn log(&mut self, message: String) -> io::Result<()> {
        self.notify::<notice::LogMessage>(lsp_types::LogMessageParams { typ: lsp_types::MessageType::ERROR, message })
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let response = match guarded(|| self.answer(&method, params)) {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err(Refusal { code, message }) => Response::new_err(id, code as i32, message),
        };
        self.wire.send(response)
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer<Value> {
        match (self.phase, method) {
            (Phase::Starting, request::Initialize::METHOD) => return Ok(self.initialise(params)),
            (Phase::Starting, _) => {
                return Err(Refusal::new(ErrorCode::ServerNotInitialized, "`initialize` comes first"));
            }
            (Phase::Serving, request::Initialize::METHOD) | (Phase::ShutDown, _) => {
                return Err(Refusal::new(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")));
            }
            (Phase::Serving, _) => {}
        }
        let nests_symbols = self.editor_has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport");
        let workspace = &self.workspace;
        Ok(match method {
            request::Shutdown::METHOD => {
                self.phase = Phase::ShutDown;
                Value::Null
            }
            request::HoverRequest::METHOD => json!(navigation::hover(workspace, read(params)?)?),
            request::GotoDefinition::METHOD => json!(navigation::definition(workspace, read(params)?)?),
            request::References::METHOD => json!(navigation::references(workspace, read(params)?)?),
            request::DocumentHighlightRequest::METHOD => json!(navigation::highlights(workspace, read(params)?)?),
            request::PrepareRenameRequest::METHOD => json!(rename::prepare(workspace, read(params)?)?),
            request::Rename::METHOD => json!(rename::rename(workspace, read(params)?)?),
            request::Completion::METHOD => json!(typing::completion(workspace, read(params)?)?),
            request::SignatureHelpRequest::METHOD => json!(typing::signature(workspace, read(params)?)?),
            request::Formatting::METHOD => json!(typing::formatting(workspace, read(params)?)?),
            request::CodeActionRequest::METHOD => json!(self.reports.fixes(workspace, read(params)?)),
            request::DocumentSymbolRequest::METHOD if nests_symbols => json!(symbols::tree(workspace, read(params)?)?),
            request::DocumentSymbolRequest::METHOD => json!(symbols::list(workspace, read(params)?)?),
            request::WorkspaceSymbolRequest::METHOD => json!(symbols::search(workspace, read(params)?)?),
            _ => return Err(Refusal::new(ErrorCode::MethodNotFound, format!("klc does not answer `{method}`"))),
        })
    }

    fn initialise(&mut self, mut params: Value) -> Value {
        self.phase = Phase::Serving;
        uri::mend_all(&mut params);
        self.capabilities = params.get_mut("capabilities").map(Value::take).unwrap_or_default();
        let encodings = self.capabilities["general"]["positionEncodings"].as_array();
        if encodings.is_some_and(|encodings| encodings.contains(&json!(Encoding::Utf8.name()))) {
            self.workspace.encoding = Encoding::Utf8;
        }
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        for uri in folders.chain([&params["rootUri"]]).filter_map(|uri| uri.as_str()?.parse().ok()) {
            self.workspace.folders.insert(uri::to_path(&uri));
        }
        json!({
            "serverInfo": { "name": "klc", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": self.workspace.encoding.name(),
                "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": { "prepareProvider": true },
                "completionProvider": { "triggerCharacters": ["."] },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")"] },
                "documentFormattingProvider": true,
                "codeActionProvider": { "codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX] },
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn editor_has(&self, capability: &str) -> bool {
        self.capabilities.pointer(capability) == Some(&Value::Bool(true))
    }

    fn take_notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        if self.phase != Phase::Serving {
            return Ok(());
        }
        if method == notice::Initialized::METHOD {
            return self.watch_files();
        }
        match guarded(|| self.follow_change(&method, params)) {
            Ok(()) => Ok(()),
            Err(refusal) => self.log(format!("`{method}` was ignored: {}", refusal.message)),
        }
    }

    /// Asks to hear of the files that other programs change.
    fn watch_files(&mut self) -> io::Result<()> {
        if !self.editor_has("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            return Ok(());
        }
        let params = json!({ "registrations": [{
            "id": "sources",
            "method": notice::DidChangeWatchedFiles::METHOD,
            "registerOptions": { "watchers": [{ "globPattern": "**/*.{kl,c,h}" }] },
        }] });
        self.wire.send(Request::new(0.into(), request::RegisterCapability::METHOD.to_owned(), params))
    }

    fn follow_change(&mut self, method: &str, params: Value) -> Answer<()> {
        match method {
            notice::DidOpenTextDocument::METHOD => {
                let document = read::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                let path = uri::to_path(&document.uri);
                self.workspace.open(path.clone(), document);
                self.note_file_change(&path);
            }
            notice::DidChangeTextDocument::METHOD => {
                let params: lsp_types::DidChangeTextDocumentParams = read(params)?;
                let path = uri::to_path(&params.text_document.uri);
                self.reports.note_edit(&path);
                self.workspace.edit(&path, params.text_document.version, params.content_changes)?;
            }
            notice::DidSaveTextDocument::METHOD => {
                let document = read::<lsp_types::DidSaveTextDocumentParams>(params)?.text_document;
                self.note_file_change(&uri::to_path(&document.uri));
            }
            notice::DidCloseTextDocument::METHOD => {
                let path = uri::to_path(&read::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri);
                self.workspace.documents.remove(&path);
                self.note_file_change(&path);
            }
            notice::DidChangeWatchedFiles::METHOD => {
                for change in read::<lsp_types::DidChangeWatchedFilesParams>(params)?.changes {
                    self.note_file_change(&uri::to_path(&change.uri));
                }
            }
            notice::DidChangeWorkspaceFolders::METHOD => {
                let event = read::<lsp_types::DidChangeWorkspaceFoldersParams>(params)?.event;
                for folder in event.removed {
                    self.workspace.folders.remove(&uri::to_path(&folder.uri));
                }
                self.workspace.folders.extend(event.added.iter().map(|folder| uri::to_path(&folder.uri)));
            }
            _ => {}
        }
        Ok(())
    }

    /// The file may have come, gone or changed in any way.
    fn note_file_change(&mut self, path: &Path) {
        self.workspace.forget_roots();
        self.reports.note_file_change(path);
    }
}

fn read<T: DeserializeOwned>(mut params: Value) -> Answer<T> {
    uri::mend_all(&mut params);
    serde_json::from_value(params).map_err(|error| Refusal::new(ErrorCode::InvalidParams, error))
}

/// Turns a panic into a refusal. What `work` leaves half done is its own snapshot, which goes with it.
fn guarded<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    std::panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("internal compiler error: this is a bug in klc ({})", cause.unwrap_or("a panic"));
        Err(Refusal::new(ErrorCode::InternalError, message))
    })
}
