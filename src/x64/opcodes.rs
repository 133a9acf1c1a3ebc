//! Families of iced's opcodes, so that selection can pick one by width.

use iced_x86::Code::{self, *};
use iced_x86::{ConditionCode, OpKind};

use super::registers::Width;
use crate::ir::Type;

/// One instruction at 8, 16, 32 and 64 bits.
#[derive(Clone, Copy)]
pub struct ByWidth([Code; 4]);

impl ByWidth {
    #[inline]
    pub fn at(self, width: Width) -> Code {
        // The remainder changes nothing for an integer, but saves a bounds check.
        self.0[width as usize % 4]
    }
}

/// A two-operand integer instruction, in each of its encodings.
pub struct Alu {
    /// `op r, r/m`
    pub load: ByWidth,
    /// `op r/m, r`
    pub store: ByWidth,
    immediate: ByWidth,
    /// With a sign-extended byte, if it has that form.
    short: Option<ByWidth>,
    pub commutes: bool,
}

impl Alu {
    /// The shortest encoding of `op r/m, value`, and the kind of its immediate.
    #[inline]
    pub fn with_immediate(&self, width: Width, value: i32) -> (Code, OpKind) {
        use OpKind::*;
        let (codes, kinds) = match self.short {
            Some(short) if i8::try_from(value).is_ok() => {
                (short, [Immediate8, Immediate8to16, Immediate8to32, Immediate8to64])
            }
            _ => (self.immediate, [Immediate8, Immediate16, Immediate32, Immediate32to64]),
        };
        (codes.at(width), kinds[width as usize % 4])
    }
}

pub static ADD: Alu = Alu {
    load: ByWidth([Add_r8_rm8, Add_r16_rm16, Add_r32_rm32, Add_r64_rm64]),
    store: ByWidth([Add_rm8_r8, Add_rm16_r16, Add_rm32_r32, Add_rm64_r64]),
    immediate: ByWidth([Add_rm8_imm8, Add_rm16_imm16, Add_rm32_imm32, Add_rm64_imm32]),
    short: Some(ByWidth([Add_rm8_imm8, Add_rm16_imm8, Add_rm32_imm8, Add_rm64_imm8])),
    commutes: true,
};
pub static SUB: Alu = Alu {
    load: ByWidth([Sub_r8_rm8, Sub_r16_rm16, Sub_r32_rm32, Sub_r64_rm64]),
    store: ByWidth([Sub_rm8_r8, Sub_rm16_r16, Sub_rm32_r32, Sub_rm64_r64]),
    immediate: ByWidth([Sub_rm8_imm8, Sub_rm16_imm16, Sub_rm32_imm32, Sub_rm64_imm32]),
    short: Some(ByWidth([Sub_rm8_imm8, Sub_rm16_imm8, Sub_rm32_imm8, Sub_rm64_imm8])),
    commutes: false,
};
pub static AND: Alu = Alu {
    load: ByWidth([And_r8_rm8, And_r16_rm16, And_r32_rm32, And_r64_rm64]),
    store: ByWidth([And_rm8_r8, And_rm16_r16, And_rm32_r32, And_rm64_r64]),
    immediate: ByWidth([And_rm8_imm8, And_rm16_imm16, And_rm32_imm32, And_rm64_imm32]),
    short: Some(ByWidth([And_rm8_imm8, And_rm16_imm8, And_rm32_imm8, And_rm64_imm8])),
    commutes: true,
};
pub static OR: Alu = Alu {
    load: ByWidth([Or_r8_rm8, Or_r16_rm16, Or_r32_rm32, Or_r64_rm64]),
    store: ByWidth([Or_rm8_r8, Or_rm16_r16, Or_rm32_r32, Or_rm64_r64]),
    immediate: ByWidth([Or_rm8_imm8, Or_rm16_imm16, Or_rm32_imm32, Or_rm64_imm32]),
    short: Some(ByWidth([Or_rm8_imm8, Or_rm16_imm8, Or_rm32_imm8, Or_rm64_imm8])),
    commutes: true,
};
pub static XOR: Alu = Alu {
    load: ByWidth([Xor_r8_rm8, Xor_r16_rm16, Xor_r32_rm32, Xor_r64_rm64]),
    store: ByWidth([Xor_rm8_r8, Xor_rm16_r16, Xor_rm32_r32, Xor_rm64_r64]),
    immediate: ByWidth([Xor_rm8_imm8, Xor_rm16_imm16, Xor_rm32_imm32, Xor_rm64_imm32]),
    short: Some(ByWidth([Xor_rm8_imm8, Xor_rm16_imm8, Xor_rm32_imm8, Xor_rm64_imm8])),
    commutes: true,
};
pub static CMP: Alu = Alu {
    load: ByWidth([Cmp_r8_rm8, Cmp_r16_rm16, Cmp_r32_rm32, Cmp_r64_rm64]),
    store: ByWidth([Cmp_rm8_r8, Cmp_rm16_r16, Cmp_rm32_r32, Cmp_rm64_r64]),
    immediate: ByWidth([Cmp_rm8_imm8, Cmp_rm16_imm16, Cmp_rm32_imm32, Cmp_rm64_imm32]),
    short: Some(ByWidth([Cmp_rm8_imm8, Cmp_rm16_imm8, Cmp_rm32_imm8, Cmp_rm64_imm8])),
    commutes: false,
};
pub static TEST: Alu = Alu {
    load: ByWidth([Test_rm8_r8, Test_rm16_r16, Test_rm32_r32, Test_rm64_r64]),
    store: ByWidth([Test_rm8_r8, Test_rm16_r16, Test_rm32_r32, Test_rm64_r64]),
    immediate: ByWidth([Test_rm8_imm8, Test_rm16_imm16, Test_rm32_imm32, Test_rm64_imm32]),
    short: None,
    commutes: false,
};
pub static MOV: Alu = Alu {
    load: ByWidth([Mov_r8_rm8, Mov_r16_rm16, Mov_r32_rm32, Mov_r64_rm64]),
    store: ByWidth([Mov_rm8_r8, Mov_rm16_r16, Mov_rm32_r32, Mov_rm64_r64]),
    immediate: ByWidth([Mov_rm8_imm8, Mov_rm16_imm16, Mov_rm32_imm32, Mov_rm64_imm32]),
    short: None,
    commutes: false,
};
/// Its immediate forms have a separate result: `imul r, r/m, value`.
pub static IMUL: Alu = Alu {
    load: ByWidth([INVALID, Imul_r16_rm16, Imul_r32_rm32, Imul_r64_rm64]),
    store: ByWidth([INVALID; 4]),
    immediate: ByWidth([INVALID, Imul_r16_rm16_imm16, Imul_r32_rm32_imm32, Imul_r64_rm64_imm32]),
    short: Some(ByWidth([INVALID, Imul_r16_rm16_imm8, Imul_r32_rm32_imm8, Imul_r64_rm64_imm8])),
    commutes: true,
};

/// A shift or rotation.
pub struct Shift {
    pub by_one: ByWidth,
    pub by_immediate: ByWidth,
    pub by_cl: ByWidth,
    /// BMI2's form, with the count in any register.
    pub by_register: Option<ByWidth>,
}

pub static SHL: Shift = Shift {
    by_one: ByWidth([Shl_rm8_1, Shl_rm16_1, Shl_rm32_1, Shl_rm64_1]),
    by_immediate: ByWidth([Shl_rm8_imm8, Shl_rm16_imm8, Shl_rm32_imm8, Shl_rm64_imm8]),
    by_cl: ByWidth([Shl_rm8_CL, Shl_rm16_CL, Shl_rm32_CL, Shl_rm64_CL]),
    by_register: Some(wide(VEX_Shlx_r32_rm32_r32, VEX_Shlx_r64_rm64_r64)),
};
pub static SHR: Shift = Shift {
    by_one: ByWidth([Shr_rm8_1, Shr_rm16_1, Shr_rm32_1, Shr_rm64_1]),
    by_immediate: ByWidth([Shr_rm8_imm8, Shr_rm16_imm8, Shr_rm32_imm8, Shr_rm64_imm8]),
    by_cl: ByWidth([Shr_rm8_CL, Shr_rm16_CL, Shr_rm32_CL, Shr_rm64_CL]),
    by_register: Some(wide(VEX_Shrx_r32_rm32_r32, VEX_Shrx_r64_rm64_r64)),
};
pub static SAR: Shift = Shift {
    by_one: ByWidth([Sar_rm8_1, Sar_rm16_1, Sar_rm32_1, Sar_rm64_1]),
    by_immediate: ByWidth([Sar_rm8_imm8, Sar_rm16_imm8, Sar_rm32_imm8, Sar_rm64_imm8]),
    by_cl: ByWidth([Sar_rm8_CL, Sar_rm16_CL, Sar_rm32_CL, Sar_rm64_CL]),
    by_register: Some(wide(VEX_Sarx_r32_rm32_r32, VEX_Sarx_r64_rm64_r64)),
};
pub static ROL: Shift = Shift {
    by_one: ByWidth([Rol_rm8_1, Rol_rm16_1, Rol_rm32_1, Rol_rm64_1]),
    by_immediate: ByWidth([Rol_rm8_imm8, Rol_rm16_imm8, Rol_rm32_imm8, Rol_rm64_imm8]),
    by_cl: ByWidth([Rol_rm8_CL, Rol_rm16_CL, Rol_rm32_CL, Rol_rm64_CL]),
    by_register: None,
};
pub static ROR: Shift = Shift {
    by_one: ByWidth([Ror_rm8_1, Ror_rm16_1, Ror_rm32_1, Ror_rm64_1]),
    by_immediate: ByWidth([Ror_rm8_imm8, Ror_rm16_imm8, Ror_rm32_imm8, Ror_rm64_imm8]),
    by_cl: ByWidth([Ror_rm8_CL, Ror_rm16_CL, Ror_rm32_CL, Ror_rm64_CL]),
    by_register: None,
};

/// An instruction that is used at 32 and 64 bits only.
const fn wide(dword: Code, qword: Code) -> ByWidth {
    ByWidth([INVALID, INVALID, dword, qword])
}

pub const NEG: ByWidth = wide(Neg_rm32, Neg_rm64);
pub const NOT: ByWidth = wide(Not_rm32, Not_rm64);
pub const MUL_WIDE: ByWidth = wide(Mul_rm32, Mul_rm64);
pub const IMUL_WIDE: ByWidth = wide(Imul_rm32, Imul_rm64);
pub const DIV: ByWidth = wide(Div_rm32, Div_rm64);
pub const IDIV: ByWidth = wide(Idiv_rm32, Idiv_rm64);
pub const LEA: ByWidth = wide(Lea_r32_m, Lea_r64_m);
pub const BSWAP: ByWidth = wide(Bswap_r32, Bswap_r64);
pub const BSR: ByWidth = wide(Bsr_r32_rm32, Bsr_r64_rm64);
pub const BT: ByWidth = wide(Bt_rm32_r32, Bt_rm64_r64);
pub const BT_IMMEDIATE: ByWidth = wide(Bt_rm32_imm8, Bt_rm64_imm8);
pub const LZCNT: ByWidth = wide(Lzcnt_r32_rm32, Lzcnt_r64_rm64);
pub const TZCNT: ByWidth = wide(Tzcnt_r32_rm32, Tzcnt_r64_rm64);
pub const POPCNT: ByWidth = wide(Popcnt_r32_rm32, Popcnt_r64_rm64);
pub const ADC_IMMEDIATE: ByWidth = wide(Adc_rm32_imm8, Adc_rm64_imm8);
pub const SBB_IMMEDIATE: ByWidth = wide(Sbb_rm32_imm8, Sbb_rm64_imm8);
pub const XADD: ByWidth = ByWidth([Xadd_rm8_r8, Xadd_rm16_r16, Xadd_rm32_r32, Xadd_rm64_r64]);
pub const XCHG: ByWidth = ByWidth([Xchg_rm8_r8, Xchg_rm16_r16, Xchg_rm32_r32, Xchg_rm64_r64]);
pub const CMPXCHG: ByWidth = ByWidth([Cmpxchg_rm8_r8, Cmpxchg_rm16_r16, Cmpxchg_rm32_r32, Cmpxchg_rm64_r64]);
/// These two go by the width of the source. A write to 32 bits clears the upper half.
pub const ZERO_EXTEND: ByWidth = ByWidth([Movzx_r32_rm8, Movzx_r32_rm16, Mov_r32_rm32, Mov_r64_rm64]);
pub const SIGN_EXTEND_TO_32: ByWidth = ByWidth([Movsx_r32_rm8, Movsx_r32_rm16, Mov_r32_rm32, INVALID]);
pub const SIGN_EXTEND_TO_64: ByWidth = ByWidth([Movsx_r64_rm8, Movsx_r64_rm16, Movsxd_r64_rm32, Mov_r64_rm64]);

struct Conditional {
    opposite: ConditionCode,
    set: Code,
    conditional_move: ByWidth,
}

const fn conditional(opposite: ConditionCode, set: Code, conditional_move: ByWidth) -> Conditional {
    Conditional { opposite, set, conditional_move }
}

/// In the order of [`ConditionCode`], which starts with `None`.
static CONDITIONS: [Conditional; 16] = [
    conditional(ConditionCode::no, Seto_rm8, wide(Cmovo_r32_rm32, Cmovo_r64_rm64)),
    conditional(ConditionCode::o, Setno_rm8, wide(Cmovno_r32_rm32, Cmovno_r64_rm64)),
    conditional(ConditionCode::ae, Setb_rm8, wide(Cmovb_r32_rm32, Cmovb_r64_rm64)),
    conditional(ConditionCode::b, Setae_rm8, wide(Cmovae_r32_rm32, Cmovae_r64_rm64)),
    conditional(ConditionCode::ne, Sete_rm8, wide(Cmove_r32_rm32, Cmove_r64_rm64)),
    conditional(ConditionCode::e, Setne_rm8, wide(Cmovne_r32_rm32, Cmovne_r64_rm64)),
    conditional(ConditionCode::a, Setbe_rm8, wide(Cmovbe_r32_rm32, Cmovbe_r64_rm64)),
    conditional(ConditionCode::be, Seta_rm8, wide(Cmova_r32_rm32, Cmova_r64_rm64)),
    conditional(ConditionCode::ns, Sets_rm8, wide(Cmovs_r32_rm32, Cmovs_r64_rm64)),
    conditional(ConditionCode::s, Setns_rm8, wide(Cmovns_r32_rm32, Cmovns_r64_rm64)),
    conditional(ConditionCode::np, Setp_rm8, wide(Cmovp_r32_rm32, Cmovp_r64_rm64)),
    conditional(ConditionCode::p, Setnp_rm8, wide(Cmovnp_r32_rm32, Cmovnp_r64_rm64)),
    conditional(ConditionCode::ge, Setl_rm8, wide(Cmovl_r32_rm32, Cmovl_r64_rm64)),
    conditional(ConditionCode::l, Setge_rm8, wide(Cmovge_r32_rm32, Cmovge_r64_rm64)),
    conditional(ConditionCode::g, Setle_rm8, wide(Cmovle_r32_rm32, Cmovle_r64_rm64)),
    conditional(ConditionCode::le, Setg_rm8, wide(Cmovg_r32_rm32, Cmovg_r64_rm64)),
];

#[inline]
pub fn opposite(condition: ConditionCode) -> ConditionCode {
    CONDITIONS[condition as usize - 1].opposite
}

pub fn set_if(condition: ConditionCode) -> Code {
    CONDITIONS[condition as usize - 1].set
}

pub fn move_if(condition: ConditionCode) -> ByWidth {
    CONDITIONS[condition as usize - 1].conditional_move
}

/// A vector instruction in its SSE encoding, and in AVX's for 16 and for 32 bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sse {
    legacy: Code,
    narrow: Code,
    wide: Code,
}

impl Sse {
    #[inline]
    pub fn at(self, width: Width, has_avx: bool) -> Code {
        match width {
            Width::Ymm => self.wide,
            _ if has_avx => self.narrow,
            _ => self.legacy,
        }
    }

    /// The instruction that loads this type into a vector register.
    #[inline]
    pub fn load(ty: Type) -> Sse {
        match ty {
            Type::F32 => MOVSS_LOAD,
            Type::F64 => MOVSD_LOAD,
            _ => MOVUPS_LOAD,
        }
    }

    #[inline]
    pub fn store(ty: Type) -> Sse {
        match ty {
            Type::F32 => MOVSS_STORE,
            Type::F64 => MOVSD_STORE,
            _ => MOVUPS_STORE,
        }
    }
}

macro_rules! sse {
    ($($name:ident = $legacy:ident $narrow:ident $wide:ident;)*) => {
        $(pub const $name: Sse = Sse { legacy: $legacy, narrow: $narrow, wide: $wide };)*
    };
}

sse! {
    MOVSS_LOAD = Movss_xmm_xmmm32 VEX_Vmovss_xmm_m32 INVALID;
    MOVSS_STORE = Movss_xmmm32_xmm VEX_Vmovss_m32_xmm INVALID;
    MOVSD_LOAD = Movsd_xmm_xmmm64 VEX_Vmovsd_xmm_m64 INVALID;
    MOVSD_STORE = Movsd_xmmm64_xmm VEX_Vmovsd_m64_xmm INVALID;
    MOVUPS_LOAD = Movups_xmm_xmmm128 VEX_Vmovups_xmm_xmmm128 VEX_Vmovups_ymm_ymmm256;
    MOVUPS_STORE = Movups_xmmm128_xmm VEX_Vmovups_xmmm128_xmm VEX_Vmovups_ymmm256_ymm;
    MOVAPS = Movaps_xmm_xmmm128 VEX_Vmovaps_xmm_xmmm128 VEX_Vmovaps_ymm_ymmm256;
    MOVD_IN = Movd_xmm_rm32 VEX_Vmovd_xmm_rm32 INVALID;
    MOVD_OUT = Movd_rm32_xmm VEX_Vmovd_rm32_xmm INVALID;
    MOVQ_IN = Movq_xmm_rm64 VEX_Vmovq_xmm_rm64 INVALID;
    MOVQ_OUT = Movq_rm64_xmm VEX_Vmovq_rm64_xmm INVALID;
    ADDSS = Addss_xmm_xmmm32 VEX_Vaddss_xmm_xmm_xmmm32 INVALID;
    SUBSS = Subss_xmm_xmmm32 VEX_Vsubss_xmm_xmm_xmmm32 INVALID;
    MULSS = Mulss_xmm_xmmm32 VEX_Vmulss_xmm_xmm_xmmm32 INVALID;
    DIVSS = Divss_xmm_xmmm32 VEX_Vdivss_xmm_xmm_xmmm32 INVALID;
    MINSS = Minss_xmm_xmmm32 VEX_Vminss_xmm_xmm_xmmm32 INVALID;
    MAXSS = Maxss_xmm_xmmm32 VEX_Vmaxss_xmm_xmm_xmmm32 INVALID;
    SQRTSS = Sqrtss_xmm_xmmm32 VEX_Vsqrtss_xmm_xmm_xmmm32 INVALID;
    CVTSS2SD = Cvtss2sd_xmm_xmmm32 VEX_Vcvtss2sd_xmm_xmm_xmmm32 INVALID;
    UCOMISS = Ucomiss_xmm_xmmm32 VEX_Vucomiss_xmm_xmmm32 INVALID;
    CVTSI2SS_32 = Cvtsi2ss_xmm_rm32 VEX_Vcvtsi2ss_xmm_xmm_rm32 INVALID;
    CVTTSS2SI_32 = Cvttss2si_r32_xmmm32 VEX_Vcvttss2si_r32_xmmm32 INVALID;
    CVTSI2SS_64 = Cvtsi2ss_xmm_rm64 VEX_Vcvtsi2ss_xmm_xmm_rm64 INVALID;
    CVTTSS2SI_64 = Cvttss2si_r64_xmmm32 VEX_Vcvttss2si_r64_xmmm32 INVALID;
    ADDSD = Addsd_xmm_xmmm64 VEX_Vaddsd_xmm_xmm_xmmm64 INVALID;
    SUBSD = Subsd_xmm_xmmm64 VEX_Vsubsd_xmm_xmm_xmmm64 INVALID;
    MULSD = Mulsd_xmm_xmmm64 VEX_Vmulsd_xmm_xmm_xmmm64 INVALID;
    DIVSD = Divsd_xmm_xmmm64 VEX_Vdivsd_xmm_xmm_xmmm64 INVALID;
    MINSD = Minsd_xmm_xmmm64 VEX_Vminsd_xmm_xmm_xmmm64 INVALID;
    MAXSD = Maxsd_xmm_xmmm64 VEX_Vmaxsd_xmm_xmm_xmmm64 INVALID;
    SQRTSD = Sqrtsd_xmm_xmmm64 VEX_Vsqrtsd_xmm_xmm_xmmm64 INVALID;
    CVTSD2SS = Cvtsd2ss_xmm_xmmm64 VEX_Vcvtsd2ss_xmm_xmm_xmmm64 INVALID;
    UCOMISD = Ucomisd_xmm_xmmm64 VEX_Vucomisd_xmm_xmmm64 INVALID;
    CVTSI2SD_32 = Cvtsi2sd_xmm_rm32 VEX_Vcvtsi2sd_xmm_xmm_rm32 INVALID;
    CVTTSD2SI_32 = Cvttsd2si_r32_xmmm64 VEX_Vcvttsd2si_r32_xmmm64 INVALID;
    CVTSI2SD_64 = Cvtsi2sd_xmm_rm64 VEX_Vcvtsi2sd_xmm_xmm_rm64 INVALID;
    CVTTSD2SI_64 = Cvttsd2si_r64_xmmm64 VEX_Vcvttsd2si_r64_xmmm64 INVALID;
    ANDNPS = Andnps_xmm_xmmm128 VEX_Vandnps_xmm_xmm_xmmm128 VEX_Vandnps_ymm_ymm_ymmm256;
    ANDPS = Andps_xmm_xmmm128 VEX_Vandps_xmm_xmm_xmmm128 VEX_Vandps_ymm_ymm_ymmm256;
    ORPS = Orps_xmm_xmmm128 VEX_Vorps_xmm_xmm_xmmm128 VEX_Vorps_ymm_ymm_ymmm256;
    XORPS = Xorps_xmm_xmmm128 VEX_Vxorps_xmm_xmm_xmmm128 VEX_Vxorps_ymm_ymm_ymmm256;
}
