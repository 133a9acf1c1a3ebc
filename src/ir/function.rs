//! A function: one flat vector of quads, cut into blocks, with its side tables.

use std::ops::Range;

use index_vec::IndexVec;
use klc_elf::debug_types::DebugTypeId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::*;
use crate::source::{Pos, Span};

index_vec::define_index_type! {
    /// A source variable of one function.
    pub struct VariableId = u32;
}

/// To delete a quad, a pass overwrites it with [`Quad::NOP`]. To insert one, it writes the block anew at the end
/// of `quads` and moves the block's range there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub symbol: SymbolId,
    pub attributes: Attributes,
    /// What its code may use whatever the target, since its callers have asked the processor.
    pub features: Features,
    /// The least alignment of its first instruction.
    pub align: u32,
    pub pos: Pos,
    pub quads: Vec<Quad>,
    /// The source of each quad: the start of its operator, name or keyword.
    pub positions: Vec<Pos>,
    /// If this is present, the inliner records its work here, and positions may [stand for](Pos::as_inlined) its entries.
    pub inlined: Option<Vec<Inlined>>,
    pub blocks: IndexVec<BlockId, Block>,
    /// The blocks in use, in the order of their code, the entry first.
    pub order: Vec<BlockId>,
    pub temps: IndexVec<TempId, Temp>,
    pub slots: IndexVec<SlotId, Slot>,
    pub constants: ConstantPool,
    /// Each list is its length, then its items. No two quads share a list.
    pub lists: Vec<Operand>,
    /// Local symbols that stand for the addresses of blocks. Such a block counts as reachable.
    pub labels: Vec<(SymbolId, BlockId)>,
    pub assemblies: IndexVec<AssemblyId, assembly::Assembly>,
    /// Empty at [`Detail::Code`].
    pub variables: IndexVec<VariableId, Variable>,
    /// The function's source name and result type, from [`Detail::Names`] on.
    pub debug: Option<DebugName>,
    /// Present at [`Detail::Tracked`].
    #[serde(skip)]
    pub tracking: Option<Box<Tracking>>,
}

/// Where a quad came from that was inlined: from `pos` in `function`, which was called at `call`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Inlined {
    pub pos: Pos,
    pub function: SymbolId,
    /// This may be inlined code itself.
    pub call: Pos,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Attributes: u32 {
        const VARIADIC = 1;
        const NO_RETURN = 1 << 1;
        /// The source asks for inlining.
        const INLINE = 1 << 2;
        const ALWAYS_INLINE = 1 << 3;
        const NEVER_INLINE = 1 << 4;
        const COLD = 1 << 5;
        /// Has a call with [`Flags::RETURNS_TWICE`]: it is not inlined, makes no tail calls and shares no slots.
        const CALLS_SETJMP = 1 << 6;
        /// The kernel starts the program here: there is no return address, and the stack is aligned to 16.
        const ENTRY = 1 << 7;
        /// Made from the library's source or by the compiler, so listings leave it out.
        const LIBRARY = 1 << 8;
        /// Its caller may have aligned the stack to only 8 bytes, not 16.
        const REALIGN_STACK = 1 << 9;
        /// Returns fresh memory that nothing else points to, and has no other effect that the program can see.
        const ALLOCATOR = 1 << 10;
        /// Holds pointers into the collected heap: every pass keeps a pointer into each object that is still used.
        const COLLECTED = 1 << 11;
        /// Nothing compares its address, so it may be merged with an identical function.
        const MERGEABLE = 1 << 12;
        /// If it has slots, a secret word lies between them and the return address, and is checked on the way out.
        const PROTECT_STACK = 1 << 13;
        /// Keeps `rbp` pointing at its caller's `rbp`, which lies below the return address.
        const FRAME_POINTER = 1 << 14;
        /// Keeps nothing below the stack pointer.
        const NO_RED_ZONE = 1 << 15;
        /// Its loops get no second version for AVX2.
        const NO_DISPATCH = 1 << 16;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub start: u32,
    pub end: u32,
    /// Seldom run: an error path, or one that the source calls unlikely.
    pub is_cold: bool,
    /// Estimated runs for each run of the function; 0 until the optimiser has estimated it.
    pub frequency: f32,
}

impl Block {
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Temp {
    pub ty: Type,
    /// The variable whose value this is.
    pub variable: Option<VariableId>,
}

/// Stack memory that lasts for the whole call. Reading it before writing it gives some value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    pub size: u32,
    pub align: u32,
    pub variable: Option<VariableId>,
    /// Where in that variable it starts, if that has been split.
    pub offset: u32,
}

impl Slot {
    /// A slot that is no variable's.
    #[inline]
    pub fn new(size: u32, align: u32) -> Slot {
        Slot { size, align, variable: None, offset: 0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    pub name: Box<str>,
    /// From its declaration to the end of its scope.
    pub scope: Span,
    pub is_parameter: bool,
    /// The type that it was declared with. This and the rest are known from [`Detail::Types`] on.
    pub ty: Option<DebugTypeId>,
    /// The function holds only its address, as for an `inout` parameter or a variable-length array.
    pub is_indirect: bool,
    /// The size of what the function holds.
    pub size: u32,
    /// The nameless variables that hold the lengths of the variable-length arrays in its type, the outermost first.
    pub lengths: Vec<VariableId>,
}

/// Constants without repeats.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ConstantPool {
    values: IndexVec<ConstantId, Constant>,
    /// Covers a prefix of `values`, and catches up on demand.
    #[serde(skip)]
    ids: FxHashMap<Constant, ConstantId>,
    #[serde(skip)]
    indexed: usize,
}

impl ConstantPool {
    pub fn intern(&mut self, constant: Constant) -> ConstantId {
        self.ids.extend((self.indexed..self.values.len()).map(|index| (self.values[index], ConstantId::new(index))));
        let id = *self.ids.entry(constant).or_insert_with(|| self.values.push(constant));
        self.indexed = self.values.len();
        id
    }

    pub fn values(&self) -> &IndexVec<ConstantId, Constant> {
        &self.values
    }
}

impl std::ops::Index<ConstantId> for ConstantPool {
    type Output = Constant;

    #[inline]
    fn index(&self, id: ConstantId) -> &Constant {
        &self.values[id]
    }
}

impl Function {
    /// A function with no blocks yet.
    pub fn new(symbol: SymbolId, attributes: Attributes, pos: Pos) -> Function {
        Function {
            symbol,
            attributes,
            features: Features::empty(),
            align: 1,
            pos,
            quads: Vec::new(),
            positions: Vec::new(),
            inlined: None,
            blocks: IndexVec::new(),
            order: Vec::new(),
            temps: IndexVec::new(),
            slots: IndexVec::new(),
            constants: ConstantPool::default(),
            lists: Vec::new(),
            labels: Vec::new(),
            assemblies: IndexVec::new(),
            variables: IndexVec::new(),
            debug: None,
            tracking: None,
        }
    }

    #[inline]
    pub fn entry(&self) -> BlockId {
        self.order[0]
    }

    #[inline]
    pub fn block_quads(&self, block: BlockId) -> &[Quad] {
        &self.quads[self.blocks[block].range()]
    }

    #[inline]
    pub fn terminator(&self, block: BlockId) -> &Quad {
        &self.quads[self.blocks[block].end as usize - 1]
    }

    /// The targets of a block's terminator, repeats included.
    #[inline]
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        let Quad { arg1, arg2, result, .. } = *self.terminator(block);
        let listed = self.list(arg2).iter().copied();
        [arg1, arg2].into_iter().chain(listed).chain([result]).filter_map(Operand::as_block)
    }

    /// [`Function::successors`], for hot loops.
    #[inline]
    pub fn for_each_successor(&self, block: BlockId, mut visit: impl FnMut(BlockId)) {
        let Quad { arg1, arg2, result, .. } = *self.terminator(block);
        if let Some(target) = arg1.as_block().or(arg2.as_block()) {
            visit(target);
        }
        for item in self.list(arg2) {
            if let Some(target) = item.as_block() {
                visit(target);
            }
        }
        if let Some(target) = result.as_block() {
            visit(target);
        }
    }

    #[inline]
    pub fn terminator_index(&self, block: BlockId) -> usize {
        self.blocks[block].end as usize - 1
    }

    /// The indices of the phis of a block, and of any `nop`s among them.
    #[inline]
    pub fn phi_range(&self, block: BlockId) -> Range<usize> {
        let start = self.blocks[block].start as usize;
        start..start + self.quads[start..].iter().take_while(|quad| matches!(quad.op, Op::Phi | Op::Nop)).count()
    }

    /// The phis of a block, with their indices.
    #[inline]
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = (usize, &Quad)> {
        self.without_nops(self.phi_range(block))
    }

    #[inline]
    pub fn has_phis(&self, block: BlockId) -> bool {
        self.block_quads(block).iter().find(|quad| quad.op != Op::Nop).is_some_and(|quad| quad.op == Op::Phi)
    }

    /// Where a block goes if it ends with a plain jump.
    #[inline]
    pub fn jump_target(&self, block: BlockId) -> Option<BlockId> {
        self.terminator(block).arg1.as_block()
    }

    /// The quads in use, in the order of the code.
    #[inline]
    pub fn all_quads(&self) -> impl Iterator<Item = &Quad> {
        self.order.iter().flat_map(|&block| self.block_quads(block))
    }

    /// The place in the source that one of its positions stands for.
    pub fn source_of(&self, pos: Pos) -> Pos {
        let pos =
            pos.as_moment().zip(self.tracking.as_ref()).map_or(pos, |(index, tracking)| tracking.moments[index].pos);
        self.inlined_at(pos).map_or(pos, |inlined| inlined.pos)
    }

    pub fn inlined_at(&self, pos: Pos) -> Option<Inlined> {
        Some(self.inlined.as_ref()?[pos.as_inlined()?])
    }

    /// The source and the target of each direct call.
    pub fn calls(&self) -> impl Iterator<Item = (Pos, SymbolId)> {
        let indices = self.order.iter().flat_map(|&block| self.blocks[block].range());
        indices
            .filter(|&index| self.quads[index].op == Op::Call)
            .filter_map(|index| Some((self.source_of(self.positions[index]), self.quads[index].arg1.as_symbol()?)))
    }

    /// The index of the first quad of a block that is neither a phi nor a parameter.
    pub fn body_start(&self, block: BlockId) -> usize {
        let is_head = |quad: &&Quad| matches!(quad.op, Op::Phi | Op::Param | Op::ParamBytes | Op::Nop);
        self.blocks[block].start as usize + self.block_quads(block).iter().take_while(is_head).count()
    }

    /// The indices of all quads, each after the definitions of what it uses unless those are phis.
    pub fn indices_with_phis_last<'a>(&'a self, flow: &'a Flow) -> impl Iterator<Item = usize> + 'a {
        let bodies = flow.order.iter().flat_map(|&block| self.phi_range(block).end..self.blocks[block].range().end);
        bodies.chain(flow.order.iter().flat_map(|&block| self.phi_range(block)))
    }

    /// How many quads a block has besides its phis.
    pub fn body_size(&self, block: BlockId) -> usize {
        self.block_quads(block).iter().filter(|quad| !matches!(quad.op, Op::Nop | Op::Phi)).count()
    }

    /// The value that `phi` takes when control comes from `from`.
    pub fn phi_input(&self, phi: &Quad, from: BlockId) -> Operand {
        self.edges(phi.arg1).find(|edge| edge.0 == from).expect("a phi has a value for each predecessor").1
    }

    /// Calls `visit` on each temporary that `quad` reads.
    #[inline]
    pub fn for_each_used_temp(&self, quad: &Quad, mut visit: impl FnMut(TempId)) {
        let mut visit = |input: &Operand| {
            if let Some(temp) = input.as_temp() {
                visit(temp);
            }
        };
        quad.inputs().iter().for_each(&mut visit);
        self.list_of(quad).iter().for_each(visit);
    }

    /// Calls `visit` on everything that `quad` reads, the items of its lists included.
    #[inline]
    pub fn for_each_input(&self, quad: &Quad, mut visit: impl FnMut(Operand)) {
        for input in quad.inputs() {
            if input.as_list().is_some() {
                self.list(input).iter().for_each(|&item| visit(item));
            } else if !input.is_none() {
                visit(input);
            }
        }
    }

    /// The items of the list that `quad` has, if any. No quad has two.
    #[inline]
    pub fn list_of(&self, quad: &Quad) -> &[Operand] {
        self.list(if quad.op == Op::Phi { quad.arg1 } else { quad.arg2 })
    }

    /// Replaces everything that the quad at `index` reads, the items of its lists included.
    #[inline]
    pub fn map_inputs(&mut self, index: usize, mut replace: impl FnMut(Operand) -> Operand) {
        let Function { quads, lists, .. } = self;
        let mut map = |field: &mut Operand| {
            if let Some(list) = field.as_list() {
                let range = list_range(lists, list);
                lists[range].iter_mut().for_each(|item| *item = replace(*item));
            } else if !field.is_none() {
                *field = replace(*field);
            }
        };
        let quad = &mut quads[index];
        map(&mut quad.arg1);
        map(&mut quad.arg2);
        if !quad.op.defines() {
            map(&mut quad.result);
        }
    }

    /// [`Function::map_inputs`] for every quad in use.
    pub fn map_all_inputs(&mut self, mut replace: impl FnMut(Operand) -> Operand) {
        for place in 0..self.order.len() {
            self.blocks[self.order[place]].range().for_each(|index| self.map_inputs(index, &mut replace));
        }
    }

    /// A copy of `quad` that shares no list with it.
    pub fn with_own_lists(&mut self, mut quad: Quad) -> Quad {
        for field in [&mut quad.arg1, &mut quad.arg2] {
            if let Some(list) = field.as_list() {
                *field = ListId::new(self.lists.len()).into();
                self.lists.extend_from_within(list.index()..list_range(&self.lists, list).end);
            }
        }
        quad
    }

    /// The items of a list; none if the operand is not a list.
    #[inline]
    pub fn list(&self, operand: Operand) -> &[Operand] {
        operand.as_list().map_or(&[], |list| &self.lists[list_range(&self.lists, list)])
    }

    #[inline]
    pub fn list_mut(&mut self, operand: Operand) -> &mut [Operand] {
        let range = operand.as_list().map_or(0..0, |list| list_range(&self.lists, list));
        &mut self.lists[range]
    }

    /// The pairs of a phi's or switch's list.
    #[inline]
    pub fn edges(&self, operand: Operand) -> impl Iterator<Item = (BlockId, Operand)> + '_ {
        self.list(operand).chunks_exact(2).map(|pair| (pair[0].as_block().expect("an edge has a block"), pair[1]))
    }

    pub fn new_list(&mut self, items: impl IntoIterator<Item = Operand>) -> Operand {
        let start = self.lists.len();
        self.lists.push(Operand::NONE);
        self.lists.extend(items);
        self.lists[start] = Operand::small((self.lists.len() - start - 1) as i64).expect("a list is not that long");
        ListId::new(start).into()
    }

    pub fn new_edges(&mut self, edges: impl IntoIterator<Item = (BlockId, Operand)>) -> Operand {
        self.new_list(edges.into_iter().flat_map(|(block, value)| [block.into(), value]))
    }

    #[inline]
    pub fn new_temp(&mut self, ty: Type) -> TempId {
        self.temps.push(Temp { ty, variable: None })
    }

    /// The integer `value`, wrapped to `ty`.
    #[inline]
    pub fn int(&mut self, ty: Type, value: i64) -> Operand {
        let value = ty.wrap(value);
        Operand::small(value).unwrap_or_else(|| self.constant(Constant::Int(value)))
    }

    /// The address of `symbol`, plus `offset`.
    pub fn address(&mut self, symbol: SymbolId, offset: i32) -> Operand {
        if offset == 0 { symbol.into() } else { self.constant(Constant::Address { symbol, offset }) }
    }

    pub fn constant(&mut self, constant: Constant) -> Operand {
        self.constants.intern(constant).into()
    }

    /// The constant of type `ty` whose bits are all zero.
    pub fn zero(&mut self, ty: Type) -> Operand {
        self.with_bits(ty, 0)
    }

    /// The constant of type `ty` that has `byte` in each of its bytes.
    pub fn repeated_byte(&mut self, ty: Type, byte: u8) -> Operand {
        self.with_bits(ty, u128::from_le_bytes([byte; 16]))
    }

    /// The symbol and offset of a constant address.
    #[inline]
    pub fn as_address(&self, operand: Operand) -> Option<(SymbolId, i32)> {
        match operand.kind() {
            OperandKind::Symbol(symbol) => Some((symbol, 0)),
            OperandKind::Constant(id) => match self.constants[id] {
                Constant::Address { symbol, offset } => Some((symbol, offset)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The value of an integer constant, read as signed.
    #[inline]
    pub fn as_int(&self, operand: Operand) -> Option<i64> {
        match operand.kind() {
            OperandKind::Small(value) => Some(value.into()),
            OperandKind::Constant(id) => match self.constants[id] {
                Constant::Int(value) => Some(value),
                _ => None,
            },
            _ => None,
        }
    }

    /// Drops from `order` the blocks that control cannot reach. Phis are the caller's concern.
    pub fn drop_unreachable_blocks(&mut self) {
        let mut reached: IndexVec<BlockId, bool> = index_vec::index_vec![false; self.blocks.len()];
        let mut pending: Vec<BlockId> = self.labels.iter().map(|&(_, block)| block).collect();
        pending.push(self.entry());
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                self.for_each_successor(block, |next| pending.push(next));
            }
        }
        self.order.retain(|&block| reached[block]);
    }
}

/// Where the items of `list` stand in [`Function::lists`].
#[inline]
pub fn list_range(lists: &[Operand], list: ListId) -> Range<usize> {
    let length = lists[list.index()].as_small().expect("a list starts with its length");
    list.index() + 1..list.index() + 1 + length as usize
}
