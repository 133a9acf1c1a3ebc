//! Call frame information: how to find a function's caller from any of its instructions (DWARF 4, 6.4).

use gimli::write::{CallFrameInstruction, CommonInformationEntry, EhFrame, FrameDescriptionEntry, FrameTable};
use gimli::{Register, X86_64};

use super::writer::{SectionWriter, section_address};
use crate::*;

/// The canonical frame address (CFA) is the stack pointer before the call, so the return address is at CFA - 8.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The size of the function's code.
    pub size: u32,
    /// The registers that the prologue pushes: number `n` is at CFA - 16 - 8n.
    pub pushed: Vec<Register>,
    pub rows: Vec<FrameRow>,
    /// The program starts here, so there is no caller.
    pub is_outermost: bool,
}

/// The state of the frame from `offset` up to the next row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRow {
    pub offset: u32,
    /// The CFA is this register plus `cfa_offset`.
    pub cfa_register: Register,
    pub cfa_offset: u32,
    /// How many of [`Frame::pushed`] are on the stack. The others hold the caller's values.
    pub pushed: u32,
}

const ON_ENTRY: FrameRow = FrameRow { offset: 0, cfa_register: X86_64::RSP, cfa_offset: 8, pushed: 0 };

/// The `.eh_frame` section for some functions, each of which starts its section.
pub fn describe_frames(frames: impl IntoIterator<Item = (SectionId, Frame)>) -> Section<'static> {
    let mut common = CommonInformationEntry::new(gimli::Encoding { version: 1, ..super::ENCODING }, 1, -8, X86_64::RA);
    common.fde_address_encoding = gimli::DW_EH_PE_pcrel | gimli::DW_EH_PE_sdata4;
    common.add_instruction(CallFrameInstruction::Cfa(ON_ENTRY.cfa_register, ON_ENTRY.cfa_offset as i32));
    common.add_instruction(CallFrameInstruction::Offset(X86_64::RA, -8));

    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    for (section, frame) in frames {
        table.add_fde(common, entry(section, &frame));
    }
    let mut writer = EhFrame(SectionWriter::new());
    table.write_eh_frame(&mut writer).expect("rows ascend, and registers are saved at multiples of 8");
    Section { align: 8, ..writer.0.into_section(SectionKind::Unwind, |_| unreachable!("frames refer only to code")) }
}

fn entry(section: SectionId, frame: &Frame) -> FrameDescriptionEntry {
    let mut entry = FrameDescriptionEntry::new(section_address(section, 0), frame.size);
    if frame.is_outermost {
        entry.add_instruction(0, CallFrameInstruction::Undefined(X86_64::RA));
    }
    let mut before = ON_ENTRY;
    for &row in frame.rows.iter().filter(|row| row.offset < frame.size) {
        let mut add = |instruction| entry.add_instruction(row.offset, instruction);
        if row.cfa_register != before.cfa_register {
            add(CallFrameInstruction::Cfa(row.cfa_register, row.cfa_offset as i32));
        } else if row.cfa_offset != before.cfa_offset {
            add(CallFrameInstruction::CfaOffset(row.cfa_offset as i32));
        }
        for number in before.pushed..row.pushed {
            add(CallFrameInstruction::Offset(frame.pushed[number as usize], -16 - 8 * number as i32));
        }
        for number in row.pushed..before.pushed {
            add(CallFrameInstruction::Restore(frame.pushed[number as usize]));
        }
        before = row;
    }
    entry
}

/// One function's frame as bytes that can be stored, and that [`frames_of_first_section`] makes a section again.
pub fn lone_frame(frame: Frame) -> Vec<u8> {
    describe_frames([(SectionId::new(0), frame)]).bytes.into_owned()
}

/// The `.eh_frame` section of an object whose first section is the function that [`lone_frame`] described.
pub fn frames_of_first_section(bytes: &[u8]) -> Section<'_> {
    // The function's address follows the common entry, and the length and link of its own entry.
    let common_size = 4 + u32::from_le_bytes(*bytes.first_chunk().expect("the common entry has a length"));
    let target = Target::Section(SectionId::new(0));
    let address = Relocation { offset: common_size + 8, kind: RelocationKind::Relative32, target, addend: 0 };
    Section { relocations: vec![address], ..Section::new(SectionKind::Unwind, 8, bytes) }
}
