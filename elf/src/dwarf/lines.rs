//! The table from addresses to source lines (DWARF 4, 6.2).

use gimli::write::{FileId, LineProgram, LineString};

use super::writer::section_address;
use super::{CompileUnit, ENCODING, SourceLine, Subprogram};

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

    /// Each function is a sequence of its own, since the linker may drop it.
    pub fn add(&mut self, function: &Subprogram<'_>, size: u32) {
        self.program.begin_sequence(Some(section_address(function.section, 0)));
        let (prologue, body) =
            function.lines.split_at(function.lines.partition_point(|row| row.0 < function.body_start));
        prologue.iter().for_each(|&(offset, line)| self.row(offset, line));
        self.program.row().prologue_end = true;
        if let Some(&(_, line)) = prologue.last()
            && body.first().is_none_or(|row| row.0 > function.body_start)
        {
            self.row(function.body_start, line);
        }
        body.iter().for_each(|&(offset, line)| self.row(offset, line));
        self.program.end_sequence(size.into());
    }

    fn row(&mut self, offset: u32, line: SourceLine) {
        let row = self.program.row();
        row.address_offset = offset.into();
        row.file = self.files[line.file];
        row.line = line.line.into();
        self.program.generate_row();
    }
}
