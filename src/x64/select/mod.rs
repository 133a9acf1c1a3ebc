//! Instruction selection: quads in, machine instructions on virtual registers out.
//!
//! The quads are read backwards. Each one that must run, or whose result some instruction already made wants in a
//! register, becomes the root of a tree, and takes in as many of the quads that feed it as one instruction can do
//! ("maximal munch", Appel, *Modern Compiler Implementation*, chapter 9). What it takes in is then wanted by nothing,
//! and is skipped.
//!
//! ```text
//! t1 = shl i, 2;  t2 = add a, t1
//! t3 = load t2;   t4 = add s, t3      =>   add t4, s, [a + i*4]
//! ```
//!
//! Invariants:
//! - There is one block of machine code for each block of quads.
//! - The bits of a register above the width of its value are unspecified.
//! - The instructions that read the flags come directly after the one that sets them.

mod address;
mod assembly;
mod bits;
mod call;
mod check;
mod compare;
mod control;
mod demand;
mod float;
mod frame;
mod integer;
mod lanes;
mod memory;
mod survey;
mod values;
mod vector;
mod x86;
mod x87;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use survey::TempInfo;

use super::machine::*;
use super::opcodes::*;
use super::registers::*;
use super::{Addressing, Options, tuning};
use crate::ir::{Attributes, BlockId, Flags, Function, Op, Operand, Quad, SlotId, TempId, Type};
use crate::regalloc::{self, BlockNumber, Class, Constraint, ConstraintKind, Pin, Reg, RegSet, Roles, Value};
use crate::target::{Features, Target};

/// The tables of selection, kept from function to function for their memory.
#[derive(Default)]
pub struct Tables {
    temps: IndexVec<TempId, TempInfo>,
    /// The values for constants that are worth sharing.
    shared: FxHashMap<values::Shared, Value>,
    /// Where each `f80` temporary lives.
    x87_places: FxHashMap<TempId, Address>,
    x87_inboxes: FxHashMap<TempId, Address>,
    /// In the order of the blocks that they come from.
    x87_phi_arguments: Vec<x87::PhiArgument>,
    /// The slots that need more alignment than the stack has, and the values that hold their addresses.
    aligned_slots: Vec<(SlotId, Value)>,
    /// The parameters that come in registers.
    parameters: Vec<(TempId, Reg)>,
    /// For each block, the last edge made to or from it.
    edge_marks: Vec<u32>,
    /// Some mask or extension has been left out, since nothing reads the bits that it changes.
    has_idle_quads: bool,
}

impl Tables {
    /// The index of the quad that defines a temporary of the last function, and the value that stands for it, if any.
    pub fn find(&self, temp: TempId) -> Option<(usize, Value)> {
        let info = &self.temps[temp];
        (info.quad != survey::UNDEFINED).then_some((info.quad as usize, info.value))
    }

    /// Whether the register of a temporary with this many bits is sure to have them all right.
    pub fn is_whole(&self, temp: TempId, bits: u32) -> bool {
        !self.has_idle_quads || u32::from(self.temps[temp].demanded) >= bits.min(64)
    }

    /// The value that holds each temporary of the last function, if one does.
    pub fn values(&self) -> impl Iterator<Item = (TempId, Value)> {
        self.temps
            .iter_enumerated()
            .filter(|(_, info)| info.is_wanted && info.value.is_some())
            .map(|(temp, info)| (temp, info.value))
    }
}

struct Selector<'a> {
    function: &'a Function,
    options: &'a Options,
    addressing: &'a Addressing,
    target: Target,
    machine: &'a mut Machine,
    tables: &'a mut Tables,
    /// The places that the named parameters take up.
    named: Arguments,
    /// Where `va-start` finds the registers of the unnamed ones.
    register_save_area: Option<SlotId>,
    x87_scratch: Option<SlotId>,
    /// The index of the quad being selected, and its block.
    quad: u32,
    block: BlockNumber,
    /// The number of quads before it that change memory. A load can move here if the number at its place is the same.
    epoch: u32,
}

pub fn select(
    function: &Function,
    options: &Options,
    addressing: &Addressing,
    tables: &mut Tables,
    machine: &mut Machine,
) {
    let target = options.target.within(function);
    let (named, register_save_area, x87_scratch) = Default::default();
    let mut selector = Selector {
        function,
        options,
        addressing,
        target,
        machine,
        tables,
        named,
        register_save_area,
        x87_scratch,
        quad: 0,
        block: 0,
        epoch: 0,
    };
    selector.reset();
    selector.survey();
    if options.optimise {
        selector.find_demands();
    }
    selector.reserve_canary();
    selector.receive_parameters();
    selector.connect_blocks();
    for block in (0..function.order.len() as u32).rev() {
        selector.select_block(block);
    }
    selector.finish();
}

impl<'a> Selector<'a> {
    fn reset(&mut self) {
        let (machine, function) = (&mut *self.machine, self.function);
        machine.code.clear();
        machine.code.returns_twice = function.attributes.contains(Attributes::CALLS_SETJMP);
        machine.insts.clear();
        machine.recipes.clear();
        machine.recipes.push(Recipe::None);
        machine.slots.clear();
        machine.slots.extend(function.slots.iter().map(|it| FrameSlot {
            size: it.size,
            align: it.align,
            is_used: false,
        }));
        machine.constants.align = 1;
        machine.switches.clear();
        machine.cases.clear();
        machine.assemblies.clear();
        machine.diagnostics.clear();
        machine.outgoing_size = 0;
        (machine.has_calls, machine.has_alloca) = (false, false);
        machine.has_avx = self.target.has(Features::AVX);
        machine.entry_align = if function.attributes.contains(Attributes::REALIGN_STACK) { 8 } else { STACK_ALIGN };
        machine.has_red_zone = !function.attributes.contains(Attributes::NO_RED_ZONE);
        machine.canary = None;
        machine.thread_resolver = self.addressing.thread_resolver;
        self.tables.shared.clear();
        self.tables.has_idle_quads = false;
        machine.x87_variables.clear();
        self.tables.x87_places.clear();
        self.tables.x87_inboxes.clear();
        self.tables.aligned_slots.clear();
    }

    /// Selects a block's instructions, last first.
    fn select_block(&mut self, block: u32) {
        self.block = block;
        let function = self.function;
        let quads = function.blocks[function.order[block as usize]].range();
        let first = self.machine.insts.len();
        // A tail call ends its block: the return after it gets no code.
        let end = self.tail_call_in(quads.clone()).map_or(quads.end, |call| call + 1);
        self.epoch -= function.quads[end..quads.end].iter().filter(|quad| survey::changes_memory(quad)).count() as u32;
        for index in (quads.start..end).rev() {
            let quad = &function.quads[index];
            self.epoch -= u32::from(survey::changes_memory(quad));
            if quad.has_effect() || quad.defined().is_some_and(|temp| self.tables.temps[temp].is_wanted) {
                self.quad = index as u32;
                self.in_order(|selector| selector.select_quad(quad, index + 1 == end));
            }
        }
        if block == 0 {
            self.quad = quads.start as u32;
            self.in_order(Selector::enter);
        }
        self.machine.code.blocks[block as usize].insts = first as u32..self.machine.insts.len() as u32;
    }

    /// Lets `select` make its instructions first to last, though the code as a whole grows backwards.
    #[inline(always)]
    fn in_order(&mut self, select: impl FnOnce(&mut Self)) {
        let first = self.machine.insts.len();
        select(self);
        if self.machine.insts.len() > first + 1 {
            self.machine.insts[first..].reverse();
            self.machine.code.insts[first..].reverse();
        }
    }

    /// Turns the code the right way round, and settles what depends on all of it.
    fn finish(&mut self) {
        self.keep_vectors_out_of_unaligned_frame();
        let has_frame_pointer = self.wants_frame_pointer();
        let machine = &mut *self.machine;
        machine.insts.reverse();
        machine.code.insts.reverse();
        let count = machine.insts.len() as u32;
        for block in &mut machine.code.blocks {
            block.insts = count - block.insts.end..count - block.insts.start;
        }
        machine.code.widest = machine.code.values.iter().map(|value| value.class).max().unwrap_or_default();
        if machine.code.widest == Class::Vector32 {
            // The `vzeroupper` before a call changes even the vector registers that the callee spares.
            for call in machine.code.constraints.iter_mut().filter(|it| it.kind == ConstraintKind::Call) {
                call.clobbers |= RegSet::VECTOR;
            }
        }
        machine.has_frame_pointer = has_frame_pointer;
        machine.code.allocatable = if machine.has_frame_pointer { ALLOCATABLE - RBP.into() } else { ALLOCATABLE };
        machine.code.often_pinned = OFTEN_PINNED;
        machine.code.callee_saved = CALLEE_SAVED & machine.code.allocatable;
        self.place_assembly_operands();
    }

    #[inline(always)]
    fn select_quad(&mut self, quad: &Quad, is_last: bool) {
        use Op::*;
        match quad.op {
            // Calls, returns, the entry and the edges deal with these.
            Nop | Param | ParamBytes | Arg | ArgBytes | Result | ReturnAlso => {}
            Phi if quad.ty != Type::F80 => {}
            Call if let Some(id) = quad.arg1.as_assembly() => self.assembly(id),
            Call => self.call(quad, is_last),
            Syscall => self.syscall(quad),
            Return => self.ret(quad),
            X86 | X86Effect => self.x86_op(quad),
            Jump | Branch | Switch | JumpTo | Trap | Unreachable => self.terminator(quad),
            Check | CheckIndex | CheckIndexUnsigned => self.check(quad),
            CheckAdd | CheckSub | CheckMul | CheckAddUnsigned | CheckSubUnsigned | CheckMulUnsigned => {
                self.lone_overflow_check(quad);
            }
            CopyBytes | FillBytes | AtomicAdd | AtomicSwap | AtomicCompareSwap | Fence | Prefetch | KeepAlive
            | LoadFence | StoreFence | Pause | VaStart | Alloca | StackSave | StackRestore | EntryStack => {
                self.memory_op(quad)
            }
            Eq | Ne | Lt | Le | Gt | Ge | LtUnsigned | LeUnsigned | GtUnsigned | GeUnsigned if !quad.ty.is_vector() => {
                self.comparison(quad);
            }
            _ if quad.ty == Type::F80 => self.x87_op(quad),
            IntToFloat | FloatToFloat if self.result_type(quad) == Type::F80 => self.x87_op(quad),
            Load => self.load(quad),
            Store => self.store(quad),
            Select => self.select(quad),
            Bitcast if self.masks_floats(quad) => self.mask_floats(quad),
            Copy | Bitcast | IntToPointer | PointerToInt => self.copy(quad),
            Truncate if quad.ty.is_integer() => self.copy(quad),
            _ if quad.ty.is_vector() => self.vector_op(quad),
            _ if quad.ty.is_float() || quad.op == IntToFloat => self.float_op(quad),
            _ => self.integer_op(quad),
        }
    }

    /// Appends an instruction.
    #[inline(always)]
    fn push(&mut self, inst: Inst, result: Value, left: Value, right: impl Into<Right>) {
        let mut inst = Inst { quad: self.quad, ..inst };
        let (right, index) = match right.into() {
            Right::Value(value) if value.is_some() => (value, Value::NONE),
            Right::Value(_) => {
                inst.roles -= Roles::COMMUTES;
                (Value::NONE, Value::NONE)
            }
            Right::Memory(Address { anchor, offset, base, index, scale }) => {
                // The allocator's right operand is now the base of an address, which must be in a register.
                (inst.anchor, inst.offset, inst.scale) = (anchor, offset, scale);
                inst.roles -= Roles::FOLDS | Roles::COMMUTES;
                (base, index)
            }
        };
        let operands = [result, left, right, index];
        self.machine.code.insts.push(regalloc::Inst { operands, roles: inst.roles, constraint: 0 });
        self.machine.insts.push(inst);
    }

    /// Appends an instruction that has no operands but those in a constraint.
    fn push_bare(&mut self, inst: Inst) {
        self.push(inst, Value::NONE, Value::NONE, Value::NONE);
    }

    /// Appends an instruction with a new value as its result.
    #[inline]
    fn compute(&mut self, inst: Inst, class: Class, left: Value, right: impl Into<Right>) -> Value {
        let result = self.fresh(class);
        self.push(inst, result, left, right);
        result
    }

    /// Ties the last instruction to particular registers. An output that is [`Value::NONE`] is only clobbered.
    #[inline]
    fn constrain(&mut self, kind: ConstraintKind, inputs: &[Pin], outputs: &[Pin], mut clobbers: RegSet) {
        for pin in outputs {
            clobbers |= pin.reg.into();
        }
        let constraint = Constraint {
            inputs: self.add_pins(inputs),
            outputs: self.add_pins(outputs),
            choices: 0..0,
            clobbers,
            kind,
        };
        let code = &mut self.machine.code;
        code.insts.last_mut().expect("an instruction has just been made").constraint = code.constraints.len() as u32;
        code.constraints.push(constraint);
    }

    #[inline]
    fn add_pins(&mut self, pins: &[Pin]) -> std::ops::Range<u32> {
        let all = &mut self.machine.code.pins;
        let start = all.len() as u32;
        all.extend(pins.iter().filter(|pin| pin.value.is_some()));
        start..all.len() as u32
    }

    fn new_slot(&mut self, size: u32, align: u32) -> SlotId {
        self.machine.slots.push(FrameSlot { size, align, is_used: true })
    }

    fn block_id(&self) -> BlockId {
        self.function.order[self.block as usize]
    }

    #[inline]
    fn quads_in(&self, range: std::ops::Range<usize>) -> impl DoubleEndedIterator<Item = &'a Quad> + use<'a> {
        self.function.quads[range].iter().filter(|quad| quad.op != Op::Nop)
    }

    /// The nearest quad before the current one in its block, `nop`s aside.
    fn previous_quad(&self) -> Option<&Quad> {
        let start = self.function.blocks[self.block_id()].start;
        self.quads_in(start as usize..self.quad as usize).next_back()
    }
}
