//! Messages on standard input and output. Each is some headers, an empty line, and `Content-Length` bytes of JSON.
//!
//! `lsp_server` writes them. Its reader is not used, because it cannot go on after a bad one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::{AsFd, AsRawFd};

use lsp_server::{ErrorCode, Message};
use serde_json::json;

use super::Refusal;

/// An editor often follows an edit with a question, which should not have to wait for a check.
const PATIENCE_MILLISECONDS: i32 = 3;

const LENGTH_HEADER: &str = "content-length:";

pub struct Wire {
    /// Not `Stdin`, which does not tell whether its buffer is empty.
    input: BufReader<File>,
}

pub enum Received {
    Message(Message),
    Unreadable(Refusal),
    End,
}

impl Wire {
    pub fn open() -> io::Result<Wire> {
        Ok(Wire { input: BufReader::new(io::stdin().as_fd().try_clone_to_owned()?.into()) })
    }

    /// Whether a message has begun to arrive, or does so in a moment.
    pub fn has_input(&self) -> bool {
        let mut input = libc::pollfd { fd: self.input.get_ref().as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: the array is that one entry.
        !self.input.buffer().trim_ascii().is_empty() || unsafe { libc::poll(&mut input, 1, PATIENCE_MILLISECONDS) } > 0
    }

    pub fn receive(&mut self) -> io::Result<Received> {
        let Some(length) = self.read_headers()? else { return Ok(Received::End) };
        let mut body = Vec::new();
        self.input.by_ref().take(length).read_to_end(&mut body)?;
        Ok(match serde_json::from_slice(&body) {
            Ok(message) => Received::Message(message),
            Err(error) if error.is_data() => Received::Unreadable(Refusal::new(ErrorCode::InvalidRequest, error)),
            Err(error) => Received::Unreadable(Refusal::new(ErrorCode::ParseError, error)),
        })
    }

    /// The length of the next body. Whatever stands before its header is what was left of a bad message.
    fn read_headers(&mut self) -> io::Result<Option<u64>> {
        let mut length = None;
        loop {
            let mut line = Vec::new();
            if self.input.read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
            if let Some((_, number)) = line.rsplit_once(LENGTH_HEADER) {
                length = number.trim().parse().ok();
            } else if line.trim().is_empty() && length.is_some() {
                return Ok(length);
            }
        }
    }

    pub fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut io::stdout().lock())
    }

    /// Answers a message whose `id` is unknown, which a [`Message`] cannot express.
    pub fn refuse_unreadable(&mut self, refusal: &Refusal) -> io::Result<()> {
        let error = json!({ "code": refusal.code as i32, "message": refusal.message });
        let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
        let mut output = io::stdout().lock();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}
