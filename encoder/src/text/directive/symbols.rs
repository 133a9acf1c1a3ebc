//! Directives that define and describe symbols.

use object::elf::{self, SymbolBind, SymbolVisibility};

use crate::text::Reader;
use crate::text::cursor::Cursor;
use crate::text::message::{Result, fail, quoted};
use crate::text::section::{Filling, Header, MAX_SECTION_BYTES};
use crate::text::symbol::{Definition, SymbolId, Value, Version};

impl Reader<'_> {
    fn symbol(&mut self, cursor: &mut Cursor) -> Result<SymbolId> {
        Ok(self.symbols.named(cursor.name()?))
    }

    pub(super) fn bind(&mut self, cursor: &mut Cursor, binding: SymbolBind) -> Result {
        self.list(cursor, |reader, cursor| {
            let id = reader.symbol(cursor)?;
            let symbol = &mut reader.symbols.all[id];
            // Compilers write `.globl` after `.weak`, and still mean weak.
            if !(symbol.is_weak() && binding == elf::STB_GLOBAL) {
                symbol.binding = Some(binding);
            }
            Ok(())
        })
    }

    pub(super) fn set_visibility(&mut self, cursor: &mut Cursor, visibility: SymbolVisibility) -> Result {
        self.list(cursor, |reader, cursor| {
            let id = reader.symbol(cursor)?;
            reader.symbols.all[id].visibility = visibility;
            Ok(())
        })
    }

    pub(super) fn set_type(&mut self, cursor: &mut Cursor) -> Result {
        let id = self.symbol(cursor)?;
        cursor.take(b',');
        let symbol = &mut self.symbols.all[id];
        symbol.kind = match type_name(cursor)? {
            b"function" | b"STT_FUNC" => elf::STT_FUNC,
            b"object" | b"STT_OBJECT" | b"common" | b"STT_COMMON" => elf::STT_OBJECT,
            b"tls_object" | b"STT_TLS" => elf::STT_TLS,
            b"notype" | b"STT_NOTYPE" => elf::STT_NOTYPE,
            b"gnu_indirect_function" | b"STT_GNU_IFUNC" => elf::STT_GNU_IFUNC,
            b"gnu_unique_object" => {
                symbol.binding = Some(elf::STB_WEAK);
                elf::STT_OBJECT
            }
            other => {
                return fail(format!("{} is not a type of symbol, as `@function` and `@object` are", quoted(other)));
            }
        };
        Ok(())
    }

    pub(super) fn set_size(&mut self, cursor: &mut Cursor) -> Result {
        let id = self.symbol(cursor)?;
        cursor.expect(b',')?;
        let size = self.expression(cursor)?;
        self.symbols.sizes.push((id, size, self.position));
        Ok(())
    }

    pub(super) fn set(&mut self, cursor: &mut Cursor) -> Result {
        let name = cursor.name()?;
        cursor.expect(b',')?;
        self.assign(name, cursor)
    }

    pub(super) fn set_once(&mut self, cursor: &mut Cursor) -> Result {
        let name = cursor.name()?;
        cursor.expect(b',')?;
        if self.symbols.is_defined(name) {
            return fail(format!("{} is defined twice", quoted(name)));
        }
        self.assign(name, cursor)
    }

    /// After `name =`.
    pub(in crate::text) fn assign(&mut self, name: &[u8], cursor: &mut Cursor) -> Result {
        if name == b"." {
            return self.org(cursor);
        }
        let definition = match self.register(cursor)? {
            Some(register) => Definition::Register(register),
            None => Definition::Equated(self.expression(cursor)?),
        };
        if let Definition::Equated(Value { operator: Some(operator), .. }) = definition {
            return fail(format!("`@{}` belongs where the name is used, not in its definition", operator.name()));
        }
        self.symbols.redefine(name, definition)
    }

    /// `.weakref alias, target`: the target is weak unless something names it directly.
    pub(super) fn weak_reference(&mut self, cursor: &mut Cursor) -> Result {
        let alias = cursor.name()?;
        cursor.expect(b',')?;
        let target = self.symbol(cursor)?;
        self.symbols.weakly_wanted.push(target);
        self.symbols.define(alias, Definition::Equated(Value::of(target))).map(drop)
    }

    /// `.symver name, other@VERSION`, perhaps with `, remove`.
    pub(super) fn version(&mut self, cursor: &mut Cursor) -> Result {
        let symbol = self.symbol(cursor)?;
        cursor.expect(b',')?;
        let mut name = String::from_utf8_lossy(cursor.name()?).into_owned();
        while cursor.take(b'@') {
            name.push('@');
            name += &String::from_utf8_lossy(cursor.word());
        }
        if !name.contains('@') {
            return fail(format!("`{name}` needs a version, as in `{name}@V1`"));
        }
        let removes = cursor.take(b',');
        if removes && !cursor.take_word("remove") {
            return fail("only `remove` is supported after the version");
        }
        let renames = removes || name.contains("@@@");
        self.symbols.versions.push(Version { symbol, name, renames, position: self.position });
        Ok(())
    }

    /// `.comm name, size, alignment`
    pub(super) fn common(&mut self, cursor: &mut Cursor) -> Result {
        let (name, size, align) = self.common_arguments(cursor)?;
        let id = self.symbols.named(name);
        let symbol = &mut self.symbols.all[id];
        match symbol.definition {
            _ if symbol.binding == Some(elf::STB_LOCAL) => return self.reserve(name, size, align),
            Definition::Common { size: earlier, .. } if earlier == size => {}
            _ => _ = self.symbols.define(name, Definition::Common { size, align: align.into() })?,
        }
        self.symbols.all[id].kind = elf::STT_OBJECT;
        Ok(())
    }

    pub(super) fn local_common(&mut self, cursor: &mut Cursor) -> Result {
        let (name, size, align) = self.common_arguments(cursor)?;
        self.reserve(name, size, align)
    }

    fn common_arguments<'t>(&mut self, cursor: &mut Cursor<'t>) -> Result<(&'t [u8], u64, u32)> {
        let name = cursor.name()?;
        cursor.expect(b',')?;
        let size = self.constant_up_to(cursor, MAX_SECTION_BYTES, "the size")?;
        let align = if cursor.take(b',') { self.boundary(cursor)? } else { size.min(16).next_power_of_two() as u32 };
        Ok((name, size, align))
    }

    /// Makes room in `.bss`, after whatever the text itself puts there.
    fn reserve(&mut self, name: &[u8], size: u64, boundary: u32) -> Result {
        let before = (self.sections.current, self.sections.previous);
        let section = self.sections.declare(Header::usual(b".bss"), None);
        self.sections.switch_to(section, 1);
        let padded = self.sections.leave_gap(Filling::Padding { boundary, limit: u32::MAX, fill: None }, self.position);
        let place = self.sections.place();
        let reserved = padded.and_then(|()| self.sections.repeat(0, size));
        (self.sections.current, self.sections.previous) = before;

        let id = self.symbols.define(name, Definition::Label(place))?;
        self.symbols.all[id].kind = elf::STT_OBJECT;
        self.symbols.sizes.push((id, Value::number(size as i64), self.position));
        reserved
    }
}

/// The word of `@function`, `%function` or `"function"`.
pub fn type_name<'t>(cursor: &mut Cursor<'t>) -> Result<&'t [u8]> {
    if !cursor.take(b'@') {
        cursor.take(b'%');
    }
    cursor.name()
}
