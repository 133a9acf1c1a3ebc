//! The registers, and what the System V calling convention uses each for.

use iced_x86::Register;
use klc_elf::dwarf;

use crate::ir::{Type, abi};
use crate::regalloc::{Reg, RegSet};
use crate::target::Target;

pub const RAX: Reg = Reg::new(0);
pub const RCX: Reg = Reg::new(1);
pub const RDX: Reg = Reg::new(2);
pub const RBX: Reg = Reg::new(3);
pub const RSP: Reg = Reg::new(4);
pub const RBP: Reg = Reg::new(5);
pub const RSI: Reg = Reg::new(6);
pub const RDI: Reg = Reg::new(7);
pub const R8: Reg = Reg::new(8);
pub const R9: Reg = Reg::new(9);
pub const R10: Reg = Reg::new(10);
pub const R11: Reg = Reg::new(11);

pub const fn xmm(number: u8) -> Reg {
    Reg::new(16 + number)
}

pub const ALLOCATABLE: RegSet = RegSet(!RegSet::of(&[RSP]).0);
pub const CALLEE_SAVED: RegSet = RegSet::of(&[RBX, RBP, Reg::new(12), Reg::new(13), Reg::new(14), Reg::new(15)]);
/// Results, divisions and shifts need these.
pub const OFTEN_PINNED: RegSet = RegSet::of(&[RAX, RCX, RDX, xmm(0), xmm(1)]);
pub const INTEGER_ARGUMENTS: [Reg; abi::INTEGER_REGISTERS as usize] = [RDI, RSI, RDX, RCX, R8, R9];
pub const VECTOR_ARGUMENTS: u8 = abi::VECTOR_REGISTERS as u8;
/// System V has the first two. The others are for calls within a program.
pub const INTEGER_RESULTS: [Reg; 4] = [RAX, RDX, RCX, RSI];
pub const SYSCALL_ARGUMENTS: [Reg; 6] = [RDI, RSI, RDX, R10, R8, R9];
pub const SYSCALL_CLOBBERS: RegSet = RegSet::of(&[RAX, RCX, R11]);

const _: () = assert!(ALLOCATABLE.0.count_ones() == Target::INTEGER_REGISTERS + Target::VECTOR_REGISTERS);
const _: () = assert!(CALLEE_SAVED.0.count_ones() == Target::CALLEE_SAVED_REGISTERS);

/// The alignment of the stack at a call (System V AMD64 ABI, 3.2.2).
pub const STACK_ALIGN: u32 = 16;

/// How much of a register an instruction names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Byte,
    Word,
    Dword,
    Qword,
    Xmm,
    Ymm,
}

impl Width {
    /// The width that holds exactly this type.
    #[inline]
    pub fn of(ty: Type) -> Width {
        match ty {
            Type::I8 => Width::Byte,
            Type::I16 => Width::Word,
            Type::I32 => Width::Dword,
            Type::I64 => Width::Qword,
            _ if ty >= Type::I8x32 => Width::Ymm,
            _ => Width::Xmm,
        }
    }

    /// The width to compute in: writing less than 32 bits would wait for the register's old value.
    #[inline]
    pub fn full(self) -> Width {
        self.max(Width::Dword)
    }

    /// The register's name at this width.
    #[inline]
    pub fn name(self, reg: Reg) -> Register {
        use Register::*;
        static NAMES: [[Register; 16]; 6] = [
            [AL, CL, DL, BL, SPL, BPL, SIL, DIL, R8L, R9L, R10L, R11L, R12L, R13L, R14L, R15L],
            [AX, CX, DX, BX, SP, BP, SI, DI, R8W, R9W, R10W, R11W, R12W, R13W, R14W, R15W],
            [EAX, ECX, EDX, EBX, ESP, EBP, ESI, EDI, R8D, R9D, R10D, R11D, R12D, R13D, R14D, R15D],
            [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15],
            [XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7, XMM8, XMM9, XMM10, XMM11, XMM12, XMM13, XMM14, XMM15],
            [YMM0, YMM1, YMM2, YMM3, YMM4, YMM5, YMM6, YMM7, YMM8, YMM9, YMM10, YMM11, YMM12, YMM13, YMM14, YMM15],
        ];
        NAMES[self as usize][reg.index() % 16]
    }
}

/// The integer registers in the order in which DWARF numbers them, which is not the processor's.
const DWARF_ORDER: [Register; 16] = {
    use Register::*;
    [RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP, R8, R9, R10, R11, R12, R13, R14, R15]
};

pub fn to_dwarf(register: Register) -> dwarf::Register {
    let number = DWARF_ORDER.iter().position(|&listed| listed == register);
    dwarf::Register(number.expect("frames use only whole integer registers") as u16)
}

/// The register that a row of a frame names.
pub fn from_dwarf(register: dwarf::Register) -> Register {
    DWARF_ORDER[usize::from(register.0)]
}

/// Where an argument or parameter travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Register(Reg),
    /// This many bytes above the stack pointer at the call.
    Stack(i32),
}

/// Hands out the places of arguments in order (System V AMD64 ABI, 3.2.3).
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments {
    pub integers: u8,
    pub vectors: u8,
    pub stack_size: u32,
}

impl Arguments {
    #[inline]
    pub fn next(&mut self, ty: Type) -> Passing {
        if ty.is_integer() {
            if let Some(&reg) = INTEGER_ARGUMENTS.get(usize::from(self.integers)) {
                self.integers += 1;
                return Passing::Register(reg);
            }
        } else if ty != Type::F80 && self.vectors < VECTOR_ARGUMENTS {
            self.vectors += 1;
            return Passing::Register(xmm(self.vectors - 1));
        }
        Passing::Stack(self.next_bytes(ty.size(), ty.size().next_power_of_two()))
    }

    pub fn next_bytes(&mut self, size: u32, align: u32) -> i32 {
        let offset = self.stack_size.next_multiple_of(align.max(8));
        self.stack_size = offset + size.next_multiple_of(8);
        offset as i32
    }
}

/// Hands out the registers of results in order.
#[derive(Default)]
pub struct Results {
    integers: usize,
    vectors: u8,
}

impl Results {
    #[inline]
    pub fn next(&mut self, ty: Type) -> Reg {
        if ty.is_integer() {
            self.integers += 1;
            INTEGER_RESULTS[self.integers - 1]
        } else {
            self.vectors += 1;
            xmm(self.vectors - 1)
        }
    }
}
