//! Operands, now that their places are known, and the moves between places.

use iced_x86::OpKind;

use super::*;
use crate::ir::Type;
use crate::regalloc::{Class, INDEX, RIGHT, Value};

/// Executables start at 4 MiB, so a symbol plus or minus this much still fits in 32 unsigned bits.
const MAX_SMALL_OFFSET: u32 = 1 << 20;

impl Emitter<'_> {
    /// The register of an operand that is sure to have one.
    #[inline]
    pub fn register(&self, position: Position, place: usize) -> Reg {
        self.allocation.registers[position as usize][place].expect("the operand is in a register")
    }

    /// An instruction's right operand.
    #[inline(always)]
    pub fn right(&self, position: Position, inst: &Inst) -> Operand {
        let registers = self.allocation.registers[position as usize];
        if inst.scale != 0 {
            let name = |place: usize| registers[place].map_or(Register::None, |reg| Width::Qword.name(reg));
            return self.memory(inst.anchor, inst.offset, name(RIGHT), name(INDEX), inst.scale).into();
        }
        match registers[RIGHT] {
            Some(reg) => inst.widths[RIGHT].name(reg).into(),
            None => self.in_memory(self.allocation.location(&self.machine.code, position, RIGHT)).into(),
        }
    }

    #[inline(always)]
    pub fn memory(&self, anchor: Anchor, offset: i32, base: Register, index: Register, scale: u8) -> Memory {
        let memory = Memory { index, scale, ..Memory::at(base, offset) };
        let target = match anchor {
            Anchor::None => return memory,
            Anchor::Symbol(symbol) => Target::Symbol(symbol),
            Anchor::Constants => Target::Constants,
            Anchor::Thread => return Memory { segment: Register::FS, ..memory },
            Anchor::ThreadOffset(symbol) => return Memory { symbol: Some(Reference::ThreadOffset(symbol)), ..memory },
            Anchor::ThreadLocal(symbol) => {
                return Memory { segment: Register::FS, symbol: Some(Reference::ThreadOffset(symbol)), ..memory };
            }
            _ => {
                let (base, start) = self.frame.locate(anchor);
                return Memory { base, displacement: start.wrapping_add(offset), ..memory };
            }
        };
        let base = if (base, index) == (Register::None, Register::None) { Register::RIP } else { base };
        Memory { symbol: Some(Reference::Direct(target)), base, ..memory }
    }

    pub fn fixed(&self, anchor: Anchor, offset: i32) -> Memory {
        self.memory(anchor, offset, Register::None, Register::None, 1)
    }

    /// Where a value lies that is in no register.
    fn in_memory(&self, location: Location) -> Memory {
        match location {
            Location::Constant(value) if let Recipe::Load(_, anchor, offset) = self.machine.recipes[value] => {
                self.fixed(anchor, offset)
            }
            Location::Slot(value) => {
                // Only a block that nothing leads to can read a slot that nothing writes.
                let (base, offset) = self.frame.locate_spill(self.allocation.offset(value).unwrap_or(0));
                Memory::at(base, offset)
            }
            _ => unreachable!("the allocator leaves in memory only what can be read there"),
        }
    }

    /// Emits moves that the allocator has added.
    #[inline]
    pub fn moves(&mut self, moves: &[Move], quad: u32) {
        for step in moves {
            self.allocator_move(step, quad);
        }
    }

    pub fn allocator_move(&mut self, step: &Move, quad: u32) {
        let purpose = match (step.from, step.to) {
            (Location::Register(_), Location::Register(_)) => Purpose::Move,
            (Location::Register(_), _) => Purpose::Spill,
            (Location::Constant(_), _) => Purpose::Quad,
            _ => Purpose::Reload,
        };
        self.note(quad, purpose);
        self.perform(step);
    }

    pub fn perform(&mut self, step: &Move) {
        self.note_step(Step::Move(*step));
        let ty = spill_type(step.class);
        match (step.from, step.to) {
            (from, Location::Register(to)) => self.fetch(to, from, ty),
            (Location::Register(from), to) => {
                let width = Width::of(ty);
                let code = if ty.is_integer() { Code::Mov_rm64_r64 } else { self.sse(Sse::store(ty), width) };
                self.put(code, &[self.in_memory(to).into(), width.name(from).into()]);
            }
            _ => unreachable!("a move has a register at one end"),
        }
    }

    #[inline]
    pub fn sse(&self, op: Sse, width: Width) -> Code {
        op.at(width, self.machine.has_avx)
    }

    /// Brings a value into a register, moving at least the bytes of `ty`.
    #[inline]
    pub fn fetch(&mut self, to: Reg, from: Location, ty: Type) {
        let width = Width::of(ty).full();
        match from {
            Location::Register(from) if from == to => {}
            Location::Register(from) => {
                let code = if ty.is_integer() { MOV.store.at(width) } else { self.sse(MOVAPS, width) };
                self.put(code, &[width.name(to).into(), width.name(from).into()]);
            }
            Location::Slot(_) => self.load(to, self.in_memory(from), ty),
            Location::Constant(value) => self.make_constant(to, value),
        }
    }

    fn load(&mut self, to: Reg, from: Memory, ty: Type) {
        let width = Width::of(ty).full();
        let code = if ty.is_integer() { MOV.load.at(width) } else { self.sse(Sse::load(ty), width) };
        self.put(code, &[width.name(to).into(), from.into()]);
    }

    fn make_constant(&mut self, to: Reg, value: Value) {
        match self.machine.recipes[value] {
            Recipe::Integer(value) => self.make_integer(to, value),
            Recipe::Zeros => {
                let operands = [Width::Xmm.name(to).into(); 3];
                let count = if self.machine.has_avx { 3 } else { 2 };
                self.put(self.sse(XORPS, Width::Xmm), &operands[..count]);
            }
            Recipe::Load(ty, anchor, offset) => self.load(to, self.fixed(anchor, offset), ty),
            Recipe::Address(anchor, offset) => self.make_address(to, self.fixed(anchor, offset)),
            Recipe::FarAddress(symbol, offset) => {
                let register = Width::Qword.name(to);
                self.load(to, Memory::of(Reference::Indirect(Target::Symbol(symbol)), 0), Type::I64);
                if offset != 0 {
                    self.put(Code::Lea_r64_m, &[register.into(), Memory::at(register, offset).into()]);
                }
            }
            Recipe::None => unreachable!("a constant has a recipe"),
        }
    }

    pub fn make_integer(&mut self, to: Reg, value: i64) {
        let (dword, qword) = (Width::Dword.name(to).into(), Width::Qword.name(to).into());
        // The shortest form that will do. `xor` changes the flags, which `mov` does not.
        if value == 0 && !self.flags_are_live {
            self.put(Code::Xor_rm32_r32, &[dword, dword]);
        } else if u32::try_from(value).is_ok() {
            self.put(Code::Mov_r32_imm32, &[dword, Operand::Immediate(OpKind::Immediate32, value)]);
        } else if i32::try_from(value).is_ok() {
            self.put(Code::Mov_rm64_imm32, &[qword, Operand::Immediate(OpKind::Immediate32to64, value)]);
        } else {
            self.put(Code::Mov_r64_imm64, &[qword, Operand::Immediate(OpKind::Immediate64, value)]);
        }
    }

    fn make_address(&mut self, to: Reg, address: Memory) {
        let qword = Width::Qword.name(to).into();
        match address.symbol {
            Some(Reference::ThreadOffset(symbol)) if self.options.position_independent => {
                self.put(Code::Mov_r64_rm64, &[qword, Memory::of(Reference::IndirectThreadOffset(symbol), 0).into()]);
            }
            // A small offset cannot lead out of the low 2 GB, where a zero-extended address is right.
            Some(symbol @ Reference::Direct(_))
                if !self.options.position_independent && address.displacement.unsigned_abs() < MAX_SMALL_OFFSET =>
            {
                self.put(
                    Code::Mov_r32_imm32,
                    &[Width::Dword.name(to).into(), Operand::Address(symbol, address.displacement)],
                );
            }
            // The symbol may be in a shared library or undefined. If it is not, the linker makes this a `lea`.
            Some(Reference::Direct(target @ Target::Symbol(_)))
                if self.options.position_independent && address.displacement == 0 =>
            {
                self.put(Code::Mov_r64_rm64, &[qword, Memory::of(Reference::Indirect(target), 0).into()]);
            }
            _ => self.put(Code::Lea_r64_m, &[qword, address.into()]),
        }
    }
}

/// The type that moves all of a value of this class.
pub fn spill_type(class: Class) -> Type {
    match class {
        Class::Integer => Type::I64,
        Class::Float => Type::F64,
        Class::Vector16 => Type::I8x16,
        Class::Vector32 => Type::I8x32,
    }
}
