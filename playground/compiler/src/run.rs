//! Runs a program in the interpreter, a slice at a time, so that the browser can show its output and wait for input.

use std::cell::RefCell;

use klc::driver::explain_signal;
use klc::ir::Unit;
use klc::ir::interpret::{Image, Process, Setup, Stop};
use serde::Serialize;

use crate::browser::{self, Channel};
use crate::terminal::Terminal;

/// A few milliseconds' worth.
const QUADS_PER_SLICE: u64 = 50_000;

thread_local! {
    static PROCESS: RefCell<Option<Result<Process<'static>, Stop>>> = const { RefCell::new(None) };
}

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
enum Status {
    Running,
    /// For input, or for time to pass.
    Waiting,
    Exited {
        code: u8,
    },
    Failed {
        reason: String,
    },
}

/// Each run has an instance of the module to itself, so nothing here need be freed.
pub fn start(unit: Unit, name: &str) {
    let image = Box::leak(Box::new(Image::new(Box::leak(Box::new(unit)))));
    let setup = Setup { arguments: vec![name.into()], ..Setup::default() };
    PROCESS.set(Some(Process::start(image, &setup, Box::leak(Box::new(Terminal::new())))));
}

#[unsafe(no_mangle)]
extern "C" fn resume() {
    let stop = PROCESS.with_borrow_mut(|process| match process.as_mut().expect("a program has been started") {
        Ok(process) => process.resume(QUADS_PER_SLICE),
        Err(stop) => Some(stop.clone()),
    });
    let status = stop.map_or(Status::Running, status_after);
    browser::send(Channel::Status, &serde_json::to_vec(&status).expect("a status is plain data"));
}

fn status_after(stop: Stop) -> Status {
    let reason = match stop {
        Stop::Blocked => return Status::Waiting,
        Stop::Exit(code) => return Status::Exited { code },
        Stop::Signal(signal) => {
            explain_signal(signal).unwrap_or_else(|| format!("the program was killed by signal {signal}"))
        }
        Stop::Undefined(name) if name == "main" || name == "_start" => "the program has no `main` function".into(),
        Stop::Undefined(name) => format!("undefined symbol `{name}`"),
        Stop::Unsupported(what) => format!("the playground cannot run {what}; download the program to run it on Linux"),
        Stop::OutOfFuel => unreachable!("it was given no limit"),
    };
    Status::Failed { reason }
}
