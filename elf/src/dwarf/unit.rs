//! The tree of functions, scopes and variables (DWARF 4, chapters 3 and 4).

use gimli::constants::*;
use gimli::write::{
    self, Address, AttributeValue, DwarfUnit, Expression, FileId, RangeList, Sections, Unit, UnitEntryId, Writer,
};

use super::lines::Lines;
use super::types::{Form, Types, set_flag, set_name, set_number};
use super::writer::{SectionWriter, section_address, symbol_address};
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
    let form = if source.language == Language::Kl { Form::Computed } else { Form::Fixed };
    let mut tree = Tree { unit: &mut dwarf.unit, types: Types::new(source.types), files: lines.files, form };
    tree.root(source, &code);
    let functions: Vec<UnitEntryId> =
        source.functions.iter().zip(&code).map(|(function, (_, range))| tree.function(function, range.end)).collect();
    for global in &source.globals {
        tree.global(global, global.function.map_or(tree.unit.root(), |index| functions[index]));
    }
    tree.types.finish(tree.unit);

    let mut sections = Sections::new(SectionWriter::new());
    dwarf.write(&mut sections).expect("every reference is to an entry of the unit");
    let written = [
        (gimli::SectionId::DebugInfo, DebugSection::Info, sections.debug_info.0),
        (gimli::SectionId::DebugAbbrev, DebugSection::Abbrev, sections.debug_abbrev.0),
        (gimli::SectionId::DebugLine, DebugSection::Line, sections.debug_line.0),
        (gimli::SectionId::DebugRanges, DebugSection::Ranges, sections.debug_ranges.0),
        (gimli::SectionId::DebugAranges, DebugSection::Aranges, address_table(&code).expect("every field fits")),
    ];
    let (first, order) = (object.sections.next_idx(), written.each_ref().map(|section| section.0));
    let id_of = |wanted| first + order.iter().position(|&id| id == wanted).expect("no other section is used");
    object.sections.extend(written.map(|(_, kind, writer)| writer.into_section(SectionKind::Debug(kind), id_of)));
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
    form: Form,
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

    fn declaration(
        &mut self,
        (parent, tag): (UnitEntryId, DwTag),
        name: &str,
        ty: Option<DebugTypeId>,
        declared: Option<SourceLine>,
    ) -> UnitEntryId {
        let entry = self.unit.add(parent, tag);
        set_name(self.unit, entry, name);
        // A debugger reads a result from registers, where no length can be computed.
        self.types.set_type(self.unit, entry, ty, if tag == DW_TAG_subprogram { Form::Fixed } else { self.form });
        if let Some(SourceLine { file, line }) = declared {
            self.set(entry, DW_AT_decl_file, AttributeValue::FileIndex(Some(self.files[file])));
            set_number(self.unit, entry, DW_AT_decl_line, line.into());
        }
        entry
    }

    fn function(&mut self, function: &Subprogram<'_>, size: u32) -> UnitEntryId {
        let node = (self.unit.root(), DW_TAG_subprogram);
        let entry = self.declaration(node, function.name, function.result, Some(function.declared));
        set_flag(self.unit, entry, DW_AT_prototyped);
        if function.is_external {
            set_flag(self.unit, entry, DW_AT_external);
        }
        self.set(entry, DW_AT_low_pc, AttributeValue::Address(section_address(function.section, 0)));
        set_number(self.unit, entry, DW_AT_high_pc, size.into());
        self.set(entry, DW_AT_frame_base, AttributeValue::Exprloc(Expression::raw(vec![DW_OP_call_frame_cfa.0])));

        let mut blocks = Vec::with_capacity(function.scopes.len());
        for scope in &function.scopes {
            let mut block = entry;
            if let Some(&parent) = blocks.get(scope.parent) {
                block = self.unit.add(parent, DW_TAG_lexical_block);
                self.set_ranges(block, scope.ranges.iter().map(|range| (function.section, range.clone())));
            }
            scope.variables.iter().for_each(|variable| self.local(variable, block));
            blocks.push(block);
        }
        entry
    }

    fn local(&mut self, variable: &LocalVariable<'_>, block: UnitEntryId) {
        let tag = if variable.is_parameter { DW_TAG_formal_parameter } else { DW_TAG_variable };
        let entry = self.declaration((block, tag), variable.name, variable.ty, variable.declared);
        let Some(FramePlace { offset, align }) = variable.place else { return };
        let mut address = Expression::new();
        address.op_fbreg(offset.into());
        if align > 1 {
            address.op_consts(-i64::from(align));
            address.op(DW_OP_and);
        }
        self.set(entry, DW_AT_location, AttributeValue::Exprloc(address));
    }

    fn global(&mut self, variable: &GlobalVariable<'_>, parent: UnitEntryId) {
        let entry = self.declaration((parent, DW_TAG_variable), variable.name, variable.ty, variable.declared);
        if variable.is_external {
            set_flag(self.unit, entry, DW_AT_external);
        }
        let mut address = Expression::new();
        address.op_addr(symbol_address(variable.symbol));
        self.set(entry, DW_AT_location, AttributeValue::Exprloc(address));
    }
}
