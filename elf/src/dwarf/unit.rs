//! The tree of functions, scopes and variables (DWARF 4, chapters 3 and 4).

use gimli::constants::*;
use gimli::write::{
    self, Address, AttributeValue, DwarfUnit, Expression, FileId, RangeList, Sections, Unit, UnitEntryId, Writer,
};

use rustc_hash::FxHashMap;

use super::lines::Lines;
use super::locations::Subject;
use super::types::{Form, Types, set_flag, set_name, set_number};
use super::writer::{SectionWriter, block_offset, section_address, symbol_address};
use super::*;
use crate::{DebugSection, Object, SectionKind};

/// Adds the debug sections for `source` to the object that holds its functions and variables.
pub fn describe(object: &mut Object<'_>, source: &CompileUnit<'_>) {
    let code: Vec<(SectionId, Range<u32>)> = (source.functions.iter())
        .map(|function| (function.section, 0..object.sections[function.section].size as u32))
        .collect();
    let mut lines = Lines::new(source);
    for (function, (_, range)) in source.functions.iter().zip(&code) {
        lines.add(function, range.end);
    }

    let mut dwarf = DwarfUnit::new(ENCODING);
    dwarf.unit.line_program = lines.program;
    let (types, inlined) = (Types::new(source), FxHashMap::default());
    let mut tree = Tree { unit: &mut dwarf.unit, types, files: lines.files, inlined };
    tree.root(source, &code);
    let functions: Vec<UnitEntryId> =
        source.functions.iter().zip(&code).map(|(function, (_, range))| tree.function(function, range.end)).collect();
    for global in &source.globals {
        tree.global(global, global.function.map_or(tree.unit.root(), |index| functions[index]));
    }
    tree.types.finish(tree.unit);

    let mut sections = Sections::new(SectionWriter::new());
    dwarf.write(&mut sections).expect("every reference is to an entry of the unit");
    if source.language == Language::Kl {
        sections.debug_info.0.relocate_numbers();
    }
    let written = [
        (gimli::SectionId::DebugInfo, DebugSection::Info, sections.debug_info.0),
        (gimli::SectionId::DebugAbbrev, DebugSection::Abbrev, sections.debug_abbrev.0),
        (gimli::SectionId::DebugLine, DebugSection::Line, sections.debug_line.0),
        (gimli::SectionId::DebugRanges, DebugSection::Ranges, sections.debug_ranges.0),
        (gimli::SectionId::DebugLoc, DebugSection::Loc, sections.debug_loc.0),
        (gimli::SectionId::DebugAranges, DebugSection::Aranges, address_table(&code).expect("every field fits")),
    ];
    let written: Vec<_> = written.into_iter().filter(|section| section.2.len() > 0).collect();
    let (first, order): (_, Vec<_>) = (object.sections.next_idx(), written.iter().map(|section| section.0).collect());
    let id_of = |wanted| first + order.iter().position(|&id| id == wanted).expect("no other section is used");
    for (_, kind, writer) in written {
        object.sections.push(writer.into_section(SectionKind::Debug(kind), id_of));
    }
}

/// `.debug_aranges`, by which tools find the unit that holds an address (DWARF 4, 7.20).
fn address_table(code: &[(SectionId, Range<u32>)]) -> write::Result<SectionWriter> {
    const VERSION: u16 = 2;
    let mut table = SectionWriter::new();
    table.write_u32(12 + 16 * (code.len() as u32 + 1))?;
    table.write_u16(VERSION)?;
    table.write_offset(0, gimli::SectionId::DebugInfo, 4)?;
    // The sizes of an address and of a segment number, and padding.
    table.write(&[8, 0, 0, 0, 0, 0])?;
    for (section, range) in code {
        table.write_address(section_address(*section, range.start), 8)?;
        table.write_u64(range.len() as u64)?;
    }
    table.write(&[0; 16])?;
    Ok(table)
}

struct Tree<'a> {
    unit: &'a mut Unit,
    types: Types<'a>,
    files: Vec<FileId>,
    /// The entry that the inlined calls of each function refer to.
    inlined: FxHashMap<usize, UnitEntryId>,
}

impl Tree<'_> {
    fn set(&mut self, entry: UnitEntryId, attribute: DwAt, value: AttributeValue) {
        self.unit.get_mut(entry).set(attribute, value);
    }

    fn root(&mut self, source: &CompileUnit<'_>, code: &[(SectionId, Range<u32>)]) {
        let root = self.unit.root();
        self.set(root, DW_AT_producer, AttributeValue::String(source.producer.into()));
        // This chooses how a debugger reads expressions and prints values, and KL's notation is Rust's.
        let language = if source.language == Language::Kl { DW_LANG_Rust } else { DW_LANG_C99 };
        self.set(root, DW_AT_language, AttributeValue::Language(language));
        set_name(self.unit, root, source.files[0]);
        self.set(root, DW_AT_comp_dir, AttributeValue::String(source.directory.into()));
        self.set(root, DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
        self.set_ranges(root, code.iter().cloned());
    }

    fn set_ranges(&mut self, entry: UnitEntryId, ranges: impl Iterator<Item = (SectionId, Range<u32>)>) {
        let ranges = ranges.filter(|(_, range)| !range.is_empty()).map(|(section, range)| write::Range::StartLength {
            begin: section_address(section, range.start),
            length: range.len() as u64,
        });
        let list = self.unit.ranges.add(RangeList(ranges.collect()));
        self.set(entry, DW_AT_ranges, AttributeValue::RangeListRef(list));
    }

    fn set_line(&mut self, entry: UnitEntryId, [file_attribute, line_attribute]: [DwAt; 2], line: Option<SourceLine>) {
        if let Some(SourceLine { file, line }) = line {
            self.set(entry, file_attribute, AttributeValue::FileIndex(Some(self.files[file])));
            set_number(self.unit, entry, line_attribute, line.into());
        }
    }

    fn declaration(
        &mut self,
        parent: UnitEntryId,
        tag: DwTag,
        name: &str,
        declared: Option<SourceLine>,
    ) -> UnitEntryId {
        let entry = self.unit.add(parent, tag);
        set_name(self.unit, entry, name);
        self.set_line(entry, [DW_AT_decl_file, DW_AT_decl_line], declared);
        entry
    }

    fn signature(&mut self, name: &str, result: Option<DebugTypeId>, declared: Option<SourceLine>) -> UnitEntryId {
        let entry = self.declaration(self.unit.root(), DW_TAG_subprogram, name, declared);
        // A debugger reads a result from registers.
        self.types.set_type(self.unit, entry, result, Form::Plain);
        set_flag(self.unit, entry, DW_AT_prototyped);
        entry
    }

    fn function(&mut self, function: &Subprogram<'_>, size: u32) -> UnitEntryId {
        let entry = self.signature(function.name, function.result, function.declared);
        if function.is_external {
            set_flag(self.unit, entry, DW_AT_external);
        }
        self.set(entry, DW_AT_low_pc, AttributeValue::Address(section_address(function.section, 0)));
        set_number(self.unit, entry, DW_AT_high_pc, size.into());
        self.set(entry, DW_AT_frame_base, AttributeValue::Exprloc(Expression::raw(vec![DW_OP_call_frame_cfa.0])));

        let mut blocks = Vec::with_capacity(function.scopes.len());
        for scope in &function.scopes {
            let block = match blocks.get(scope.parent) {
                None => entry,
                // No code sees this scope, nor any inside it.
                Some(&parent) if scope.ranges.is_empty() => {
                    blocks.push(parent);
                    continue;
                }
                Some(&parent) => self.block(scope, parent, function.section),
            };
            for variable in &scope.variables {
                self.local(variable, block, function.section);
            }
            blocks.push(block);
        }
        entry
    }

    fn block(&mut self, scope: &Scope<'_>, parent: UnitEntryId, section: SectionId) -> UnitEntryId {
        let tag = if scope.call.is_some() { DW_TAG_inlined_subroutine } else { DW_TAG_lexical_block };
        let block = self.unit.add(parent, tag);
        if let [only] = &scope.ranges[..] {
            self.set(block, DW_AT_low_pc, AttributeValue::Address(section_address(section, only.start)));
            set_number(self.unit, block, DW_AT_high_pc, only.len() as u64);
        } else {
            self.set_ranges(block, scope.ranges.iter().map(|range| (section, range.clone())));
        }
        if let Some(call) = &scope.call {
            let origin = self.abstract_instance(call);
            self.set(block, DW_AT_abstract_origin, AttributeValue::UnitRef(origin));
            self.set_line(block, [DW_AT_call_file, DW_AT_call_line], call.site);
        }
        block
    }

    /// What all the inlined calls of a function have in common (DWARF 4, 3.3.8).
    fn abstract_instance(&mut self, call: &InlinedFrame<'_>) -> UnitEntryId {
        if let Some(&entry) = self.inlined.get(&call.function) {
            return entry;
        }
        let entry = self.signature(call.name, call.result, call.declared);
        self.set(entry, DW_AT_inline, AttributeValue::Inline(DW_INL_inlined));
        self.inlined.insert(call.function, entry);
        entry
    }

    fn local(&mut self, variable: &LocalVariable<'_>, block: UnitEntryId, section: SectionId) {
        let lengths: Vec<UnitEntryId> =
            variable.lengths.iter().map(|length| self.length(length, block, section)).collect();
        let tag = if variable.is_parameter { DW_TAG_formal_parameter } else { DW_TAG_variable };
        let entry = self.declaration(block, tag, variable.name, variable.declared);
        let Some(ty) = variable.ty else { return };
        let (ty, subject, form) = match self.types.list_behind(ty) {
            _ if variable.is_indirect => (ty, Subject::Address, Form::Whole),
            // A list is in memory even if the variable that refers to it is not.
            Some(list) => (list, Subject::Address, Form::Whole),
            None if variable.location.is_in_memory(variable.size) => (ty, Subject::Value(variable.size), Form::Whole),
            None => (ty, Subject::Value(variable.size), Form::Plain),
        };
        self.types.set_variable_type(self.unit, entry, ty, form, &lengths);
        let is_usable = |parts: &[Part]| matches!(subject, Subject::Address) || self.types.can_show(ty, 0, parts);
        let location = variable.location.attribute(self.unit, section, subject, is_usable);
        self.set(entry, DW_AT_location, location);
    }

    /// A nameless variable for the length of an array.
    fn length(&mut self, location: &Location, block: UnitEntryId, section: SectionId) -> UnitEntryId {
        let (entry, ty) = (self.unit.add(block, DW_TAG_variable), self.types.unsigned(self.unit, 8));
        set_flag(self.unit, entry, DW_AT_artificial);
        self.set(entry, DW_AT_type, AttributeValue::UnitRef(ty));
        let location = location.attribute(self.unit, section, Subject::Value(8), |_| true);
        self.set(entry, DW_AT_location, location);
        entry
    }

    fn global(&mut self, variable: &GlobalVariable<'_>, parent: UnitEntryId) {
        let entry = self.declaration(parent, DW_TAG_variable, variable.name, variable.declared);
        self.types.set_type(self.unit, entry, variable.ty, Form::Whole);
        if variable.is_external {
            set_flag(self.unit, entry, DW_AT_external);
        }
        let mut address = Expression::new();
        if variable.is_thread_local {
            address.op_addr(block_offset(variable.symbol));
            address.op(DW_OP_GNU_push_tls_address);
        } else {
            address.op_addr(symbol_address(variable.symbol));
        }
        self.set(entry, DW_AT_location, AttributeValue::Exprloc(address));
    }
}
