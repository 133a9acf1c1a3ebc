//! The names of registers.

use iced_x86::Register;

/// The register with this name, in either case and without a `%`. `st` is the top of the x87 stack.
pub fn register_named(name: &[u8]) -> Option<Register> {
    let mut lower = [0; 5];
    let lower = lower.get_mut(..name.len())?;
    for (to, from) in lower.iter_mut().zip(name) {
        *to = from.to_ascii_lowercase();
    }
    match &*lower {
        [b'r', b'0'..=b'9', ..] => numbered_general(&lower[1..]),
        b"rip" => Some(Register::RIP),
        b"eip" => Some(Register::EIP),
        &[b'r', a, b] => Some(Register::RAX + first_eight([a, b])?),
        &[b'e', a, b] => Some(Register::EAX + first_eight([a, b])?),
        [b'x', b'm', b'm', digits @ ..] => Some(Register::XMM0 + number_below(32, digits)?),
        [b'y', b'm', b'm', digits @ ..] => Some(Register::YMM0 + number_below(32, digits)?),
        [b'z', b'm', b'm', digits @ ..] => Some(Register::ZMM0 + number_below(32, digits)?),
        [b'm', b'm', digits @ ..] => Some(Register::MM0 + number_below(8, digits)?),
        [b'c', b'r', digits @ ..] => Some(Register::CR0 + number_below(16, digits)?),
        [b'd', b'r' | b'b', digits @ ..] => Some(Register::DR0 + number_below(16, digits)?),
        &[a, b'l'] => Some(Register::AL + first_eight([a, b'x'])?),
        &[a, b'h'] => Some(Register::AH + first_eight([a, b'x'])?),
        &[a, b @ (b'p' | b'i'), b'l'] => Some(Register::AH + first_eight([a, b])?),
        &[a, b's'] => Some(Register::ES + b"ecsdfg".iter().position(|&letter| letter == a)? as u32),
        b"st" => Some(Register::ST0),
        &[a, b] => Some(Register::AX + first_eight([a, b])?),
        _ => None,
    }
}

/// The number of one of the registers that the 8086 had.
fn first_eight(name: [u8; 2]) -> Option<u32> {
    const NAMES: [[u8; 2]; 8] = [*b"ax", *b"cx", *b"dx", *b"bx", *b"sp", *b"bp", *b"si", *b"di"];
    Some(NAMES.iter().position(|&known| known == name)? as u32)
}

/// After the `r` of `r8` to `r15`, or of their parts.
fn numbered_general(name: &[u8]) -> Option<Register> {
    let (first, digits) = match name {
        [digits @ .., b'd'] => (Register::R8D, digits),
        [digits @ .., b'w'] => (Register::R8W, digits),
        [digits @ .., b'b' | b'l'] => (Register::R8L, digits),
        digits => (Register::R8, digits),
    };
    Some(first + number_below(16, digits)?.checked_sub(8)?)
}

fn number_below(limit: u32, digits: &[u8]) -> Option<u32> {
    let number = match *digits {
        [units @ b'0'..=b'9'] => units - b'0',
        [tens @ b'1'..=b'9', units @ b'0'..=b'9'] => 10 * (tens - b'0') + units - b'0',
        _ => return None,
    };
    if u32::from(number) < limit { Some(number.into()) } else { None }
}

/// Whether only AVX-512 can name it.
pub fn is_avx512(register: Register) -> bool {
    register.is_vector_register() && (register.is_zmm() || register.number() >= 16)
}

/// The name that messages use.
pub fn name_of(register: Register) -> String {
    let name = format!("{register:?}").to_lowercase();
    if (Register::R8L..=Register::R15L).contains(&register) { name.replace('l', "b") } else { name }
}

/// The number that DWARF knows a register by (psABI, figure 3.36).
pub fn dwarf_number(register: Register) -> Option<u64> {
    const GENERAL: [u8; 16] = [0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15];
    let number = register.number() as u64;
    Some(match register {
        Register::RIP => 16,
        _ if register.is_gpr64() => GENERAL[register.number()].into(),
        _ if register.is_xmm() || register.is_ymm() => 17 + number,
        _ if register.is_st() => 33 + number,
        _ if register.is_mm() => 41 + number,
        _ if register.is_segment_register() => 50 + number,
        _ => return None,
    })
}
