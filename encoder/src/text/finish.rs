//! From what was read to an [`Object`]: each fixup is filled in, or becomes a relocation.

use index_vec::IndexVec;
use object::elf::{self, RelocationType};
use rustc_hash::FxHashMap;

use super::Reader;
use super::evaluate::{Evaluated, Evaluator};
use super::layout::{Layout, Placed};
use super::message::{Fault, Result, fail, fault};
use super::object::{Base, InstructionPlace, Object, Relocation, Section, Symbol, SymbolIndex, Target};
use super::operator::RelocationOperator;
use super::section::{self, Field, Fixup, Rewrite, SectionId};
use super::symbol::{Definition, SymbolId, Value};

impl Reader<'_> {
    pub(super) fn finish(&mut self) -> Option<Object> {
        let mut faults = Vec::new();
        let object = self.lay_out().and_then(|mut layout| {
            self.spend_on_gaps(&layout).map_err(|error| (error, self.first_position))?;
            self.describe_frames(&layout)?;
            self.describe_lines(&layout).map_err(|error| (error, self.first_position))?;
            self.join_streams(&mut layout)?;
            for version in std::mem::take(&mut self.symbols.versions) {
                self.symbols.give_version(&version).map_err(|error| (error, version.position))?;
            }
            self.settle_aliases();
            self.object(&layout, &mut faults)
        });
        let object = object.map_err(|fault| faults.push(fault)).ok();
        faults.sort_by_key(|&(_, position)| position);
        for (fault, position) in faults {
            self.report(fault, position);
        }
        if self.errors == 0 { object } else { None }
    }

    fn spend_on_gaps(&mut self, layout: &Layout) -> Result {
        for (section, joined) in layout.sections.iter_enumerated() {
            let header = &self.sections.headers[section];
            if header.kind != elf::SHT_NOBITS {
                self.spend(u64::from(joined.size() - joined.length) + header.align)?;
            }
        }
        Ok(())
    }

    /// Makes a name that was set to a label a label itself, so that relocations refer to it by its own name.
    fn settle_aliases(&mut self) {
        for id in std::mem::take(&mut self.symbols.weakly_wanted) {
            let target = &mut self.symbols.all[id];
            if matches!(target.definition, Definition::Undefined) && !target.is_used && target.binding.is_none() {
                target.binding = Some(elf::STB_WEAK);
            }
        }
        let mut sizes = FxHashMap::default();
        sizes.extend(self.symbols.sizes.iter().map(|&(id, size, position)| (id, (size, position))));
        for id in self.symbols.all.indices() {
            if let Definition::Equated(value @ Value { symbol: Some(original), .. }) = self.symbols.all[id].definition
                && let Some((place, 0)) = self.symbols.place_of(value)
            {
                self.symbols.all[id].definition = Definition::Label(place);
                if self.symbols.all[id].kind == elf::STT_NOTYPE {
                    self.symbols.all[id].kind = self.symbols.all[original].kind;
                }
                if let (None, Some(&(size, position))) = (sizes.get(&id), sizes.get(&original)) {
                    self.symbols.sizes.push((id, size, position));
                }
            }
        }
    }

    fn object(&self, layout: &Layout, faults: &mut Vec<(Fault, u32)>) -> Placed<Object> {
        let mut fixer = Fixer {
            reader: self,
            evaluator: Evaluator::new(&self.symbols, layout),
            symbols: IndexVec::new(),
            indices: FxHashMap::default(),
            faults,
        };
        fixer.list_symbols();
        let mut sections = IndexVec::new();
        for (id, joined) in layout.sections.iter_enumerated() {
            let mut far_jumps = Vec::new();
            let bytes = self.fill_gaps(&mut fixer.evaluator, id, &mut far_jumps)?;
            let header = self.sections.headers[id].clone();
            let mut section = Section { header, size: joined.size().into(), bytes, relocations: Vec::new() };
            for (offset, fixup) in
                joined.fixups.iter().map(|&fixup| (joined.offset(fixup.point), fixup)).chain(far_jumps)
            {
                if let Err(error) = fixer.fix(&mut section, id, offset, &fixup) {
                    fixer.faults.push((error, fixup.position));
                }
            }
            section.relocations.sort_by_key(|relocation| relocation.offset);
            sections.push(section);
        }
        let locate = |&(place, position)| {
            let (section, offset) = layout.locate(place);
            InstructionPlace { section, offset, position }
        };
        let instructions = self.lines.instructions.iter().map(locate).collect();
        Ok(Object { sections, symbols: fixer.symbols, source_name: self.lines.source_name.clone(), instructions })
    }
}

struct Fixer<'a> {
    reader: &'a Reader<'a>,
    evaluator: Evaluator<'a>,
    symbols: IndexVec<SymbolIndex, Symbol>,
    indices: FxHashMap<SymbolId, SymbolIndex>,
    faults: &'a mut Vec<(Fault, u32)>,
}

impl Fixer<'_> {
    /// Lists all but the `.L` labels and the undefined names. Those are listed if a relocation needs them.
    fn list_symbols(&mut self) {
        for (id, symbol) in self.reader.symbols.all.iter_enumerated() {
            let is_listed = match (self.reader.symbols.name(id), symbol.definition) {
                (None, _) | (_, Definition::Register(_)) => false,
                (_, Definition::Undefined) => symbol.binding == Some(elf::STB_GLOBAL),
                (Some(name), _) => !name.starts_with(b".L") || !symbol.is_local(),
            };
            if is_listed && let Err(error) = self.index_of(id) {
                // A local name that stands for something undefined is only a way to refer to that.
                if !symbol.is_local() {
                    self.faults.push((error, self.reader.first_position));
                }
            }
        }
        for &(id, size, position) in &self.reader.symbols.sizes {
            match (self.evaluator.number(size), self.indices.get(&id).copied()) {
                (Ok(size), Some(index)) => self.symbols[index].size = size as u64,
                (Ok(_), None) => {}
                (Err(error), _) => self.faults.push((error, position)),
            }
        }
    }

    fn index_of(&mut self, id: SymbolId) -> Result<SymbolIndex> {
        if let Some(index) = self.indices.get(&id).copied() {
            return Ok(index);
        }
        let symbol = &self.reader.symbols.all[id];
        let (base, value, size) = match symbol.definition {
            Definition::Undefined => (Base::Undefined, 0, 0),
            Definition::Common { size, align } => (Base::Common, align, size),
            _ => {
                let Evaluated { plus, minus, number } = self.evaluator.evaluate(Value::of(id))?;
                match (plus.map(|label| self.evaluator.locate(label)), minus) {
                    (None, None) => (Base::Absolute, number as u64, 0),
                    (Some(Some((section, offset))), None) => {
                        (Base::Section(section), number.wrapping_add(offset.into()) as u64, 0)
                    }
                    _ => {
                        return fail(format!(
                            "{} is set to something that this file does not define",
                            self.reader.symbols.quoted(id)
                        ));
                    }
                }
            }
        };
        let is_thread_local = matches!(base, Base::Section(section) if self.flags(section).contains(elf::SHF_TLS));
        let binding = match symbol.binding {
            Some(elf::STB_LOCAL) if base == Base::Undefined => elf::STB_GLOBAL,
            Some(binding) => binding,
            None if symbol.is_local() => elf::STB_LOCAL,
            None => elf::STB_GLOBAL,
        };
        let name =
            self.reader.symbols.name(id).map_or(".L".into(), |name| String::from_utf8_lossy(name).replace('\0', ""));
        let kind = if is_thread_local { elf::STT_TLS } else { symbol.kind };
        let index = self.symbols.push(Symbol { name, binding, kind, visibility: symbol.visibility, base, value, size });
        self.indices.insert(id, index);
        Ok(index)
    }

    fn flags(&self, section: SectionId) -> elf::SectionFlags {
        self.reader.sections.headers[section].flags
    }

    /// Fills in the field at `offset` of section `id`, or adds a relocation for it.
    fn fix(&mut self, section: &mut Section, id: SectionId, offset: u32, fixup: &Fixup) -> Result {
        let Evaluated { plus, minus, mut number } = self.evaluator.evaluate(fixup.value)?;
        let operator = fixup.value.operator;
        // From here on, the field is `plus + number`, less its own address if it is relative.
        let mut is_relative = true;
        match (fixup.field, minus) {
            (Field::RipRelative { .. }, None) if plus.is_none() => is_relative = false,
            (Field::RipRelative { to_end, .. }, None) => number = number.wrapping_sub(to_end.into()),
            (Field::Branch, None) => number = number.wrapping_sub(fixup.width.into()),
            (_, None) => is_relative = false,
            (field, Some(from)) => match self.evaluator.locate(from) {
                Some((section, from))
                    if section == id && !matches!(field, Field::Branch | Field::RipRelative { .. }) =>
                {
                    number = number.wrapping_add(i64::from(offset) - i64::from(from));
                }
                _ => {
                    let why = self.evaluator.why_unknown(from);
                    return fail(format!("a distance is between two labels of one section, or from this one; {why}"));
                }
            },
        }
        if let Some(known) = self.known_value(plus, is_relative, id, fixup) {
            let number = number.wrapping_add(known).wrapping_sub(if is_relative { offset.into() } else { 0 });
            self.warn_of_late_constant(plus, number, fixup);
            return store(&mut section.bytes[offset as usize..], number, fixup, is_relative);
        }
        let mut kind = relocation_kind(fixup, is_relative)?;
        let mut target = Target::Absolute;
        if let Some(plus) = plus {
            let symbol = &self.reader.symbols.all[plus];
            if self.reader.symbols.name(plus) == Some(b"_GLOBAL_OFFSET_TABLE_") && operator.is_none() {
                kind = if fixup.width == 8 { elf::R_X86_64_GOTPC64 } else { elf::R_X86_64_GOTPC32 };
            }
            target = match self.evaluator.locate(plus) {
                // A linker that merges strings finds the one that is meant by its symbol.
                Some((section, label))
                    if symbol.is_local()
                        && symbol.kind != elf::STT_GNU_IFUNC
                        && operator.is_none_or(|operator| operator == RelocationOperator::PLT)
                        && (number == 0 && !is_relative || !self.flags(section).contains(elf::SHF_MERGE)) =>
                {
                    number = number.wrapping_add(label.into());
                    Target::Section(section)
                }
                _ => Target::Symbol(self.index_of(plus)?),
            };
        }
        match target {
            Target::Symbol(index) if operator.is_some_and(RelocationOperator::is_thread_local) => {
                self.symbols[index].kind = elf::STT_TLS;
            }
            Target::Section(_) | Target::Absolute if kind == elf::R_X86_64_PLT32 => kind = elf::R_X86_64_PC32,
            _ => {}
        }
        section.relocations.push(Relocation { offset, kind, target, addend: number, position: fixup.position });
        Ok(())
    }

    /// The value of `plus`, if the linker has no say in the field. For a relative field it counts from the start of
    /// the section.
    fn known_value(&self, plus: Option<SymbolId>, is_relative: bool, here: SectionId, fixup: &Fixup) -> Option<i64> {
        let origin = self.reader.options.origin.map(|origin| origin as i64);
        let Some(plus) = plus else {
            return if is_relative { origin.filter(|_| here == 0).map(i64::wrapping_neg) } else { Some(0) };
        };
        let (symbol, (section, offset)) = (&self.reader.symbols.all[plus], self.evaluator.locate(plus)?);
        if fixup.value.operator.is_some_and(|operator| operator != RelocationOperator::PLT) {
            return None;
        }
        if !is_relative {
            return origin.filter(|_| section == 0).map(|origin| origin.wrapping_add(offset.into()));
        }
        let is_final = symbol.is_local() && symbol.kind != elf::STT_GNU_IFUNC || fixup.width == 1 || origin.is_some();
        if section == here && is_final { Some(offset.into()) } else { None }
    }

    fn warn_of_late_constant(&mut self, plus: Option<SymbolId>, number: i64, fixup: &Fixup) {
        if let (Field::BareName, None, Some(symbol)) = (fixup.field, plus, fixup.value.symbol) {
            let name = self.reader.symbols.quoted(symbol);
            let warning = fault(format!("this uses the memory at address {number}, since {name} is defined later"))
                .help("for the number itself, write `offset` before the name");
            self.faults.push((warning.into_warning(), fixup.position));
        }
    }
}

fn store(field: &mut [u8], number: i64, fixup: &Fixup, is_relative: bool) -> Result {
    let (width, bits) = (usize::from(fixup.width), 8 * u32::from(fixup.width));
    if width == 0 {
        return fail("`@TLSCALL` needs a thread-local variable");
    }
    let is_signed = is_relative || fixup.field != Field::Plain;
    let fits_signed = number << (64 - bits) >> (64 - bits) == number;
    if fixup.field == Field::Branch && !fits_signed && width == 1 {
        return fail(format!("this kind of jump reaches from -128 to 127 bytes, and its target is at {number}"));
    }
    if !(if is_signed { fits_signed } else { section::fits(number, fixup.width) }) {
        return fail(format!("{number} does not fit in {bits} bits{}", if is_signed { " with a sign" } else { "" }));
    }
    field[..width].copy_from_slice(&number.to_le_bytes()[..width]);
    Ok(())
}

fn relocation_kind(fixup: &Fixup, is_relative: bool) -> Result<RelocationType> {
    if let Some(operator) = fixup.value.operator {
        let name = operator.name();
        return match fixup.field {
            Field::RipRelative { rewrite: Rewrite::WithRex, .. } if operator == RelocationOperator::GOTPCREL => {
                Ok(elf::R_X86_64_REX_GOTPCRELX)
            }
            Field::RipRelative { rewrite: Rewrite::WithoutRex, .. } if operator == RelocationOperator::GOTPCREL => {
                Ok(elf::R_X86_64_GOTPCRELX)
            }
            _ if is_relative && !operator.is_relative() => fail(format!("`@{name}` cannot be relative to `rip`")),
            Field::Signed | Field::BareName if !is_relative && operator.is_relative() => {
                fail(format!("`@{name}` needs an address that is relative to `rip`"))
            }
            _ => operator.relocation(fixup.width),
        };
    }
    Ok(match (is_relative, fixup.width) {
        (true, 1) => elf::R_X86_64_PC8,
        (true, 2) => elf::R_X86_64_PC16,
        (true, 4) if fixup.field == Field::Branch && fixup.value.addend == 0 => elf::R_X86_64_PLT32,
        (true, 4) => elf::R_X86_64_PC32,
        (true, _) => elf::R_X86_64_PC64,
        (false, 1) => elf::R_X86_64_8,
        (false, 2) => elf::R_X86_64_16,
        (false, 4) if fixup.field == Field::Plain => elf::R_X86_64_32,
        (false, 4) => elf::R_X86_64_32S,
        (false, _) => elf::R_X86_64_64,
    })
}
