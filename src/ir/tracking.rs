//! What the source's variables hold at each quad of a function that is optimised with `-g`.
//!
//! Nothing is added to the code, so no pass can act differently. Instead a quad's position stands for a [`Moment`] of
//! the source program, with the value that each variable has there:
//!
//! ```text
//! y = x + 1;         t2 = add t1, 1       line 1: x is t1
//! x = 7;
//! return x * y;      t3 = mul 7, t2       line 3: x is 7, y is t2
//! ```
//!
//! Every pass keeps positions with their quads, so a moment stays true however the code around it changes. It names
//! temporaries without keeping them alive: a variable whose temporary has gone is "optimized out", and is never stale.
//! `opt/variables` keeps the names up to date.
//!
//! These are the *frame states* of just-in-time compilers: Duboscq and others, "An Intermediate Representation for
//! Speculative Optimizations in a Dynamic Compiler" (2013).

use index_vec::IndexVec;

use super::*;
use crate::source::Pos;

index_vec::define_index_type! {
    /// A [`Binding`] of one function.
    pub struct BindingId = u32;
}

index_vec::define_index_type! {
    /// An [`InlinedCall`] of one function.
    pub struct CallId = u32;
}

#[derive(Clone, Debug, Default)]
pub struct Tracking {
    /// The values of the variables that a front end gave no slot, until the optimiser has put them in moments.
    pub assignments: Vec<Assignment>,
    /// In the optimiser, what positions [stand for](Pos::as_moment). After it, one for each quad.
    pub moments: Vec<Moment>,
    pub bindings: IndexVec<BindingId, Binding>,
    /// What each [`State`] is a range of.
    pub members: Vec<BindingId>,
    /// Each comes after its parent.
    pub calls: IndexVec<CallId, InlinedCall>,
    /// The call that brought in each variable. It is empty while there are only the function's own.
    pub owners: IndexVec<VariableId, Option<CallId>>,
}

/// A point in a run of the source program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// The position that the quad would have if nothing were tracked.
    pub pos: Pos,
    /// The place in the source of the function that `call` calls, or else of the function itself.
    pub source: Pos,
    pub call: Option<CallId>,
    pub state: State,
    /// The quad runs at another time than the rest of its line, so a debugger should not stop at it.
    pub is_moved: bool,
}

/// The bindings that hold at a moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    start: u32,
    end: u32,
}

/// Says that `size` bytes of a variable, from `offset` on, are the low bytes of `held + addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub variable: VariableId,
    pub offset: u32,
    pub size: u32,
    pub held: Held,
    pub addend: i64,
}

/// An operand, in a form that needs nothing of the constant pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    Temp(TempId),
    /// The addend is all there is.
    Zero,
    /// The address of a slot, or of a symbol.
    Slot(SlotId),
    Symbol(SymbolId),
    Unknown,
    /// The variable has a slot, but a store to it has been dropped or put off.
    Stale,
}

/// A binding that holds from just before the quad at `index`.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub index: usize,
    pub binding: Binding,
}

/// A call that has been replaced by the body of its callee.
#[derive(Clone, Debug)]
pub struct InlinedCall {
    /// The call whose body this one was in.
    pub parent: Option<CallId>,
    pub source: Pos,
    pub callee: SymbolId,
    pub callee_pos: Pos,
    pub callee_name: DebugName,
}

impl Binding {
    /// Says that the part of `variable` at `offset` is `value`, of type `ty`.
    pub fn new(function: &Function, variable: VariableId, offset: u32, ty: Type, value: Operand) -> Binding {
        Binding { variable, offset, size: ty.size(), held: Held::Unknown, addend: 0 }.holding(function, value)
    }

    /// The same binding, with `value` for what it holds.
    pub fn holding(self, function: &Function, value: Operand) -> Binding {
        let (held, more) = if let Some(temp) = value.as_temp() {
            (Held::Temp(temp), 0)
        } else if let Some(slot) = value.as_slot() {
            (Held::Slot(slot), 0)
        } else if let Some((symbol, offset)) = function.as_address(value) {
            (Held::Symbol(symbol), offset.into())
        } else if let Some(bits) = function.bits_of(Type::I64, value).filter(|_| self.size <= 8) {
            (Held::Zero, bits as i64)
        } else {
            (Held::Unknown, 0)
        };
        Binding { held, addend: self.addend.wrapping_add(more), ..self }
    }

    /// The same fact in terms of an operand of `definition`, which defines the temporary that is held. A variable can
    /// so outlive its temporary, as a counter does that has been widened.
    pub fn salvaged(self, function: &Function, definition: &Quad) -> Option<Binding> {
        let more = match definition.op {
            Op::Copy | Op::Bitcast | Op::IntToPointer | Op::PointerToInt => 0,
            _ if !definition.ty.is_integer() => return None,
            Op::Truncate => 0,
            Op::SignExtend | Op::ZeroExtend if self.size <= definition.ty.size() => 0,
            Op::Add => function.as_int(definition.arg2)?,
            Op::Sub => function.as_int(definition.arg2)?.wrapping_neg(),
            _ => return None,
        };
        Some(Binding { addend: self.addend.wrapping_add(more), ..self }.holding(function, definition.arg1))
    }
}

impl State {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Tracking {
    pub fn members(&self, state: State) -> &[BindingId] {
        &self.members[state.range()]
    }

    pub fn new_state(&mut self, members: &[BindingId]) -> State {
        let start = self.members.len() as u32;
        self.members.extend(members);
        State { start, end: self.members.len() as u32 }
    }

    /// A position that stands for `moment`.
    pub fn new_moment(&mut self, moment: Moment) -> Pos {
        if self.moments.last() != Some(&moment) {
            self.moments.push(moment);
        }
        Pos::moment(self.moments.len() - 1)
    }

    /// The moment at any position of `function`, from which this may have been taken out.
    pub fn moment_at(&self, function: &Function, pos: Pos) -> Moment {
        match pos.as_moment() {
            Some(index) => self.moments[index],
            None => {
                Moment { pos, source: function.source_of(pos), call: None, state: State::default(), is_moved: false }
            }
        }
    }

    pub fn owner(&self, variable: VariableId) -> Option<CallId> {
        self.owners.get(variable).copied().flatten()
    }
}

impl Builder {
    /// Says that from here on the part of `variable` at `offset` is `value + addend`, if variables are tracked.
    pub fn assign(&mut self, variable: VariableId, offset: u32, ty: Type, value: Operand, addend: i64) {
        let binding = Binding::new(&self.function, variable, offset, ty, value);
        let (index, is_open) = (self.function.quads.len(), self.is_open());
        if is_open && let Some(tracking) = &mut self.function.tracking {
            let binding = Binding { addend: binding.addend.wrapping_add(addend), ..binding };
            tracking.assignments.push(Assignment { index, binding });
        }
    }
}
