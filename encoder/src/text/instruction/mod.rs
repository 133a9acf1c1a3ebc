//! One instruction: its prefixes, mnemonic and [`operand`]s are read, the [`table`] gives the mnemonic's forms,
//! [`select`] takes the first that fits, and [`encode`] makes the bytes. If none fits, [`mismatch`] says why.

mod encode;
mod mismatch;
mod operand;
mod prefix;
mod select;
mod table;

use iced_x86::Register;
use operand::Operand;
use prefix::Prefixes;
pub use table::mnemonics;
use table::{Extension, Mnemonic};

use super::cursor::{Cursor, Lower};
use super::message::{Fault, Result, fail, fault, quoted};
use super::register::{is_avx512, register_named};
use super::{Reader, Syntax};

const MAX_OPERANDS: usize = 5;

/// An instruction as it is written.
pub struct Written<'o> {
    pub prefixes: Prefixes,
    pub mnemonic: &'static Mnemonic,
    /// In Intel's order, the destination first.
    pub operands: &'o [Operand],
    pub syntax: Syntax,
}

impl Reader<'_> {
    /// `word` has been read, from `start`.
    pub(super) fn instruction<'t>(&mut self, mut word: &'t [u8], cursor: &mut Cursor<'t>, mut start: usize) -> Result {
        let mut prefixes = Prefixes::default();
        let mnemonic = loop {
            let lower = Lower::new(word);
            if let Some(mnemonic) = Mnemonic::find(lower.get()) {
                break mnemonic;
            }
            if word.is_empty() {
                prefixes.read_request(cursor)?;
            } else if !prefixes.add_named(lower.get())? {
                if names_avx512_register(cursor.clone().rest()) {
                    return Err(unsupported(&quoted(word), Extension::Avx512).at(start..start + word.len()));
                }
                let error = fault(format!("no instruction is called {}", quoted(word))).at(start..start + word.len());
                return Err(error.with_unknown_mnemonic(String::from_utf8_lossy(lower.get()).into_owned()));
            } else if cursor.is_at_end() {
                self.note_instruction();
                return self.sections.append(prefixes.alone().get());
            }
            start = cursor.start();
            word = cursor.word();
        };
        if mnemonic.extension != Extension::Supported {
            return Err(unsupported(&quoted(word), mnemonic.extension).at(start..start + word.len()));
        }
        let first_operand = *cursor;
        let assembled = self.operands_and_bytes(prefixes, mnemonic, cursor);
        assembled.map_err(|error| self.suspect_other_syntax(error, first_operand))
    }

    fn operands_and_bytes(&mut self, prefixes: Prefixes, mnemonic: &'static Mnemonic, cursor: &mut Cursor) -> Result {
        let mut operands = [Operand::Register(Register::None); MAX_OPERANDS];
        let mut count = 0;
        while !cursor.is_at_end() {
            if count > 0 {
                if cursor.peek() == b'{' {
                    return Err(unsupported("a mask, broadcast or rounding in braces", Extension::Avx512));
                }
                cursor.expect(b',')?;
            }
            if count == MAX_OPERANDS {
                return fail(format!("no instruction has more than {MAX_OPERANDS} operands"));
            }
            let start = cursor.start();
            operands[count] = self.operand(cursor, mnemonic).map_err(|error| error.at(start..cursor.at))?;
            count += 1;
        }
        let operands = &mut operands[..count];
        if self.syntax == Syntax::Att && !has_no_destination(mnemonic) {
            operands.reverse();
        }
        let written = Written { prefixes, mnemonic, operands, syntax: self.syntax };
        let form = self.select(&written)?;
        self.note_instruction();
        self.encode(&written, form)
    }

    /// Adds a hint if the operands make more sense in the other syntax.
    #[cold]
    fn suspect_other_syntax(&self, error: Fault, mut operands: Cursor) -> Fault {
        let text = operands.rest();
        let has_bare_register = text.split(|byte| b" \t,".contains(byte)).any(|word| register_named(word).is_some());
        match self.syntax {
            Syntax::Att if !text.contains(&b'%') && (has_bare_register || text.contains(&b'[')) => {
                error.help("this looks like Intel syntax: start the file with `.intel_syntax noprefix`")
            }
            Syntax::Att if has_bare_register => error.help("in AT&T syntax, a register starts with `%`"),
            Syntax::Intel if !self.needs_percent && text.contains(&b'%') => {
                error.help("this looks like AT&T syntax, which `.att_syntax` chooses")
            }
            _ => error,
        }
    }
}

/// AVX-512 has many mnemonics that stand for others, such as `vpcmpltud`. Their operands give them away.
fn names_avx512_register(operands: &[u8]) -> bool {
    let mut words = operands.split(|byte| !byte.is_ascii_alphanumeric());
    words.any(|word| matches!(word, [b'k', b'0'..=b'7']) || register_named(word).is_some_and(is_avx512))
}

/// The operands of these are in the same order in both syntaxes.
fn has_no_destination(mnemonic: &Mnemonic) -> bool {
    use iced_x86::Mnemonic::*;
    matches!(mnemonic.forms()[0].code.mnemonic(), Enter | Monitor | Monitorx | Mwait | Mwaitx)
}

#[cold]
fn unsupported(what: &str, extension: Extension) -> Fault {
    let name = match extension {
        Extension::Avx512 => "AVX-512",
        Extension::Amx => "AMX",
        Extension::Mpx => "MPX",
        Extension::PadLock => "VIA's PadLock",
        Extension::Xop => "AMD's XOP, TBM or LWP",
        Extension::ThreeDNow => "3DNow!",
        Extension::Supported => unreachable!("it is not refused"),
    };
    fault(format!("{what} is part of {name}, which klc does not support")).note("klc assembles x86-64 up to AVX2")
}
