//! Copies each section into the file and fills in its relocations (x86-64 psABI, 4.4).

use super::layout::{Layout, TABLE_ENTRY_SIZE};
use super::names::Fault;
use super::program::*;
use crate::RelocationKind::*;
use crate::*;

/// `int3`, which stops a program that strays between its functions.
const TEXT_PADDING: u8 = 0xcc;

/// The file up to the end of its last section, with zeros where the headers go.
pub fn image(program: &Program<'_>, layout: &Layout) -> Result<Vec<u8>, Vec<Fault<'static>>> {
    let mut image = vec![0; layout.file_size as usize];
    let mut faults = Vec::new();
    for output in layout.sections.iter().filter(|output| !output.kind.is_zeroed() && output.size > 0) {
        let mut end = output.offset as usize;
        for &piece in &output.pieces {
            let start = layout.file_offset(output, piece) as usize;
            if output.kind == SectionKind::Text {
                image[end..start].fill(TEXT_PADDING);
            }
            end = start + program.pieces[piece].section.size as usize;
            write_piece(program, layout, piece, &mut image[start..end], &mut faults);
        }
    }
    for (&value, &entry) in &program.offset_table {
        let address = layout.offset_table + TABLE_ENTRY_SIZE * entry as u64;
        let offset = layout.section(SectionKind::ReadOnly).offset_of(address) as usize;
        image[offset..offset + 8].copy_from_slice(&layout.address(value).to_le_bytes());
    }
    if faults.is_empty() { Ok(image) } else { Err(faults) }
}

fn write_piece(program: &Program<'_>, layout: &Layout, piece: PieceId, out: &mut [u8], faults: &mut Vec<Fault<'_>>) {
    let (section, file) = (program.pieces[piece].section, program.file_of(piece));
    out[..section.bytes.len()].copy_from_slice(&section.bytes);
    let is_description = section.kind.is_description();
    for relocation in &section.relocations {
        let offset = relocation.offset as usize;
        let value = if is_description {
            program.described_value(file, relocation.target)
        } else {
            program.value(file, relocation.target)
        };
        let Some(value) = value else {
            store(&mut out[offset..], relocation.kind, tombstone(section.kind));
            continue;
        };
        let place = layout.addresses[piece] + offset as u64;
        let table_entry = || TABLE_ENTRY_SIZE * program.offset_table.get(&value).map_or(0, |&entry| entry as u64);
        let target = layout.address(value);
        let (to, from) = match relocation.kind {
            Absolute64 | Absolute32 | Absolute32Signed | Absolute16 | Absolute8 => (target, 0),
            Relative64 | Relative32 | Relative16 | Relative8 | Call32 => (target, place),
            GotRelative32 | RelaxableGotRelative32 | RelaxableRexGotRelative32 => {
                match direct_form(section, relocation, value) {
                    Some(opcode) => {
                        out[offset - 2..offset].copy_from_slice(&opcode);
                        (target, place)
                    }
                    None => (layout.offset_table + table_entry(), place),
                }
            }
            GotBase32 | GotBase64 => (layout.offset_table, place),
            FromGot64 | CallFromGot64 => (target, layout.offset_table),
            GotEntry64 => (table_entry(), 0),
            BlockOffset32 | BlockOffset64 if is_description => (target, layout.thread_block.start),
            // Relaxed code finds the thread pointer where it asked for the start of the block.
            ThreadOffset32 | ThreadOffset64 | BlockOffset32 | BlockOffset64 => (target, layout.thread_block.end),
            // Only a description can still have these, since code has been relaxed.
            GotThreadOffset32 | GeneralDynamic32 | LocalDynamic32 | Descriptor32 | DescriptorCall => continue,
        };
        let result = (to.wrapping_sub(from) as i64).wrapping_add(relocation.addend);
        if !store(&mut out[offset..], relocation.kind, result) {
            faults.push(Fault::OutOfRange(piece, *relocation));
        }
    }
}

/// Writes a field, and returns whether the value fits it.
#[inline]
fn store(field: &mut [u8], kind: RelocationKind, value: i64) -> bool {
    let bytes = value.to_le_bytes();
    match kind.width() {
        8 => field[..8].copy_from_slice(&bytes),
        4 => field[..4].copy_from_slice(&bytes[..4]),
        width => field[..width].copy_from_slice(&bytes[..width]),
    }
    let bits = 8 * kind.width() as u32;
    let fits_signed = value << (64 - bits) >> (64 - bits) == value;
    match kind {
        Absolute32 => value >> bits == 0,
        Absolute16 | Absolute8 => fits_signed || value >> bits == 0,
        _ => fits_signed,
    }
}

/// The address that tells a debugger that code was dropped. In two older sections a pair of zeros would end a list.
fn tombstone(kind: SectionKind) -> i64 {
    matches!(kind, SectionKind::Debug(DebugSection::Loc | DebugSection::Ranges)).into()
}

/// Whether a relocation reads its target's address from the global offset table.
#[inline]
pub fn needs_table_entry(section: &Section<'_>, relocation: &Relocation, target: Value) -> bool {
    matches!(relocation.kind, GotRelative32 | RelaxableGotRelative32 | RelaxableRexGotRelative32 | GotEntry64)
        && direct_form(section, relocation, target).is_none()
}

/// The two bytes before the field that make an instruction use an address instead of loading it (psABI, B.2).
fn direct_form(section: &Section<'_>, relocation: &Relocation, target: Value) -> Option<[u8; 2]> {
    let may_relax = matches!(relocation.kind, RelaxableGotRelative32 | RelaxableRexGotRelative32);
    if !may_relax || relocation.addend != -4 || matches!(target, Value::Absolute(_)) {
        return None;
    }
    match *section.bytes.get(..relocation.offset as usize)?.last_chunk()? {
        // `mov register, [entry]` becomes `lea register, [target]`.
        [0x8b, modrm] => Some([0x8d, modrm]),
        // `call [entry]` becomes `call target`, with a prefix that changes nothing.
        [0xff, 0x15] => Some([0x67, 0xe8]),
        // `jmp [entry]` becomes `nop` and `jmp target`.
        [0xff, 0x25] => Some([0x90, 0xe9]),
        _ => None,
    }
}
