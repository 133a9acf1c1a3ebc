//! Where each variable is, at each byte of optimised code.
//!
//! A quad's [moment](crate::ir::Moment) says which temporaries the variables are, selection says which values those
//! are, and [`Whereabouts`] says where those are. Emission leaves a trail of [`Step`]s, which is followed here.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use klc_elf::dwarf::{self, Base, FramePlace, Located, Part};
use smallvec::SmallVec;

use super::record::Note;
use super::*;
use crate::ir::{Binding, BindingId, Held, State, Tracking, VariableId};
use crate::regalloc::{Cell, Class, ConstraintKind, Contents, LEFT, RESULT, RegSet, Value, Whereabouts};

/// How far back a temporary that is nowhere is traced, to one that differs from it by a constant.
const MAX_TRACED: usize = 4;

/// What the code from some place on does.
#[derive(Clone, Copy)]
pub enum Step {
    /// It belongs to this quad.
    Quad(u32),
    /// It is reached from the start of a block, from the end of one, or from a check that has failed.
    Start(BlockNumber),
    End(BlockNumber),
    Exit(Position),
    Move(Move),
    Inst(Position),
    /// It overwrites these registers.
    Clobber(RegSet),
}

/// One way to find what a binding holds: `addend` more than this.
#[derive(Clone, Copy)]
enum Source {
    Value(Value, i64),
    Fixed(Base, i64),
}

struct Locator<'a> {
    emitter: &'a Emitter<'a>,
    tracking: &'a Tracking,
    sources: IndexVec<BindingId, SmallVec<[Source; 2]>>,
    found: IndexVec<VariableId, Vec<Located>>,
    /// Scratch: what is found at one place. A variable with a stale slot is there with no part.
    parts: Vec<(VariableId, Option<Part>)>,
}

impl Emitter<'_> {
    /// The places of each variable in `size` bytes of code. A place with no parts says that its slot is out of date.
    pub fn locate_variables(
        &self,
        input: &Input,
        tracking: &Tracking,
        size: u32,
    ) -> IndexVec<VariableId, Vec<Located>> {
        let sources: IndexVec<BindingId, _> =
            tracking.bindings.iter().map(|&binding| self.sources_of(input, binding)).collect();
        let mut is_wanted = index_vec![false; self.machine.code.values.len()];
        for source in sources.iter().flatten() {
            if let &Source::Value(value, _) = source {
                is_wanted[value] = true;
            }
        }
        let found = index_vec![Vec::new(); self.function.variables.len()];
        let mut locator = Locator { emitter: self, tracking, sources, found, parts: Vec::new() };
        locator.follow(
            &self.buffers.notes.steps,
            &Whereabouts::new(&self.machine.code, self.allocation, &is_wanted),
            size,
        );
        locator.found
    }

    fn sources_of(&self, input: &Input, mut binding: Binding) -> SmallVec<[Source; 2]> {
        let mut sources = SmallVec::new();
        for _ in 0..MAX_TRACED {
            let Held::Temp(temp) = binding.held else { break };
            let Some((definition, value)) = input.tables.find(temp) else { break };
            if input.tables.is_whole(temp, self.function.temps[temp].ty.bits()) {
                sources.extend(self.source_of(value, binding.addend));
            }
            let Some(earlier) = binding.salvaged(self.function, &self.function.quads[definition]) else { break };
            binding = earlier;
        }
        let base = match binding.held {
            Held::Zero => Some(Base::Zero),
            Held::Symbol(symbol) => Some(Base::Symbol(klc_elf::SymbolId::new(symbol.index()))),
            Held::Slot(slot) => self.slot_place(slot).map(|place| Base::FrameAddress(place.in_frame())),
            Held::Temp(_) | Held::Unknown | Held::Stale => None,
        };
        sources.extend(base.map(|base| Source::Fixed(base, binding.addend)));
        sources
    }

    fn source_of(&self, value: Value, addend: i64) -> Option<Source> {
        let incoming = |offset| FramePlace { offset, align: 1 };
        let class = self.machine.code.values[value].class;
        match self.machine.recipes[value] {
            _ if !value.is_some() || class == Class::Vector32 || class != Class::Integer && addend != 0 => None,
            Recipe::None => Some(Source::Value(value, addend)),
            Recipe::Load(_, Anchor::Incoming, offset) => Some(Source::Fixed(Base::Frame(incoming(offset)), addend)),
            Recipe::Address(Anchor::Incoming, offset) => {
                Some(Source::Fixed(Base::FrameAddress(incoming(offset)), addend))
            }
            _ => None,
        }
    }

    /// Whether an instruction of the machine code is sure to be one of the processor's, and no call.
    fn is_indivisible(&self, position: Position) -> bool {
        let registers = self.allocation.registers[position as usize];
        match self.machine.insts[position as usize].form {
            Form::Load | Form::ThreeOperand | Form::Produce => true,
            Form::Binary | Form::Unary | Form::Add | Form::ConditionalMove => registers[RESULT] == registers[LEFT],
            _ => false,
        }
    }
}

impl Locator<'_> {
    fn follow(&mut self, steps: &[Note<Label, Step>], whereabouts: &Whereabouts, size: u32) {
        let (emitter, code) = (self.emitter, &self.emitter.machine.code);
        let (mut contents, mut state) = (whereabouts.at_start(0), State::default());
        let mut at_checks: FxHashMap<Position, Contents> = FxHashMap::default();
        let ends = steps.iter().skip(1).map(|next| emitter.offset(next.from)).chain([size]);
        for (note, end) in steps.iter().zip(ends) {
            let mut bytes = emitter.offset(note.from)..end;
            let mut clobbers = RegSet::EMPTY;
            match note.fact {
                Step::Quad(quad) => state = self.tracking.moments[quad as usize].state,
                Step::Start(block) => contents = whereabouts.at_start(block),
                Step::End(block) => contents = whereabouts.at_end(block),
                Step::Exit(position) => contents = at_checks[&position].clone(),
                Step::Inst(position) if code.constraint(code.inst(position)).kind == ConstraintKind::SideExit => {
                    at_checks.insert(position, contents.clone());
                }
                Step::Inst(position) if !emitter.is_indivisible(position) => {
                    clobbers = whereabouts.written_by(position)
                }
                Step::Clobber(registers) => clobbers = registers,
                Step::Inst(_) | Step::Move(_) => {}
            }
            // A debugger looks for a caller's variables at the last byte of the call. So what a step overwrites is to
            // be found only at its first byte, where it has not begun.
            if !clobbers.is_empty() {
                let before = contents.clone();
                if contents.clobber(clobbers) && !bytes.is_empty() {
                    self.record(state, &before, bytes.start..bytes.start + 1);
                    bytes.start += 1;
                }
            }
            self.record(state, &contents, bytes);
            match note.fact {
                Step::Move(step) => whereabouts.run_move(&step, &mut contents),
                Step::Inst(position) => whereabouts.run_inst(position, &mut contents),
                _ => {}
            }
        }
    }

    fn record(&mut self, state: State, contents: &Contents, bytes: Range<u32>) {
        if bytes.is_empty() {
            return;
        }
        self.parts.clear();
        for &id in self.tracking.members(state) {
            let Binding { variable, offset, size, held, .. } = self.tracking.bindings[id];
            if held == Held::Stale {
                self.parts.push((variable, None));
            } else if offset + size <= self.emitter.function.variables[variable].size
                && let Some((base, addend)) = self.find(id, contents)
            {
                self.parts.push((variable, Some(Part { offset, size, base, addend })));
            }
        }
        self.parts.sort_unstable_by_key(|(variable, part)| (*variable, part.map(|part| part.offset)));
        for group in self.parts.chunk_by(|a, b| a.0 == b.0) {
            let parts = || group.iter().map_while(|&(_, part)| part);
            let places = &mut self.found[group[0].0];
            match places.last_mut() {
                Some(last) if last.code.end == bytes.start && parts().eq(last.parts.iter().copied()) => {
                    last.code.end = bytes.end;
                }
                _ => places.push(Located { code: bytes.clone(), parts: parts().collect() }),
            }
        }
    }

    fn find(&self, id: BindingId, contents: &Contents) -> Option<(Base, i64)> {
        // The cell that is likely to keep the value longest makes for the shortest lists.
        let brevity = |cell: &Cell| match *cell {
            Cell::Spill(_) => 0,
            Cell::Register(reg) if CALLEE_SAVED.contains(reg) => 1,
            Cell::Register(_) => 2,
        };
        self.sources[id].iter().find_map(|&source| match source {
            Source::Fixed(base, addend) => Some((base, addend)),
            Source::Value(value, addend) => Some((self.base_of(contents.cells_of(value).min_by_key(brevity)?), addend)),
        })
    }

    fn base_of(&self, cell: Cell) -> Base {
        let frame = self.emitter.frame;
        match cell {
            Cell::Register(reg) if RegSet::INTEGER.contains(reg) => Base::Register(to_dwarf(Width::Qword.name(reg))),
            Cell::Register(reg) => {
                Base::Register(dwarf::Register(dwarf::X86_64::XMM0.0 + (reg.index() - xmm(0).index()) as u16))
            }
            Cell::Spill(offset) => {
                let offset = frame.locate_spill(offset).1.wrapping_sub(frame.base_depth as i32);
                Base::Frame(FramePlace { offset, align: 1 })
            }
        }
    }
}
