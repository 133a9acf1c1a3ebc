//! Directives that choose the section.

use object::elf::{self, SectionFlags};

use crate::text::Reader;
use crate::text::cursor::Cursor;
use crate::text::message::{Result, fail, quoted};
use crate::text::section::Header;

impl Reader<'_> {
    /// `.text`, `.data` or `.bss`, perhaps with the number of a subsection.
    pub(super) fn usual_section(&mut self, name: &[u8], cursor: &mut Cursor) -> Result {
        let subsection = if cursor.is_at_end() { 0 } else { self.constant(cursor)? };
        let section = self.sections.declare(Header::usual(name), None);
        self.sections.switch_to(section, subsection);
        Ok(())
    }

    pub(super) fn subsection(&mut self, cursor: &mut Cursor) -> Result {
        let subsection = self.constant(cursor)?;
        self.sections.switch_to(self.sections.section(), subsection);
        Ok(())
    }

    pub(super) fn push_section(&mut self, cursor: &mut Cursor) -> Result {
        self.sections.stack.push((self.sections.current, self.sections.previous));
        self.section(cursor)
    }

    pub(super) fn pop_section(&mut self) -> Result {
        let Some(pushed) = self.sections.stack.pop() else { return fail("`.popsection` has no `.pushsection`") };
        (self.sections.current, self.sections.previous) = pushed;
        Ok(())
    }

    pub(super) fn previous_section(&mut self) -> Result {
        std::mem::swap(&mut self.sections.current, &mut self.sections.previous);
        Ok(())
    }

    /// `.section name, "flags", @type, entry size, linked symbol, group, comdat, unique, number`
    pub(super) fn section(&mut self, cursor: &mut Cursor) -> Result {
        let mut header = Header::usual(&section_name(cursor)?);
        let (mut subsection, mut unique) = (0, None);
        let mut has_more = cursor.take(b',');
        if has_more && cursor.peek().is_ascii_digit() {
            subsection = self.constant(cursor)?;
            has_more = cursor.take(b',');
        }
        if has_more {
            self.section_attributes(cursor, &mut header)?;
            if cursor.take(b',') && cursor.take_word("unique") {
                cursor.expect(b',')?;
                unique = Some(self.constant(cursor)? as u64);
            }
        }
        let section = self.sections.declare(header, unique);
        self.sections.switch_to(section, subsection);
        Ok(())
    }

    fn section_attributes(&mut self, cursor: &mut Cursor, header: &mut Header) -> Result {
        let letters = cursor.string()?;
        for &letter in &letters {
            header.flags |= match letter {
                b'a' => elf::SHF_ALLOC,
                b'w' => elf::SHF_WRITE,
                b'x' => elf::SHF_EXECINSTR,
                b'T' => elf::SHF_TLS,
                b'R' => elf::SHF_GNU_RETAIN,
                b'e' => elf::SHF_EXCLUDE,
                b'M' | b'S' | b'G' | b'o' | b'?' | b'l' => SectionFlags::default(),
                _ => return fail(format!("{} is not a flag of a section", quoted(&[letter]))),
            };
        }
        let mut after = *cursor;
        if after.take(b',') && matches!(after.peek(), b'@' | b'%' | b'"') {
            *cursor = after;
            section_type(cursor, header)?;
        }
        // A linker need not merge equal entries, so the flag is kept only where it gains most: for strings of bytes.
        if letters.contains(&b'M') && self.optional_constant(cursor)? == Some(1) && letters.contains(&b'S') {
            header.flags |= elf::SHF_MERGE | elf::SHF_STRINGS;
        }
        // The section that this one follows in order. The order of the text is kept anyway.
        if letters.contains(&b'o') {
            cursor.expect(b',')?;
            section_name(cursor)?;
        }
        if letters.contains(&b'G') {
            cursor.expect(b',')?;
            let signature = section_name(cursor)?;
            let mut after = *cursor;
            if after.take(b',') && after.take_word("comdat") {
                *cursor = after;
                header.group = Some(signature);
            }
        } else if letters.contains(&b'?') {
            header.group = self.sections.header().group.clone();
        }
        Ok(())
    }
}

/// A section's name may hold more than a symbol's, as `.note.GNU-stack` does.
fn section_name(cursor: &mut Cursor) -> Result<Vec<u8>> {
    let name = if cursor.peek() == b'"' {
        cursor.string()?
    } else {
        let start = cursor.at;
        while !b" \t\r\n,;#".contains(&cursor.ahead(0)) {
            cursor.at += 1;
        }
        cursor.text[start..cursor.at].to_vec()
    };
    if name.is_empty() || name.contains(&0) { Err(cursor.expected("the name of a section")) } else { Ok(name) }
}

fn section_type(cursor: &mut Cursor, header: &mut Header) -> Result {
    let name = super::symbols::type_name(cursor)?;
    header.kind = match name {
        // Older compilers call the tables of constructors `progbits`, and linkers know them by their type.
        b"progbits" if header.kind != elf::SHT_NOBITS && header.kind != elf::SHT_NOTE => header.kind,
        b"progbits" => elf::SHT_PROGBITS,
        b"nobits" => elf::SHT_NOBITS,
        b"note" => elf::SHT_NOTE,
        b"unwind" => elf::SHT_X86_64_UNWIND,
        b"init_array" => elf::SHT_INIT_ARRAY,
        b"fini_array" => elf::SHT_FINI_ARRAY,
        b"preinit_array" => elf::SHT_PREINIT_ARRAY,
        _ => return fail(format!("{} is not a type of section", quoted(name))),
    };
    Ok(())
}
