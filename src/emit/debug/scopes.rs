//! Nests a function's variables and inlined calls as the source does, and says where each variable is.

use std::cmp::Reverse;
use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use klc_elf::dwarf::{Base, FramePlace, InlinedFrame, LocalVariable, Located, Location, Part, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Described, Files, Stretch};
use crate::ir::{CallId, VariableId};
use crate::source::Pos;

struct Nester<'a, 'f, 's> {
    described: &'f Described<'a>,
    files: &'f mut Files<'s>,
    /// The variables of the function itself, and of each inlined call.
    variables: FxHashMap<Option<CallId>, Vec<VariableId>>,
    slots: IndexVec<VariableId, Option<FramePlace>>,
    scopes: Vec<Scope<'a>>,
    /// The source of each scope.
    spans: Vec<Range<Pos>>,
    /// Which scopes belong to the function, and to each call that has code. Their spans ascend by their starts.
    frames: FxHashMap<Option<CallId>, Range<usize>>,
}

pub fn nest<'a>(described: &Described<'a>, stretches: &[Stretch], files: &mut Files<'_>) -> Vec<Scope<'a>> {
    let function = described.function;
    let mut variables: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (id, _) in function.variables.iter_enumerated().filter(|(_, variable)| !variable.name.is_empty()) {
        variables.entry(function.tracking.as_ref().and_then(|tracking| tracking.owner(id))).or_default().push(id);
    }
    let mut slots = index_vec![None; function.variables.len()];
    for (slot, place) in function.slots.iter().zip(&described.records.slots) {
        if let Some(variable) = slot.variable.filter(|&id| slot.offset == 0 && slot.size >= function.variables[id].size)
        {
            slots[variable] = place.map(|place| place.in_frame());
        }
    }
    let (scopes, spans, frames) = Default::default();
    let mut nester = Nester { described, files, variables, slots, scopes, spans, frames };
    for stretch in stretches {
        let mut index = nester.scope_at(stretch.call, stretch.source);
        while index != 0 {
            let scope = &mut nester.scopes[index];
            match scope.ranges.last_mut() {
                Some(last) if last.end == stretch.code.start => last.end = stretch.code.end,
                _ => scope.ranges.push(stretch.code.clone()),
            }
            index = scope.parent;
        }
    }
    nester.scopes
}

impl<'a> Nester<'a, '_, '_> {
    /// The innermost scope around a place in the function, or in one of its inlined calls.
    fn scope_at(&mut self, call: Option<CallId>, pos: Pos) -> usize {
        let own = self.frames.get(&call).cloned().unwrap_or_else(|| self.add_frame(call));
        let mut index = own.start + self.spans[own.start + 1..own.end].partition_point(|span| span.start <= pos);
        while index != own.start && pos >= self.spans[index].end {
            index = self.scopes[index].parent;
        }
        index
    }

    /// Makes the scopes of the function, or of an inlined call.
    fn add_frame(&mut self, call: Option<CallId>) -> Range<usize> {
        let function = self.described.function;
        let mut outermost = Scope::default();
        if let Some((call, tracking)) = call.zip(function.tracking.as_ref()) {
            let call = &tracking.calls[call];
            let is_from_library = call.parent.is_none() && self.described.is_library();
            outermost.parent = self.scope_at(call.parent, call.source);
            outermost.call = Some(InlinedFrame {
                function: call.callee.index(),
                name: &call.callee_name.name,
                result: call.callee_name.ty,
                declared: self.files.line(call.callee_pos),
                site: if is_from_library { None } else { self.files.line(call.source) },
            });
        }
        let mut ids = self.variables.remove(&call).unwrap_or_default();
        ids.sort_by_key(|&id| {
            let variable = &function.variables[id];
            (!variable.is_parameter, variable.scope.start, Reverse(variable.scope.end))
        });
        let parameters = ids.iter().map(|&id| &function.variables[id]).filter(|variable| variable.is_parameter);
        let end = parameters.map(|parameter| parameter.scope.end).max().unwrap_or(Pos(u32::MAX));
        let first = self.scopes.len();
        self.scopes.push(outermost);
        self.spans.push(Pos::NONE..end);
        self.add_variables(first, &ids);
        self.frames.insert(call, first..self.scopes.len());
        first..self.scopes.len()
    }

    /// Puts variables, in the order of the source, in the scope `outermost` and in new ones inside that.
    fn add_variables(&mut self, outermost: usize, ids: &[VariableId]) {
        let variables = &self.described.function.variables;
        let mut names = FxHashSet::default();
        let mut current = outermost;
        // Code that is written once and lowered twice, as what is deferred is, declares its variables twice.
        for twins in
            ids.chunk_by(|&a, &b| (&variables[a].name, variables[a].scope) == (&variables[b].name, variables[b].scope))
        {
            let variable = &variables[twins[0]];
            while current != outermost && self.spans[current].end < variable.scope.end {
                current = self.scopes[current].parent;
            }
            // Variables that end together share a scope, unless one may hide another.
            let joins = variable.is_parameter || self.spans[current].end == variable.scope.end;
            if !joins || names.contains(&variable.name) {
                self.scopes.push(Scope { parent: current, ..Scope::default() });
                self.spans.push(variable.scope.start..variable.scope.end);
                current = self.scopes.len() - 1;
            }
            names.insert(&variable.name);
            let local = LocalVariable {
                name: &variable.name,
                ty: variable.ty,
                is_parameter: variable.is_parameter,
                declared: self.files.line(variable.scope.start),
                is_indirect: variable.is_indirect,
                size: variable.size,
                location: self.location_of_any(twins),
                lengths: variable.lengths.iter().map(|&length| self.location(length)).collect(),
            };
            self.scopes[current].variables.push(local);
        }
    }

    /// No code sees two of `twins`. A slot does not tell which code it is for, so is left out.
    fn location_of_any(&self, twins: &[VariableId]) -> Location {
        if let &[only] = twins {
            return self.location(only);
        }
        let mut all = Vec::new();
        for &id in twins.iter().filter(|&&id| self.slots[id].is_none()) {
            if let Location::List(places) = self.location(id) {
                all.extend(places);
            }
        }
        Location::List(all)
    }

    fn location(&self, id: VariableId) -> Location {
        let Described { function, records, size, is_defined, .. } = *self.described;
        let tracked = records.variables.get(id).map_or(&[][..], Vec::as_slice);
        let Some(slot) = self.slots[id] else {
            let is_known = |part: &Part| !matches!(part.base, Base::Symbol(symbol) if !is_defined[symbol.index()]);
            let mut places = tracked.to_vec();
            places.retain_mut(|place| {
                place.parts.retain(is_known);
                !place.parts.is_empty()
            });
            return Location::List(places);
        };
        if tracked.is_empty() {
            return Location::Frame(slot);
        }
        // It is in its slot, except while that is out of date.
        let whole = Part { offset: 0, size: function.variables[id].size, base: Base::Frame(slot), addend: 0 };
        let starts = [0].into_iter().chain(tracked.iter().map(|stale| stale.code.end));
        let ends = tracked.iter().map(|stale| stale.code.start).chain([size]);
        let between = starts.zip(ends).filter(|(start, end)| start < end);
        Location::List(between.map(|(start, end)| Located { code: start..end, parts: vec![whole] }).collect())
    }
}
