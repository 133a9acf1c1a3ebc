//! Switches: a binary search down to runs of cases that a bit mask, a jump table or a few comparisons can tell apart.
//!
//! ```text
//! case 1, 2, 3, 4, 5, 6:   six places            cmp eax, 97     the widest gap near the middle
//! case 'a', 'e', 'i', 'o', 'u':   one place      jge letters
//!                                                cmp eax, 6      dense, so a table
//!                                                ja  default
//!                                                jmp [table + rax*8]
//!                                      letters:  lea ecx, [rax - 97]
//!                                                cmp ecx, 20
//!                                                ja  default
//!                                                mov rcx, vowels close together, with few targets, so a mask
//!                                                bt  rcx, rax
//! ```

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use iced_x86::ConditionCode;

use super::*;
use crate::regalloc::{RESULT, RIGHT};

/// The switch being emitted.
#[derive(Clone, Copy)]
struct Search {
    value: Reg,
    scratch: Reg,
    width: Width,
    default: Option<EdgeNumber>,
    greatest: Option<u64>,
    is_framed: bool,
}

/// The values that lead along one edge, each as a bit whose number is the value modulo 64.
#[derive(Clone, Copy)]
struct Mask {
    edge: EdgeNumber,
    bits: u64,
}

/// The distance from the least value to the greatest.
fn extent(cases: &[Case]) -> u64 {
    cases[cases.len() - 1].high.abs_diff(cases[0].low)
}

pub fn is_dense(cases: &[Case]) -> bool {
    cases.len() >= tuning::MIN_TABLE_CASES && extent(cases) < tuning::MAX_ENTRIES_PER_CASE * cases.len() as u64
}

/// The masks for cases that are close together and lead to few places.
fn bit_masks(cases: &[Case]) -> Option<Vec<Mask>> {
    if cases.len() < tuning::MIN_CASES_PER_MASK || extent(cases) >= 64 {
        return None;
    }
    let mut masks: Vec<Mask> = Vec::new();
    for case in cases {
        let mut bits = 0;
        for value in case.low..=case.high {
            bits |= 1 << (value & 63);
        }
        match masks.iter_mut().find(|mask| mask.edge == case.edge) {
            Some(mask) => mask.bits |= bits,
            None => masks.push(Mask { edge: case.edge, bits }),
        }
    }
    let pays = masks.len() <= tuning::MAX_MASKS && tuning::MIN_CASES_PER_MASK * masks.len() <= cases.len();
    if pays { Some(masks) } else { None }
}

impl Emitter<'_> {
    pub fn switch(&mut self, position: Position, next: BlockNumber) {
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

    fn search(&mut self, search: Search, cases: &[Case], next: BlockNumber, quad: u32) {
        if let Some(masks) = bit_masks(cases) {
            return self.test_bits(search, cases, &masks, next);
        }
        if cases.len() < tuning::MIN_TABLE_CASES {
            return self.try_each(search, cases, next);
        }
        if is_dense(cases) {
            return self.jump_table(search, cases);
        }
        // Cut at the widest gap near the middle, so that dense runs stay whole. Gaps of about one size count as equal.
        let middle = cases.len() / 4 + 1..cases.len() - cases.len() / 4;
        let gap = |&index: &usize| {
            (cases[index].low.abs_diff(cases[index - 1].high).ilog2(), Reverse(index.abs_diff(cases.len() / 2)))
        };
        let (lower, upper) = cases.split_at(middle.max_by_key(gap).expect("there are several cases"));
        let at_upper = self.buffers.assembler.new_label();
        self.compare(search, upper[0].low);
        self.buffers.assembler.jump_if(ConditionCode::ge, at_upper);
        self.search(search, lower, flow::NOTHING, quad);
        self.buffers.assembler.bind(at_upper);
        self.resume(search.is_framed);
        self.note(quad, Purpose::Quad);
        self.note_step(Step::End(self.edge(upper[0].edge).from));
        self.search(search, upper, next, quad);
    }

    fn try_each(&mut self, search: Search, cases: &[Case], next: BlockNumber) {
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

    fn test_bits(&mut self, search: Search, cases: &[Case], masks: &[Mask], next: BlockNumber) {
        let last = masks[masks.len() - 1].edge;
        if let Some(default) = search.default {
            let is_within = self.test_case(search, &Case { high: cases[cases.len() - 1].high, ..cases[0] });
            self.jump_along(opposite(is_within), default);
        }
        for &Mask { edge, bits } in masks {
            self.make_integer(search.scratch, bits as i64);
            self.put(Code::Bt_rm64_r64, &[search.scratch, search.value].map(|reg| Width::Qword.name(reg).into()));
            match search.default {
                _ if edge != last => self.jump_along(ConditionCode::b, edge),
                Some(default) => self.branch(ConditionCode::b, edge, default, next),
                None => self.follow(edge, next),
            }
        }
    }

    /// Sets the flags, and gives the condition under which the value is one of the case's.
    fn test_case(&mut self, search: Search, case: &Case) -> ConditionCode {
        if case.low == case.high {
            self.compare(search, case.low);
            return ConditionCode::e;
        }
        // As unsigned numbers, what lies below the range wraps round to far above it.
        self.subtract(search, case.low);
        self.put_with_immediate(&CMP, search.width, search.width.name(search.scratch), (case.high - case.low) as i32);
        ConditionCode::be
    }

    fn jump_table(&mut self, search: Search, cases: &[Case]) {
        // A few more entries are cheaper than a subtraction, or than a comparison.
        let (mut low, mut high) = (cases[0].low, cases[cases.len() - 1].high);
        if (0..=(extent(cases) as i64 / 4).max(tuning::FREE_TABLE_ENTRIES)).contains(&low) {
            low = 0;
        }
        let mut covers_every_value = false;
        if let Some(greatest) = search.greatest
            && low == 0
            && greatest / 2 <= high as u64
        {
            high = high.max(greatest as i64);
            covers_every_value = true;
        }
        let index = if low == 0 && search.greatest.is_some() { search.value } else { search.scratch };
        if index == search.scratch {
            self.subtract(search, low);
        }
        if !covers_every_value && let Some(default) = search.default {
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
    fn table(&mut self, cases: &[Case], values: RangeInclusive<i64>, default: Option<EdgeNumber>) -> i32 {
        let first = cases[0];
        if let Some(&table) = self.buffers.tables.get(&first) {
            return table;
        }
        let table = self.constants.append(&[], 8) as i32;
        let mut cases = cases.iter().peekable();
        for value in values {
            cases.next_if(|case| case.high < value);
            let edge = match cases.peek() {
                Some(case) if case.low <= value => case.edge,
                // Without a default no such value comes, so any edge will do.
                _ => default.unwrap_or(first.edge),
            };
            let entry = TableEntry { target: self.label_for(edge), offset: self.constants.append(&[0; 8], 8) };
            self.buffers.table_entries.push(entry);
        }
        self.buffers.tables.insert(first, table);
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
