//! `.eh_frame_hdr`: the functions of `.eh_frame` in order of address (Linux Standard Base 5.0, 10.6.2).
//!
//! It is how `backtrace`, `pthread_cancel` and C++'s exceptions find their way through a file's frames.

use gimli::{DW_EH_PE_datarel, DW_EH_PE_pcrel, DW_EH_PE_sdata4, DW_EH_PE_udata4};

use crate::link::layout::Layout;
use crate::link::part::Part;
use crate::link::program::*;

const VERSION: u8 = 1;
const HEADER_SIZE: u64 = 12;
const ROW_SIZE: u64 = 8;
/// Where an entry of `.eh_frame` has its function's address.
const ADDRESS_FIELD: u64 = 8;

pub fn size(program: &Program<'_>) -> u64 {
    if program.frames.is_empty() { 0 } else { HEADER_SIZE + ROW_SIZE * program.frames.len() as u64 }
}

pub fn table(program: &Program<'_>, layout: &Layout) -> Vec<u8> {
    if program.frames.is_empty() {
        return Vec::new();
    }
    let mut rows = Vec::with_capacity(program.frames.len());
    for &(piece, address) in &program.frames {
        let function = program.described_value(program.file_of(piece), address.target).expect("the function is kept");
        let entry = (layout.addresses[piece] + u64::from(address.offset)).wrapping_sub(ADDRESS_FIELD);
        rows.push((layout.address(function).wrapping_add_signed(address.addend), entry));
    }
    rows.sort_unstable();

    let start = layout.section(Part::FrameIndex).address;
    let distance = |from: u64, to: u64| (to.wrapping_sub(from) as u32).to_le_bytes();
    // How the address of `.eh_frame`, the number of rows and the rows themselves are written.
    let encodings = [DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4, DW_EH_PE_datarel | DW_EH_PE_sdata4];
    let mut table = vec![VERSION];
    table.extend(encodings.map(|encoding| encoding.0));
    table.extend(distance(start + table.len() as u64, layout.section(Part::Unwind).address));
    table.extend((rows.len() as u32).to_le_bytes());
    for (function, entry) in rows {
        table.extend(distance(start, function));
        table.extend(distance(start, entry));
    }
    table
}
