//! What the assembler writes decodes to what was asked.

use iced_x86::{Code, ConditionCode, Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};
use klc_encoder::{Assembler, Memory, Operand, Relocation, RelocationKind};
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn decode(bytes: &[u8]) -> Vec<Instruction> {
    Decoder::new(64, bytes, DecoderOptions::NONE).into_iter().collect()
}

fn register() -> impl Strategy<Value = Register> {
    (0..16_u32).prop_map(|number| Register::RAX + number)
}

fn memory() -> impl Strategy<Value = Memory<char>> {
    let optional = || prop_oneof![1 => Just(Register::None), 3 => register()];
    let displacement = prop_oneof![Just(0), -130..130, any::<i32>()];
    (proptest::option::of(Just('s')), optional(), optional(), 0..4_u8, displacement).prop_map(|parts| {
        let (symbol, base, index, shift, displacement) = parts;
        let index = if index == Register::RSP { Register::None } else { index };
        Memory {
            symbol,
            index,
            scale: if index == Register::None { 1 } else { 1 << shift },
            ..Memory::at(base, displacement)
        }
    })
}

/// Some bytes, and then what comes after them.
#[derive(Clone, Debug)]
enum Step {
    Jump(ConditionCode, prop::sample::Index),
    Align(u8),
    Call,
}

fn step() -> impl Strategy<Value = (usize, Step)> {
    let condition = prop::sample::select(ConditionCode::values().collect::<Vec<_>>());
    let jump = (condition, any::<prop::sample::Index>()).prop_map(|(condition, to)| Step::Jump(condition, to));
    (
        0..40_usize,
        prop_oneof![6 => jump, 1 => (1..7_u8).prop_map(|shift| Step::Align(1 << shift)), 1 => Just(Step::Call)],
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn memory_operands(memory in memory(), value: i32) {
        let mut assembler = Assembler::default();
        let immediate = Operand::Immediate(OpKind::Immediate32to64, value.into());
        assembler.emit(Code::Add_rm64_imm32, &[memory.into(), immediate]);
        let bytes = assembler.finish();
        let [found] = decode(&bytes)[..] else { panic!("not one instruction: {bytes:x?}") };
        prop_assert_eq!((found.code(), found.immediate32to64()), (Code::Add_rm64_imm32, value.into()));
        prop_assert_eq!((found.memory_base(), found.memory_index()), (memory.base, memory.index));
        prop_assert_eq!(found.memory_index_scale(), u32::from(memory.scale));
        let offset = bytes.len().saturating_sub(8) as u32;
        let (kind, addend) = (RelocationKind::Absolute, memory.displacement);
        let expected = memory.symbol.map(|symbol| Relocation { offset, kind, symbol, addend });
        prop_assert_eq!(assembler.relocations().next(), expected);
        prop_assert_eq!(found.memory_displacement32() as i32, if expected.is_some() { 0 } else { memory.displacement });
    }

    #[test]
    fn an_instruction_is_the_same_whatever_came_before(
        place in memory(),
        numbers in prop::collection::vec((prop_oneof![Just(0), -130..130, any::<i32>()], any::<i8>()), 2..8),
    ) {
        let (mut together, mut expected) = (Assembler::default(), Vec::new());
        for (displacement, value) in numbers {
            let memory = Memory { displacement, ..place }.into();
            let immediate = |kind| Operand::Immediate(kind, value.into());
            let [first, second, last] = [Register::XMM1, Register::XMM9, Register::XMM12].map(Operand::from);
            for (code, operands) in [
                (Code::Mov_rm16_imm16, &[memory, immediate(OpKind::Immediate16)][..]),
                (Code::Imul_r32_rm32_imm8, &[Register::ECX.into(), memory, immediate(OpKind::Immediate8to32)]),
                (Code::Mov_r64_imm64, &[Register::R9.into(), immediate(OpKind::Immediate64)]),
                (Code::Shl_rm32_1, &[memory, Operand::Immediate(OpKind::Immediate8, 1)]),
                (Code::VEX_Vblendvps_xmm_xmm_xmmm128_xmm, &[first, second, memory, last]),
                (Code::VEX_Vblendvps_xmm_xmm_xmmm128_xmm, &[first, second, first, last]),
            ] {
                let mut alone = Assembler::default();
                alone.emit(code, operands);
                together.emit(code, operands);
                let bytes = alone.finish();
                let [found] = decode(&bytes)[..] else { panic!("not one instruction: {bytes:x?}") };
                prop_assert_eq!(found.code(), code);
                prop_assert!(operands.len() < 4 || found.op3_register() == Register::XMM12);
                expected.extend(bytes);
            }
        }
        prop_assert_eq!(together.finish(), expected);
    }

    #[test]
    fn jumps_reach_their_labels_and_are_short_if_they_can_be(steps in prop::collection::vec(step(), 1..30)) {
        let mut assembler = Assembler::default();
        let labels: Vec<_> = steps.iter().map(|_| assembler.new_label()).collect();
        for ((filler, step), &label) in steps.iter().zip(&labels) {
            (0..*filler).for_each(|_| assembler.emit(Code::Cld, &[]));
            match *step {
                Step::Align(boundary) => assembler.align(boundary, boundary),
                Step::Call => assembler.call(()),
                Step::Jump(..) => {}
            }
            assembler.bind(label);
            if let Step::Jump(condition, to) = *step {
                assembler.jump_if(condition, *to.get(&labels));
            }
        }
        let instructions = decode(&assembler.finish());
        let has_padding = steps.iter().any(|(_, step)| matches!(step, Step::Align(_)));
        let mut relocations = assembler.relocations();
        for ((_, step), &label) in steps.iter().zip(&labels) {
            let offset = assembler.offset(label);
            match *step {
                Step::Align(boundary) => prop_assert_eq!(offset % u32::from(boundary), 0),
                Step::Call => prop_assert_eq!(relocations.next().map(|it| it.offset + 4), Some(offset)),
                Step::Jump(condition, to) => {
                    let jump = instructions.iter().find(|it| it.ip32() == offset).expect("an instruction starts here");
                    let target = assembler.offset(*to.get(&labels));
                    prop_assert_eq!((jump.condition_code(), jump.near_branch64()), (condition, target.into()));
                    prop_assert!(jump.len() == 2 || has_padding || target.abs_diff(offset) > 120);
                }
            }
        }
    }
}

#[test]
fn a_relative_addend_allows_for_the_immediate() {
    let mut assembler = Assembler::default();
    assembler.emit(Code::Cmp_rm32_imm8, &[Memory::of('s', 16).into(), Operand::Immediate(OpKind::Immediate8to32, 7)]);
    assert_eq!(assembler.finish(), [0x83, 0x3d, 0, 0, 0, 0, 7]);
    let expected = Relocation { offset: 2, kind: RelocationKind::Relative, symbol: 's', addend: 11 };
    assert_eq!(assembler.relocations().collect::<Vec<_>>(), [expected]);
}

#[test]
fn padding_takes_few_instructions_and_keeps_to_its_limit() {
    let mut assembler = Assembler::<()>::default();
    for filler in 1..32 {
        assembler.clear();
        (0..filler).for_each(|_| assembler.emit(Code::Cld, &[]));
        assembler.align(32, 20);
        let bytes = assembler.finish();
        let nops = &decode(&bytes)[filler..];
        assert_eq!(bytes.len(), if filler < 12 { filler } else { 32 });
        assert!(nops.len() <= 2 && nops.iter().all(|nop| nop.mnemonic() == Mnemonic::Nop), "{bytes:x?}");
    }
}

/// Each jump is just in reach until the next one grows, so each round of relaxation finds only one to grow.
#[test]
fn a_long_cascade_of_growing_jumps_ends() {
    let mut assembler = Assembler::<()>::default();
    let labels: Vec<_> = (0..=200).map(|_| assembler.new_label()).collect();
    for (number, &label) in labels.iter().enumerate() {
        assembler.jump(label);
        labels[..number].last().into_iter().for_each(|&previous| assembler.bind(previous));
        (0..125).for_each(|_| assembler.emit(Code::Cld, &[]));
    }
    (0..10).for_each(|_| assembler.emit(Code::Cld, &[]));
    assembler.bind(labels[200]);
    let jumps = decode(&assembler.finish()).into_iter().filter(|it| it.mnemonic() == Mnemonic::Jmp);
    assert!(jumps.map(|jump| jump.near_branch64() as u32).eq(labels.iter().map(|&label| assembler.offset(label))));
}
