//! `--emit asm` and `--emit bytes`: instructions between the source lines that they came from.

use super::Observed;
use super::code::{self, Row};
use super::disassembly::{self, Routine};
use super::instruction::{FieldKind, Syntax, TextWriter, hex};
use super::table::{Table, one_line};
use crate::source::{Pos, Sources};

const MNEMONIC_WIDTH: usize = 7;
const REMARK_COLUMN: usize = 48;

/// Makes a comment of a source line each time that the code moves to another.
pub struct SourceComments<'a> {
    sources: &'a Sources,
    shown: Option<(&'a str, u32)>,
}

impl<'a> SourceComments<'a> {
    pub fn new(sources: &'a Sources) -> SourceComments<'a> {
        SourceComments { sources, shown: None }
    }

    /// The file is named at first, and whenever it changes.
    pub fn at(&mut self, pos: Pos) -> Option<String> {
        let file = self.sources.file_of(pos).filter(|file| !file.is_library)?;
        let line = file.line_of(pos);
        let place = match self.shown.replace((&file.name, line)) {
            Some(shown) if shown == (&file.name, line) => return None,
            Some((name, _)) if name == file.name => line.to_string(),
            _ => format!("{}:{line}", one_line(file.name.as_bytes())),
        };
        Some(format!("# {place}: {}", one_line(file.line(line).trim_ascii())))
    }
}

/// The instruction with its operands in a column.
pub fn aligned_text(row: &Row<'_>, writer: &mut TextWriter) -> String {
    aligned(writer.parts(&row.decoded.instruction, &row.names))
}

fn aligned((mnemonic, operands): (String, String)) -> String {
    format!("{mnemonic:MNEMONIC_WIDTH$} {operands}").trim_end().to_owned()
}

/// An indented instruction and its remark.
pub fn instruction_line(row: &Row<'_>, writer: &mut TextWriter) -> String {
    with_remark(&aligned_text(row, writer), &row.remark)
}

fn with_remark(text: &str, remark: &str) -> String {
    let text = format!("    {text}");
    if remark.is_empty() { text + "\n" } else { format!("{text:REMARK_COLUMN$} # {remark}\n") }
}

/// What klc compiled, and then what it was given.
fn routines<'a>(observed: &'a Observed<'_>, writer: &mut TextWriter) -> Vec<Routine<'a>> {
    let compiled = code::users_functions(observed).into_iter().map(|function| function.routine(writer));
    compiled.chain(disassembly::routines(observed)).collect()
}

pub fn with_source(observed: &Observed<'_>, syntax: Syntax) -> String {
    let mut writer = TextWriter::new(syntax);
    let mut comments = SourceComments::new(observed.sources);
    let mut listings = Vec::new();
    for routine in routines(observed, &mut writer) {
        let mut text = format!("{}:\n", routine.name);
        for line in routine.lines {
            text.extend(line.label.iter().map(|label| format!("{label}:\n")));
            text.extend(comments.at(line.pos).map(|comment| format!("  {comment}\n")));
            text += &with_remark(&aligned(line.parts(&mut writer)), &line.remark);
        }
        listings.push(text);
    }
    listings.join("\n")
}

/// A column for each kind of field; VEX shares REX's, since it replaces it.
const COLUMNS: [(&str, &[FieldKind]); 7] = [
    ("prefix", &[FieldKind::Prefix]),
    ("REX", &[FieldKind::Rex, FieldKind::Vex]),
    ("opcode", &[FieldKind::Opcode]),
    ("ModRM", &[FieldKind::ModRm]),
    ("SIB", &[FieldKind::Sib]),
    ("displacement", &[FieldKind::Displacement]),
    ("immediate", &[FieldKind::Immediate]),
];

pub fn with_bytes(observed: &Observed<'_>, syntax: Syntax) -> String {
    let mut writer = TextWriter::new(syntax);
    let mut comments = SourceComments::new(observed.sources);
    let mut listings = Vec::new();
    for routine in routines(observed, &mut writer) {
        let mut table = Table::default();
        table.row(
            ["address"].into_iter().chain(COLUMNS.map(|column| column.0)).chain(["instruction"]).map(str::to_owned),
        );
        for line in &routine.lines {
            if let Some(label) = &line.label {
                table.across(format!("{label}:"));
            }
            if let Some(comment) = comments.at(line.pos) {
                table.across(format!("  {comment}"));
            }
            let fields = line.fields(&mut writer);
            let cells = COLUMNS.map(|(_, kinds)| {
                let bytes = fields.iter().filter(|field| kinds.contains(&field.kind)).flat_map(|field| &field.bytes);
                hex(&bytes.copied().collect::<Vec<u8>>())
            });
            let address = format!("{:06x}", line.address);
            table.row([address].into_iter().chain(cells).chain([aligned(line.parts(&mut writer))]));
        }
        let remark = if routine.is_linked { "" } else { "  # not linked: what it refers to reads as zeros" };
        listings.push(format!("{}:{remark}\n{}", routine.name, table.render("  ")));
    }
    listings.join("\n")
}
