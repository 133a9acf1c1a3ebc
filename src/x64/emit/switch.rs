//! Switches: a jump table where the cases are dense, and a binary search down to such runs or to single cases.

use iced_x86::{ConditionCode, OpKind};

use super::*;
use crate::regalloc::{RESULT, RIGHT};

/// Fewer cases than this are tried one by one.
const MIN_TABLE_CASES: usize = 5;
/// A table may have this many entries for each case.
const MAX_ENTRIES_PER_CASE: u64 = 10;

/// The switch being emitted.
#[derive(Clone, Copy)]
struct Search {
    value: Reg,
    scratch: Reg,
    width: Width,
    default: Option<u32>,
    is_framed: bool,
}

fn extent(cases: &[Case]) -> u64 {
    cases[cases.len() - 1].high.abs_diff(cases[0].low)
}

impl Emitter<'_> {
    pub fn switch(&mut self, position: u32, next: u32) {
        let inst = &self.machine.insts[position as usize];
        let switch = &self.machine.switches[inst.immediate as usize];
        let (value, scratch) = (self.register(position, RIGHT), self.register(position, RESULT));
        let search =
            Search { value, scratch, width: inst.widths[RIGHT], default: switch.default, is_framed: self.is_framed };
        self.search(search, span(&self.machine.cases, &switch.cases), next, inst.quad);
    }

    fn search(&mut self, search: Search, cases: &[Case], next: u32, quad: u32) {
        if cases.len() < MIN_TABLE_CASES {
            return self.try_each(search, cases, next);
        }
        if extent(cases) < MAX_ENTRIES_PER_CASE * cases.len() as u64 {
            return self.jump_table(search, cases);
        }
        // Cut at the widest gap near the middle, so that dense runs stay whole.
        let middle = cases.len() / 4 + 1..cases.len() - cases.len() / 4;
        let gap = |&index: &usize| {
            (cases[index].low.abs_diff(cases[index - 1].high).ilog2(), !index.abs_diff(cases.len() / 2))
        };
        let (lower, upper) = cases.split_at(middle.max_by_key(gap).expect("there are several cases"));
        let at_upper = self.buffers.assembler.new_label();
        self.compare(search, upper[0].low);
        self.buffers.assembler.jump_if(ConditionCode::ge, at_upper);
        self.search(search, lower, u32::MAX, quad);
        self.buffers.assembler.bind(at_upper);
        self.resume(search.is_framed);
        self.note(quad, Purpose::Quad);
        self.search(search, upper, next, quad);
    }

    fn try_each(&mut self, search: Search, cases: &[Case], next: u32) {
        let (last, others) = cases.split_last().expect("a switch has cases");
        for case in others {
            let condition = self.test_case(search, case);
            self.jump_along(condition, case.edge);
        }
        match search.default {
            Some(default) => {
                let condition = self.test_case(search, last);
                self.branch(condition, last.edge, default, next);
            }
            None => self.follow(last.edge, next),
        }
    }

    fn test_case(&mut self, search: Search, case: &Case) -> ConditionCode {
        if case.low == case.high {
            self.compare(search, case.low);
            return ConditionCode::e;
        }
        self.subtract(search, case.low);
        self.put_with_immediate(&CMP, search.width, search.width.name(search.scratch), (case.high - case.low) as i32);
        ConditionCode::be
    }

    fn jump_table(&mut self, search: Search, cases: &[Case]) {
        let (low, scratch) = (cases[0].low, Width::Qword.name(search.scratch));
        // A few more entries are cheaper than a subtraction.
        let low = if (0..4).contains(&low) { 0 } else { low };
        let last = cases[cases.len() - 1].high - low;
        self.subtract(search, low);
        if let Some(default) = search.default {
            self.put_with_immediate(&CMP, search.width, search.width.name(search.scratch), last as i32);
            self.jump_along(ConditionCode::a, default);
        }
        let table = self.constants.append(&vec![0; 8 * (last as usize + 1)], 8);
        let mut entries = (table..).step_by(8);
        let mut value = low;
        for case in cases {
            let gap = (value..case.low).map(|_| search.default.unwrap_or(case.edge));
            for (edge, offset) in gap.chain((case.low..=case.high).map(|_| case.edge)).zip(&mut entries) {
                let label = self.label_for(edge);
                self.buffers.table_entries.push((offset, label));
            }
            value = case.high.saturating_add(1);
        }
        let start = self.fixed(Anchor::Constants, table as i32);
        if !self.options.position_independent {
            return self
                .put(Code::Jmp_rm64, &[Memory { base: Register::None, index: scratch, scale: 8, ..start }.into()]);
        }
        // With one register to work in, the table's address has to come from memory.
        let pointer = self.constants.append(&[0; 8], 8);
        let (kind, target, addend) = (RelocationKind::Absolute64, Target::Constants, table as i32);
        self.constants.relocations.push(Relocation { offset: pointer, kind, target, addend });
        self.put(Code::Shl_rm64_imm8, &[scratch.into(), Operand::Immediate(OpKind::Immediate8, 3)]);
        self.put(Code::Add_r64_rm64, &[scratch.into(), self.fixed(Anchor::Constants, pointer as i32).into()]);
        self.put(Code::Jmp_rm64, &[Memory::at(scratch, 0).into()]);
    }

    fn compare(&mut self, Search { value, scratch, width, .. }: Search, constant: i64) {
        match i32::try_from(constant) {
            Ok(0) => self.put(TEST.store.at(width), &[width.name(value).into(); 2]),
            Ok(constant) => self.put_with_immediate(&CMP, width, width.name(value), constant),
            Err(_) => {
                self.make_integer(scratch, constant);
                self.put(CMP.load.at(width), &[width.name(value).into(), width.name(scratch).into()]);
            }
        }
    }

    /// `scratch = value - constant`, zero-extended.
    fn subtract(&mut self, Search { value, scratch, width, .. }: Search, constant: i64) {
        let (target, source) = (width.name(scratch).into(), width.name(value).into());
        match i32::try_from(constant.wrapping_neg()) {
            Ok(0) => self.put(MOV.store.at(width), &[target, source]),
            Ok(offset) => self.put(LEA.at(width), &[target, Memory::at(Width::Qword.name(value), offset).into()]),
            Err(_) => {
                self.make_integer(scratch, constant.wrapping_neg());
                self.put(ADD.load.at(width), &[target, source]);
            }
        }
    }
}
