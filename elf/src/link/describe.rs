//! Chooses the debug and unwind information that goes with the kept code.

use super::names::Fault;
use super::program::*;
use crate::read::corrupt;
use crate::*;

/// Unless they are stripped, keeps every debug section, and of each `.eh_frame` the entries of kept functions, which `arena` then holds.
pub fn keep_descriptions<'a>(
    program: &mut Program<'a>,
    arena: &'a boxcar::Vec<Section<'static>>,
    strip: Strip,
) -> Result<(), Fault<'static>> {
    if strip >= Strip::Symbols {
        return Ok(());
    }
    for id in program.pieces.indices() {
        let section = program.pieces[id].section;
        match section.kind {
            SectionKind::Debug(_) | SectionKind::Trace => program.pieces[id].is_kept = strip == Strip::Nothing,
            SectionKind::Unwind => {
                let file = program.file_of(id);
                let frames = kept_frames(section, |function| program.described_value(file, function).is_some())
                    .map_err(|error| Fault::Unreadable { file: file.object.name.to_string(), error })?;
                if let Some(frames) = frames {
                    program.pieces[id].section = &arena[arena.push(frames)];
                    program.pieces[id].is_kept = true;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Copies an `.eh_frame` section without the entries of dropped functions; `None` if no function is left.
///
/// A record starts with its length and a word that is 0 in a common entry (CIE). In a function's entry (FDE) that
/// word is the distance back to its CIE, and the function's address follows (Linux Standard Base 5.0, 10.6.1).
fn kept_frames(section: &Section<'_>, is_kept: impl Fn(Target) -> bool) -> Result<Option<Section<'static>>, ReadError> {
    let word = |at: usize| Some(u32::from_le_bytes(*section.bytes.get(at..)?.first_chunk()?) as usize);
    let mut sorted = section.relocations.clone();
    sorted.sort_by_key(|relocation| relocation.offset);
    let mut unread = &sorted[..];

    let (mut bytes, mut relocations) = (Vec::new(), Vec::new());
    // The old and the new offset of each common entry.
    let mut common_entries: Vec<(usize, usize)> = Vec::new();
    let mut has_function = false;
    let mut start = 0;
    while let Some(length) = word(start).filter(|&length| length != 0) {
        let end = start + 4 + length;
        let (Some(record), Some(distance), 4..) = (section.bytes.get(start..end), word(start + 4), length) else {
            return corrupt("an entry of `.eh_frame` is cut short");
        };
        let own;
        (own, unread) = unread.split_at(unread.partition_point(|relocation| (relocation.offset as usize) < end));
        if own.iter().any(|relocation| relocation.offset as usize + relocation.kind.width() > end) {
            return corrupt("a relocation lies across two entries of `.eh_frame`");
        }
        let new_start = bytes.len();
        if distance == 0 {
            common_entries.push((start, new_start));
            bytes.extend_from_slice(record);
        } else if own.first().is_some_and(|address| is_kept(address.target)) {
            let old = (start + 4).wrapping_sub(distance);
            let Ok(common) = common_entries.binary_search_by_key(&old, |entry| entry.0) else {
                return corrupt("an entry of `.eh_frame` has no common entry");
            };
            bytes.extend_from_slice(record);
            let distance = (new_start + 4 - common_entries[common].1) as u32;
            bytes[new_start + 4..new_start + 8].copy_from_slice(&distance.to_le_bytes());
            has_function = true;
        }
        if bytes.len() > new_start {
            let shift = (start - new_start) as u32;
            relocations.extend(own.iter().map(|old| Relocation { offset: old.offset - shift, ..*old }));
        }
        start = end;
    }
    // Padding between two objects' entries would read as the end of the table.
    Ok(has_function.then(|| Section { relocations, ..Section::new(SectionKind::Unwind, 1, bytes) }))
}
