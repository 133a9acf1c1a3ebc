//! Checks the invariants of quads. It guards the passes in tests, and the back end against quads that people edit.

use index_vec::{IndexVec, index_vec};

use super::*;
use crate::source::Pos;

/// The largest data object or stack frame, in bytes: code reaches both with 32-bit displacements.
pub const MAX_OBJECT_BYTES: u64 = (1 << 31) - (1 << 20);
pub const MAX_ALIGN: u32 = 1 << 16;
const MAX_RESULTS: usize = 4;
const MAX_SYSCALL_ARGS: usize = 6;

/// A broken invariant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub pos: Pos,
    pub message: String,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

/// Fails with a message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !($condition) {
            return Err(format!($($message)*));
        }
    };
}

type Checked = Result<(), String>;

/// The first fault of each function and data object.
pub fn verify_unit(unit: &Unit) -> Vec<Fault> {
    let mut faults: Vec<Fault> = unit.functions.iter().filter_map(|function| verify(function).err()).collect();
    let mut report = |symbol: SymbolId, checked: Checked| {
        faults.extend(checked.err().map(|message| Fault { pos: unit.symbols[symbol].pos, message }));
    };
    unit.data.iter().for_each(|data| report(data.symbol, check_data(data, unit.symbols[data.symbol].linkage)));
    let (mut is_defined, is_used) = (unit.defined_symbols(), unit.used_symbols());
    for (id, symbol) in unit.symbols.iter_enumerated() {
        if is_used[id] && !is_defined[id] && symbol.linkage == Linkage::Local {
            report(id, Err(format!("nothing defines the local symbol `{}`", symbol.name)));
        }
    }
    unit.aliases.iter().for_each(|&(alias, _)| is_defined[alias] = false);
    for &(alias, _) in unit.aliases.iter().filter(|&&(_, target)| !is_defined[target]) {
        report(alias, Err("an alias names a function or data of the same file".into()));
    }
    for function in unit.functions.iter().filter(|function| unit.symbols[function.symbol].linkage == Linkage::Common) {
        report(function.symbol, Err("only data can be common".into()));
    }
    faults.extend(misused_thread_local(unit));
    faults
}

/// The first symbol that is used as thread-local but is not, or the other way round.
fn misused_thread_local(unit: &Unit) -> Option<Fault> {
    let mut uses: Vec<(SymbolId, bool)> = Vec::new();
    for function in &unit.functions {
        uses.push((function.symbol, false));
        for quad in function.all_quads() {
            function.for_each_input(quad, |input| match input.as_constant().map(|id| function.constants[id]) {
                Some(Constant::ThreadOffset(symbol)) => uses.push((symbol, true)),
                _ => uses.extend(function.as_address(input).map(|(symbol, _)| (symbol, false))),
            });
        }
    }
    for data in &unit.data {
        uses.extend(data.addresses.iter().map(|address| (address.symbol, false)));
        if unit.symbols[data.symbol].linkage == Linkage::Common {
            uses.push((data.symbol, false));
        }
    }
    // What another unit defines need not be declared.
    let is_defined = unit.defined_symbols();
    for (id, is_used_as_thread_local) in uses {
        let Symbol { name, pos, is_thread_local, .. } = &unit.symbols[id];
        let message = if *is_thread_local && !is_used_as_thread_local {
            format!("`{name}` is thread-local, so it must be data, not common, and named only by `thread-offset`")
        } else if is_used_as_thread_local && !is_thread_local && is_defined[id] {
            format!("`thread-offset` names `{name}`, which is not thread-local")
        } else {
            continue;
        };
        return Some(Fault { pos: *pos, message });
    }
    None
}

fn check_data(data: &Data, linkage: Linkage) -> Checked {
    check_layout(data.size, data.align)?;
    require!(data.bytes.len() as u64 <= data.size, "the data has more bytes than its size");
    require!(linkage != Linkage::Common || data.bytes.iter().all(|&byte| byte == 0), "common data is all zeros");
    let mut end = 0;
    for address in &data.addresses {
        require!(address.offset >= end, "the data's addresses overlap or are out of order");
        end = address.offset + 8;
        require!(
            data.bytes.get(address.offset as usize..end as usize) == Some(&[0; 8]),
            "an address lies over zero bytes"
        );
    }
    Ok(())
}

fn check_layout(size: u64, align: u32) -> Checked {
    require!(size <= MAX_OBJECT_BYTES, "objects and stack frames are limited to {MAX_OBJECT_BYTES} bytes");
    require!(align.is_power_of_two() && align <= MAX_ALIGN, "an alignment is a power of two, up to {MAX_ALIGN}");
    Ok(())
}

/// The function's first fault.
pub fn verify(function: &Function) -> Result<(), Fault> {
    let at_function = |message| Fault { pos: function.pos, message };
    check_outline(function).map_err(at_function)?;
    let mut definitions = index_vec![None; function.temps.len()];
    for &block in &function.order {
        for index in function.blocks[block].range() {
            let at_quad = |message| fault(function, index, message);
            check_fields(function, &function.quads[index]).map_err(at_quad)?;
            if let Some(temp) = function.quads[index].defined()
                && definitions[temp].replace((block, index)).is_some()
            {
                return Err(at_quad("its result is defined twice".into()));
            }
        }
        check_sequence(function, block)?;
        for index in function.blocks[block].range() {
            if let Some(id) = function.quads[index].arg1.as_assembly() {
                check_assembly(function, &function.assemblies[id], block, index)
                    .map_err(|message| fault(function, index, message))?;
            }
        }
    }
    check_targets(function).map_err(at_function)?;
    Uses { function, definitions, flow: Flow::new(function) }.check()
}

fn fault(function: &Function, index: usize, message: String) -> Fault {
    Fault { pos: function.positions[index], message: format!("bad `{}`: {message}", function.quads[index].op.name()) }
}

fn check_outline(function: &Function) -> Checked {
    require!(!function.order.is_empty(), "a function has at least one block");
    require!(function.quads.len() == function.positions.len(), "each quad has a position");
    require!(function.order.iter().all(|&block| !function.blocks[block].range().is_empty()), "a block is empty");
    check_layout(0, function.align)?;
    function.slots.iter().try_for_each(|slot| check_layout(slot.size.into(), slot.align))?;
    check_layout(function.slots.iter().map(|slot| u64::from(slot.size) + u64::from(slot.align)).sum(), 1)
}

fn check_targets(function: &Function) -> Checked {
    let mut is_placed = index_vec![false; function.blocks.len()];
    for &block in &function.order {
        require!(!std::mem::replace(&mut is_placed[block], true), "a block is laid out twice");
    }
    let computed_jumps = function.order.iter().filter(|&&block| function.terminator(block).op == Op::JumpTo);
    require!(computed_jumps.count() <= 1, "a function has at most one `jump-to`, which its computed jumps share");
    require!(function.labels.iter().all(|label| is_placed[label.1]), "a label names a block that is gone");
    for target in function.order.iter().flat_map(|&block| function.successors(block)) {
        require!(is_placed[target], "a jump leads to a block that is gone");
        require!(target != function.entry(), "nothing may jump to the entry block");
    }
    Ok(())
}

fn check_fields(function: &Function, quad: &Quad) -> Checked {
    require!(quad.accepts_its_type(), "it does not work on `{}`", quad.ty.name());
    for (field, operand) in quad.op.info().fields.into_iter().zip([quad.arg1, quad.arg2, quad.result]) {
        check_field(function, quad, field, operand)?;
    }
    let number = |operand: Operand| operand.as_small().unwrap_or(-1);
    match quad.op {
        Op::ParamBytes => check_layout(number(quad.arg1) as u64, number(quad.arg2) as u32)?,
        Op::ArgBytes => check_layout(number(quad.arg2) as u64, number(quad.result) as u32)?,
        Op::Extract => require!((number(quad.arg2) as u32) < quad.ty.lanes(), "no such lane"),
        Op::Insert => require!((number(quad.arg1) as u32) < quad.ty.lanes(), "no such lane"),
        Op::VaStart => require!(function.attributes.contains(Attributes::VARIADIC), "the function is not variadic"),
        Op::Switch => {
            let mut cases: Vec<_> = function.edges(quad.arg2).map(|(_, case)| function.as_int(case)).collect();
            cases.sort_unstable();
            require!(!cases.contains(&None) && cases.is_sorted_by(|a, b| a < b), "its cases are distinct integers");
        }
        _ => {}
    }
    let is_whole_access = quad.op == Op::Fence || matches!(quad.ty.size(), 1..=8);
    require!(is_whole_access || !quad.flags.contains(Flags::ATOMIC), "only scalars of up to 8 bytes can be atomic");
    Ok(())
}

fn check_field(function: &Function, quad: &Quad, field: Field, operand: Operand) -> Checked {
    let items = function.list(operand);
    let is_block = |operand: &Operand| operand.as_block().is_some();
    let is_void = matches!(field, Field::Value | Field::Def) && quad.ty == Type::Void;
    match field {
        _ if field == Field::Empty || is_void => require!(operand.is_none(), "a field should be empty"),
        Field::Word if quad.op == Op::Call && operand.as_assembly().is_some() => {}
        Field::Number => require!(operand.as_small().is_some(), "a field should be a small integer"),
        Field::Block => require!(is_block(&operand), "a field should be a block"),
        Field::Blocks => {
            require!(operand.as_list().is_some() && items.iter().all(is_block), "it takes a list of blocks")
        }
        Field::Values | Field::ValueAndLane => {
            require!(items.len() == 2, "it takes a list of two values");
            check_value(function, quad.item_type(0), items[0])?;
            check_value(function, quad.item_type(1), items[1])?;
        }
        Field::Lanes => check_lanes(function, quad)?,
        Field::Instruction => check_instruction(function, quad)?,
        Field::Inputs => require!(operand.as_list().is_some(), "it takes a list of values"),
        Field::DefOther if quad.instruction().is_some_and(|it| it.0.signature(quad.ty).result == Type::Void) => {
            require!(operand.is_none(), "the instruction has no result");
        }
        Field::Edges => {
            let is_paired = items.len().is_multiple_of(2) && items.iter().step_by(2).all(is_block);
            require!(operand.as_list().is_some() && is_paired, "it takes a list of blocks paired with values");
            function.edges(operand).try_for_each(|(_, value)| check_value(function, quad.ty, value))?;
        }
        Field::Def | Field::DefOther => {
            let ty = operand.as_temp().map(|temp| function.temps[temp].ty).ok_or("its result is a temporary")?;
            require!(quad.can_give(ty), "on `{}` it cannot give `{}`", quad.ty.name(), ty.name());
        }
        _ => check_value(function, field.value_type(quad.ty), operand)?,
    }
    Ok(())
}

fn check_lanes(function: &Function, quad: &Quad) -> Checked {
    let lanes = function.lanes_of(quad).ok_or("its first field says which lanes to take")?;
    let to = quad.defined().map_or(quad.ty, |temp| function.temps[temp].ty);
    require!(
        to.is_vector() && lanes.sources().len() == to.lanes() as usize,
        "it names a lane for each of its result's"
    );
    require!(lanes.sources().iter().all(|&lane| u32::from(lane) < 2 * quad.ty.lanes()), "no such lane");
    Ok(())
}

fn check_instruction(function: &Function, quad: &Quad) -> Checked {
    let (instruction, byte) = quad.instruction().ok_or("its first field names an instruction")?;
    let (name, ty) = (instruction.name(), quad.ty);
    require!(instruction.op() == quad.op, "`{name}` needs the op `{}`", instruction.op().name());
    require!(instruction.has_form(ty), "`{name}` does not work on `{}`", ty.name());
    let is_gather = matches!(instruction.row().shape, x86::Shape::Gather(..));
    require!(!is_gather || matches!(byte, 1 | 2 | 4 | 8), "the scale is 1, 2, 4 or 8");
    let (inputs, types) = (function.list(quad.arg2), instruction.signature(ty).inputs);
    require!(inputs.len() == types.len(), "the number of values that `{name}` takes is {}", types.len());
    for (&input, wanted) in inputs.iter().zip(types) {
        if !input.as_temp().is_some_and(|temp| function.temps[temp].ty.can_stand_for(wanted)) {
            check_value(function, wanted, input)?;
        }
    }
    Ok(())
}

fn check_value(function: &Function, ty: Type, operand: Operand) -> Checked {
    if let Some(value) = function.as_int(operand) {
        require!(ty.is_integer() && ty.wrap(value) == value, "{value} is not a value of `{}`", ty.name());
        return Ok(());
    }
    let found = match operand.kind() {
        OperandKind::Temp(temp) => function.temps[temp].ty,
        OperandKind::Slot(_) | OperandKind::Symbol(_) => Type::POINTER,
        OperandKind::Constant(id) => match function.constants[id] {
            Constant::F32(_) => Type::F32,
            Constant::F64(_) => Type::F64,
            Constant::F80 { .. } => Type::F80,
            Constant::Vector(_) if ty.is_vector() => ty,
            Constant::Vector(_) => Type::I8x16,
            Constant::WideVector(_) if ty.size() == 32 => ty,
            Constant::WideVector(_) => Type::I8x32,
            Constant::Lanes(_) => Type::Void,
            _ => Type::POINTER,
        },
        _ => return Err("a value is missing".into()),
    };
    require!(found == ty, "it needs `{}` but is given `{}`", ty.name(), found.name());
    Ok(())
}

/// Checks that the call at `index` has an argument or result for each operand, of a type that suits it.
fn check_assembly(function: &Function, assembly: &assembly::Assembly, block: BlockId, index: usize) -> Checked {
    let arguments: Vec<Type> = function.arguments(block, index).map(|(_, quad)| quad.ty).collect();
    let results: Vec<Type> = function.call_results(index).map(|quad| quad.ty).collect();
    require!(arguments.len() == assembly.inputs().count(), "its assembly needs one `arg` for each input");
    require!(results.len() == assembly.outputs().count(), "its assembly needs one result for each output");
    for (operand, ty) in assembly.inputs().zip(arguments).chain(assembly.outputs().zip(results)) {
        require!(!matches!(ty, Type::Void | Type::F80), "an operand of assembly cannot be `{}`", ty.name());
        require!(!operand.is_memory() || !operand.is_output, "memory that assembly writes is an input, by its address");
        require!(!operand.is_memory() || ty == Type::POINTER, "an operand in memory is given by its address");
        if let Some(tied) = operand.tied {
            let is_output = assembly.operands.get(usize::from(tied)).is_some_and(|tied| tied.is_output);
            require!(is_output, "operand {tied} of its assembly is not an output");
        }
    }
    Ok(())
}

/// Checks which quads may follow which.
fn check_sequence(function: &Function, block: BlockId) -> Result<(), Fault> {
    let range = function.blocks[block].range();
    let mut group: Vec<&Quad> = Vec::new();
    let mut previous: Option<&Quad> = None;
    for index in range.clone().filter(|&index| function.quads[index].op != Op::Nop || index + 1 == range.end) {
        let quad = &function.quads[index];
        let place = Surroundings { previous, group: &group, is_last: index + 1 == range.end };
        place.check(quad, block == function.entry()).map_err(|message| fault(function, index, message))?;
        if !previous.is_some_and(|previous| continues_group(previous.op, quad.op)) {
            group.clear();
        }
        group.push(quad);
        previous = Some(quad);
    }
    Ok(())
}

fn continues_group(previous: Op, op: Op) -> bool {
    op == Op::Result || is_arg(previous) && is_arg(op) || previous == Op::ReturnAlso && op == Op::ReturnAlso
}

fn is_arg(op: Op) -> bool {
    matches!(op, Op::Arg | Op::ArgBytes)
}

struct Surroundings<'a> {
    previous: Option<&'a Quad>,
    /// The run that `previous` ends: arguments, a call with its results, or further results to return.
    group: &'a [&'a Quad],
    is_last: bool,
}

impl Surroundings<'_> {
    fn check(&self, quad: &Quad, is_entry: bool) -> Checked {
        let (op, previous) = (quad.op, self.previous.map(|quad| quad.op));
        require!(op.is_terminator() || !self.is_last, "a block ends with a jump, branch, switch or return");
        require!(!op.is_terminator() || self.is_last, "it ends its block, so a new block must follow");
        match previous {
            Some(Op::Arg | Op::ArgBytes) => {
                require!(is_arg(op) || matches!(op, Op::Call | Op::Syscall), "it stands between an `arg` and its call");
            }
            Some(Op::ReturnAlso) => require!(matches!(op, Op::ReturnAlso | Op::Return), "it follows a `return-also`"),
            _ => {}
        }
        match op {
            Op::Phi => require!(!is_entry && matches!(previous, None | Some(Op::Phi)), "phis come first, after a jump"),
            Op::Param | Op::ParamBytes => {
                let is_first = matches!(previous, None | Some(Op::Param | Op::ParamBytes));
                require!(is_entry && is_first, "parameters come first in the first block");
            }
            Op::Syscall if previous.is_some_and(is_arg) => {
                let fits = self.group.len() <= MAX_SYSCALL_ARGS && self.group.iter().all(|arg| arg.ty == Type::I64);
                require!(fits, "it takes up to {MAX_SYSCALL_ARGS} arguments, all `i64`");
            }
            Op::Result => {
                require!(matches!(previous, Some(Op::Call | Op::Result)), "it does not follow a call");
                self.check_results(quad)?;
            }
            Op::Return if previous == Some(Op::ReturnAlso) => self.check_results(quad)?,
            _ => {}
        }
        Ok(())
    }

    fn check_results(&self, last: &Quad) -> Checked {
        if self.group[0].arg1.as_assembly().is_some() {
            return Ok(());
        }
        require!(self.group.len() < MAX_RESULTS, "a function has at most {MAX_RESULTS} results");
        let is_x87_pair = matches!(self.group, [first] if first.ty == Type::F80 && last.ty == Type::F80);
        let shares = |quad: &Quad| !matches!(quad.ty, Type::Void | Type::F80);
        let can_share = shares(last) && self.group.iter().all(|quad| shares(quad));
        require!(can_share || is_x87_pair, "`void` is a result only alone, and `f80` alone or with one more");
        Ok(())
    }
}

/// Checks that each value is defined on every path to its uses.
struct Uses<'a> {
    function: &'a Function,
    definitions: IndexVec<TempId, Option<(BlockId, usize)>>,
    flow: Flow,
}

impl Uses<'_> {
    fn check(&self) -> Result<(), Fault> {
        let function = self.function;
        // A label keeps its block even if nothing jumps there.
        if self.flow.order.len() != function.order.len() && function.labels.is_empty() {
            return Err(Fault { pos: function.pos, message: "a block cannot be reached".into() });
        }
        for &block in &self.flow.order {
            for index in function.blocks[block].range() {
                self.check_quad(block, index).map_err(|message| fault(function, index, message))?;
            }
        }
        Ok(())
    }

    fn check_quad(&self, block: BlockId, index: usize) -> Checked {
        let (function, quad) = (self.function, &self.function.quads[index]);
        let mut is_available = true;
        if quad.op == Op::Phi {
            let mut sources: Vec<BlockId> = function.edges(quad.arg1).map(|edge| edge.0).collect();
            let mut predecessors = self.flow.predecessors(block).to_vec();
            sources.sort_unstable();
            predecessors.sort_unstable();
            require!(sources == predecessors, "it needs one value for each block that jumps here");
            is_available = function.edges(quad.arg1).all(|(source, value)| self.reaches(value, source, usize::MAX));
        } else {
            function.for_each_input(quad, |input| is_available &= self.reaches(input, block, index));
        }
        require!(is_available, "it uses a temporary that is not defined on every path to it");
        Ok(())
    }

    fn reaches(&self, value: Operand, block: BlockId, index: usize) -> bool {
        value.as_temp().is_none_or(|temp| match self.definitions[temp] {
            Some((home, position)) if home == block => position < index,
            Some((home, _)) => self.flow.dominates(home, block),
            None => false,
        })
    }
}
