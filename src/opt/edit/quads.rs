//! Inserting quads and replacing values.

use std::hint::select_unpredictable;

use index_vec::IndexVec;

use crate::ir::*;
use crate::opt::variables;
use crate::source::Pos;

/// Quads waiting to be inserted. Until then, the indices of the function's quads stay valid.
#[derive(Debug, Default)]
pub struct Insertions(Vec<Insertion>);

#[derive(Clone, Copy, Debug)]
struct Insertion {
    /// The index of the quad that it goes before.
    before: u32,
    quad: Quad,
    pos: Pos,
}

impl Insertions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts `quad` before the quad at `index`, after any put there earlier. Phis go first.
    pub fn before(&mut self, index: usize, quad: Quad, pos: Pos) {
        self.0.push(Insertion { before: index as u32, quad, pos });
    }

    /// Puts `quad` last in `block`, but for the quads that end it.
    pub fn at_end(&mut self, function: &Function, block: BlockId, quad: Quad, pos: Pos) {
        self.before(function.tail_start(block), quad, pos);
    }

    /// Puts `quad` first in `block`, but for its phis and parameters.
    pub fn at_start(&mut self, function: &Function, block: BlockId, quad: Quad, pos: Pos) {
        let index = if quad.op == Op::Phi { function.blocks[block].start as usize } else { function.body_start(block) };
        self.before(index, quad, pos);
    }

    /// Puts `quad` before the quad at `index`, with that quad's position and a new result of type `ty`.
    pub fn define(&mut self, function: &mut Function, index: usize, quad: Quad, ty: Type) -> Operand {
        let result = function.new_temp(ty).into();
        self.before(index, Quad { result, ..quad }, function.positions[index]);
        result
    }

    /// [`Insertions::define`] for an op whose result has the type of its arguments.
    pub fn binary(&mut self, function: &mut Function, index: usize, op: Op, ty: Type, args: [Operand; 2]) -> Operand {
        self.define(function, index, Quad::new(op, ty, args[0], args[1], Operand::NONE), ty)
    }

    /// Writes anew each block that gains quads.
    pub fn apply(mut self, function: &mut Function) {
        if self.is_empty() {
            return;
        }
        self.0.sort_by_key(|entry| (entry.before, entry.quad.op != Op::Phi));
        let Function { quads, positions, blocks, order, .. } = function;
        for &block in order.iter() {
            let Block { start, end, .. } = blocks[block];
            let first = self.0.partition_point(|entry| entry.before < start);
            let mut entries = self.0[first..].iter().take_while(|entry| entry.before < end).peekable();
            if entries.peek().is_none() {
                continue;
            }
            blocks[block].start = quads.len() as u32;
            for index in start..end {
                while let Some(&Insertion { quad, pos, .. }) = entries.next_if(|entry| entry.before == index) {
                    quads.push(quad);
                    positions.push(pos);
                }
                if quads[index as usize].op != Op::Nop {
                    quads.push(quads[index as usize]);
                    positions.push(positions[index as usize]);
                }
            }
            blocks[block].end = quads.len() as u32;
        }
    }
}

/// Temporaries waiting to be replaced wherever they are used. A replacement may be replaced in its turn.
#[derive(Debug, Default)]
pub struct Substitution(IndexVec<TempId, Operand>);

impl Substitution {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn replace(&mut self, temp: TempId, value: Operand) {
        debug_assert!(self.resolve(value) != temp.into(), "{temp:?} would replace itself");
        if temp.index() >= self.0.len() {
            self.0.resize((temp.index() + 1).next_multiple_of(32), Operand::NONE);
        }
        self.0[temp] = value;
    }

    /// Deletes the quad at `index`, and has `value` stand for its result.
    pub fn replace_quad(&mut self, function: &mut Function, index: usize, value: Operand) {
        self.replace(function.quads[index].defined().expect("the quad defines a value"), value);
        function.quads[index] = Quad::NOP;
    }

    /// What will stand for `value`.
    #[inline]
    pub fn resolve(&mut self, value: Operand) -> Operand {
        let Some(mut last) = self.next(value) else { return value };
        while let Some(next) = self.next(last) {
            last = next;
        }
        // Path compression: each link of the chain now leads straight to its end.
        let mut link = value;
        while link != last
            && let Some(temp) = link.as_temp()
        {
            link = std::mem::replace(&mut self.0[temp], last);
        }
        last
    }

    #[inline]
    fn next(&self, value: Operand) -> Option<Operand> {
        self.0.get(value.as_temp()?).copied().filter(|next| !next.is_none())
    }

    pub fn apply(mut self, function: &mut Function) {
        if self.is_empty() {
            return;
        }
        for temp in self.0.indices() {
            self.resolve(temp.into());
        }
        // An operand that is not to be replaced looks at this last, empty entry.
        let spare = self.0.push(Operand::NONE).index();
        let replaced = |value: Operand| {
            let new = self.0.raw[value.temp_index_or(spare).min(spare)];
            select_unpredictable(new.is_none(), value, new)
        };
        variables::replace(function, |temp| replaced(temp.into()));
        // Running over the quads that are no longer in use too is quicker than following the blocks.
        for item in &mut function.lists {
            *item = replaced(*item);
        }
        for quad in &mut function.quads {
            (quad.arg1, quad.arg2) = (replaced(quad.arg1), replaced(quad.arg2));
            quad.result = select_unpredictable(quad.op.defines(), quad.result, replaced(quad.result));
        }
    }
}

/// Renumbers blocks and temporaries in order, and frees whatever is no longer part of the function.
pub fn compact(function: &mut Function) {
    let mut blocks = index_vec::index_vec![function.entry(); function.blocks.len()];
    for (place, &block) in function.order.iter().enumerate() {
        blocks[block] = BlockId::new(place);
    }
    let mut temps = index_vec::index_vec![Operand::NONE; function.temps.len()];
    let size = function.all_quads().filter(|quad| quad.op != Op::Nop).count();
    let old_temps = std::mem::replace(&mut function.temps, IndexVec::with_capacity(size));
    let old_lists = std::mem::take(&mut function.lists);
    let (mut quads, mut positions) = (Vec::with_capacity(size), Vec::with_capacity(size));
    let mut new_blocks = IndexVec::with_capacity(function.order.len());
    for &block in &function.order {
        let start = quads.len() as u32;
        for index in function.blocks[block].range().filter(|&index| function.quads[index].op != Op::Nop) {
            if let Some(temp) = function.quads[index].defined() {
                temps[temp] = function.temps.push(old_temps[temp]).into();
            }
            quads.push(function.quads[index]);
            positions.push(function.positions[index]);
        }
        new_blocks.push(Block { start, end: quads.len() as u32, ..function.blocks[block] });
    }
    let renumber = |operand: Operand| match operand.kind() {
        OperandKind::Temp(temp) => temps[temp],
        OperandKind::Block(block) => blocks[block].into(),
        _ => operand,
    };
    for quad in &mut quads {
        for field in [&mut quad.arg1, &mut quad.arg2, &mut quad.result] {
            *field = match field.as_list() {
                Some(list) => function.new_list(old_lists[list_range(&old_lists, list)].iter().copied().map(renumber)),
                None => renumber(*field),
            };
        }
    }
    for (_, block) in &mut function.labels {
        *block = blocks[*block];
    }
    function.order = new_blocks.indices().collect();
    (function.quads, function.positions, function.blocks) = (quads, positions, new_blocks);
    variables::replace(function, |temp| temps[temp]);
    variables::compact(function);
}
