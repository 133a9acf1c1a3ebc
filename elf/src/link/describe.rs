//! Chooses the debug and unwind information that goes with the kept code.

use std::ops::Range;

use super::names::Fault;
use super::program::*;
use crate::read::corrupt;
use crate::*;

/// Unless they are stripped, keeps every debug section, and of each `.eh_frame` the entries of kept functions, which
/// `arena` then holds. Shared libraries unwind the stack as a program runs, so a dynamic link never strips those.
pub fn keep_descriptions<'a>(
    program: &mut Program<'a>,
    arena: &'a boxcar::Vec<Section<'static>>,
    options: &LinkOptions,
) -> Result<(), Fault<'static>> {
    if options.strip >= Strip::Symbols && !options.kind.is_dynamic() {
        return Ok(());
    }
    for id in program.pieces.indices() {
        let section = program.pieces[id].section;
        match section.kind {
            SectionKind::Debug(_) | SectionKind::Trace => program.pieces[id].is_kept = options.strip == Strip::Nothing,
            SectionKind::Unwind => {
                let file = program.file_of(id);
                let (frames, functions) =
                    kept_frames(section, |function| program.described_value(file, function).is_some())
                        .map_err(|error| Fault::Unreadable { file: file.object.name.to_string(), error })?;
                if !functions.is_empty() {
                    program.pieces[id].section = &arena[arena.push(frames)];
                    program.pieces[id].is_kept = true;
                    program.frames.extend(functions.into_iter().map(|address| (id, address)));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// An entry of `.eh_frame`.
///
/// It starts with its length and a word that is 0 in a common entry (CIE). In a function's entry (FDE) that word is
/// the distance back to its CIE, and the function's address follows (Linux Standard Base 5.0, 10.6.1).
pub struct Record<'r> {
    bytes: Range<usize>,
    /// For a function's entry, where its common entry starts.
    pub common: Option<usize>,
    pub relocations: &'r [Relocation],
}

pub fn for_each_record(
    section: &Section<'_>,
    mut visit: impl FnMut(Record<'_>) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let word = |at: usize| Some(u32::from_le_bytes(*section.bytes.get(at..)?.first_chunk()?) as usize);
    let mut sorted = section.relocations.clone();
    sorted.sort_by_key(|relocation| relocation.offset);
    let (mut unread, mut start) = (&sorted[..], 0);
    while let Some(length) = word(start).filter(|&length| length != 0) {
        let end = start + 4 + length;
        let (Some(_), Some(distance), 4..) = (section.bytes.get(start..end), word(start + 4), length) else {
            return corrupt("an entry of `.eh_frame` is cut short");
        };
        let relocations;
        (relocations, unread) = unread.split_at(unread.partition_point(|it| (it.offset as usize) < end));
        if relocations.iter().any(|relocation| relocation.offset as usize + relocation.kind.width() > end) {
            return corrupt("a relocation lies across two entries of `.eh_frame`");
        }
        let common = if distance == 0 { None } else { Some((start + 4).wrapping_sub(distance)) };
        visit(Record { bytes: start..end, common, relocations })?;
        start = end;
    }
    Ok(())
}

/// Copies an `.eh_frame` section without the entries of dropped functions, and lists the others' addresses.
fn kept_frames(
    section: &Section<'_>,
    is_kept: impl Fn(Target) -> bool,
) -> Result<(Section<'static>, Vec<Relocation>), ReadError> {
    let (mut bytes, mut relocations, mut functions) = (Vec::new(), Vec::new(), Vec::new());
    // The old and the new offset of each common entry.
    let mut common_entries: Vec<(usize, usize)> = Vec::new();
    for_each_record(section, |record| {
        let (start, new_start) = (record.bytes.start, bytes.len());
        let moved = |old: &Relocation| Relocation { offset: old.offset - (start - new_start) as u32, ..*old };
        match (record.common, record.relocations.first()) {
            (None, _) => {
                common_entries.push((start, new_start));
                bytes.extend_from_slice(&section.bytes[record.bytes]);
            }
            (Some(old), Some(address)) if is_kept(address.target) => {
                let Ok(common) = common_entries.binary_search_by_key(&old, |entry| entry.0) else {
                    return corrupt("an entry of `.eh_frame` has no common entry");
                };
                bytes.extend_from_slice(&section.bytes[record.bytes]);
                let distance = (new_start + 4 - common_entries[common].1) as u32;
                bytes[new_start + 4..new_start + 8].copy_from_slice(&distance.to_le_bytes());
                functions.push(moved(address));
            }
            _ => return Ok(()),
        }
        relocations.extend(record.relocations.iter().map(moved));
        Ok(())
    })?;
    // Padding between two objects' entries would read as the end of the table.
    Ok((Section { relocations, ..Section::new(SectionKind::Unwind, 1, bytes) }, functions))
}
