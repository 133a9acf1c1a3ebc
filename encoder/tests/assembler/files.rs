//! Each file in `files/` gives the same sections, symbols, relocations, frames and lines as with GNU `as`.

use std::fmt::Write;
use std::path::Path;

use iced_x86::Decoder;
use klc_encoder::text::{NoFiles, Options, Text, assemble};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind};
use pretty_assertions::assert_eq;

use crate::gnu;

/// Sections whose bytes may differ while they say the same.
const DESCRIPTIONS: [&str; 6] =
    [".eh_frame", ".debug_frame", ".debug_line", ".debug_line_str", ".comment", ".note.GNU-stack"];

fn describe(bytes: &[u8]) -> Vec<String> {
    let file = object::File::parse(bytes).unwrap();
    let section_name = |index| file.section_by_index(index).unwrap().name().unwrap();
    let mut parts = Vec::new();
    for section in file.sections().filter(|section| section.size() > 0 && section.kind() != SectionKind::Metadata) {
        let name = section.name().unwrap();
        if DESCRIPTIONS.contains(&name) {
            continue;
        }
        let mut text = format!("{name}: {} bytes, aligned to {}\n", section.size(), section.align());
        let data = section.data().unwrap();
        if section.kind() == SectionKind::Text {
            // Long padding is cut into instructions in another way.
            let instructions = Decoder::new(64, data, 0).into_iter().filter(|it| !it.code().op_code().is_nop());
            for at in instructions.map(|it| it.ip() as usize..it.next_ip() as usize) {
                writeln!(text, "{:x}: {:02x?}", at.start, &data[at.clone()]).unwrap();
            }
        } else {
            data.chunks(16).for_each(|row| writeln!(text, "{row:02x?}").unwrap());
        }
        let mut relocations: Vec<_> = section.relocations().collect();
        relocations.sort_by_key(|(offset, _)| *offset);
        for (offset, relocation) in relocations {
            let (target, distance) = match relocation.target() {
                RelocationTarget::Symbol(index) => match file.symbol_by_index(index).unwrap() {
                    symbol if symbol.is_local() => {
                        (symbol.section_index().map_or("", section_name), symbol.address() as i64)
                    }
                    symbol => (symbol.name().unwrap(), 0),
                },
                _ => ("", 0),
            };
            writeln!(text, "{offset:x}: {:?} {target}{:+}", relocation.flags(), distance + relocation.addend())
                .unwrap();
        }
        parts.push(text);
    }
    for symbol in file.symbols() {
        let name = symbol.name().unwrap();
        // gcc names the groups of its macro tables `wm4`, and the two assemblers put those names in different places.
        if !name.is_empty() && !name.starts_with('.') && !name.starts_with("wm4.") && name != "_GLOBAL_OFFSET_TABLE_" {
            let (section, flags) = (symbol.section_index().map(section_name), symbol.flags());
            parts.push(format!("{name}: {section:?} {} {} {flags:?}", symbol.address(), symbol.size()));
        }
    }
    parts.sort();
    let frames = gnu::inspect("readelf", &["--debug-dump=frames-interp"], bytes);
    let is_row = |line: &&str| line.split(' ').next().is_some_and(|address| address.len() == 16);
    // The row that holds on entry is shown for each common entry too.
    let rows = frames.lines().filter(is_row).map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "));
    parts.extend(rows.filter(|row| !row.ends_with(" rsp+8 c-8")));
    let lines = gnu::inspect("readelf", &["--wide", "--debug-dump=decodedline"], bytes);
    let mut rows: Vec<_> = lines.lines().filter(|line| line.contains(" 0")).map(without_directory).collect();
    rows.sort();
    parts.extend(rows);
    parts
}

fn without_directory(row: &str) -> String {
    row.rsplit('/').next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `KLC_ASSEMBLY` names another directory to compare.
#[test]
fn agree_with_gnu() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/assembler/files");
    for entry in std::fs::read_dir(std::env::var_os("KLC_ASSEMBLY").map_or(own, Into::into)).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let (expected, complaints) = gnu::assemble(&text);
        let expected = expected.unwrap_or_else(|| panic!("{}: {complaints}", path.display()));
        let assembled = assemble(Text { bytes: text.as_bytes(), start: 0 }, &Options::default(), &NoFiles);
        for message in &assembled.messages {
            let line = text[message.span.start as usize..].lines().next();
            assert!(!message.is_error, "{}: {} at {line:?}", path.display(), message.text);
        }
        let (found, expected) = (describe(&assembled.object.unwrap().to_elf()), describe(&expected));
        let (found, expected) = (found.join("\n"), expected.join("\n"));
        let same = found.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count().saturating_sub(3);
        let from_there = |text: &str| text.lines().skip(same).take(20).collect::<Vec<_>>().join("\n");
        assert_eq!(from_there(&found), from_there(&expected), "{}", path.display());
    }
}
