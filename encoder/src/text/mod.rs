//! The assembler: text in GNU syntax, AT&T or Intel, to an object.
//!
//! It reads the text once. Each statement adds bytes to a [`section`], and notes what is not known yet: a *gap* for
//! bytes whose number depends on the layout, such as a jump, and a *fixup* for a field that holds a [`symbol`]'s
//! value. Then [`layout`] sizes the gaps, [`frames`] and [`lines`] describe the code for debuggers, and [`finish`]
//! fills in each fixup or leaves it to the linker as a relocation.
//!
//! Invariants: an instruction gets the bytes that GNU `as` gives it; no text causes a panic; macros, repetitions and
//! fills draw on [`Options::budget`], so every text ends.
//!
//! ```
//! use klc_encoder::text::{NoFiles, Options, Text, assemble};
//!
//! let text = Text { bytes: b"1: decl %ecx; jnz 1b", start: 0 };
//! let object = assemble(text, &Options::default(), &NoFiles).object.unwrap();
//! assert_eq!(object.sections[0].bytes, [0xff, 0xc9, 0x75, 0xfc]);
//! ```

mod cursor;
mod directive;
mod evaluate;
mod expression;
mod finish;
mod frames;
mod instruction;
mod layout;
mod lines;
mod message;
mod nasm;
mod object;
mod operator;
mod register;
mod section;
mod statement;
mod symbol;

pub use self::object::{Base, InstructionPlace, Object, Relocation, Section, Symbol, SymbolIndex, Target};
pub use instruction::mnemonics;
pub use message::Message;
pub use register::register_named;
pub use section::{Header, SectionId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    Att,
    Intel,
}

/// The contents of a file.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub bytes: &'a [u8],
    /// The position of its first byte. The caller gives each file positions of its own, so one number names a place.
    pub start: u32,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The syntax until a directive changes it.
    pub syntax: Syntax,
    /// Describe the text's own lines for debuggers, unless it describes other lines with `.loc`. This is the directory
    /// that relative paths start from.
    pub debug_directory: Option<Vec<u8>>,
    /// Fill in [`Object::instructions`].
    pub list_instructions: bool,
    /// The address of `.text`, if no linker will choose one. Its labels are then plain numbers.
    pub origin: Option<u64>,
    /// How many bytes of text and data the macros, repetitions and fills may make.
    pub budget: u64,
}

impl Default for Options {
    fn default() -> Options {
        Options { syntax: Syntax::Att, debug_directory: None, list_instructions: false, origin: None, budget: 1 << 30 }
    }
}

/// What the assembler needs from its caller. An error is a whole message.
pub trait Host {
    /// The file that `.include` names at `position`.
    fn include(&self, name: &[u8], position: u32) -> Result<Text<'_>, String>;

    /// The same for `.incbin`.
    fn include_bytes(&self, name: &[u8], position: u32) -> Result<Vec<u8>, String>;

    /// The file and line of a position.
    fn locate(&self, position: u32) -> (&str, u32);
}

/// The host of a text that stands alone.
pub struct NoFiles;

impl Host for NoFiles {
    fn include(&self, _: &[u8], _: u32) -> Result<Text<'_>, String> {
        Err("`.include` works only in an assembly file".into())
    }

    fn include_bytes(&self, _: &[u8], _: u32) -> Result<Vec<u8>, String> {
        Err("`.incbin` works only in an assembly file".into())
    }

    fn locate(&self, _: u32) -> (&str, u32) {
        ("", 0)
    }
}

#[derive(Clone, Debug)]
pub struct Assembled {
    /// `None` if any message is an error.
    pub object: Option<Object>,
    pub messages: Vec<Message>,
}

pub fn assemble(text: Text, options: &Options, host: &dyn Host) -> Assembled {
    let mut reader = Reader::new(options, host, text.start);
    reader.read(text.bytes, statement::Origin::File(text.start));
    reader.check_all_is_closed();
    let object = if reader.errors == 0 { reader.finish() } else { None };
    if object.is_none()
        && let Some(message) = nasm::recognise(text)
    {
        return Assembled { object, messages: vec![message] };
    }
    Assembled { object, messages: reader.messages }
}

/// All that the statements so far have made.
struct Reader<'a> {
    options: &'a Options,
    host: &'a dyn Host,
    syntax: Syntax,
    /// Whether a register needs its `%`.
    needs_percent: bool,
    symbols: symbol::Symbols,
    sections: section::Sections,
    macros: directive::Macros,
    conditionals: Vec<directive::Conditional>,
    frames: frames::Frames,
    lines: lines::Lines,
    encoder: iced_x86::Encoder,
    /// Where the text starts.
    first_position: u32,
    /// Where the current statement starts or, in a macro, the statement that used it.
    position: u32,
    /// How many macros, repetitions and included files are being read.
    depth: u32,
    stop: Option<statement::Stop>,
    budget: u64,
    messages: Vec<Message>,
    errors: usize,
}

impl<'a> Reader<'a> {
    fn new(options: &'a Options, host: &'a dyn Host, position: u32) -> Reader<'a> {
        Reader {
            options,
            host,
            syntax: options.syntax,
            needs_percent: options.syntax == Syntax::Att,
            symbols: symbol::Symbols::default(),
            sections: section::Sections::new(),
            macros: directive::Macros::default(),
            conditionals: Vec::new(),
            frames: frames::Frames::default(),
            lines: lines::Lines::default(),
            encoder: iced_x86::Encoder::new(64),
            first_position: position,
            position,
            depth: 0,
            stop: None,
            budget: options.budget,
            messages: Vec::new(),
            errors: 0,
        }
    }
}
