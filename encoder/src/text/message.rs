//! What the assembler has to say about a text.

use std::ops::Range;

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub is_error: bool,
    /// The rule that was broken: lower case, no full stop, code in backquotes.
    pub text: String,
    /// The positions at fault, counted as in [`Text::start`](super::Text). An empty range at the start of a statement
    /// stands for all of it.
    pub span: Range<u32>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// A word that may be a slip for one of the [`mnemonics`](super::mnemonics).
    pub unknown_mnemonic: Option<String>,
}

/// A message about the statement being read. It is boxed so that results which are fine stay small.
pub struct Fault(Box<Details>);

struct Details {
    message: Message,
    /// Offsets in the text being read, which may be a macro's expansion.
    within: Option<Range<usize>>,
}

pub type Result<T = (), E = Fault> = std::result::Result<T, E>;

#[cold]
pub fn fault(text: impl Into<String>) -> Fault {
    let message = Message {
        is_error: true,
        text: text.into(),
        span: 0..0,
        notes: Vec::new(),
        help: None,
        unknown_mnemonic: None,
    };
    Fault(Box::new(Details { message, within: None }))
}

#[cold]
pub fn fail<T>(text: impl Into<String>) -> Result<T> {
    Err(fault(text))
}

impl Fault {
    /// Narrows the blame to a part of the statement, unless it has been narrowed already.
    pub fn at(mut self, within: Range<usize>) -> Fault {
        self.0.within.get_or_insert(within);
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Fault {
        self.0.message.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Fault {
        self.0.message.help = Some(text.into());
        self
    }

    pub fn with_unknown_mnemonic(mut self, word: String) -> Fault {
        self.0.message.unknown_mnemonic = Some(word);
        self
    }

    pub fn into_warning(mut self) -> Fault {
        self.0.message.is_error = false;
        self
    }

    pub fn within(&self) -> Option<Range<usize>> {
        self.0.within.clone()
    }

    pub fn into_message(self, span: Range<u32>) -> Message {
        Message { span, ..self.0.message }
    }
}

/// Some of the text, for a message.
pub fn quoted(text: &[u8]) -> String {
    const MAX_BYTES: usize = 100;
    let more = if text.len() > MAX_BYTES { "..." } else { "" };
    format!("`{}{more}`", String::from_utf8_lossy(&text[..text.len().min(MAX_BYTES)]))
}
