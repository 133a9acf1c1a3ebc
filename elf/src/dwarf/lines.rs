//! The table from addresses to source lines (DWARF 4, 6.2).

use gimli::write::{FileId, LineProgram, LineString};

use super::writer::section_address;
use super::{CompileUnit, ENCODING, LineRow, Subprogram};

pub struct Lines {
    pub program: LineProgram,
    pub files: Vec<FileId>,
}

impl Lines {
    pub fn new(unit: &CompileUnit<'_>) -> Lines {
        let text = |bytes: &[u8]| LineString::String(bytes.to_vec());
        let main_file = text(unit.files[0].as_bytes());
        let mut program = LineProgram::new(ENCODING, Default::default(), text(unit.directory), None, main_file, None);
        let directory = program.default_directory();
        let files = unit.files.iter().map(|name| program.add_file(text(name.as_bytes()), directory, None)).collect();
        Lines { program, files }
    }

    /// Each function starts a sequence of its own, since the linker may drop it. Code with no line ends one.
    pub fn add(&mut self, function: &Subprogram<'_>, size: u32) {
        let mut rows = function.lines.clone();
        let body = rows.partition_point(|row| row.offset <= function.body_start);
        if rows[body - 1].offset < function.body_start {
            rows.insert(body, LineRow { offset: function.body_start, ..rows[body - 1] });
        }
        let mut start = 0;
        for LineRow { offset, line, is_statement } in rows {
            let Some(line) = line else {
                self.end_sequence(offset - start);
                continue;
            };
            if !self.program.in_sequence() {
                self.program.begin_sequence(Some(section_address(function.section, offset)));
                start = offset;
            }
            let row = self.program.row();
            row.address_offset = (offset - start).into();
            (row.file, row.line) = (self.files[line.file], line.line.into());
            row.prologue_end = offset == function.body_start;
            row.is_statement = is_statement || row.prologue_end;
            self.program.generate_row();
        }
        self.end_sequence(size - start);
    }

    fn end_sequence(&mut self, length: u32) {
        if self.program.in_sequence() {
            self.program.end_sequence(length.into());
        }
    }
}
