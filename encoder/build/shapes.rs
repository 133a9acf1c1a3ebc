//! The ways to write the operands of one encoding.

use std::fmt;

use iced_x86::{Code, CpuidFeature, Mnemonic, OpCodeOperandKind as Kind, Register};

/// An encoding, and where the text has each of its operands. It is printed as a `Form`.
#[derive(Clone)]
pub struct Shape {
    code: Code,
    encodes_32_bits: bool,
    kinds: Vec<Kind>,
    /// For each operand, its place among those that are written, in Intel's order; `None` if it is left out.
    places: Vec<Option<usize>>,
    implied_number: u8,
    /// Registers that the encoding implies, and that the text names after the operands.
    trailing: Vec<Register>,
}

impl Shape {
    /// Every operand written, in order.
    pub fn whole(code: Code) -> Shape {
        let kinds = code.op_code().op_kinds().to_vec();
        let places = (0..kinds.len()).map(Some).collect();
        let encodes_32_bits = needs_no_size_prefix(code);
        let code = if encodes_32_bits { twin_of_32_bits(code) } else { code };
        Shape { code, encodes_32_bits, kinds, places, implied_number: 1, trailing: Vec::new() }
    }

    pub fn without(&self, is_left_out: impl Fn(Kind) -> bool) -> Shape {
        let (mut places, mut written) = (Vec::new(), 0..);
        for &kind in &self.kinds {
            places.push(if is_left_out(kind) { None } else { written.next() });
        }
        Shape { places, ..self.clone() }
    }

    /// With the immediate in the mnemonic, as `cmpltps` is `cmpps` with 1.
    pub fn implying(&self, implied_number: u8) -> Shape {
        Shape { implied_number, ..self.without(|kind| kind == Kind::imm8) }
    }

    /// With an operand that takes less than the encoding does.
    pub fn restricted(&self, from: Kind, to: Kind) -> Shape {
        let kinds = self.kinds.iter().map(|&kind| if kind == from { to } else { kind }).collect();
        Shape { kinds, ..self.clone() }
    }

    fn followed_by(&self, registers: &[Register]) -> Shape {
        Shape { trailing: registers.to_vec(), ..self.clone() }
    }

    pub fn is_branch(&self) -> bool {
        matches!(self.kinds.first(), Some(Kind::br64_1 | Kind::br64_4 | Kind::xbegin_4))
    }

    fn placed(&self, places: &[usize]) -> Shape {
        Shape { places: places.iter().copied().map(Some).collect(), ..self.clone() }
    }
}

pub fn is_far(code: Code) -> bool {
    code.is_call_far_indirect() || code.is_jmp_far_indirect()
}

pub fn is_string_memory(kind: Kind) -> bool {
    matches!(kind, Kind::seg_rSI | Kind::es_rDI)
}

pub fn shapes(code: Code) -> Vec<Shape> {
    use Mnemonic::*;
    let whole = Shape::whole(code);
    let is_accumulator = |kind| matches!(kind, Kind::al | Kind::ax | Kind::eax | Kind::rax);
    let address = if code.op_code().address_size() == 32 { Register::EAX } else { Register::RAX };
    let mut shapes = vec![whole.clone()];
    match (code.mnemonic(), &whole.kinds[..]) {
        (_, [Kind::seg_rDI, ..]) => return vec![whole.without(|kind| kind == Kind::seg_rDI)],
        (Xlatb, _) => shapes.push(whole.without(|_| true)),
        (_, [_, Kind::imm8_const_1]) => shapes.push(whole.without(|kind| kind == Kind::imm8_const_1)),
        (Shld | Shrd, [_, _, Kind::cl]) => shapes.push(whole.without(|kind| kind == Kind::cl)),
        (Imul, [_, _, _]) => shapes.push(whole.placed(&[0, 0, 1])),
        (Xchg, _) | (Test, [_, Kind::r8_reg | Kind::r16_reg | Kind::r32_reg | Kind::r64_reg]) => {
            shapes.push(whole.placed(&[1, 0]));
        }
        (Blendvps | Blendvpd | Pblendvb | Sha256rnds2, _) => shapes.push(whole.followed_by(&[Register::XMM0])),
        (Monitor | Monitorx, _) => shapes.push(whole.followed_by(&[address, Register::ECX, Register::EDX])),
        (Mwait, _) => shapes.push(whole.followed_by(&[Register::EAX, Register::ECX])),
        (Mwaitx, _) => shapes.push(whole.followed_by(&[Register::EAX, Register::ECX, Register::EBX])),
        (Clzero, _) => shapes.push(whole.followed_by(&[address])),
        // Whatever the size of the operands, these store 16 bits in memory.
        (Sldt | Str | Smsw, [Kind::r16_or_mem]) | (Mov, [Kind::r16_or_mem, Kind::seg_reg]) => {
            let in_memory = Shape { code: twin_of_32_bits(code), ..whole.restricted(Kind::r16_or_mem, Kind::mem) };
            return vec![whole.restricted(Kind::r16_or_mem, Kind::r16_rm), in_memory];
        }
        (Fnstsw | Fstsw, [Kind::ax]) => shapes.push(whole.without(is_accumulator)),
        (
            Faddp | Fmulp | Fsubp | Fsubrp | Fdivp | Fdivrp | Fxch | Fcom | Fcomp | Fucom | Fucomp | Fcomi | Fcomip
            | Fucomi | Fucomip,
            [_, _],
        ) => shapes.extend([whole.without(|kind| kind == Kind::st0), whole.without(|_| true)]),
        (_, [Kind::st0, Kind::sti_opcode]) => shapes.push(whole.without(|kind| kind == Kind::st0)),
        (_, kinds) if code.is_string_instruction() && kinds.iter().copied().any(is_accumulator) => {
            shapes.extend([whole.without(is_accumulator), whole.without(is_string_memory)]);
        }
        _ => {}
    }
    shapes
}

/// Writing a 32-bit register clears the upper half, and a selector has 16 bits in any register. So these do the same
/// without the prefix for their operand's size.
fn needs_no_size_prefix(code: Code) -> bool {
    use Mnemonic::*;
    match code.mnemonic() {
        Movmskps | Movmskpd | Pmovmskb | Pextrb | Pextrw | Pinsrb | Pinsrw | Extractps => true,
        Vmovmskps | Vmovmskpd | Vpmovmskb | Vpextrb | Vpextrw | Vpinsrb | Vpinsrw | Vextractps => true,
        Tpause | Umwait | Lldt | Lmsw | Ltr | Verr | Verw | Lkgs => true,
        Sldt | Str => code.op_code().operand_size() == 64,
        _ => matches!(code, Code::Mov_r64m16_Sreg | Code::Mov_Sreg_r64m16 | Code::Mov_Sreg_rm16),
    }
}

fn twin_of_32_bits(code: Code) -> Code {
    let name = format!("{code:?}").replace("r64m32", "rm32").replace("r64", "r32").replace("_rm16", "_r32m16");
    Code::values().find(|twin| format!("{twin:?}") == name).expect("there is a 32-bit form")
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use CpuidFeature::{AVX_IFMA, AVX_VNNI};
        let info = self.code.op_code();
        write!(f, "Form {{ code: Code::{:?}, slots: [", self.code)?;
        for number in 0..5 {
            let kind = self.kinds.get(number).copied().unwrap_or(Kind::None);
            match self.places.get(number) {
                Some(Some(place)) => write!(f, "Slot {{ kind: Kind::{kind:?}, place: {place} }}, ")?,
                _ => write!(f, "Slot {{ kind: Kind::{kind:?}, place: IMPLIED }}, ")?,
            }
        }
        let name = format!("{:?}", self.code);
        let takes_any_size = name.starts_with("Prefetch") || name.starts_with("Cl") || name.starts_with("Invlpg");
        let is_also_avx512 = self.code.cpuid_features().iter().any(|it| matches!(it, AVX_VNNI | AVX_IFMA))
            || self.code.mnemonic() == Mnemonic::Vcvtneps2bf16;
        let flags = [
            ("Form::LOCKS", info.can_use_lock_prefix()),
            ("Form::IS_DEFAULT_SIZE", info.default_op_size64() && info.operand_size() != 16),
            ("Form::ENCODES_32_BITS", self.encodes_32_bits),
            ("Form::NEEDS_VEX_PREFIX", is_also_avx512),
        ];
        let flags: Vec<&str> = flags.iter().filter(|flag| flag.1).map(|flag| flag.0).collect();
        write!(f, "], trailing: [")?;
        for number in 0..3 {
            write!(f, "Register::{:?}, ", self.trailing.get(number).copied().unwrap_or_default())?;
        }
        write!(
            f,
            "], count: {}, written: {}, implied_number: {}, memory_size: {}, flags: {} }}",
            self.kinds.len(),
            self.places.iter().flatten().max().map_or(0, |last| last + 1) + self.trailing.len(),
            self.implied_number,
            if takes_any_size { 0 } else { info.memory_size().size() },
            if flags.is_empty() { "0".to_owned() } else { flags.join(" | ") },
        )
    }
}
