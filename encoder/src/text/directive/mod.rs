//! Directives: the statements that start with a dot.

mod conditional;
mod data;
mod macros;
mod sections;
mod symbols;

pub use conditional::Conditional;
pub use macros::Macros;
use object::elf;

use super::cursor::Cursor;
use super::message::{Result, fail, fault};
use super::section::Signedness;
use super::statement::{Origin, Stop};
use super::{Reader, Syntax};
use data::{Alignment, Ending};

impl Reader<'_> {
    /// Obeys the directive called `name`, in lower case; `None` if there is no such one.
    pub(super) fn directive(&mut self, name: &[u8], cursor: &mut Cursor, origin: Origin) -> Option<Result> {
        Some(match name {
            b".byte" | b".dc.b" => self.integers(cursor, 1),
            b".short" | b".word" | b".hword" | b".value" | b".2byte" | b".dc.w" => self.integers(cursor, 2),
            b".long" | b".int" | b".4byte" | b".dc.l" => self.integers(cursor, 4),
            b".quad" | b".8byte" | b".dc.a" => self.integers(cursor, 8),
            b".octa" => self.list(cursor, Self::octa),
            b".uleb128" => self.leb128(cursor, Signedness::Unsigned),
            b".sleb128" => self.leb128(cursor, Signedness::Signed),
            b".hfloat" => self.list(cursor, Self::float::<rustc_apfloat::ieee::Half>),
            b".float" | b".single" => self.list(cursor, Self::float::<rustc_apfloat::ieee::Single>),
            b".double" => self.list(cursor, Self::float::<rustc_apfloat::ieee::Double>),
            b".tfloat" => self.list(cursor, Self::float::<rustc_apfloat::ieee::X87DoubleExtended>),
            b".ascii" => self.strings(cursor, 1, Ending::None),
            b".asciz" | b".string" | b".string8" => self.strings(cursor, 1, Ending::Zero),
            b".string16" => self.strings(cursor, 2, Ending::Zero),
            b".string32" => self.strings(cursor, 4, Ending::Zero),
            b".zero" | b".skip" | b".space" => self.space(cursor),
            b".fill" => self.fill(cursor),
            b".nops" => self.nops(cursor),
            b".org" => self.org(cursor),
            b".align" | b".balign" => self.align(cursor, Alignment::Bytes),
            b".p2align" => self.align(cursor, Alignment::PowerOfTwo),
            b".incbin" => self.include_bytes(cursor),

            b".text" | b".data" | b".bss" => self.usual_section(name, cursor),
            b".section" => self.section(cursor),
            b".subsection" => self.subsection(cursor),
            b".pushsection" => self.push_section(cursor),
            b".popsection" => self.pop_section(),
            b".previous" => self.previous_section(),

            b".globl" | b".global" => self.bind(cursor, elf::STB_GLOBAL),
            b".weak" => self.bind(cursor, elf::STB_WEAK),
            b".local" => self.bind(cursor, elf::STB_LOCAL),
            b".hidden" => self.set_visibility(cursor, elf::STV_HIDDEN),
            b".internal" => self.set_visibility(cursor, elf::STV_INTERNAL),
            b".protected" => self.set_visibility(cursor, elf::STV_PROTECTED),
            b".type" => self.set_type(cursor),
            b".size" => self.set_size(cursor),
            b".set" | b".equ" => self.set(cursor),
            b".equiv" | b".eqv" => self.set_once(cursor),
            b".weakref" => self.weak_reference(cursor),
            b".symver" => self.version(cursor),
            b".comm" => self.common(cursor),
            b".lcomm" => self.local_common(cursor),

            b".macro" => self.define_macro(cursor),
            b".purgem" => self.forget_macro(cursor),
            b".exitm" => self.exit_macro(),
            b".rept" | b".rep" => self.repeat(cursor, origin),
            b".irp" | b".irpc" => self.repeat_for_each(name, cursor),
            b".endm" => fail("`.endm` has no `.macro` before it"),
            b".endr" => fail("`.endr` has no `.rept` or `.irp` before it"),
            b".include" => self.include(cursor),
            b".else" | b".elseif" | b".endif" | [b'.', b'i', b'f', ..] => return self.conditional(name, cursor),

            b".loc" => self.loc(cursor),
            b".file" => self.file(cursor),
            [b'.', b'c', b'f', b'i', b'_', rest @ ..] => return self.frame_directive(rest, cursor),

            b".att_syntax" => self.set_syntax(cursor, Syntax::Att),
            b".intel_syntax" => self.set_syntax(cursor, Syntax::Intel),
            b".code16" | b".code16gcc" | b".code32" => fail("klc assembles only 64-bit code"),
            b".err" => fail("`.err` was reached"),
            b".error" => message_text(cursor).and_then(fail),
            b".warning" | b".print" => message_text(cursor).map(|text| self.warn(fault(text))),
            b".end" => {
                self.stop = Some(Stop::End);
                Ok(())
            }
            // These change nothing in the program: they are remarks, hints for a linker, or about paper listings.
            b".code64" | b".arch" | b".extern" | b".ident" | b".addrsig" | b".addrsig_sym" | b".noaltmacro"
            | b".list" | b".nolist" | b".title" | b".sbttl" | b".eject" | b".psize" | b".func" | b".endfunc" => {
                cursor.rest();
                Ok(())
            }
            _ => return None,
        })
    }

    /// Reads any number of items, with commas between them.
    pub(super) fn list(
        &mut self,
        cursor: &mut Cursor,
        mut item: impl FnMut(&mut Self, &mut Cursor) -> Result,
    ) -> Result {
        if cursor.is_at_end() {
            return Ok(());
        }
        loop {
            let start = cursor.start();
            item(self, cursor).map_err(|error| error.at(start..cursor.at))?;
            if !cursor.take(b',') {
                return Ok(());
            }
        }
    }

    /// `, constant`, if it is there. The constant may be left out, as in `.p2align 4,,10`.
    fn optional_constant(&mut self, cursor: &mut Cursor) -> Result<Option<i64>> {
        if !cursor.take(b',') || cursor.peek() == b',' || cursor.is_at_end() {
            return Ok(None);
        }
        self.constant(cursor).map(Some)
    }

    fn set_syntax(&mut self, cursor: &mut Cursor, syntax: Syntax) -> Result {
        self.syntax = syntax;
        // GNU `as` wants `%` after a bare `.intel_syntax`, and takes `rax` for a symbol. Nobody means that.
        self.needs_percent = cursor.take_word("prefix") || !cursor.take_word("noprefix") && syntax == Syntax::Att;
        Ok(())
    }

    fn include(&mut self, cursor: &mut Cursor) -> Result {
        let text = self.host.include(&cursor.string()?, self.position).map_err(fault)?;
        self.read_nested(text.bytes, Origin::File(text.start))
    }
}

fn message_text(cursor: &mut Cursor) -> Result<String> {
    let text = if cursor.is_at_end() { b"this directive was reached".to_vec() } else { cursor.string()? };
    Ok(String::from_utf8_lossy(&text).into_owned())
}
