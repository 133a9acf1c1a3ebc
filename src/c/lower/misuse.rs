//! Warns of a variable that is read before it has a value, and of a pointer that is followed after `free`.
//!
//! Both are one forward data-flow problem over the fresh quads, in which each variable still has its slot. A variable
//! is *spoilt* at a point if it is so on every path there, so a warning never rests on a path that cannot be taken:
//!
//! ```text
//! int n;  if (c) n = 1;  return n;        one path gives it a value: no warning
//! int n;  while (c) n++;                  a warning, since what is computed from no value is none either
//! free(p);  if (c) return *p;             a warning
//! ```

use rustc_hash::FxHashMap;

use super::*;
use crate::source::Span;

/// A bit for each variable that is watched. A function with more has only its first ones checked.
type Set = u128;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Spoilt {
    unset: Set,
    freed: Set,
}

struct Analysis<'a> {
    context: Context<'a>,
    function: &'a Function,
    free: Option<Operand>,
    watched: Vec<LocalId>,
    /// The position in `watched` of the variable that has each slot.
    numbers: FxHashMap<Operand, usize>,
    warnings: Vec<Diagnostic>,
}

pub fn find(context: Context, buffers: &Buffers, function: &Function) -> Vec<Diagnostic> {
    let Context { types, tree, .. } = context;
    let is_plain = |&id: &LocalId| {
        let local = &tree.locals[id];
        let is_hidden = local.flags.contains(LocalFlags::ADDRESSED) || local.ty.has(Qualifiers::VOLATILE);
        local.name.is_some() && !is_hidden && types.is_scalar(local.ty) && !buffers.homes[id].is_none()
    };
    let mut watched: Vec<LocalId> =
        buffers.uninitialised.iter().copied().filter(is_plain).take(Set::BITS as usize).collect();
    let unset = Set::MAX.unbounded_shr(Set::BITS - watched.len() as u32);
    for (id, local) in tree.locals.iter_enumerated() {
        let may_be_freed = buffers.free.is_some() && types.pointee(local.ty).is_some();
        if may_be_freed && is_plain(&id) && watched.len() < Set::BITS as usize && !watched.contains(&id) {
            watched.push(id);
        }
    }
    // `longjmp` makes paths that the quads do not show.
    if watched.is_empty() || function.attributes.contains(Attributes::CALLS_SETJMP) {
        return Vec::new();
    }
    let numbers = watched.iter().enumerate().map(|(number, &id)| (buffers.homes[id], number)).collect();
    let mut analysis = Analysis { context, function, free: buffers.free, watched, numbers, warnings: Vec::new() };
    let on_entry = analysis.solve(Spoilt { unset, freed: 0 });
    let mut unreported = Set::MAX;
    for &block in &function.order {
        if let Some(spoilt) = on_entry[block] {
            analysis.walk(block, spoilt, &mut unreported);
        }
    }
    analysis.warnings
}

impl Analysis<'_> {
    /// What is spoilt on entry to each block that control can reach.
    fn solve(&mut self, at_start: Spoilt) -> IndexVec<BlockId, Option<Spoilt>> {
        let function = self.function;
        let mut on_entry = index_vec::index_vec![None; function.blocks.len()];
        on_entry[function.entry()] = Some(at_start);
        let mut pending = vec![(function.entry(), at_start)];
        while let Some((block, before)) = pending.pop() {
            let after = self.walk(block, before, &mut 0);
            for next in function.successors(block) {
                let known = on_entry[next].unwrap_or(after);
                let met = Spoilt { unset: known.unset & after.unset, freed: known.freed & after.freed };
                if on_entry[next].replace(met) != Some(met) {
                    pending.push((next, met));
                }
            }
        }
        on_entry
    }

    /// Gives what is spoilt after a block, and warns once of each variable in `unreported`.
    fn walk(&mut self, block: BlockId, mut spoilt: Spoilt, unreported: &mut Set) -> Spoilt {
        let function = self.function;
        // The variables that the block's temporaries were read from, or computed from.
        let mut origins: FxHashMap<Operand, Set> = FxHashMap::default();
        let mut pointers: FxHashMap<Operand, Set> = FxHashMap::default();
        for index in function.blocks[block].range() {
            let (quad, pos) = (function.quads[index], function.positions[index]);
            let variable = |operand| self.numbers.get(&operand).map_or(0, |&number| 1 << number);
            let of = |map: &FxHashMap<Operand, Set>, operand| map.get(&operand).copied().unwrap_or(0);
            let (mut read, mut followed) = (0, 0);
            match quad.op {
                Op::Load => {
                    (read, followed) = (variable(quad.arg1), of(&pointers, quad.arg1));
                    if read != 0 {
                        origins.insert(quad.result, read & spoilt.unset);
                        pointers.insert(quad.result, read);
                    }
                }
                Op::Store => {
                    followed = of(&pointers, quad.result);
                    spoilt.unset &= !variable(quad.result) | of(&origins, quad.arg1);
                    spoilt.freed &= !variable(quad.result);
                }
                Op::Arg => followed = of(&pointers, quad.arg1),
                Op::Call if Some(quad.arg1) == self.free && index > 0 && function.quads[index - 1].op == Op::Arg => {
                    let argument = function.quads[index - 1].arg1;
                    let is_variable = function.quads[..index - 1]
                        .last()
                        .is_some_and(|load| load.op == Op::Load && load.result == argument);
                    spoilt.freed |= if is_variable { of(&pointers, argument) } else { 0 };
                }
                _ => {
                    // Anything else that is given a variable's slot, as inline assembly is, may set it.
                    function.for_each_input(&quad, |input| {
                        spoilt.unset &= !variable(input);
                        spoilt.freed &= !variable(input);
                    });
                    let from = of(&origins, quad.arg1) | of(&origins, quad.arg2);
                    if from != 0 && quad.op.defines() {
                        origins.insert(quad.result, from);
                    }
                    if quad.op == Op::Add && of(&pointers, quad.arg1) != 0 {
                        pointers.insert(quad.result, of(&pointers, quad.arg1));
                    }
                }
            }
            self.report(read & spoilt.unset, unreported, Warning::Uninitialised, pos);
            self.report(followed & spoilt.freed, unreported, Warning::UseAfterFree, pos);
        }
        spoilt
    }

    fn report(&mut self, variable: Set, unreported: &mut Set, warning: Warning, pos: Pos) {
        if variable & *unreported == 0 {
            return;
        }
        *unreported &= !variable;
        let local = &self.context.tree.locals[self.watched[variable.trailing_zeros() as usize]];
        let name = local.name.map_or("", |name| self.context.input.names().text(name));
        self.warnings.push(match warning {
            Warning::Uninitialised => warning
                .at(Span::new(pos, 1), format!("`{name}` is used before it has a value"))
                .related(local.span, "it is declared here, with no initialiser"),
            _ => warning.at(Span::new(pos, 1), format!("`{name}` is used after what it points to has been freed")),
        });
    }
}
