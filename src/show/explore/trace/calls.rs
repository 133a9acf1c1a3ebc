//! The calls of the user's functions that are under way, and their variables.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::unwritten::Unwritten;
use super::values::Values;
use super::{Site, value_of};
use crate::ir::{self, Op, Quad, Type, VariableId};
use crate::show::code::FunctionCode;
use crate::show::instruction::{Syntax, TextWriter};
use crate::show::lifetimes::{Lifetime, Stay, lifetimes};
use crate::show::tracee::{Event, Machine, Tracee};
use crate::x64::{Home, SlotPlace};

/// What a function may use below the stack pointer (System V ABI, 3.2.2).
const RED_ZONE: u64 = 128;
/// How much of each unwritten stretch is watched during a system call.
const WATCHED_BYTES: u64 = 1024;

#[derive(Clone, PartialEq, Serialize)]
pub struct Variable {
    name: String,
    r#type: String,
    place: String,
    /// `None` until it is written.
    value: Option<String>,
}

struct Call<'a> {
    site: Site<'a>,
    /// The stack pointer before the call.
    top: u64,
    /// The variables that have no slot, as they were at its last step. No other function can change them.
    allocated: BTreeMap<VariableId, Variable>,
    /// All its variables, as a step last gave them.
    shown: Option<Vec<Variable>>,
}

pub struct Calls<'a> {
    /// The innermost is the last.
    calls: Vec<Call<'a>>,
    unwritten: Unwritten,
    /// What has been written since the last step, from its lowest address to its highest.
    written: Option<Range<u64>>,
    /// By the function's number.
    lifetimes: FxHashMap<usize, Vec<Lifetime>>,
    writer: TextWriter,
}

impl<'a> Calls<'a> {
    pub fn new(syntax: Syntax) -> Calls<'a> {
        Calls {
            calls: Vec::new(),
            unwritten: Unwritten::default(),
            written: None,
            lifetimes: FxHashMap::default(),
            writer: TextWriter::new(syntax),
        }
    }

    pub fn depth(&self) -> usize {
        self.calls.len()
    }

    /// The top of the innermost frame that has not been left.
    pub fn top_above(&self, stack_pointer: u64) -> Option<u64> {
        self.calls.iter().map(|call| call.top).rfind(|&top| top > stack_pointer)
    }

    /// Ends the calls whose frames start at `top` or below. A return, a tail call and a `longjmp` all come to this.
    pub fn leave(&mut self, top: u64) {
        self.calls.truncate(self.calls.partition_point(|call| call.top > top));
        self.unwritten.remove(0..top);
    }

    /// Makes the innermost call the one that is at `site`, with its frame below `top`.
    pub fn arrive(&mut self, site: Site<'a>, top: u64) {
        let outer = self.calls.partition_point(|call| call.top > top);
        if self.calls.get(outer).is_some_and(|call| call.top == top && call.site.function == site.function) {
            self.calls.truncate(outer + 1);
            return;
        }
        self.leave(top);
        for (_, slot, place) in site.code.into_iter().flat_map(named_slots) {
            let start = slot_address(place, top);
            self.unwritten.add(start..start.saturating_add(slot.size.into()));
        }
        self.calls.push(Call { site, top, allocated: BTreeMap::new(), shown: None });
    }

    pub fn note_write(&mut self, bytes: Range<u64>) {
        let old = self.written.take().unwrap_or(bytes.clone());
        self.written = Some(old.start.min(bytes.start)..old.end.max(bytes.end));
        self.unwritten.remove(bytes);
    }

    /// Runs a system call. What the kernel writes is known only by the change that it makes.
    pub fn watch_system_call(&mut self, tracee: &mut Tracee) -> io::Result<Event> {
        let read = |tracee: &Tracee, bytes: &Range<u64>| {
            tracee.bytes(bytes.start, (bytes.end - bytes.start).min(WATCHED_BYTES) as usize).ok()
        };
        let before: Vec<_> = self.unwritten.stretches().map(|bytes| (read(tracee, &bytes), bytes)).collect();
        let event = tracee.step()?;
        for (content, bytes) in before {
            if read(tracee, &bytes) != content {
                self.unwritten.remove(bytes);
            }
        }
        self.written = Some(0..u64::MAX);
        Ok(event)
    }

    /// The variables of each call in which any has changed. The innermost is at `offset` in its function.
    pub fn changed_variables(
        &mut self,
        tracee: &Tracee,
        machine: &Machine,
        offset: u32,
    ) -> Vec<(usize, Vec<Variable>)> {
        let innermost = self.calls.len() - 1;
        self.calls[innermost].allocated = self.allocated(self.calls[innermost].site, tracee, machine, offset);
        // The callers' variables change only if something is written outside the innermost frame.
        let frame = value_of(iced_x86::Register::RSP, machine).saturating_sub(RED_ZONE)..self.calls[innermost].top;
        let is_inside = self.written.take().is_none_or(|bytes| frame.start <= bytes.start && bytes.end <= frame.end);
        let mut changed = Vec::new();
        for number in if is_inside { innermost } else { 0 }..=innermost {
            let variables = self.variables(number, tracee);
            if self.calls[number].shown.as_ref() != Some(&variables) {
                self.calls[number].shown = Some(variables.clone());
                changed.push((number, variables));
            }
        }
        changed
    }

    fn variables(&mut self, number: usize, tracee: &Tracee) -> Vec<Variable> {
        let Call { site, top, ref allocated, .. } = self.calls[number];
        let Some(function) = site.code else { return Vec::new() };
        let values = Values { types: &function.unit.debug_types, tracee, unwritten: &self.unwritten };
        let mut variables = allocated.clone();
        for (id, slot, place) in named_slots(function) {
            let (&ir::Variable { ref name, ty, is_indirect, .. }, start) =
                (&function.quads.variables[id], slot_address(place, top));
            let prefix = if is_indirect { "pointer to " } else { "" };
            let read = if is_indirect { Values::pointer_in_memory } else { Values::in_memory };
            let is_written = !self.unwritten.covers(start..start.saturating_add(slot.size.into()));
            let variable = Variable {
                name: name.to_string(),
                r#type: ty.map(|ty| prefix.to_owned() + &values.type_name(Some(ty))).unwrap_or_default(),
                place: self.writer.stack_place(place.base, place.offset),
                value: is_written.then(|| read(&values, ty, start)),
            };
            variables.insert(id, variable);
        }
        variables.into_values().collect()
    }

    /// The variables that the register allocator has placed, by their live intervals.
    fn allocated(
        &mut self,
        site: Site<'_>,
        tracee: &Tracee,
        machine: &Machine,
        offset: u32,
    ) -> BTreeMap<VariableId, Variable> {
        let mut variables = BTreeMap::new();
        let Some(function) = site.code else { return variables };
        let values = Values { types: &function.unit.debug_types, tracee, unwritten: &self.unwritten };
        let row = function.row_at(offset);
        let entry = function.quads.block_quads(function.quads.entry());
        let arguments: Vec<_> = entry.iter().filter(|quad| quad.op == Op::Param).map(Quad::defined).collect();
        // They are in order of birth, so a variable's newest value is the one that stays.
        for lifetime in self.lifetimes.entry(site.function).or_insert_with(|| lifetimes(function, &mut self.writer)) {
            // A stay starts with the instruction that writes the value, but an argument is there before the first.
            let has_arrived = row == 0 && arguments.contains(&lifetime.temp);
            let is_current = |stay: &&Stay| stay.rows.contains(&row) && (stay.rows.start < row || has_arrived);
            let Some(stay) = lifetime.stays.iter().find(is_current) else { continue };
            let Some(temp) = lifetime.temp.map(|temp| &function.quads.temps[temp]) else { continue };
            let Some(id) = temp.variable.filter(|&id| function.variable_name(Some(id)).is_some()) else { continue };
            let ir::Variable { ref name, ty, is_indirect: false, .. } = function.quads.variables[id] else { continue };
            // The value may be only one field of the variable, or a vector of many of its values.
            let is_scalar = temp.ty.is_integer() || matches!(temp.ty, Type::F32 | Type::F64);
            let Some(ty) = ty.filter(|&ty| is_scalar && values.size(ty) <= temp.ty.size().into()) else { continue };
            if let Some(value) = bits_in(stay, tracee, machine).and_then(|bits| values.of_bits(ty, bits)) {
                let (r#type, place) = (values.type_name(Some(ty)), stay.place.clone());
                variables.insert(id, Variable { name: name.to_string(), r#type, place, value: Some(value) });
            }
        }
        variables
    }
}

fn named_slots<'a>(function: &FunctionCode<'a>) -> impl Iterator<Item = (VariableId, &'a ir::Slot, SlotPlace)> {
    let slots = function.quads.slots.iter().zip(&function.records.slots);
    slots.filter_map(|(slot, &place)| Some((slot.variable?, slot, place?)))
}

fn slot_address(place: SlotPlace, top: u64) -> u64 {
    let address = top.wrapping_add_signed(place.from_cfa.into());
    address - address % u64::from(place.round_down_to)
}

fn bits_in(stay: &Stay, tracee: &Tracee, machine: &Machine) -> Option<u64> {
    match stay.home {
        Home::Register(register) => Some(value_of(register, machine)),
        Home::Stack { base, offset } => tracee.word(value_of(base, machine).wrapping_add_signed(offset.into())).ok(),
        Home::Rematerialised => None,
    }
}
