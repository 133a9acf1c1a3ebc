//! Generated instructions, jumps and padding through the assembler.

use iced_x86::{Code, ConditionCode, Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};
use klc_encoder::{Assembler, Memory, Operand};
use klc_generators::Choices;

enum Item {
    /// `mov register, [base + displacement]`
    Load(Register, Register, i32),
    /// `add register, immediate`
    Add(Register, i32),
    /// `mov dword [symbol], immediate`, where the relocated field is not the last.
    Store(u8, i32),
    Call(u8),
    /// To the item with this index.
    Jump(ConditionCode, usize),
    Align(u8),
}

fn item(choices: &mut Choices, count: usize) -> Item {
    let [first, second] = [(); 2].map(|()| Register::RAX + choices.below(16) as u32);
    let number = choices.integer(32) as i32;
    match choices.below(10) {
        0..3 => Item::Load(first, second, number),
        3 => Item::Add(first, number),
        4 => Item::Store(choices.below(4) as u8, number),
        5 => Item::Call(choices.below(4) as u8),
        6 => Item::Align(choices.pick(&[4, 16, 32])),
        _ => Item::Jump(choices.pick(&ConditionCode::values().collect::<Vec<_>>()), choices.below(count)),
    }
}

/// Each instruction decodes to what was asked, each jump reaches its label, and each relocation is on its field.
pub fn decode_as_asked(bytes: &[u8]) {
    let mut choices = Choices::from_bytes(bytes);
    let count = choices.between(1, 120);
    let items: Vec<Item> = (0..count).map(|_| item(&mut choices, count)).collect();
    let mut assembler = Assembler::<u8>::default();
    let labels: Vec<_> = (0..=count).map(|_| assembler.new_label()).collect();
    for (item, &label) in items.iter().zip(&labels) {
        assembler.bind(label);
        match *item {
            Item::Load(to, base, offset) => {
                assembler.emit(Code::Mov_r64_rm64, &[to.into(), Memory::at(base, offset).into()])
            }
            Item::Add(to, value) => assembler
                .emit(Code::Add_rm64_imm32, &[to.into(), Operand::Immediate(OpKind::Immediate32to64, value.into())]),
            Item::Store(symbol, value) => {
                assembler.emit(
                    Code::Mov_rm32_imm32,
                    &[Memory::of(symbol, 0).into(), Operand::Immediate(OpKind::Immediate32, value.into())],
                );
            }
            Item::Call(symbol) => assembler.call(symbol),
            Item::Jump(condition, target) => assembler.jump_if(condition, labels[target]),
            Item::Align(boundary) => assembler.align(boundary, boundary),
        }
    }
    assembler.bind(labels[count]);
    let code = assembler.finish();
    let offsets: Vec<usize> = labels.iter().map(|&label| assembler.offset(label) as usize).collect();
    assert_eq!((offsets[0], offsets[count]), (0, code.len()));

    let mut relocations = assembler.relocations();
    for (item, &[start, end]) in items.iter().zip(offsets.array_windows()) {
        let decoded: Vec<Instruction> =
            Decoder::with_ip(64, &code[start..end], start as u64, DecoderOptions::NONE).into_iter().collect();
        let mut assert_relocated = |symbol, from_end: usize| {
            let relocation = relocations.next().unwrap();
            assert_eq!(
                (relocation.symbol, relocation.offset as usize, relocation.addend),
                (symbol, end - from_end, -(from_end as i32))
            );
        };
        match (item, &decoded[..]) {
            (&Item::Align(boundary), _) => {
                assert!(end % usize::from(boundary) == 0 && decoded.iter().all(|nop| nop.mnemonic() == Mnemonic::Nop));
            }
            (&Item::Load(to, base, offset), [one]) if one.code() == Code::Mov_r64_rm64 => {
                assert_eq!(
                    (one.op0_register(), one.memory_base(), one.memory_displacement64() as i64),
                    (to, base, offset.into())
                );
            }
            (&Item::Add(to, value), [one]) if one.mnemonic() == Mnemonic::Add => {
                assert_eq!((one.op0_register(), one.immediate(1) as i64), (to, value.into()));
            }
            (&Item::Store(symbol, value), [one]) if one.immediate32() as i32 == value => assert_relocated(symbol, 8),
            (&Item::Call(symbol), [one]) if one.is_call_near() => assert_relocated(symbol, 4),
            (&Item::Jump(condition, target), [one]) => {
                assert_eq!((one.condition_code(), one.near_branch64() as usize), (condition, offsets[target]));
            }
            _ => panic!("the bytes at {start} decode to {decoded:?}"),
        }
    }
    assert_eq!(relocations.next(), None);
}
