//! The table from addresses to source lines (DWARF 5, 6.2).
//!
//! A compiler's output gives the lines of its own source, with `.file` and `.loc`, and brings the rest of its debug
//! information as data. For a text that does not, `-g` describes the lines of the text itself.

use std::collections::BTreeMap;

use object::elf;
use rustc_hash::FxHashMap;

use super::Reader;
use super::cursor::{Cursor, Lower};
use super::layout::Layout;
use super::message::{Result, fail, quoted};
use super::operator::Binary;
use super::section::{Header, Place, SectionId, push_sleb128, push_uleb128};
use super::symbol::{Definition, Value};

// The opcodes of DWARF 5, tables 7.25 and 7.26.
const EXTENDED: u8 = 0;
const ADVANCE_PC: u8 = 2;
const ADVANCE_LINE: u8 = 3;
const SET_FILE: u8 = 4;
const SET_COLUMN: u8 = 5;
const NEGATE_STATEMENT: u8 = 6;
const SET_BASIC_BLOCK: u8 = 7;
const SET_PROLOGUE_END: u8 = 10;
const SET_EPILOGUE_BEGIN: u8 = 11;
const END_SEQUENCE: u8 = 1;
const SET_ADDRESS: u8 = 2;
const SET_DISCRIMINATOR: u8 = 4;

/// A special opcode adds a row, and moves the address and the line by a little.
const FIRST_SPECIAL: u8 = 13;
const LINE_BASE: i64 = -5;
const LINE_RANGE: i64 = 14;
const OPERAND_COUNTS: [u8; FIRST_SPECIAL as usize - 1] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

const MAX_FILES: u64 = 1 << 20;

#[derive(Default)]
pub struct Lines {
    pub source_name: Option<Vec<u8>>,
    /// The place and position of each instruction, if they are wanted.
    pub instructions: Vec<(Place, u32)>,
    /// By their numbers. DWARF 5 starts at 0, and earlier versions at 1.
    files: BTreeMap<u32, Vec<u8>>,
    directory: Vec<u8>,
    rows: Vec<Row>,
    /// For each section, the place of its last row and how many rows before that one are at the same address.
    views: FxHashMap<SectionId, (Place, Value)>,
}

#[derive(Clone, Copy)]
struct Row {
    place: Place,
    file: u32,
    line: u32,
    column: u32,
    discriminator: u32,
    is_statement: bool,
    /// For each of the opcodes that mark a row, the bit of that number.
    marks: u16,
}

impl Row {
    fn new(place: Place, file: u32, line: u32) -> Row {
        Row { place, file, line, column: 0, discriminator: 0, is_statement: true, marks: 0 }
    }
}

impl Reader<'_> {
    #[inline]
    pub(super) fn note_instruction(&mut self) {
        if self.options.list_instructions || self.options.debug_directory.is_some() && self.lines.files.is_empty() {
            self.lines.instructions.push((self.sections.place(), self.position));
        }
    }

    /// `.file "name"`, or `.file number "directory" "name" md5 checksum`
    pub(super) fn file(&mut self, cursor: &mut Cursor) -> Result {
        if cursor.peek() == b'"' {
            self.lines.source_name = Some(cursor.string()?);
            return Ok(());
        }
        let number = self.constant_up_to(cursor, MAX_FILES, "the number of a file")? as u32;
        let mut name = cursor.string()?;
        if cursor.peek() == b'"' {
            let directory = std::mem::replace(&mut name, cursor.string()?);
            if number == 0 {
                self.lines.directory = directory;
            } else if !name.starts_with(b"/") && !directory.is_empty() && directory != self.lines.directory {
                name = [directory, name].join(&b'/');
            }
        }
        // A checksum is optional in DWARF, and left out.
        cursor.rest();
        name.retain(|&byte| byte != 0);
        self.lines.files.insert(number, name);
        Ok(())
    }

    /// `.loc file line column option...`
    pub(super) fn loc(&mut self, cursor: &mut Cursor) -> Result {
        let (file, line) = (self.loc_number(cursor)?, self.loc_number(cursor)?);
        if !self.lines.files.contains_key(&file) {
            return fail(format!("no `.file` has given file {file} a name"));
        }
        let mut row = Row::new(self.sections.place(), file, line);
        row.is_statement = self.lines.rows.last().is_none_or(|last| last.is_statement);
        if cursor.peek().is_ascii_digit() {
            row.column = self.loc_number(cursor)?;
        }
        let mut view = self.next_view(row.place)?;
        while !cursor.is_at_end() {
            let option = cursor.name()?;
            match Lower::new(option).get() {
                b"is_stmt" => row.is_statement = self.loc_number(cursor)? != 0,
                b"discriminator" => row.discriminator = self.loc_number(cursor)?,
                b"basic_block" => row.marks |= 1 << SET_BASIC_BLOCK,
                b"prologue_end" => row.marks |= 1 << SET_PROLOGUE_END,
                b"epilogue_begin" => row.marks |= 1 << SET_EPILOGUE_BEGIN,
                // x86-64 has only one instruction set.
                b"isa" => _ = self.loc_number(cursor)?,
                b"view" if matches!(cursor.peek(), b'-' | b'0') => view = Value::number(self.constant(cursor)?),
                b"view" => _ = self.symbols.define(cursor.name()?, Definition::Equated(view))?,
                _ => return fail(format!("{} is not an option of `.loc`", quoted(option))),
            }
        }
        self.lines.views.insert(self.sections.section(), (row.place, view));
        self.lines.rows.push(row);
        Ok(())
    }

    fn loc_number(&mut self, cursor: &mut Cursor) -> Result<u32> {
        Ok(self.constant_up_to(cursor, u32::MAX.into(), "a number in `.loc`")? as u32)
    }

    /// gcc tells apart the rows at one address by counting them, and calls the count a view.
    fn next_view(&mut self, place: Place) -> Result<Value> {
        let Some(&(last, view)) = self.lines.views.get(&self.sections.section()) else { return Ok(Value::number(0)) };
        if last == place {
            return Ok(view.plus(1));
        }
        if last.stream == place.stream && last.point.offset != place.point.offset {
            return Ok(Value::number(0));
        }
        // Only gaps lie between them, which may turn out to be empty.
        let (last, here) = (self.label_at(last), self.here());
        let is_same = self.symbols.apply(Binary::Equal, last, here)?;
        self.symbols.apply(Binary::And, is_same, view.plus(1))
    }

    pub(super) fn describe_lines(&mut self, layout: &Layout) -> Result {
        let has_own = |name: &[u8]| {
            let mut sections = self.sections.headers.iter().zip(&layout.sections);
            sections.any(|(header, joined)| header.name == name && joined.size() > 0)
        };
        let (has_line_table, has_unit) = (has_own(b".debug_line"), has_own(b".debug_info"));
        if has_line_table {
            return Ok(());
        }
        let wants_own_lines = self.lines.files.is_empty() && !has_unit;
        if wants_own_lines && let Some(directory) = &self.options.debug_directory {
            self.lines.directory = directory.clone();
            self.list_own_lines();
        }
        if self.lines.files.is_empty() {
            return Ok(());
        }
        let mut sequences: BTreeMap<SectionId, Vec<(u32, Row)>> = BTreeMap::new();
        for row in std::mem::take(&mut self.lines.rows) {
            let (section, offset) = layout.locate(row.place);
            if self.sections.headers[section].is_code() {
                sequences.entry(section).or_default().push((offset, row));
            }
        }
        self.start_late_stream(Header::usual(b".debug_line"));
        let table = self.start_record()?;
        self.line_header()?;
        let mut ranges = Vec::new();
        for (section, mut rows) in sequences {
            rows.sort_by_key(|&(offset, _)| offset);
            let (start, size) = (self.label_at(rows[0].1.place), layout.sections[section].size());
            ranges.push((start, start.plus(i64::from(size - rows[0].0))));
            self.sections.append(&[EXTENDED, 9, SET_ADDRESS])?;
            self.integer(start, 8)?;
            self.sections.append(&sequence(&rows, size))?;
        }
        self.end_record(table);
        // A debugger finds a line table through its unit.
        if has_unit || ranges.is_empty() { Ok(()) } else { self.describe_unit(table, &ranges) }
    }

    fn list_own_lines(&mut self) {
        let mut numbers = BTreeMap::new();
        for &(place, position) in &self.lines.instructions {
            let (name, line) = self.host.locate(position);
            let next = numbers.len() as u32 + 1;
            self.lines.rows.push(Row::new(place, *numbers.entry(name).or_insert(next), line));
        }
        self.lines.files.extend(numbers.into_iter().map(|(name, number)| (number, name.as_bytes().to_vec())));
    }

    fn line_header(&mut self) -> Result {
        const PATH_AS_STRING: [u8; 2] = [0x01, 0x08];
        const DIRECTORY_AS_NUMBER: [u8; 2] = [0x02, 0x0f];
        let files = &self.lines.files;
        let is_version_5 = files.contains_key(&0);
        let last = files.keys().next_back().copied().unwrap_or(0);
        let name = |number| files.get(&number).filter(|name| !name.is_empty()).map_or(&b"?"[..], |name| name);

        let mut header = vec![1, 1, 1, LINE_BASE as u8, LINE_RANGE as u8, FIRST_SPECIAL];
        header.extend(OPERAND_COUNTS);
        if is_version_5 {
            header.extend([&[1][..], &PATH_AS_STRING, &[1], &self.lines.directory, &[0]].concat());
            header.extend([&[2][..], &PATH_AS_STRING, &DIRECTORY_AS_NUMBER].concat());
            push_uleb128(&mut header, u64::from(last) + 1);
            for number in 0..=last {
                header.extend([name(number), &[0, 0]].concat());
            }
        } else {
            header.push(0);
            for number in 1..=last {
                // Each is in the unit's directory, and has no time or size.
                header.extend([name(number), &[0, 0, 0, 0]].concat());
            }
            header.push(0);
        }
        self.sections.append(if is_version_5 { &[5, 0, 8, 0] } else { &[4, 0] })?;
        self.sections.append(&(header.len() as u32).to_le_bytes())?;
        self.sections.append(&header)
    }

    /// The least `.debug_info` that names a line table and the code that it covers, in DWARF 4.
    fn describe_unit(&mut self, line_table: Place, ranges: &[(Value, Value)]) -> Result {
        #[rustfmt::skip]
        const ABBREVIATIONS: [u8; 18] = [
            1, 0x11, 0, // Number 1 is a compilation unit with no children, and these attributes:
            0x10, 0x17, // its line table
            0x55, 0x17, // its ranges of addresses
            0x11, 0x01, // the base of those
            0x03, 0x08, // its name
            0x1b, 0x08, // its directory
            0x13, 0x05, // its language
            0, 0, 0,
        ];
        const ASSEMBLY_LANGUAGE: u16 = 0x8001;

        self.start_late_stream(Header::usual(b".debug_abbrev"));
        let abbreviations = self.here();
        self.sections.append(&ABBREVIATIONS)?;

        self.start_late_stream(Header::usual(b".debug_ranges"));
        let range_list = self.here();
        for &(start, end) in ranges {
            self.integer(start, 8)?;
            self.integer(end, 8)?;
        }
        self.sections.repeat(0, 16)?;

        self.start_late_stream(Header::usual(b".debug_info"));
        let (unit, line_table) = (self.start_record()?, self.label_at(line_table));
        self.sections.append(&[4, 0])?;
        self.integer(abbreviations, 4)?;
        self.sections.append(&[8, 1])?;
        self.integer(line_table, 4)?;
        self.integer(range_list, 4)?;
        self.sections.repeat(0, 8)?;
        let name = self.lines.files.values().next().map_or(&[][..], |name| name);
        self.sections.append(&[name, &[0], &self.lines.directory, &[0], &ASSEMBLY_LANGUAGE.to_le_bytes()].concat())?;
        self.end_record(unit);
        Ok(())
    }

    /// Goes on at the end of a section that may have been laid out already. Nothing there may leave a gap.
    pub(super) fn start_late_stream(&mut self, header: Header) {
        let align = header.align;
        let section = self.sections.declare(header, None);
        let header = &mut self.sections.headers[section];
        header.align = header.align.max(align);
        if header.kind == elf::SHT_NOBITS {
            let name = header.name.clone();
            return self.start_late_stream(Header::usual(&[&name, &b".late"[..]].concat()));
        }
        self.sections.in_order.remove(&(section, i64::MAX));
        self.sections.switch_to(section, i64::MAX);
    }

    pub(super) fn label_at(&mut self, place: Place) -> Value {
        Value::of(self.symbols.unnamed(Definition::Label(place)))
    }

    /// Leaves room for the length that each of DWARF's records starts with.
    pub(super) fn start_record(&mut self) -> Result<Place> {
        let start = self.sections.place();
        self.sections.repeat(0, 4).map(|()| start)
    }

    pub(super) fn end_record(&mut self, start: Place) {
        let record = &mut self.sections.streams[start.stream].bytes[start.point.offset as usize..];
        let length = record.len() as u32 - 4;
        record[..4].copy_from_slice(&length.to_le_bytes());
    }
}

/// The program for the rows of a section of `size` bytes, once the address is that of the first.
fn sequence(rows: &[(u32, Row)], size: u32) -> Vec<u8> {
    let mut program = Vec::new();
    let (mut address, mut state) = (rows[0].0, Row::new(rows[0].1.place, 1, 1));
    for &(offset, row) in rows {
        for (opcode, old, new) in [(SET_FILE, state.file, row.file), (SET_COLUMN, state.column, row.column)] {
            if old != new {
                program.push(opcode);
                push_uleb128(&mut program, new.into());
            }
        }
        if row.discriminator != 0 {
            let mut operand = Vec::new();
            push_uleb128(&mut operand, row.discriminator.into());
            program.extend([EXTENDED, 1 + operand.len() as u8, SET_DISCRIMINATOR]);
            program.extend(operand);
        }
        if row.is_statement != state.is_statement {
            program.push(NEGATE_STATEMENT);
        }
        program.extend((0..FIRST_SPECIAL).filter(|opcode| row.marks & 1 << opcode != 0));
        push_row(&mut program, offset - address, i64::from(row.line) - i64::from(state.line));
        (address, state) = (offset, row);
    }
    program.push(ADVANCE_PC);
    push_uleb128(&mut program, (size - address).into());
    program.extend([EXTENDED, 1, END_SEQUENCE]);
    program
}

fn push_row(program: &mut Vec<u8>, bytes: u32, mut lines: i64) {
    if !(LINE_BASE..LINE_BASE + LINE_RANGE).contains(&lines) {
        program.push(ADVANCE_LINE);
        push_sleb128(program, std::mem::take(&mut lines));
    }
    let standing_still = i64::from(FIRST_SPECIAL) + lines - LINE_BASE;
    if let Ok(special) = u8::try_from(standing_still + LINE_RANGE * i64::from(bytes)) {
        return program.push(special);
    }
    program.push(ADVANCE_PC);
    push_uleb128(program, bytes.into());
    program.push(standing_still as u8);
}
