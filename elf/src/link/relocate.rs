//! Copies each section into the file and fills in its relocations (x86-64 psABI, 4.4).

use super::layout::Layout;
use super::names::Fault;
use super::offset_table::{Entry, SLOT_SIZE, direct_form};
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
    for (&entry, &slot) in &program.offset_table.slots {
        // The dynamic linker fills in the other slots, and adds to these where the file may move.
        let (slot, word) = match entry {
            Entry::Address(Value::Dynamic(_)) | Entry::ModuleAndOffset(Value::Dynamic(_)) => continue,
            Entry::Address(value) => (slot, layout.address(value)),
            Entry::ModuleAndOffset(value) => (slot + 1, layout.offset_in_block(value)),
            Entry::ThreadOffset(_) | Entry::OwnModule | Entry::Descriptor(_) => continue,
        };
        let offset = layout.offset_table_in_file() + SLOT_SIZE * u64::from(slot);
        image[offset as usize..][..8].copy_from_slice(&word.to_le_bytes());
    }
    if faults.is_empty() { Ok(image) } else { Err(faults) }
}

fn write_piece(program: &Program<'_>, layout: &Layout, piece: PieceId, out: &mut [u8], faults: &mut Vec<Fault<'_>>) {
    let (section, file) = (program.pieces[piece].section, program.file_of(piece));
    out[..section.bytes.len()].copy_from_slice(&section.bytes);
    let is_description = section.kind.is_description();
    for relocation in &section.relocations {
        let offset = relocation.offset as usize;
        let value = match section.kind {
            _ if !is_description => program.value(file, relocation.target),
            SectionKind::Unwind => program.unwinding_value(file, relocation.target),
            _ => program.described_value(file, relocation.target),
        };
        let Some(value) = value else {
            store(&mut out[offset..], relocation.kind, tombstone(section.kind));
            continue;
        };
        let place = layout.addresses[piece] + offset as u64;
        let target = layout.address(destination(program, section, relocation, value));
        let (to, from) = match relocation.kind {
            Absolute64 | Absolute32 | Absolute32Signed | Absolute16 | Absolute8 => (target, 0),
            Relative64 | Relative32 | Relative16 | Relative8 | Call32 => (target, place),
            GotThreadOffset32 | GeneralDynamic32 | LocalDynamic32 | Descriptor32 => (target, place),
            GotRelative32 | RelaxableGotRelative32 | RelaxableRexGotRelative32 => {
                if let Some(opcode) = direct_form(section, relocation, value) {
                    out[offset - 2..offset].copy_from_slice(&opcode);
                }
                (target, place)
            }
            GotBase32 | GotBase64 => (layout.offset_table, place),
            FromGot64 | CallFromGot64 | GotEntry64 => (target, layout.offset_table),
            BlockOffset32 | BlockOffset64 if is_description => (target, layout.thread_block.start),
            BlockOffset32 | BlockOffset64 => (target, layout.address(Value::Boundary(Boundary::ModuleBase))),
            ThreadOffset32 | ThreadOffset64 => (target, layout.thread_block.end),
            DescriptorCall => continue,
        };
        let result = (to.wrapping_sub(from) as i64).wrapping_add(relocation.addend);
        if !store(&mut out[offset..], relocation.kind, result) {
            faults.push(Fault::OutOfRange(piece, *relocation));
        }
    }
}

/// Where a relocation really leads: to its target, or to the slot or the stub that stands for it.
#[inline]
pub fn destination(program: &Program<'_>, section: &Section<'_>, relocation: &Relocation, target: Value) -> Value {
    if let Some(entry) = Entry::wanted_by(section, relocation, target) {
        // Only a description can refer to an entry that was never made.
        return Value::Slot(program.offset_table.slots.get(&entry).copied().unwrap_or(0));
    }
    match (target, relocation.kind) {
        (Value::Dynamic(_), Call32 | CallFromGot64) => Value::Stub(program.stub_of[&target]),
        _ => target,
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
