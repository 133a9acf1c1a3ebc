//! Copies a callee's blocks into its caller.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::Callee;
use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::{mend_flow, new_block, write_block};
use crate::opt::variables::Inlining;
use crate::source::Pos;

/// A call, and what it calls.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub block: BlockId,
    pub index: usize,
    pub(super) callee: &'a Callee,
}

/// Inlines each of these calls, and tells whether there were any.
pub fn all(function: &mut Function, context: &mut Context, sites: &[Site]) -> bool {
    if sites.is_empty() {
        return false;
    }
    let mut sites = sites.to_vec();
    // A block is cut from its end, so that what is left of it stays where it is.
    sites.sort_unstable_by_key(|site| std::cmp::Reverse(site.index));
    let mut cut_from = FxHashMap::default();
    for site in sites {
        let rest = splice(function, &site);
        cut_from.insert(rest, site.block);
    }
    context.set_flow(mend_flow(function, |block| cut_from.get(&block).copied().unwrap_or(block)));
    true
}

/// Gives the new block that holds what followed the call.
fn splice(function: &mut Function, site: &Site) -> BlockId {
    let (callee, pos) = (&site.callee.function, function.positions[site.index]);
    let arguments: Vec<Quad> = function.arguments(site.block, site.index).map(|(_, quad)| *quad).collect();
    let results: Vec<Quad> = function.call_results(site.index).copied().collect();
    let (first, rest) = (function.arguments_start(site.block, site.index), new_block(function, site.block));
    let mut copier = Copier::new(function, callee, site.block, pos);
    let mut arguments = arguments.iter();
    let mut returned = vec![Vec::new(); results.len()];
    let mut quads = Vec::new();
    for &block in &callee.order {
        for index in callee.blocks[block].range() {
            let (quad, pos) = (callee.quads[index], copier.position(index));
            match quad.op {
                Op::Nop | Op::ReturnAlso => {}
                Op::Param | Op::ParamBytes => {
                    let argument = arguments.next().expect("the call fits");
                    quads.extend(copier.receive(&quad, argument).map(|quad| (quad, pos)));
                }
                Op::Return => {
                    for (edges, value) in returned.iter_mut().zip(callee.returned(block)) {
                        edges.push((copier.blocks[block], copier.operand(value.arg1)));
                    }
                    quads.push((Quad::jump(rest), pos));
                }
                _ => quads.push((copier.quad(quad), pos)),
            }
        }
        write_block(copier.function, copier.blocks[block], quads.drain(..));
    }
    let entry = copier.blocks[callee.entry()];

    for (result, edges) in results.iter().zip(returned) {
        quads.push((Quad::new(Op::Phi, result.ty, function.new_edges(edges), Operand::NONE, result.result), pos));
    }
    let after = function.results_end(site.index)..function.blocks[site.block].range().end;
    quads.extend(after.map(|index| (function.quads[index], function.positions[index])));
    write_block(function, rest, quads);
    function.quads[first] = Quad::jump(entry);
    function.blocks[site.block].end = first as u32 + 1;
    function.attributes |= callee.attributes & Attributes::COLLECTED;
    rest
}

/// Translates the callee's operands into the caller's.
struct Copier<'a> {
    function: &'a mut Function,
    callee: &'a Function,
    blocks: IndexVec<BlockId, BlockId>,
    first_temp: usize,
    first_slot: usize,
    call_pos: Pos,
    /// The caller's positions for the callee's, where the caller records what is inlined.
    positions: FxHashMap<Pos, Pos>,
    /// Present if the values of variables are tracked.
    inlining: Option<Inlining>,
}

impl<'a> Copier<'a> {
    fn new(function: &'a mut Function, callee: &'a Function, site: BlockId, call_pos: Pos) -> Copier<'a> {
        let inlining = Inlining::new(function, callee, call_pos);
        let call_pos = inlining.as_ref().map_or(call_pos, |inlining| inlining.site.pos);
        let (first_temp, first_slot, first_variable) =
            (function.temps.len(), function.slots.len(), function.variables.len());
        function.attributes |= callee.attributes & Attributes::PROTECT_STACK;
        // The library's functions start without records, but a function of the program's may come to be inlined in one.
        if callee.inlined.is_some() {
            function.inlined.get_or_insert_default();
        }
        let keeps_names = !callee.attributes.contains(Attributes::LIBRARY) || callee.tracking.is_some();
        let name = |variable: Option<VariableId>| if keeps_names { Some(variable? + first_variable) } else { None };
        if keeps_names {
            function.variables.extend(callee.variables.iter().map(|variable| Variable {
                is_parameter: variable.is_parameter && inlining.is_some(),
                lengths: variable.lengths.iter().map(|&length| length + first_variable).collect(),
                ..variable.clone()
            }));
        }
        function.temps.extend(callee.temps.iter().map(|temp| Temp { variable: name(temp.variable), ..*temp }));
        function.slots.extend(callee.slots.iter().map(|slot| Slot { variable: name(slot.variable), ..*slot }));
        let mut blocks = index_vec::index_vec![site; callee.blocks.len()];
        for &block in &callee.order {
            blocks[block] = new_block(function, site);
            function.blocks[blocks[block]].is_cold |= callee.blocks[block].is_cold;
        }
        Copier { function, callee, blocks, first_temp, first_slot, call_pos, positions: FxHashMap::default(), inlining }
    }

    fn position(&mut self, index: usize) -> Pos {
        let pos = self.callee.positions[index];
        let moment = self.inlining.is_some().then(|| Inlining::moment_in(self.callee, pos));
        let translated = self.translate(moment.map_or(pos, |moment| moment.pos));
        match (&mut self.inlining, moment) {
            (Some(inlining), Some(moment)) => inlining.position(self.function, self.callee, moment, translated),
            _ => translated,
        }
    }

    /// The library's code counts as part of the line that called it.
    fn translate(&mut self, pos: Pos) -> Pos {
        let deeper = self.callee.inlined_at(pos);
        if self.callee.attributes.contains(Attributes::LIBRARY) && (deeper.is_none() || self.function.inlined.is_none())
        {
            return self.call_pos;
        }
        if self.function.inlined.is_none() || pos == Pos::NONE {
            return self.callee.source_of(pos);
        }
        if let Some(&known) = self.positions.get(&pos) {
            return known;
        }
        let record = match deeper {
            Some(deeper) => Inlined { call: self.translate(deeper.call), ..deeper },
            None => Inlined { pos, function: self.callee.symbol, call: self.call_pos },
        };
        let records = self.function.inlined.get_or_insert_default();
        records.push(record);
        *self.positions.entry(pos).or_insert(Pos::inlined(records.len() - 1))
    }

    fn operand(&mut self, operand: Operand) -> Operand {
        match operand.kind() {
            OperandKind::Temp(temp) => (temp + self.first_temp).into(),
            OperandKind::Slot(slot) => (slot + self.first_slot).into(),
            OperandKind::Block(block) => self.blocks[block].into(),
            OperandKind::Constant(id) => self.function.constant(self.callee.constants[id]),
            OperandKind::Assembly(id) => self.function.assemblies.push(self.callee.assemblies[id].clone()).into(),
            OperandKind::List(_) => {
                let items: Vec<Operand> = self.callee.list(operand).iter().map(|&item| self.operand(item)).collect();
                self.function.new_list(items)
            }
            OperandKind::None | OperandKind::Small(_) | OperandKind::Symbol(_) => operand,
        }
    }

    fn quad(&mut self, quad: Quad) -> Quad {
        let [arg1, arg2, result] = [quad.arg1, quad.arg2, quad.result].map(|operand| self.operand(operand));
        Quad { arg1, arg2, result, flags: quad.flags - Flags::TAIL, ..quad }
    }

    /// The quads that give a parameter the value of its argument.
    fn receive(&mut self, parameter: &Quad, argument: &Quad) -> impl Iterator<Item = Quad> + use<> {
        let result = self.operand(parameter.result);
        let (Some(size), Some(align)) = (parameter.arg1.as_small(), parameter.arg2.as_small()) else {
            return [Quad::NOP, Quad::new(Op::Copy, parameter.ty, argument.arg1, Operand::NONE, result)].into_iter();
        };
        let copy = self.function.slots.push(Slot::new(size as u32, align as u32)).into();
        let fill = Quad::new(Op::CopyBytes, Type::Void, argument.arg1, parameter.arg1, copy);
        [fill, Quad::new(Op::Copy, Type::POINTER, copy, Operand::NONE, result)].into_iter()
    }
}
