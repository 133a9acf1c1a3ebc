//! Testing patterns, binding variables, and `match`.
//!
//! Arms are tried in order, but a run of them that each name variants or integers shares one `switch`. Each key leads
//! to the first arm that has it, and an arm that fails further in goes on to the next with the same key.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::arithmetic::{comparison, scalar_type};
use super::expressions::Target;
use super::*;
use crate::kl::pool::Run;
use crate::kl::syntax::ast::BinaryOp;

/// A range of more integers is compared with its ends instead of being listed.
const WIDEST_LISTED_RANGE: i128 = 64;

/// Fewer keys than this are compared one by one.
const FEWEST_SWITCH_KEYS: usize = 3;

/// One alternative of one arm.
#[derive(Clone, Copy)]
struct Case {
    pattern: PatternId,
    guard: Option<NodeId>,
    body: BlockId,
    /// What the guard and the body may write.
    writes: Writes,
    /// A guard may have changed a list since the earlier arms were tried, so even the last arm may fail.
    is_in_doubt: bool,
}

impl Lowerer<'_, '_, '_> {
    /// Gives a variable a slot of its own.
    pub(super) fn variable(&mut self, local: LocalId) -> Memory {
        let (variable, layout) = (self.tree[local], self.layout(self.tree[local].ty));
        let slot = self.slot(layout.size, layout.align);
        self.describe_slot(local, slot, false);
        let memory = Memory::at(
            slot,
            match variable.role {
                _ if variable.is_address_taken => Writes::all(),
                Role::Var => Writes::of_local(local),
                _ => Writes::NOTHING,
            },
        );
        self.family.locals[local] = Some(Value::Memory(memory));
        memory
    }

    /// Makes `value` the value of a variable. It is copied only if it or the variable may change during `writes`.
    pub(super) fn bind(&mut self, local: LocalId, value: Value, writes: Writes) {
        let variable = &self.tree[local];
        let value = self.load(value, variable.ty);
        let needs_copy = match value {
            Value::Memory(memory) => memory.threats.intersects(writes),
            Value::Scalars(_) => self.shows_slots() && variable.name != crate::kl::names::EMPTY,
        };
        let memory = match self.family.locals[local] {
            Some(Value::Memory(memory)) if variable.has_alternatives => memory,
            _ if variable.has_alternatives || variable.role == Role::Var || variable.is_address_taken => {
                self.variable(local)
            }
            // A copy that the program did not ask for may be too large for the stack.
            _ if needs_copy && matches!(value, Value::Memory(_)) && variable.role != Role::Let => {
                let copy = Value::Memory(self.copied(value, variable.ty));
                return self.name_value(local, copy);
            }
            _ if needs_copy => self.variable(local),
            _ => return self.name_value(local, value),
        };
        self.store(value, variable.ty, memory);
    }

    /// Binds the variables of a pattern that is known to match.
    #[inline]
    pub(super) fn bind_all(&mut self, pattern: PatternId, value: Value, writes: Writes) {
        match self.tree[pattern].kind {
            PatternKind::Any
            | PatternKind::Range(..)
            | PatternKind::WideRange(..)
            | PatternKind::Float(_)
            | PatternKind::Str(_)
            | PatternKind::Error => {}
            PatternKind::Bind(local) => self.bind(local, value, writes),
            PatternKind::Fields(..) => {
                self.for_each_field(pattern, value, |lowerer, part, field| lowerer.bind_all(part, field, writes))
            }
            PatternKind::Elements(..) => {
                self.for_each_element(pattern, value, |lowerer, part, element| lowerer.bind_all(part, element, writes))
            }
            PatternKind::Alternatives(alternatives) => self.test_alternatives(alternatives, value, None, writes),
        }
    }

    /// Calls `visit` on the pattern and the value of each field, but for those that are `_`.
    fn for_each_field(&mut self, pattern: PatternId, value: Value, mut visit: impl FnMut(&mut Self, PatternId, Value)) {
        let (tree, Pattern { kind: PatternKind::Fields(variant, parts), ty, .. }) = (self.tree, self.tree[pattern])
        else {
            return;
        };
        for (number, &part) in
            (0..).zip(&tree[parts]).filter(|(_, part)| !matches!(tree[**part].kind, PatternKind::Any))
        {
            let field = self.field(value, ty, variant, number);
            visit(self, part, field);
        }
    }

    /// The same for a list or an array that is long enough. The rest comes last, since a list's is a copy.
    fn for_each_element(
        &mut self,
        pattern: PatternId,
        value: Value,
        mut visit: impl FnMut(&mut Self, PatternId, Value),
    ) {
        let (tree, Pattern { kind: PatternKind::Elements(parts, rest), ty, .. }) = (self.tree, self.tree[pattern])
        else {
            return;
        };
        let (value, element_type) = (self.load(value, ty), self.element_of(ty));
        let (elements, length) = match self.shape(ty) {
            Shape::Array(length) => (self.in_memory(value, ty), self.word(length)),
            _ => (self.elements_of(value.first()), self.header(value.first(), Header::Length)),
        };
        let rest = rest.map_or(parts.len(), |at| at as usize);
        let from_end =
            |lowerer: &mut Self, count: usize| lowerer.builder.binary_with(Op::Sub, Type::I64, length, count as i64);
        let is_wanted = |part: PatternId| !matches!(tree[part].kind, PatternKind::Any);
        for (number, &part) in tree[parts].iter().enumerate() {
            if number != rest && is_wanted(part) {
                let index = if number < rest { self.word(number as u64) } else { from_end(self, parts.len() - number) };
                let element = self.element(elements, index, element_type);
                visit(self, part, Value::Memory(element));
            }
        }
        let Some(&part) = tree[parts].get(rest).filter(|&&part| is_wanted(part)) else { return };
        let start = self.word(rest as u64);
        let others = match self.shape(ty) {
            Shape::Array(_) => Value::Memory(self.element(elements, start, element_type)),
            _ => {
                let end = from_end(self, parts.len() - 1 - rest);
                self.call_method(ty, crate::kl::names::SLICE, &[value, Value::one(start), Value::one(end)])
            }
        };
        visit(self, part, others);
    }

    /// Goes to `failure` unless `value` matches, and binds the variables if it does.
    pub(super) fn test(&mut self, pattern: PatternId, value: Value, failure: BlockId, writes: Writes) {
        let Pattern { kind, ty, span } = self.tree[pattern];
        self.builder.pos = span.start;
        let matches = match kind {
            PatternKind::Any | PatternKind::Bind(_) | PatternKind::Error => {
                return self.bind_all(pattern, value, writes);
            }
            PatternKind::Alternatives(alternatives) => {
                return self.test_alternatives(alternatives, value, Some(failure), writes);
            }
            PatternKind::Fields(variant, _) => {
                if self.program.is_enum(ty) {
                    let value = self.load(value, ty);
                    let is_variant = self.is_variant(value, ty, variant);
                    self.continue_if(is_variant, failure);
                    return self.test_fields(pattern, value, failure, writes);
                }
                return self.test_fields(pattern, value, failure, writes);
            }
            PatternKind::Elements(parts, rest) => {
                let value = self.load(value, ty);
                if self.shape(ty) == Shape::List {
                    let named = self.word((parts.len() - usize::from(rest.is_some())) as u64);
                    let length = self.header(value.first(), Header::Length);
                    let fits =
                        self.builder.compare(if rest.is_some() { Op::Ge } else { Op::Eq }, Type::I64, length, named);
                    self.continue_if(fits, failure);
                }
                return self.for_each_element(pattern, value, |lowerer, part, element| {
                    lowerer.test(part, element, failure, writes)
                });
            }
            PatternKind::Range(least, greatest) => {
                let value = self.load(value, ty).first();
                self.is_within(value, ty, least, greatest)
            }
            PatternKind::WideRange(least, greatest) => {
                let (value, least, greatest) = (self.load(value, ty), self.value(least), self.value(greatest));
                let is_large_enough = self.compare(BinaryOp::GreaterEqual, value, least, ty);
                self.continue_if(is_large_enough, failure);
                self.compare(BinaryOp::LessEqual, value, greatest, ty)
            }
            PatternKind::Float(number) => {
                let number = Value::one(self.float(ty, number));
                self.compare(BinaryOp::Equal, value, number, ty)
            }
            PatternKind::Str(text) => {
                let (value, text) = (self.load(value, ty), self.string(text));
                let is_as_long = self.builder.compare(Op::Eq, Type::I64, value.scalars()[1], text[1]);
                self.continue_if(is_as_long, failure);
                self.compare(BinaryOp::Equal, value, Value::Scalars(text), ty)
            }
        };
        self.continue_if(matches, failure);
    }

    fn test_fields(&mut self, pattern: PatternId, value: Value, failure: BlockId, writes: Writes) {
        self.for_each_field(pattern, value, |lowerer, part, field| lowerer.test(part, field, failure, writes));
    }

    fn is_within(&mut self, value: Operand, ty: Ty, least: i64, greatest: i64) -> Operand {
        let scalar = scalar_type(ty);
        let (op, value, bound) = match () {
            () if least == greatest => (Op::Eq, value, least),
            () if ty.wrap(least.into()) == *ty.range().start() => {
                (comparison(BinaryOp::LessEqual, ty), value, greatest)
            }
            () => {
                (Op::LeUnsigned, self.builder.binary_with(Op::Sub, scalar, value, least), greatest.wrapping_sub(least))
            }
        };
        let bound = self.builder.int(scalar, bound);
        self.builder.compare(op, scalar, value, bound)
    }

    /// Without a `failure`, one of them is known to match.
    fn test_alternatives(
        &mut self,
        alternatives: Run<PatternId>,
        value: Value,
        failure: Option<BlockId>,
        writes: Writes,
    ) {
        let (tree, success) = (self.tree, self.builder.new_block());
        let (&last, others) = tree[alternatives].split_last().expect("there are at least two");
        for &alternative in others {
            let next = self.builder.new_block();
            self.test(alternative, value, next, writes);
            self.builder.jump(success);
            self.builder.start_block(next);
        }
        match failure {
            Some(failure) => self.test(last, value, failure, writes),
            None => self.bind_all(last, value, writes),
        }
        self.builder.start_block(success);
    }

    pub(super) fn match_arms(&mut self, subject: NodeId, arms: Run<Arm>, target: Target) {
        let (tree, ty, pos) = (self.tree, self.ty(subject), self.builder.pos);
        let guard_writes = |arm: &Arm| arm.guard.map_or(Writes::NOTHING, |guard| tree[guard].writes);
        let all_guard_writes: Writes = tree[arms].iter().map(guard_writes).collect();
        let is_in_doubt = tree.has_list_patterns && all_guard_writes.intersects(Writes::ELEMENTS.threats());
        let value = self.lasting(subject, all_guard_writes);
        let bodies: SmallVec<[BlockId; 8]> = tree[arms].iter().map(|arm| self.block_for(arm.body)).collect();
        let mut cases = SmallVec::<[Case; 8]>::new();
        for (arm, &body) in tree[arms].iter().zip(&bodies) {
            let case = Case {
                pattern: arm.pattern,
                guard: arm.guard,
                body,
                writes: guard_writes(arm) | tree[arm.body].writes,
                is_in_doubt,
            };
            match tree[arm.pattern].kind {
                PatternKind::Alternatives(patterns) => {
                    cases.extend(tree[patterns].iter().map(|&pattern| Case { pattern, ..case }))
                }
                _ => cases.push(case),
            }
        }
        let mut rest = &cases[..];
        while !rest.is_empty() {
            self.builder.pos = pos;
            rest = &rest[self.dispatch(rest, value, ty)..];
        }
        if is_in_doubt {
            self.builder.pos = pos;
            self.panic_with("a guard changed the list that was being matched, and now no arm fits");
        }
        self.unreachable();
        let end = self.builder.new_block();
        for (arm, body) in tree[arms].iter().zip(bodies) {
            self.builder.start_block(body);
            self.deliver(arm.body, target);
            self.builder.jump(end);
        }
        self.builder.start_block(end);
    }

    /// Tries the first few of `cases`, and says how many. If none matches, control goes on.
    fn dispatch(&mut self, cases: &[Case], value: Value, ty: Ty) -> usize {
        let keys: SmallVec<[RangeInclusive<i128>; 8]> = cases.iter().map_while(|case| self.keys(case)).collect();
        let next = self.builder.new_block();
        if keys.iter().map(|keys| keys.clone().count()).sum::<usize>() < FEWEST_SWITCH_KEYS {
            match *cases {
                // The checker has seen to it that the last one matches.
                [Case { pattern, guard: None, writes, is_in_doubt: false, .. }] => {
                    self.bind_all(pattern, value, writes)
                }
                _ => self.test(cases[0].pattern, value, next, cases[0].writes),
            }
            self.enter(&cases[0], next);
            self.builder.start_block(next);
            return 1;
        }
        let (scalar, key) = if ty > Ty::UNIT { self.tag(value, ty) } else { (scalar_type(ty), value.first()) };
        let mut first_with = FxHashMap::default();
        let mut entries = Vec::new();
        for (case, keys) in cases.iter().zip(&keys).rev() {
            let has_fields =
                matches!(self.tree[case.pattern].kind, PatternKind::Fields(_, fields) if !fields.is_empty());
            let entry = if has_fields || case.guard.is_some() { self.builder.new_block() } else { case.body };
            if entry != case.body {
                entries.push((case, entry, first_with.get(keys.start()).copied().unwrap_or(next)));
            }
            first_with.extend(keys.clone().map(|key| (key, entry)));
        }
        self.switch(scalar, key, first_with.into_iter().map(|(key, block)| (key as i64, block)).collect(), next);
        for (case, entry, failure) in entries.into_iter().rev() {
            self.builder.start_block(entry);
            self.test_fields(case.pattern, value, failure, case.writes);
            self.enter(case, failure);
        }
        self.builder.start_block(next);
        keys.len()
    }

    /// The variant or the integers that a case is for, if a `switch` can lead to it.
    fn keys(&self, case: &Case) -> Option<RangeInclusive<i128>> {
        let Pattern { kind, ty, .. } = self.tree[case.pattern];
        match kind {
            PatternKind::Fields(variant, _) if self.program.is_enum(ty) => Some(variant.into()..=variant.into()),
            PatternKind::Range(least, greatest) => {
                let (least, greatest) = (ty.wrap(least.into()), ty.wrap(greatest.into()));
                (least == greatest || case.guard.is_none() && greatest - least < WIDEST_LISTED_RANGE)
                    .then_some(least..=greatest)
            }
            _ => None,
        }
    }

    pub(super) fn switch(&mut self, ty: Type, key: Operand, mut targets: Vec<(i64, BlockId)>, otherwise: BlockId) {
        targets.sort_unstable();
        let edges: Vec<_> = targets.into_iter().map(|(key, block)| (block, self.builder.int(ty, key))).collect();
        let edges = self.builder.function.new_edges(edges);
        self.builder.end_with(Op::Switch, ty, key, edges, otherwise.into());
    }

    /// Goes to the body of a case whose pattern has matched, if its guard agrees.
    fn enter(&mut self, case: &Case, failure: BlockId) {
        match case.guard {
            Some(guard) => self.branch_on(guard, case.body, failure, Writes::NOTHING),
            None => self.builder.jump(case.body),
        }
    }
}
