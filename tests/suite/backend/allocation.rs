//! Random functions through the allocator, in this process.

use iced_x86::{FlowControl, Mnemonic, Register};
use klc::ir::{self, Function};
use klc::target::{Features, Target};
use klc::x64::{Backend, Options, Record, Records};
use klc_generators::{Choices, quads};

use crate::support;

fn functions(seed: u64) -> Vec<Function> {
    let program = quads::generate(&mut Choices::from_seed(seed)).unwrap();
    let mut functions = ir::text::parse_str(&program.source).unwrap().functions;
    for (number, block) in (seed..).zip(functions.iter_mut().flat_map(|function| &mut function.blocks)) {
        block.frequency = [1.0, 0.5, 8.0, 0.01, 64.0, 8.0, 1.0][(number * number + seed) as usize % 7];
    }
    functions
}

fn options(seed: u64) -> Options {
    let features = if seed.is_multiple_of(5) { Features::V3 } else { Features::empty() };
    Options {
        optimise: !seed.is_multiple_of(4),
        target: Target { features },
        position_independent: seed.is_multiple_of(3),
        ..Options::default()
    }
}

/// Frequencies steer the allocator, but no values for them can make it wrong.
#[test]
fn any_frequencies_pass_the_checker() {
    support::check_all(&Vec::from_iter(0..100), |&seed| {
        let mut backend = Backend::new(Options { verify: true, ..options(seed) });
        functions(seed).iter().for_each(|function| assert!(!backend.compile(function).text.bytes.is_empty()));
    });
}

#[test]
fn records_describe_the_code_without_changing_it() {
    support::check_all(&Vec::from_iter(0..20), |&seed| {
        let mut reused = Backend::new(Options { record: Record::Listing, ..options(seed) });
        for function in functions(seed) {
            let (plain, listed) = (Backend::new(options(seed)).compile(&function), reused.compile(&function));
            assert_eq!((&plain.text, &plain.constants), (&listed.text, &listed.constants));
            let records = listed.records.unwrap();
            assert!(records.instructions.iter().all(|listed| !listed.instruction.is_invalid()));
            for interval in &records.intervals {
                assert!(interval.ranges.is_sorted_by(|a, b| a.0.start < b.0.start), "{interval:?}");
            }
            check_frame_rows(&records);
        }
    });
}

/// Wherever the CFA is told from `rsp`, each instruction must change it by just what it does to `rsp`.
fn check_frame_rows(records: &Records) {
    let rows = &records.frame.rows;
    let depth_at = |offset: u64| {
        let row = rows[rows.partition_point(|row| u64::from(row.offset) <= offset) - 1];
        (klc::x64::from_dwarf(row.cfa_register) == Register::RSP).then_some(i64::from(row.cfa_offset))
    };
    for listed in &records.instructions {
        let (instruction, Some(before)) = (listed.instruction, depth_at(listed.instruction.ip())) else { continue };
        let change = match (instruction.mnemonic(), instruction.op0_register()) {
            (Mnemonic::Sub, Register::RSP) => instruction.immediate(1) as i64,
            (Mnemonic::Add, Register::RSP) => -(instruction.immediate(1) as i64),
            _ => -i64::from(instruction.stack_pointer_increment()),
        };
        let (next, expected) = match instruction.flow_control() {
            FlowControl::Next if listed.purpose != klc::x64::Purpose::Padding => {
                (instruction.next_ip(), before + change)
            }
            FlowControl::ConditionalBranch => (instruction.near_branch64(), before),
            FlowControl::Call | FlowControl::IndirectCall if instruction.mnemonic() == Mnemonic::Call => {
                assert_eq!(before % 16, 0, "the stack is aligned at {instruction}");
                continue;
            }
            FlowControl::Return => {
                assert_eq!(before, 8);
                continue;
            }
            _ => continue,
        };
        assert!(depth_at(next).is_none_or(|after| after == expected), "{instruction} at {:#x}", instruction.ip());
    }
}
