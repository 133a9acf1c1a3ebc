//! Switches: a binary search down to runs of cases that a bit mask, a jump table or a few comparisons can tell apart.

use std::ops::RangeInclusive;

use iced_x86::ConditionCode;

use super::*;
use crate::regalloc::{RESULT, RIGHT};

/// Fewer cases than this are tried one by one.
const MIN_TABLE_CASES: usize = 5;
/// A table may have this many entries for each case.
const MAX_ENTRIES_PER_CASE: u64 = 10;

/// When cases are told apart by testing bits.
const MAX_MASKS: usize = 2;
const MIN_CASES_PER_MASK: usize = 3;

/// The switch being emitted.
#[derive(Clone, Copy)]
struct Search {
    value: Reg,
    scratch: Reg,
    width: Width,
    default: Option<u32>,
    greatest: Option<u64>,
    is_framed: bool,
}

fn extent(cases: &[Case]) -> u64 {
    cases[cases.len() - 1].high.abs_diff(cases[0].low)
}

pub fn is_dense(cases: &[Case]) -> bool {
    cases.len() >= MIN_TABLE_CASES && extent(cases) < MAX_ENTRIES_PER_CASE * cases.len() as u64
}

/// For cases that are close together and lead to few places: each edge, with a bit for each of its values modulo 64.
fn bit_masks(cases: &[Case]) -> Option<Vec<(u32, u64)>> {
    if cases.len() < MIN_CASES_PER_MASK || extent(cases) >= 64 {
        return None;
    }
    let mut masks: Vec<(u32, u64)> = Vec::new();
    for case in cases {
        let bits = (case.low..=case.high).fold(0, |bits, value| bits | 1 << (value & 63));
        match masks.iter_mut().find(|(edge, _)| *edge == case.edge) {
            Some((_, mask)) => *mask |= bits,
            None => masks.push((case.edge, bits)),
        }
    }
    (masks.len() <= MAX_MASKS && MIN_CASES_PER_MASK * masks.len() <= cases.len()).then_some(masks)
}

impl Emitter<'_> {
    pub fn switch(&mut self, position: u32, next: u32) {
        let inst = &self.machine.insts[position as usize];
        let switch = &self.machine.switches[inst.immediate as usize];
        let (value, scratch) = (self.register(position, RIGHT), self.register(position, RESULT));
        let search = Search {
            value,
            scratch,
            width: inst.widths[RIGHT],
            default: switch.default,
            greatest: switch.greatest,
            is_framed: self.is_framed,
        };
        self.search(search, span(&self.machine.cases, &switch.cases), next, inst.quad);
    }

    fn search(&mut self, search: Search, cases: &[Case], next: u32, quad: u32) {
        if let Some(masks) = bit_masks(cases) {
            return self.test_bits(search, cases, &masks, next);
        }
        if cases.len() < MIN_TABLE_CASES {
            return self.try_each(search, cases, next);
        }
        if is_dense(cases) {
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
        self.search(search, lower, flow::NOTHING, quad);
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

    fn test_bits(&mut self, search: Search, cases: &[Case], masks: &[(u32, u64)], next: u32) {
        let (last, _) = masks[masks.len() - 1];
        if let Some(default) = search.default {
            let is_within = self.test_case(search, &Case { high: cases[cases.len() - 1].high, ..cases[0] });
            self.jump_along(opposite(is_within), default);
        }
        for &(edge, mask) in masks {
            self.make_integer(search.scratch, mask as i64);
            self.put(Code::Bt_rm64_r64, &[search.scratch, search.value].map(|reg| Width::Qword.name(reg).into()));
            match search.default {
                _ if edge != last => self.jump_along(ConditionCode::b, edge),
                Some(default) => self.branch(ConditionCode::b, edge, default, next),
                None => self.follow(edge, next),
            }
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
        // A few more entries are cheaper than a subtraction, or than a comparison.
        let (low, high) = (cases[0].low, cases[cases.len() - 1].high);
        let low = if (0..=(extent(cases) as i64 / 4).max(3)).contains(&low) { 0 } else { low };
        let whole = search.greatest.filter(|&greatest| low == 0 && greatest / 2 <= high as u64).map(|it| it as i64);
        let high = whole.map_or(high, |greatest| greatest.max(high));
        let index = if low == 0 && search.greatest.is_some() { search.value } else { search.scratch };
        if index == search.scratch {
            self.subtract(search, low);
        }
        if let Some(default) = search.default.filter(|_| whole.is_none()) {
            self.put_with_immediate(&CMP, search.width, search.width.name(index), (high - low) as i32);
            self.jump_along(ConditionCode::a, default);
        }
        let (table, index) = (self.table(cases, low..=high, search.default), Width::Qword.name(index));
        if !self.options.position_independent {
            let entry = Memory { base: Register::None, index, scale: 8, ..self.fixed(Anchor::Constants, table) };
            return self.put(Code::Jmp_rm64, &[entry.into()]);
        }
        // With one register to work in, the table's address has to come from memory.
        let (pointer, scratch) = (self.constants.append(&[0; 8], 8), Width::Qword.name(search.scratch));
        let (kind, target) = (RelocationKind::Absolute64, Target::Constants);
        self.constants.relocations.push(Relocation { offset: pointer, kind, target, addend: table });
        self.put(
            Code::Lea_r64_m,
            &[scratch.into(), Memory { index, scale: 8, ..Memory::at(Register::None, 0) }.into()],
        );
        self.put(Code::Add_r64_rm64, &[scratch.into(), self.fixed(Anchor::Constants, pointer as i32).into()]);
        self.put(Code::Jmp_rm64, &[Memory::at(scratch, 0).into()]);
    }

    /// The offset of the table for these values. The copies of a switch share it.
    fn table(&mut self, cases: &[Case], values: RangeInclusive<i64>, default: Option<u32>) -> i32 {
        let key = (cases[0].edge, cases[0].low);
        if let Some(&table) = self.buffers.tables.get(&key) {
            return table;
        }
        let table = self.constants.append(&[], 8) as i32;
        let mut cases = cases.iter().peekable();
        for value in values {
            cases.next_if(|case| case.high < value);
            let case = cases.peek().filter(|case| case.low <= value);
            let label = self.label_for(case.map(|case| case.edge).or(default).unwrap_or(key.0));
            self.buffers.table_entries.push((self.constants.append(&[0; 8], 8), label));
        }
        self.buffers.tables.insert(key, table);
        table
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
