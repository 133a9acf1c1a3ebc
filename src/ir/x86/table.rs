//! One row for each instruction: its name, shape and traits, the feature that it needs beyond SSE2, and iced's codes
//! for it without AVX, with AVX on 16 bytes, and on 32 bytes.
//!
//! The names are those of saved quads. Each is the mnemonic less any `v`, unless one mnemonic has several rows.

use iced_x86::Code::*;
use iced_x86::ConditionCode::{a, b, e, o, s};

use super::Outcome::*;
use super::Shape::*;
use super::{Row, Traits};
use crate::ir::Features;
use crate::ir::Type::{I8, I16, I32, I64};

macro_rules! instructions {
    ($($name:ident: $shape:expr, [$($trait:ident)*] [$($feature:ident)?] $legacy:ident $narrow:ident $wide:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Instruction {
            $($name,)*
        }

        impl Instruction {
            pub const ALL: &[Instruction] = &[$(Instruction::$name,)*];
        }

        /// One string, since a table of them would have to be relocated at every start.
        pub const NAMES: &str = concat!($(stringify!($name), " ",)*);

        pub static ROWS: [Row; Instruction::ALL.len()] = [$(Row {
            shape: $shape,
            traits: Traits::empty()$(.union(Traits::$trait))*,
            features: Features::empty()$(.union(Features::$feature))?,
            codes: [$legacy, $narrow, $wide],
        },)*];
    };
}

instructions! {
    // Integer arithmetic.
    Paddb: Binary, [COMMUTES WIDE_IN_AVX2] [] Paddb_xmm_xmmm128 VEX_Vpaddb_xmm_xmm_xmmm128 VEX_Vpaddb_ymm_ymm_ymmm256;
    Paddw: Binary, [COMMUTES WIDE_IN_AVX2] [] Paddw_xmm_xmmm128 VEX_Vpaddw_xmm_xmm_xmmm128 VEX_Vpaddw_ymm_ymm_ymmm256;
    Paddd: Binary, [COMMUTES WIDE_IN_AVX2] [] Paddd_xmm_xmmm128 VEX_Vpaddd_xmm_xmm_xmmm128 VEX_Vpaddd_ymm_ymm_ymmm256;
    Paddq: Binary, [COMMUTES WIDE_IN_AVX2] [] Paddq_xmm_xmmm128 VEX_Vpaddq_xmm_xmm_xmmm128 VEX_Vpaddq_ymm_ymm_ymmm256;
    Paddsb: Binary, [COMMUTES WIDE_IN_AVX2] [] Paddsb_xmm_xmmm128 VEX_Vpaddsb_xmm_xmm_xmmm128 VEX_Vpaddsb_ymm_ymm_ymmm256;
    Paddsw: Binary, [COMMUTES WIDE_IN_AVX2] [] Paddsw_xmm_xmmm128 VEX_Vpaddsw_xmm_xmm_xmmm128 VEX_Vpaddsw_ymm_ymm_ymmm256;
    Paddusb: Binary, [COMMUTES WIDE_IN_AVX2] [] Paddusb_xmm_xmmm128 VEX_Vpaddusb_xmm_xmm_xmmm128 VEX_Vpaddusb_ymm_ymm_ymmm256;
    Paddusw: Binary, [COMMUTES WIDE_IN_AVX2] [] Paddusw_xmm_xmmm128 VEX_Vpaddusw_xmm_xmm_xmmm128 VEX_Vpaddusw_ymm_ymm_ymmm256;
    Pavgb: Binary, [COMMUTES WIDE_IN_AVX2] [] Pavgb_xmm_xmmm128 VEX_Vpavgb_xmm_xmm_xmmm128 VEX_Vpavgb_ymm_ymm_ymmm256;
    Pavgw: Binary, [COMMUTES WIDE_IN_AVX2] [] Pavgw_xmm_xmmm128 VEX_Vpavgw_xmm_xmm_xmmm128 VEX_Vpavgw_ymm_ymm_ymmm256;
    Pmullw: Binary, [COMMUTES WIDE_IN_AVX2] [] Pmullw_xmm_xmmm128 VEX_Vpmullw_xmm_xmm_xmmm128 VEX_Vpmullw_ymm_ymm_ymmm256;
    Pmulhw: Binary, [COMMUTES WIDE_IN_AVX2] [] Pmulhw_xmm_xmmm128 VEX_Vpmulhw_xmm_xmm_xmmm128 VEX_Vpmulhw_ymm_ymm_ymmm256;
    Pmulhuw: Binary, [COMMUTES WIDE_IN_AVX2] [] Pmulhuw_xmm_xmmm128 VEX_Vpmulhuw_xmm_xmm_xmmm128 VEX_Vpmulhuw_ymm_ymm_ymmm256;
    Pmuludq: Binary, [COMMUTES WIDE_IN_AVX2] [] Pmuludq_xmm_xmmm128 VEX_Vpmuludq_xmm_xmm_xmmm128 VEX_Vpmuludq_ymm_ymm_ymmm256;
    Pmaddwd: Binary, [COMMUTES WIDE_IN_AVX2] [] Pmaddwd_xmm_xmmm128 VEX_Vpmaddwd_xmm_xmm_xmmm128 VEX_Vpmaddwd_ymm_ymm_ymmm256;
    Psadbw: Binary, [COMMUTES WIDE_IN_AVX2] [] Psadbw_xmm_xmmm128 VEX_Vpsadbw_xmm_xmm_xmmm128 VEX_Vpsadbw_ymm_ymm_ymmm256;
    Pminub: Binary, [COMMUTES WIDE_IN_AVX2] [] Pminub_xmm_xmmm128 VEX_Vpminub_xmm_xmm_xmmm128 VEX_Vpminub_ymm_ymm_ymmm256;
    Pmaxub: Binary, [COMMUTES WIDE_IN_AVX2] [] Pmaxub_xmm_xmmm128 VEX_Vpmaxub_xmm_xmm_xmmm128 VEX_Vpmaxub_ymm_ymm_ymmm256;
    Pminsw: Binary, [COMMUTES WIDE_IN_AVX2] [] Pminsw_xmm_xmmm128 VEX_Vpminsw_xmm_xmm_xmmm128 VEX_Vpminsw_ymm_ymm_ymmm256;
    Pmaxsw: Binary, [COMMUTES WIDE_IN_AVX2] [] Pmaxsw_xmm_xmmm128 VEX_Vpmaxsw_xmm_xmm_xmmm128 VEX_Vpmaxsw_ymm_ymm_ymmm256;
    Psubb: Binary, [WIDE_IN_AVX2] [] Psubb_xmm_xmmm128 VEX_Vpsubb_xmm_xmm_xmmm128 VEX_Vpsubb_ymm_ymm_ymmm256;
    Psubw: Binary, [WIDE_IN_AVX2] [] Psubw_xmm_xmmm128 VEX_Vpsubw_xmm_xmm_xmmm128 VEX_Vpsubw_ymm_ymm_ymmm256;
    Psubd: Binary, [WIDE_IN_AVX2] [] Psubd_xmm_xmmm128 VEX_Vpsubd_xmm_xmm_xmmm128 VEX_Vpsubd_ymm_ymm_ymmm256;
    Psubq: Binary, [WIDE_IN_AVX2] [] Psubq_xmm_xmmm128 VEX_Vpsubq_xmm_xmm_xmmm128 VEX_Vpsubq_ymm_ymm_ymmm256;
    Psubsb: Binary, [WIDE_IN_AVX2] [] Psubsb_xmm_xmmm128 VEX_Vpsubsb_xmm_xmm_xmmm128 VEX_Vpsubsb_ymm_ymm_ymmm256;
    Psubsw: Binary, [WIDE_IN_AVX2] [] Psubsw_xmm_xmmm128 VEX_Vpsubsw_xmm_xmm_xmmm128 VEX_Vpsubsw_ymm_ymm_ymmm256;
    Psubusb: Binary, [WIDE_IN_AVX2] [] Psubusb_xmm_xmmm128 VEX_Vpsubusb_xmm_xmm_xmmm128 VEX_Vpsubusb_ymm_ymm_ymmm256;
    Psubusw: Binary, [WIDE_IN_AVX2] [] Psubusw_xmm_xmmm128 VEX_Vpsubusw_xmm_xmm_xmmm128 VEX_Vpsubusw_ymm_ymm_ymmm256;
    Pabsb: Unary, [WIDE_IN_AVX2] [SSSE3] Pabsb_xmm_xmmm128 VEX_Vpabsb_xmm_xmmm128 VEX_Vpabsb_ymm_ymmm256;
    Pabsw: Unary, [WIDE_IN_AVX2] [SSSE3] Pabsw_xmm_xmmm128 VEX_Vpabsw_xmm_xmmm128 VEX_Vpabsw_ymm_ymmm256;
    Pabsd: Unary, [WIDE_IN_AVX2] [SSSE3] Pabsd_xmm_xmmm128 VEX_Vpabsd_xmm_xmmm128 VEX_Vpabsd_ymm_ymmm256;
    Phaddw: Binary, [WIDE_IN_AVX2] [SSSE3] Phaddw_xmm_xmmm128 VEX_Vphaddw_xmm_xmm_xmmm128 VEX_Vphaddw_ymm_ymm_ymmm256;
    Phaddd: Binary, [WIDE_IN_AVX2] [SSSE3] Phaddd_xmm_xmmm128 VEX_Vphaddd_xmm_xmm_xmmm128 VEX_Vphaddd_ymm_ymm_ymmm256;
    Phaddsw: Binary, [WIDE_IN_AVX2] [SSSE3] Phaddsw_xmm_xmmm128 VEX_Vphaddsw_xmm_xmm_xmmm128 VEX_Vphaddsw_ymm_ymm_ymmm256;
    Phsubw: Binary, [WIDE_IN_AVX2] [SSSE3] Phsubw_xmm_xmmm128 VEX_Vphsubw_xmm_xmm_xmmm128 VEX_Vphsubw_ymm_ymm_ymmm256;
    Phsubd: Binary, [WIDE_IN_AVX2] [SSSE3] Phsubd_xmm_xmmm128 VEX_Vphsubd_xmm_xmm_xmmm128 VEX_Vphsubd_ymm_ymm_ymmm256;
    Phsubsw: Binary, [WIDE_IN_AVX2] [SSSE3] Phsubsw_xmm_xmmm128 VEX_Vphsubsw_xmm_xmm_xmmm128 VEX_Vphsubsw_ymm_ymm_ymmm256;
    Psignb: Binary, [WIDE_IN_AVX2] [SSSE3] Psignb_xmm_xmmm128 VEX_Vpsignb_xmm_xmm_xmmm128 VEX_Vpsignb_ymm_ymm_ymmm256;
    Psignw: Binary, [WIDE_IN_AVX2] [SSSE3] Psignw_xmm_xmmm128 VEX_Vpsignw_xmm_xmm_xmmm128 VEX_Vpsignw_ymm_ymm_ymmm256;
    Psignd: Binary, [WIDE_IN_AVX2] [SSSE3] Psignd_xmm_xmmm128 VEX_Vpsignd_xmm_xmm_xmmm128 VEX_Vpsignd_ymm_ymm_ymmm256;
    Pmaddubsw: Binary, [WIDE_IN_AVX2] [SSSE3] Pmaddubsw_xmm_xmmm128 VEX_Vpmaddubsw_xmm_xmm_xmmm128 VEX_Vpmaddubsw_ymm_ymm_ymmm256;
    Pmulhrsw: Binary, [COMMUTES WIDE_IN_AVX2] [SSSE3] Pmulhrsw_xmm_xmmm128 VEX_Vpmulhrsw_xmm_xmm_xmmm128 VEX_Vpmulhrsw_ymm_ymm_ymmm256;
    Pmulld: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pmulld_xmm_xmmm128 VEX_Vpmulld_xmm_xmm_xmmm128 VEX_Vpmulld_ymm_ymm_ymmm256;
    Pmuldq: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pmuldq_xmm_xmmm128 VEX_Vpmuldq_xmm_xmm_xmmm128 VEX_Vpmuldq_ymm_ymm_ymmm256;
    Pminsb: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pminsb_xmm_xmmm128 VEX_Vpminsb_xmm_xmm_xmmm128 VEX_Vpminsb_ymm_ymm_ymmm256;
    Pmaxsb: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pmaxsb_xmm_xmmm128 VEX_Vpmaxsb_xmm_xmm_xmmm128 VEX_Vpmaxsb_ymm_ymm_ymmm256;
    Pminuw: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pminuw_xmm_xmmm128 VEX_Vpminuw_xmm_xmm_xmmm128 VEX_Vpminuw_ymm_ymm_ymmm256;
    Pmaxuw: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pmaxuw_xmm_xmmm128 VEX_Vpmaxuw_xmm_xmm_xmmm128 VEX_Vpmaxuw_ymm_ymm_ymmm256;
    Pminsd: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pminsd_xmm_xmmm128 VEX_Vpminsd_xmm_xmm_xmmm128 VEX_Vpminsd_ymm_ymm_ymmm256;
    Pmaxsd: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pmaxsd_xmm_xmmm128 VEX_Vpmaxsd_xmm_xmm_xmmm128 VEX_Vpmaxsd_ymm_ymm_ymmm256;
    Pminud: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pminud_xmm_xmmm128 VEX_Vpminud_xmm_xmm_xmmm128 VEX_Vpminud_ymm_ymm_ymmm256;
    Pmaxud: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pmaxud_xmm_xmmm128 VEX_Vpmaxud_xmm_xmm_xmmm128 VEX_Vpmaxud_ymm_ymm_ymmm256;
    Mpsadbw: Binary, [BYTE WIDE_IN_AVX2] [SSE4_1] Mpsadbw_xmm_xmmm128_imm8 VEX_Vmpsadbw_xmm_xmm_xmmm128_imm8 VEX_Vmpsadbw_ymm_ymm_ymmm256_imm8;
    Phminposuw: Unary, [] [SSE4_1] Phminposuw_xmm_xmmm128 VEX_Vphminposuw_xmm_xmmm128 INVALID;

    // Bits and shifts.
    Pand: Binary, [COMMUTES WIDE_IN_AVX2] [] Pand_xmm_xmmm128 VEX_Vpand_xmm_xmm_xmmm128 VEX_Vpand_ymm_ymm_ymmm256;
    Por: Binary, [COMMUTES WIDE_IN_AVX2] [] Por_xmm_xmmm128 VEX_Vpor_xmm_xmm_xmmm128 VEX_Vpor_ymm_ymm_ymmm256;
    Pxor: Binary, [COMMUTES WIDE_IN_AVX2] [] Pxor_xmm_xmmm128 VEX_Vpxor_xmm_xmm_xmmm128 VEX_Vpxor_ymm_ymm_ymmm256;
    Andps: Binary, [COMMUTES] [] Andps_xmm_xmmm128 VEX_Vandps_xmm_xmm_xmmm128 VEX_Vandps_ymm_ymm_ymmm256;
    Orps: Binary, [COMMUTES] [] Orps_xmm_xmmm128 VEX_Vorps_xmm_xmm_xmmm128 VEX_Vorps_ymm_ymm_ymmm256;
    Xorps: Binary, [COMMUTES] [] Xorps_xmm_xmmm128 VEX_Vxorps_xmm_xmm_xmmm128 VEX_Vxorps_ymm_ymm_ymmm256;
    Pandn: Binary, [WIDE_IN_AVX2] [] Pandn_xmm_xmmm128 VEX_Vpandn_xmm_xmm_xmmm128 VEX_Vpandn_ymm_ymm_ymmm256;
    Andnps: Binary, [] [] Andnps_xmm_xmmm128 VEX_Vandnps_xmm_xmm_xmmm128 VEX_Vandnps_ymm_ymm_ymmm256;
    Psllw: WithHalf, [WIDE_IN_AVX2] [] Psllw_xmm_xmmm128 VEX_Vpsllw_xmm_xmm_xmmm128 VEX_Vpsllw_ymm_ymm_xmmm128;
    Pslld: WithHalf, [WIDE_IN_AVX2] [] Pslld_xmm_xmmm128 VEX_Vpslld_xmm_xmm_xmmm128 VEX_Vpslld_ymm_ymm_xmmm128;
    Psllq: WithHalf, [WIDE_IN_AVX2] [] Psllq_xmm_xmmm128 VEX_Vpsllq_xmm_xmm_xmmm128 VEX_Vpsllq_ymm_ymm_xmmm128;
    Psrlw: WithHalf, [WIDE_IN_AVX2] [] Psrlw_xmm_xmmm128 VEX_Vpsrlw_xmm_xmm_xmmm128 VEX_Vpsrlw_ymm_ymm_xmmm128;
    Psrld: WithHalf, [WIDE_IN_AVX2] [] Psrld_xmm_xmmm128 VEX_Vpsrld_xmm_xmm_xmmm128 VEX_Vpsrld_ymm_ymm_xmmm128;
    Psrlq: WithHalf, [WIDE_IN_AVX2] [] Psrlq_xmm_xmmm128 VEX_Vpsrlq_xmm_xmm_xmmm128 VEX_Vpsrlq_ymm_ymm_xmmm128;
    Psraw: WithHalf, [WIDE_IN_AVX2] [] Psraw_xmm_xmmm128 VEX_Vpsraw_xmm_xmm_xmmm128 VEX_Vpsraw_ymm_ymm_xmmm128;
    Psrad: WithHalf, [WIDE_IN_AVX2] [] Psrad_xmm_xmmm128 VEX_Vpsrad_xmm_xmm_xmmm128 VEX_Vpsrad_ymm_ymm_xmmm128;
    Psllwi: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Psllw_xmm_imm8 VEX_Vpsllw_xmm_xmm_imm8 VEX_Vpsllw_ymm_ymm_imm8;
    Pslldi: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Pslld_xmm_imm8 VEX_Vpslld_xmm_xmm_imm8 VEX_Vpslld_ymm_ymm_imm8;
    Psllqi: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Psllq_xmm_imm8 VEX_Vpsllq_xmm_xmm_imm8 VEX_Vpsllq_ymm_ymm_imm8;
    Psrlwi: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Psrlw_xmm_imm8 VEX_Vpsrlw_xmm_xmm_imm8 VEX_Vpsrlw_ymm_ymm_imm8;
    Psrldi: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Psrld_xmm_imm8 VEX_Vpsrld_xmm_xmm_imm8 VEX_Vpsrld_ymm_ymm_imm8;
    Psrlqi: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Psrlq_xmm_imm8 VEX_Vpsrlq_xmm_xmm_imm8 VEX_Vpsrlq_ymm_ymm_imm8;
    Psrawi: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Psraw_xmm_imm8 VEX_Vpsraw_xmm_xmm_imm8 VEX_Vpsraw_ymm_ymm_imm8;
    Psradi: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Psrad_xmm_imm8 VEX_Vpsrad_xmm_xmm_imm8 VEX_Vpsrad_ymm_ymm_imm8;
    Pslldq: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Pslldq_xmm_imm8 VEX_Vpslldq_xmm_xmm_imm8 VEX_Vpslldq_ymm_ymm_imm8;
    Psrldq: Shift, [NO_MEMORY BYTE WIDE_IN_AVX2] [] Psrldq_xmm_imm8 VEX_Vpsrldq_xmm_xmm_imm8 VEX_Vpsrldq_ymm_ymm_imm8;
    Psllvd: Binary, [] [AVX2] INVALID VEX_Vpsllvd_xmm_xmm_xmmm128 VEX_Vpsllvd_ymm_ymm_ymmm256;
    Psllvq: Binary, [] [AVX2] INVALID VEX_Vpsllvq_xmm_xmm_xmmm128 VEX_Vpsllvq_ymm_ymm_ymmm256;
    Psrlvd: Binary, [] [AVX2] INVALID VEX_Vpsrlvd_xmm_xmm_xmmm128 VEX_Vpsrlvd_ymm_ymm_ymmm256;
    Psrlvq: Binary, [] [AVX2] INVALID VEX_Vpsrlvq_xmm_xmm_xmmm128 VEX_Vpsrlvq_ymm_ymm_ymmm256;
    Psravd: Binary, [] [AVX2] INVALID VEX_Vpsravd_xmm_xmm_xmmm128 VEX_Vpsravd_ymm_ymm_ymmm256;

    // Comparisons.
    Pcmpeqb: Binary, [COMMUTES WIDE_IN_AVX2] [] Pcmpeqb_xmm_xmmm128 VEX_Vpcmpeqb_xmm_xmm_xmmm128 VEX_Vpcmpeqb_ymm_ymm_ymmm256;
    Pcmpeqw: Binary, [COMMUTES WIDE_IN_AVX2] [] Pcmpeqw_xmm_xmmm128 VEX_Vpcmpeqw_xmm_xmm_xmmm128 VEX_Vpcmpeqw_ymm_ymm_ymmm256;
    Pcmpeqd: Binary, [COMMUTES WIDE_IN_AVX2] [] Pcmpeqd_xmm_xmmm128 VEX_Vpcmpeqd_xmm_xmm_xmmm128 VEX_Vpcmpeqd_ymm_ymm_ymmm256;
    Pcmpeqq: Binary, [COMMUTES WIDE_IN_AVX2] [SSE4_1] Pcmpeqq_xmm_xmmm128 VEX_Vpcmpeqq_xmm_xmm_xmmm128 VEX_Vpcmpeqq_ymm_ymm_ymmm256;
    Pcmpgtb: Binary, [WIDE_IN_AVX2] [] Pcmpgtb_xmm_xmmm128 VEX_Vpcmpgtb_xmm_xmm_xmmm128 VEX_Vpcmpgtb_ymm_ymm_ymmm256;
    Pcmpgtw: Binary, [WIDE_IN_AVX2] [] Pcmpgtw_xmm_xmmm128 VEX_Vpcmpgtw_xmm_xmm_xmmm128 VEX_Vpcmpgtw_ymm_ymm_ymmm256;
    Pcmpgtd: Binary, [WIDE_IN_AVX2] [] Pcmpgtd_xmm_xmmm128 VEX_Vpcmpgtd_xmm_xmm_xmmm128 VEX_Vpcmpgtd_ymm_ymm_ymmm256;
    Cmpps: Binary, [BYTE] [] Cmpps_xmm_xmmm128_imm8 VEX_Vcmpps_xmm_xmm_xmmm128_imm8 VEX_Vcmpps_ymm_ymm_ymmm256_imm8;
    Cmppd: Binary, [BYTE] [] Cmppd_xmm_xmmm128_imm8 VEX_Vcmppd_xmm_xmm_xmmm128_imm8 VEX_Vcmppd_ymm_ymm_ymmm256_imm8;
    Cmpss: Binary, [BYTE] [] Cmpss_xmm_xmmm32_imm8 VEX_Vcmpss_xmm_xmm_xmmm32_imm8 INVALID;
    Cmpsd: Binary, [BYTE] [] Cmpsd_xmm_xmmm64_imm8 VEX_Vcmpsd_xmm_xmm_xmmm64_imm8 INVALID;
    Pcmpgtq: Binary, [WIDE_IN_AVX2] [SSE4_2] Pcmpgtq_xmm_xmmm128 VEX_Vpcmpgtq_xmm_xmm_xmmm128 VEX_Vpcmpgtq_ymm_ymm_ymmm256;
    Pmovmskb: ToInteger(I32), [NO_MEMORY WIDE_IN_AVX2] [] Pmovmskb_r32_xmm VEX_Vpmovmskb_r32_xmm VEX_Vpmovmskb_r32_ymm;
    Movmskps: ToInteger(I32), [NO_MEMORY] [] Movmskps_r32_xmm VEX_Vmovmskps_r32_xmm VEX_Vmovmskps_r32_ymm;
    Movmskpd: ToInteger(I32), [NO_MEMORY] [] Movmskpd_r32_xmm VEX_Vmovmskpd_r32_xmm VEX_Vmovmskpd_r32_ymm;
    Ptestz: Test(Flag(e)), [] [SSE4_1] Ptest_xmm_xmmm128 VEX_Vptest_xmm_xmmm128 VEX_Vptest_ymm_ymmm256;
    Ptestc: Test(Flag(b)), [] [SSE4_1] Ptest_xmm_xmmm128 VEX_Vptest_xmm_xmmm128 VEX_Vptest_ymm_ymmm256;
    Ptestnzc: Test(Flag(a)), [] [SSE4_1] Ptest_xmm_xmmm128 VEX_Vptest_xmm_xmmm128 VEX_Vptest_ymm_ymmm256;
    Testzps: Test(Flag(e)), [] [AVX] INVALID VEX_Vtestps_xmm_xmmm128 VEX_Vtestps_ymm_ymmm256;
    Testzpd: Test(Flag(e)), [] [AVX] INVALID VEX_Vtestpd_xmm_xmmm128 VEX_Vtestpd_ymm_ymmm256;
    Testcps: Test(Flag(b)), [] [AVX] INVALID VEX_Vtestps_xmm_xmmm128 VEX_Vtestps_ymm_ymmm256;
    Testcpd: Test(Flag(b)), [] [AVX] INVALID VEX_Vtestpd_xmm_xmmm128 VEX_Vtestpd_ymm_ymmm256;
    Testnzcps: Test(Flag(a)), [] [AVX] INVALID VEX_Vtestps_xmm_xmmm128 VEX_Vtestps_ymm_ymmm256;
    Testnzcpd: Test(Flag(a)), [] [AVX] INVALID VEX_Vtestpd_xmm_xmmm128 VEX_Vtestpd_ymm_ymmm256;
    Pcmpistri: Test(Index), [BYTE] [SSE4_2] Pcmpistri_xmm_xmmm128_imm8 VEX_Vpcmpistri_xmm_xmmm128_imm8 INVALID;
    Pcmpistrm: Test(Mask), [BYTE] [SSE4_2] Pcmpistrm_xmm_xmmm128_imm8 VEX_Vpcmpistrm_xmm_xmmm128_imm8 INVALID;
    Pcmpistra: Test(Flag(a)), [BYTE] [SSE4_2] Pcmpistri_xmm_xmmm128_imm8 VEX_Vpcmpistri_xmm_xmmm128_imm8 INVALID;
    Pcmpistrc: Test(Flag(b)), [BYTE] [SSE4_2] Pcmpistri_xmm_xmmm128_imm8 VEX_Vpcmpistri_xmm_xmmm128_imm8 INVALID;
    Pcmpistro: Test(Flag(o)), [BYTE] [SSE4_2] Pcmpistri_xmm_xmmm128_imm8 VEX_Vpcmpistri_xmm_xmmm128_imm8 INVALID;
    Pcmpistrs: Test(Flag(s)), [BYTE] [SSE4_2] Pcmpistri_xmm_xmmm128_imm8 VEX_Vpcmpistri_xmm_xmmm128_imm8 INVALID;
    Pcmpistrz: Test(Flag(e)), [BYTE] [SSE4_2] Pcmpistri_xmm_xmmm128_imm8 VEX_Vpcmpistri_xmm_xmmm128_imm8 INVALID;
    Pcmpestri: TestLengths(Index), [BYTE] [SSE4_2] Pcmpestri_xmm_xmmm128_imm8 VEX_Vpcmpestri_xmm_xmmm128_imm8 INVALID;
    Pcmpestrm: TestLengths(Mask), [BYTE] [SSE4_2] Pcmpestrm_xmm_xmmm128_imm8 VEX_Vpcmpestrm_xmm_xmmm128_imm8 INVALID;
    Pcmpestra: TestLengths(Flag(a)), [BYTE] [SSE4_2] Pcmpestri_xmm_xmmm128_imm8 VEX_Vpcmpestri_xmm_xmmm128_imm8 INVALID;
    Pcmpestrc: TestLengths(Flag(b)), [BYTE] [SSE4_2] Pcmpestri_xmm_xmmm128_imm8 VEX_Vpcmpestri_xmm_xmmm128_imm8 INVALID;
    Pcmpestro: TestLengths(Flag(o)), [BYTE] [SSE4_2] Pcmpestri_xmm_xmmm128_imm8 VEX_Vpcmpestri_xmm_xmmm128_imm8 INVALID;
    Pcmpestrs: TestLengths(Flag(s)), [BYTE] [SSE4_2] Pcmpestri_xmm_xmmm128_imm8 VEX_Vpcmpestri_xmm_xmmm128_imm8 INVALID;
    Pcmpestrz: TestLengths(Flag(e)), [BYTE] [SSE4_2] Pcmpestri_xmm_xmmm128_imm8 VEX_Vpcmpestri_xmm_xmmm128_imm8 INVALID;

    // Float arithmetic.
    Addps: Binary, [COMMUTES] [] Addps_xmm_xmmm128 VEX_Vaddps_xmm_xmm_xmmm128 VEX_Vaddps_ymm_ymm_ymmm256;
    Addpd: Binary, [COMMUTES] [] Addpd_xmm_xmmm128 VEX_Vaddpd_xmm_xmm_xmmm128 VEX_Vaddpd_ymm_ymm_ymmm256;
    Mulps: Binary, [COMMUTES] [] Mulps_xmm_xmmm128 VEX_Vmulps_xmm_xmm_xmmm128 VEX_Vmulps_ymm_ymm_ymmm256;
    Mulpd: Binary, [COMMUTES] [] Mulpd_xmm_xmmm128 VEX_Vmulpd_xmm_xmm_xmmm128 VEX_Vmulpd_ymm_ymm_ymmm256;
    Subps: Binary, [] [] Subps_xmm_xmmm128 VEX_Vsubps_xmm_xmm_xmmm128 VEX_Vsubps_ymm_ymm_ymmm256;
    Subpd: Binary, [] [] Subpd_xmm_xmmm128 VEX_Vsubpd_xmm_xmm_xmmm128 VEX_Vsubpd_ymm_ymm_ymmm256;
    Divps: Binary, [] [] Divps_xmm_xmmm128 VEX_Vdivps_xmm_xmm_xmmm128 VEX_Vdivps_ymm_ymm_ymmm256;
    Divpd: Binary, [] [] Divpd_xmm_xmmm128 VEX_Vdivpd_xmm_xmm_xmmm128 VEX_Vdivpd_ymm_ymm_ymmm256;
    Minps: Binary, [] [] Minps_xmm_xmmm128 VEX_Vminps_xmm_xmm_xmmm128 VEX_Vminps_ymm_ymm_ymmm256;
    Minpd: Binary, [] [] Minpd_xmm_xmmm128 VEX_Vminpd_xmm_xmm_xmmm128 VEX_Vminpd_ymm_ymm_ymmm256;
    Maxps: Binary, [] [] Maxps_xmm_xmmm128 VEX_Vmaxps_xmm_xmm_xmmm128 VEX_Vmaxps_ymm_ymm_ymmm256;
    Maxpd: Binary, [] [] Maxpd_xmm_xmmm128 VEX_Vmaxpd_xmm_xmm_xmmm128 VEX_Vmaxpd_ymm_ymm_ymmm256;
    Addss: Binary, [] [] Addss_xmm_xmmm32 VEX_Vaddss_xmm_xmm_xmmm32 INVALID;
    Addsd: Binary, [] [] Addsd_xmm_xmmm64 VEX_Vaddsd_xmm_xmm_xmmm64 INVALID;
    Subss: Binary, [] [] Subss_xmm_xmmm32 VEX_Vsubss_xmm_xmm_xmmm32 INVALID;
    Subsd: Binary, [] [] Subsd_xmm_xmmm64 VEX_Vsubsd_xmm_xmm_xmmm64 INVALID;
    Mulss: Binary, [] [] Mulss_xmm_xmmm32 VEX_Vmulss_xmm_xmm_xmmm32 INVALID;
    Mulsd: Binary, [] [] Mulsd_xmm_xmmm64 VEX_Vmulsd_xmm_xmm_xmmm64 INVALID;
    Divss: Binary, [] [] Divss_xmm_xmmm32 VEX_Vdivss_xmm_xmm_xmmm32 INVALID;
    Divsd: Binary, [] [] Divsd_xmm_xmmm64 VEX_Vdivsd_xmm_xmm_xmmm64 INVALID;
    Minss: Binary, [] [] Minss_xmm_xmmm32 VEX_Vminss_xmm_xmm_xmmm32 INVALID;
    Minsd: Binary, [] [] Minsd_xmm_xmmm64 VEX_Vminsd_xmm_xmm_xmmm64 INVALID;
    Maxss: Binary, [] [] Maxss_xmm_xmmm32 VEX_Vmaxss_xmm_xmm_xmmm32 INVALID;
    Maxsd: Binary, [] [] Maxsd_xmm_xmmm64 VEX_Vmaxsd_xmm_xmm_xmmm64 INVALID;
    Sqrtss: Binary, [] [] Sqrtss_xmm_xmmm32 VEX_Vsqrtss_xmm_xmm_xmmm32 INVALID;
    Sqrtsd: Binary, [] [] Sqrtsd_xmm_xmmm64 VEX_Vsqrtsd_xmm_xmm_xmmm64 INVALID;
    Rcpss: Binary, [] [] Rcpss_xmm_xmmm32 VEX_Vrcpss_xmm_xmm_xmmm32 INVALID;
    Rsqrtss: Binary, [] [] Rsqrtss_xmm_xmmm32 VEX_Vrsqrtss_xmm_xmm_xmmm32 INVALID;
    Sqrtps: Unary, [] [] Sqrtps_xmm_xmmm128 VEX_Vsqrtps_xmm_xmmm128 VEX_Vsqrtps_ymm_ymmm256;
    Sqrtpd: Unary, [] [] Sqrtpd_xmm_xmmm128 VEX_Vsqrtpd_xmm_xmmm128 VEX_Vsqrtpd_ymm_ymmm256;
    Rcpps: Unary, [] [] Rcpps_xmm_xmmm128 VEX_Vrcpps_xmm_xmmm128 VEX_Vrcpps_ymm_ymmm256;
    Rsqrtps: Unary, [] [] Rsqrtps_xmm_xmmm128 VEX_Vrsqrtps_xmm_xmmm128 VEX_Vrsqrtps_ymm_ymmm256;
    Addsubps: Binary, [] [SSE3] Addsubps_xmm_xmmm128 VEX_Vaddsubps_xmm_xmm_xmmm128 VEX_Vaddsubps_ymm_ymm_ymmm256;
    Addsubpd: Binary, [] [SSE3] Addsubpd_xmm_xmmm128 VEX_Vaddsubpd_xmm_xmm_xmmm128 VEX_Vaddsubpd_ymm_ymm_ymmm256;
    Haddps: Binary, [] [SSE3] Haddps_xmm_xmmm128 VEX_Vhaddps_xmm_xmm_xmmm128 VEX_Vhaddps_ymm_ymm_ymmm256;
    Haddpd: Binary, [] [SSE3] Haddpd_xmm_xmmm128 VEX_Vhaddpd_xmm_xmm_xmmm128 VEX_Vhaddpd_ymm_ymm_ymmm256;
    Hsubps: Binary, [] [SSE3] Hsubps_xmm_xmmm128 VEX_Vhsubps_xmm_xmm_xmmm128 VEX_Vhsubps_ymm_ymm_ymmm256;
    Hsubpd: Binary, [] [SSE3] Hsubpd_xmm_xmmm128 VEX_Vhsubpd_xmm_xmm_xmmm128 VEX_Vhsubpd_ymm_ymm_ymmm256;
    Dpps: Binary, [BYTE] [SSE4_1] Dpps_xmm_xmmm128_imm8 VEX_Vdpps_xmm_xmm_xmmm128_imm8 VEX_Vdpps_ymm_ymm_ymmm256_imm8;
    Dppd: Binary, [BYTE] [SSE4_1] Dppd_xmm_xmmm128_imm8 VEX_Vdppd_xmm_xmm_xmmm128_imm8 INVALID;
    Roundss: Binary, [BYTE] [SSE4_1] Roundss_xmm_xmmm32_imm8 VEX_Vroundss_xmm_xmm_xmmm32_imm8 INVALID;
    Roundsd: Binary, [BYTE] [SSE4_1] Roundsd_xmm_xmmm64_imm8 VEX_Vroundsd_xmm_xmm_xmmm64_imm8 INVALID;
    Roundps: Unary, [BYTE] [SSE4_1] Roundps_xmm_xmmm128_imm8 VEX_Vroundps_xmm_xmmm128_imm8 VEX_Vroundps_ymm_ymmm256_imm8;
    Roundpd: Unary, [BYTE] [SSE4_1] Roundpd_xmm_xmmm128_imm8 VEX_Vroundpd_xmm_xmmm128_imm8 VEX_Vroundpd_ymm_ymmm256_imm8;
    Fmaddps: Fused, [] [FMA] INVALID VEX_Vfmadd231ps_xmm_xmm_xmmm128 VEX_Vfmadd231ps_ymm_ymm_ymmm256;
    Fmaddpd: Fused, [] [FMA] INVALID VEX_Vfmadd231pd_xmm_xmm_xmmm128 VEX_Vfmadd231pd_ymm_ymm_ymmm256;
    Fmsubps: Fused, [] [FMA] INVALID VEX_Vfmsub231ps_xmm_xmm_xmmm128 VEX_Vfmsub231ps_ymm_ymm_ymmm256;
    Fmsubpd: Fused, [] [FMA] INVALID VEX_Vfmsub231pd_xmm_xmm_xmmm128 VEX_Vfmsub231pd_ymm_ymm_ymmm256;
    Fnmaddps: Fused, [] [FMA] INVALID VEX_Vfnmadd231ps_xmm_xmm_xmmm128 VEX_Vfnmadd231ps_ymm_ymm_ymmm256;
    Fnmaddpd: Fused, [] [FMA] INVALID VEX_Vfnmadd231pd_xmm_xmm_xmmm128 VEX_Vfnmadd231pd_ymm_ymm_ymmm256;
    Fnmsubps: Fused, [] [FMA] INVALID VEX_Vfnmsub231ps_xmm_xmm_xmmm128 VEX_Vfnmsub231ps_ymm_ymm_ymmm256;
    Fnmsubpd: Fused, [] [FMA] INVALID VEX_Vfnmsub231pd_xmm_xmm_xmmm128 VEX_Vfnmsub231pd_ymm_ymm_ymmm256;
    Fmaddsubps: Fused, [] [FMA] INVALID VEX_Vfmaddsub231ps_xmm_xmm_xmmm128 VEX_Vfmaddsub231ps_ymm_ymm_ymmm256;
    Fmaddsubpd: Fused, [] [FMA] INVALID VEX_Vfmaddsub231pd_xmm_xmm_xmmm128 VEX_Vfmaddsub231pd_ymm_ymm_ymmm256;
    Fmsubaddps: Fused, [] [FMA] INVALID VEX_Vfmsubadd231ps_xmm_xmm_xmmm128 VEX_Vfmsubadd231ps_ymm_ymm_ymmm256;
    Fmsubaddpd: Fused, [] [FMA] INVALID VEX_Vfmsubadd231pd_xmm_xmm_xmmm128 VEX_Vfmsubadd231pd_ymm_ymm_ymmm256;
    Fmaddss: Fused, [] [FMA] INVALID VEX_Vfmadd132ss_xmm_xmm_xmmm32 INVALID;
    Fmaddsd: Fused, [] [FMA] INVALID VEX_Vfmadd132sd_xmm_xmm_xmmm64 INVALID;
    Fmsubss: Fused, [] [FMA] INVALID VEX_Vfmsub132ss_xmm_xmm_xmmm32 INVALID;
    Fmsubsd: Fused, [] [FMA] INVALID VEX_Vfmsub132sd_xmm_xmm_xmmm64 INVALID;
    Fnmaddss: Fused, [] [FMA] INVALID VEX_Vfnmadd132ss_xmm_xmm_xmmm32 INVALID;
    Fnmaddsd: Fused, [] [FMA] INVALID VEX_Vfnmadd132sd_xmm_xmm_xmmm64 INVALID;
    Fnmsubss: Fused, [] [FMA] INVALID VEX_Vfnmsub132ss_xmm_xmm_xmmm32 INVALID;
    Fnmsubsd: Fused, [] [FMA] INVALID VEX_Vfnmsub132sd_xmm_xmm_xmmm64 INVALID;

    // Conversions.
    Cvtdq2ps: Unary, [] [] Cvtdq2ps_xmm_xmmm128 VEX_Vcvtdq2ps_xmm_xmmm128 VEX_Vcvtdq2ps_ymm_ymmm256;
    Cvtps2dq: Unary, [] [] Cvtps2dq_xmm_xmmm128 VEX_Vcvtps2dq_xmm_xmmm128 VEX_Vcvtps2dq_ymm_ymmm256;
    Cvttps2dq: Unary, [] [] Cvttps2dq_xmm_xmmm128 VEX_Vcvttps2dq_xmm_xmmm128 VEX_Vcvttps2dq_ymm_ymmm256;
    Cvtdq2pd: Widen, [] [] Cvtdq2pd_xmm_xmmm64 VEX_Vcvtdq2pd_xmm_xmmm64 VEX_Vcvtdq2pd_ymm_xmmm128;
    Cvtps2pd: Widen, [] [] Cvtps2pd_xmm_xmmm64 VEX_Vcvtps2pd_xmm_xmmm64 VEX_Vcvtps2pd_ymm_xmmm128;
    Cvtpd2ps: Narrow, [] [] Cvtpd2ps_xmm_xmmm128 VEX_Vcvtpd2ps_xmm_xmmm128 VEX_Vcvtpd2ps_xmm_ymmm256;
    Cvtpd2dq: Narrow, [] [] Cvtpd2dq_xmm_xmmm128 VEX_Vcvtpd2dq_xmm_xmmm128 VEX_Vcvtpd2dq_xmm_ymmm256;
    Cvttpd2dq: Narrow, [] [] Cvttpd2dq_xmm_xmmm128 VEX_Vcvttpd2dq_xmm_xmmm128 VEX_Vcvttpd2dq_xmm_ymmm256;
    Cvtss2sd: Binary, [] [] Cvtss2sd_xmm_xmmm32 VEX_Vcvtss2sd_xmm_xmm_xmmm32 INVALID;
    Cvtsd2ss: Binary, [] [] Cvtsd2ss_xmm_xmmm64 VEX_Vcvtsd2ss_xmm_xmm_xmmm64 INVALID;
    Cvtss2si: ToInteger(I32), [] [] Cvtss2si_r32_xmmm32 VEX_Vcvtss2si_r32_xmmm32 INVALID;
    Cvtsd2si: ToInteger(I32), [] [] Cvtsd2si_r32_xmmm64 VEX_Vcvtsd2si_r32_xmmm64 INVALID;
    Cvttss2si: ToInteger(I32), [] [] Cvttss2si_r32_xmmm32 VEX_Vcvttss2si_r32_xmmm32 INVALID;
    Cvttsd2si: ToInteger(I32), [] [] Cvttsd2si_r32_xmmm64 VEX_Vcvttsd2si_r32_xmmm64 INVALID;
    Cvtss2siq: ToInteger(I64), [] [] Cvtss2si_r64_xmmm32 VEX_Vcvtss2si_r64_xmmm32 INVALID;
    Cvtsd2siq: ToInteger(I64), [] [] Cvtsd2si_r64_xmmm64 VEX_Vcvtsd2si_r64_xmmm64 INVALID;
    Cvttss2siq: ToInteger(I64), [] [] Cvttss2si_r64_xmmm32 VEX_Vcvttss2si_r64_xmmm32 INVALID;
    Cvttsd2siq: ToInteger(I64), [] [] Cvttsd2si_r64_xmmm64 VEX_Vcvttsd2si_r64_xmmm64 INVALID;
    Cvtsi2ss: FromInteger(I32), [] [] Cvtsi2ss_xmm_rm32 VEX_Vcvtsi2ss_xmm_xmm_rm32 INVALID;
    Cvtsi2sd: FromInteger(I32), [] [] Cvtsi2sd_xmm_rm32 VEX_Vcvtsi2sd_xmm_xmm_rm32 INVALID;
    Cvtsiq2ss: FromInteger(I64), [] [] Cvtsi2ss_xmm_rm64 VEX_Vcvtsi2ss_xmm_xmm_rm64 INVALID;
    Cvtsiq2sd: FromInteger(I64), [] [] Cvtsi2sd_xmm_rm64 VEX_Vcvtsi2sd_xmm_xmm_rm64 INVALID;
    Cvtph2ps: Widen, [] [F16C] INVALID VEX_Vcvtph2ps_xmm_xmmm64 VEX_Vcvtph2ps_ymm_xmmm128;
    Cvtps2ph: Narrow, [NO_MEMORY BYTE] [F16C] INVALID VEX_Vcvtps2ph_xmmm64_xmm_imm8 VEX_Vcvtps2ph_xmmm128_ymm_imm8;
    Pmovsxbw: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovsxbw_xmm_xmmm64 VEX_Vpmovsxbw_xmm_xmmm64 VEX_Vpmovsxbw_ymm_xmmm128;
    Pmovsxbd: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovsxbd_xmm_xmmm32 VEX_Vpmovsxbd_xmm_xmmm32 VEX_Vpmovsxbd_ymm_xmmm64;
    Pmovsxbq: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovsxbq_xmm_xmmm16 VEX_Vpmovsxbq_xmm_xmmm16 VEX_Vpmovsxbq_ymm_xmmm32;
    Pmovsxwd: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovsxwd_xmm_xmmm64 VEX_Vpmovsxwd_xmm_xmmm64 VEX_Vpmovsxwd_ymm_xmmm128;
    Pmovsxwq: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovsxwq_xmm_xmmm32 VEX_Vpmovsxwq_xmm_xmmm32 VEX_Vpmovsxwq_ymm_xmmm64;
    Pmovsxdq: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovsxdq_xmm_xmmm64 VEX_Vpmovsxdq_xmm_xmmm64 VEX_Vpmovsxdq_ymm_xmmm128;
    Pmovzxbw: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovzxbw_xmm_xmmm64 VEX_Vpmovzxbw_xmm_xmmm64 VEX_Vpmovzxbw_ymm_xmmm128;
    Pmovzxbd: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovzxbd_xmm_xmmm32 VEX_Vpmovzxbd_xmm_xmmm32 VEX_Vpmovzxbd_ymm_xmmm64;
    Pmovzxbq: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovzxbq_xmm_xmmm16 VEX_Vpmovzxbq_xmm_xmmm16 VEX_Vpmovzxbq_ymm_xmmm32;
    Pmovzxwd: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovzxwd_xmm_xmmm64 VEX_Vpmovzxwd_xmm_xmmm64 VEX_Vpmovzxwd_ymm_xmmm128;
    Pmovzxwq: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovzxwq_xmm_xmmm32 VEX_Vpmovzxwq_xmm_xmmm32 VEX_Vpmovzxwq_ymm_xmmm64;
    Pmovzxdq: Widen, [WIDE_IN_AVX2] [SSE4_1] Pmovzxdq_xmm_xmmm64 VEX_Vpmovzxdq_xmm_xmmm64 VEX_Vpmovzxdq_ymm_xmmm128;
    Packsswb: Binary, [WIDE_IN_AVX2] [] Packsswb_xmm_xmmm128 VEX_Vpacksswb_xmm_xmm_xmmm128 VEX_Vpacksswb_ymm_ymm_ymmm256;
    Packssdw: Binary, [WIDE_IN_AVX2] [] Packssdw_xmm_xmmm128 VEX_Vpackssdw_xmm_xmm_xmmm128 VEX_Vpackssdw_ymm_ymm_ymmm256;
    Packuswb: Binary, [WIDE_IN_AVX2] [] Packuswb_xmm_xmmm128 VEX_Vpackuswb_xmm_xmm_xmmm128 VEX_Vpackuswb_ymm_ymm_ymmm256;
    Packusdw: Binary, [WIDE_IN_AVX2] [SSE4_1] Packusdw_xmm_xmmm128 VEX_Vpackusdw_xmm_xmm_xmmm128 VEX_Vpackusdw_ymm_ymm_ymmm256;

    // Moving lanes.
    Punpcklbw: Binary, [WIDE_IN_AVX2] [] Punpcklbw_xmm_xmmm128 VEX_Vpunpcklbw_xmm_xmm_xmmm128 VEX_Vpunpcklbw_ymm_ymm_ymmm256;
    Punpcklwd: Binary, [WIDE_IN_AVX2] [] Punpcklwd_xmm_xmmm128 VEX_Vpunpcklwd_xmm_xmm_xmmm128 VEX_Vpunpcklwd_ymm_ymm_ymmm256;
    Punpckldq: Binary, [WIDE_IN_AVX2] [] Punpckldq_xmm_xmmm128 VEX_Vpunpckldq_xmm_xmm_xmmm128 VEX_Vpunpckldq_ymm_ymm_ymmm256;
    Punpcklqdq: Binary, [WIDE_IN_AVX2] [] Punpcklqdq_xmm_xmmm128 VEX_Vpunpcklqdq_xmm_xmm_xmmm128 VEX_Vpunpcklqdq_ymm_ymm_ymmm256;
    Punpckhbw: Binary, [WIDE_IN_AVX2] [] Punpckhbw_xmm_xmmm128 VEX_Vpunpckhbw_xmm_xmm_xmmm128 VEX_Vpunpckhbw_ymm_ymm_ymmm256;
    Punpckhwd: Binary, [WIDE_IN_AVX2] [] Punpckhwd_xmm_xmmm128 VEX_Vpunpckhwd_xmm_xmm_xmmm128 VEX_Vpunpckhwd_ymm_ymm_ymmm256;
    Punpckhdq: Binary, [WIDE_IN_AVX2] [] Punpckhdq_xmm_xmmm128 VEX_Vpunpckhdq_xmm_xmm_xmmm128 VEX_Vpunpckhdq_ymm_ymm_ymmm256;
    Punpckhqdq: Binary, [WIDE_IN_AVX2] [] Punpckhqdq_xmm_xmmm128 VEX_Vpunpckhqdq_xmm_xmm_xmmm128 VEX_Vpunpckhqdq_ymm_ymm_ymmm256;
    Unpcklps: Binary, [] [] Unpcklps_xmm_xmmm128 VEX_Vunpcklps_xmm_xmm_xmmm128 VEX_Vunpcklps_ymm_ymm_ymmm256;
    Unpcklpd: Binary, [] [] Unpcklpd_xmm_xmmm128 VEX_Vunpcklpd_xmm_xmm_xmmm128 VEX_Vunpcklpd_ymm_ymm_ymmm256;
    Unpckhps: Binary, [] [] Unpckhps_xmm_xmmm128 VEX_Vunpckhps_xmm_xmm_xmmm128 VEX_Vunpckhps_ymm_ymm_ymmm256;
    Unpckhpd: Binary, [] [] Unpckhpd_xmm_xmmm128 VEX_Vunpckhpd_xmm_xmm_xmmm128 VEX_Vunpckhpd_ymm_ymm_ymmm256;
    Shufps: Binary, [BYTE] [] Shufps_xmm_xmmm128_imm8 VEX_Vshufps_xmm_xmm_xmmm128_imm8 VEX_Vshufps_ymm_ymm_ymmm256_imm8;
    Shufpd: Binary, [BYTE] [] Shufpd_xmm_xmmm128_imm8 VEX_Vshufpd_xmm_xmm_xmmm128_imm8 VEX_Vshufpd_ymm_ymm_ymmm256_imm8;
    Movaps: Unary, [] [] Movaps_xmm_xmmm128 VEX_Vmovaps_xmm_xmmm128 VEX_Vmovaps_ymm_ymmm256;
    Movss: Binary, [NO_MEMORY] [] Movss_xmm_xmmm32 VEX_Vmovss_xmm_xmm_xmm INVALID;
    Movsd: Binary, [NO_MEMORY] [] Movsd_xmm_xmmm64 VEX_Vmovsd_xmm_xmm_xmm INVALID;
    Pshufd: Unary, [BYTE WIDE_IN_AVX2] [] Pshufd_xmm_xmmm128_imm8 VEX_Vpshufd_xmm_xmmm128_imm8 VEX_Vpshufd_ymm_ymmm256_imm8;
    Pshuflw: Unary, [BYTE WIDE_IN_AVX2] [] Pshuflw_xmm_xmmm128_imm8 VEX_Vpshuflw_xmm_xmmm128_imm8 VEX_Vpshuflw_ymm_ymmm256_imm8;
    Pshufhw: Unary, [BYTE WIDE_IN_AVX2] [] Pshufhw_xmm_xmmm128_imm8 VEX_Vpshufhw_xmm_xmmm128_imm8 VEX_Vpshufhw_ymm_ymmm256_imm8;
    Movsldup: Unary, [] [SSE3] Movsldup_xmm_xmmm128 VEX_Vmovsldup_xmm_xmmm128 VEX_Vmovsldup_ymm_ymmm256;
    Movshdup: Unary, [] [SSE3] Movshdup_xmm_xmmm128 VEX_Vmovshdup_xmm_xmmm128 VEX_Vmovshdup_ymm_ymmm256;
    Movddup: Unary, [] [SSE3] Movddup_xmm_xmmm64 VEX_Vmovddup_xmm_xmmm64 VEX_Vmovddup_ymm_ymmm256;
    Pshufb: Binary, [WIDE_IN_AVX2] [SSSE3] Pshufb_xmm_xmmm128 VEX_Vpshufb_xmm_xmm_xmmm128 VEX_Vpshufb_ymm_ymm_ymmm256;
    Palignr: Binary, [BYTE WIDE_IN_AVX2] [SSSE3] Palignr_xmm_xmmm128_imm8 VEX_Vpalignr_xmm_xmm_xmmm128_imm8 VEX_Vpalignr_ymm_ymm_ymmm256_imm8;
    Pblendw: Binary, [BYTE WIDE_IN_AVX2] [SSE4_1] Pblendw_xmm_xmmm128_imm8 VEX_Vpblendw_xmm_xmm_xmmm128_imm8 VEX_Vpblendw_ymm_ymm_ymmm256_imm8;
    Blendps: Binary, [BYTE] [SSE4_1] Blendps_xmm_xmmm128_imm8 VEX_Vblendps_xmm_xmm_xmmm128_imm8 VEX_Vblendps_ymm_ymm_ymmm256_imm8;
    Blendpd: Binary, [BYTE] [SSE4_1] Blendpd_xmm_xmmm128_imm8 VEX_Vblendpd_xmm_xmm_xmmm128_imm8 VEX_Vblendpd_ymm_ymm_ymmm256_imm8;
    Insertps: Binary, [NO_MEMORY BYTE] [SSE4_1] Insertps_xmm_xmmm32_imm8 VEX_Vinsertps_xmm_xmm_xmmm32_imm8 INVALID;
    Pblendvb: Blend, [WIDE_IN_AVX2] [SSE4_1] Pblendvb_xmm_xmmm128 VEX_Vpblendvb_xmm_xmm_xmmm128_xmm VEX_Vpblendvb_ymm_ymm_ymmm256_ymm;
    Blendvps: Blend, [] [SSE4_1] Blendvps_xmm_xmmm128 VEX_Vblendvps_xmm_xmm_xmmm128_xmm VEX_Vblendvps_ymm_ymm_ymmm256_ymm;
    Blendvpd: Blend, [] [SSE4_1] Blendvpd_xmm_xmmm128 VEX_Vblendvpd_xmm_xmm_xmmm128_xmm VEX_Vblendvpd_ymm_ymm_ymmm256_ymm;
    Pinsrw: FromInteger(I32), [BYTE] [] Pinsrw_xmm_r32m16_imm8 VEX_Vpinsrw_xmm_xmm_r32m16_imm8 INVALID;
    Pinsrb: FromInteger(I32), [BYTE] [SSE4_1] Pinsrb_xmm_r32m8_imm8 VEX_Vpinsrb_xmm_xmm_r32m8_imm8 INVALID;
    Pinsrd: FromInteger(I32), [BYTE] [SSE4_1] Pinsrd_xmm_rm32_imm8 VEX_Vpinsrd_xmm_xmm_rm32_imm8 INVALID;
    Pinsrq: FromInteger(I64), [BYTE] [SSE4_1] Pinsrq_xmm_rm64_imm8 VEX_Vpinsrq_xmm_xmm_rm64_imm8 INVALID;
    Pextrw: ToInteger(I32), [NO_MEMORY BYTE] [] Pextrw_r32_xmm_imm8 VEX_Vpextrw_r32_xmm_imm8 INVALID;
    Pextrb: ToInteger(I32), [NO_MEMORY BYTE] [SSE4_1] Pextrb_r32m8_xmm_imm8 VEX_Vpextrb_r32m8_xmm_imm8 INVALID;
    Pextrd: ToInteger(I32), [NO_MEMORY BYTE] [SSE4_1] Pextrd_rm32_xmm_imm8 VEX_Vpextrd_rm32_xmm_imm8 INVALID;
    Pextrq: ToInteger(I64), [NO_MEMORY BYTE] [SSE4_1] Pextrq_rm64_xmm_imm8 VEX_Vpextrq_rm64_xmm_imm8 INVALID;
    Permilpsi: Unary, [BYTE] [AVX] INVALID VEX_Vpermilps_xmm_xmmm128_imm8 VEX_Vpermilps_ymm_ymmm256_imm8;
    Permilpdi: Unary, [BYTE] [AVX] INVALID VEX_Vpermilpd_xmm_xmmm128_imm8 VEX_Vpermilpd_ymm_ymmm256_imm8;
    Permilps: Binary, [] [AVX] INVALID VEX_Vpermilps_xmm_xmm_xmmm128 VEX_Vpermilps_ymm_ymm_ymmm256;
    Permilpd: Binary, [] [AVX] INVALID VEX_Vpermilpd_xmm_xmm_xmmm128 VEX_Vpermilpd_ymm_ymm_ymmm256;
    Perm2f128: Binary, [BYTE] [AVX] INVALID INVALID VEX_Vperm2f128_ymm_ymm_ymmm256_imm8;
    Insertf128: WithHalf, [BYTE] [AVX] INVALID INVALID VEX_Vinsertf128_ymm_ymm_xmmm128_imm8;
    Extractf128: Narrow, [NO_MEMORY BYTE] [AVX] INVALID INVALID VEX_Vextractf128_xmmm128_ymm_imm8;
    Pblendd: Binary, [BYTE] [AVX2] INVALID VEX_Vpblendd_xmm_xmm_xmmm128_imm8 VEX_Vpblendd_ymm_ymm_ymmm256_imm8;
    Permd: Binary, [] [AVX2] INVALID INVALID VEX_Vpermd_ymm_ymm_ymmm256;
    Permps: Binary, [] [AVX2] INVALID INVALID VEX_Vpermps_ymm_ymm_ymmm256;
    Permq: Unary, [BYTE] [AVX2] INVALID INVALID VEX_Vpermq_ymm_ymmm256_imm8;
    Pbroadcastb: Widen, [] [AVX2] INVALID VEX_Vpbroadcastb_xmm_xmmm8 VEX_Vpbroadcastb_ymm_xmmm8;
    Pbroadcastw: Widen, [] [AVX2] INVALID VEX_Vpbroadcastw_xmm_xmmm16 VEX_Vpbroadcastw_ymm_xmmm16;
    Pbroadcastd: Widen, [] [AVX2] INVALID VEX_Vpbroadcastd_xmm_xmmm32 VEX_Vpbroadcastd_ymm_xmmm32;
    Pbroadcastq: Widen, [] [AVX2] INVALID VEX_Vpbroadcastq_xmm_xmmm64 VEX_Vpbroadcastq_ymm_xmmm64;

    // Cryptography.
    Aesenc: Binary, [] [AES] Aesenc_xmm_xmmm128 VEX_Vaesenc_xmm_xmm_xmmm128 INVALID;
    Aesenclast: Binary, [] [AES] Aesenclast_xmm_xmmm128 VEX_Vaesenclast_xmm_xmm_xmmm128 INVALID;
    Aesdec: Binary, [] [AES] Aesdec_xmm_xmmm128 VEX_Vaesdec_xmm_xmm_xmmm128 INVALID;
    Aesdeclast: Binary, [] [AES] Aesdeclast_xmm_xmmm128 VEX_Vaesdeclast_xmm_xmm_xmmm128 INVALID;
    Aesimc: Unary, [] [AES] Aesimc_xmm_xmmm128 VEX_Vaesimc_xmm_xmmm128 INVALID;
    Aeskeygenassist: Unary, [BYTE] [AES] Aeskeygenassist_xmm_xmmm128_imm8 VEX_Vaeskeygenassist_xmm_xmmm128_imm8 INVALID;
    Pclmulqdq: Binary, [BYTE] [PCLMUL] Pclmulqdq_xmm_xmmm128_imm8 VEX_Vpclmulqdq_xmm_xmm_xmmm128_imm8 INVALID;
    Sha1msg1: Binary, [] [SHA] Sha1msg1_xmm_xmmm128 INVALID INVALID;
    Sha1msg2: Binary, [] [SHA] Sha1msg2_xmm_xmmm128 INVALID INVALID;
    Sha1nexte: Binary, [] [SHA] Sha1nexte_xmm_xmmm128 INVALID INVALID;
    Sha1rnds4: Binary, [BYTE] [SHA] Sha1rnds4_xmm_xmmm128_imm8 INVALID INVALID;
    Sha256msg1: Binary, [] [SHA] Sha256msg1_xmm_xmmm128 INVALID INVALID;
    Sha256msg2: Binary, [] [SHA] Sha256msg2_xmm_xmmm128 INVALID INVALID;
    Sha256rnds2: Blend, [] [SHA] Sha256rnds2_xmm_xmmm128 INVALID INVALID;

    // Vectors in memory.
    Movntps: Stream, [] [] Movntps_m128_xmm VEX_Vmovntps_m128_xmm VEX_Vmovntps_m256_ymm;
    Movntdq: Stream, [] [] Movntdq_m128_xmm VEX_Vmovntdq_m128_xmm VEX_Vmovntdq_m256_ymm;
    Maskloadps: MaskedLoad, [] [AVX] INVALID VEX_Vmaskmovps_xmm_xmm_m128 VEX_Vmaskmovps_ymm_ymm_m256;
    Maskloadpd: MaskedLoad, [] [AVX] INVALID VEX_Vmaskmovpd_xmm_xmm_m128 VEX_Vmaskmovpd_ymm_ymm_m256;
    Maskstoreps: MaskedStore, [] [AVX] INVALID VEX_Vmaskmovps_m128_xmm_xmm VEX_Vmaskmovps_m256_ymm_ymm;
    Maskstorepd: MaskedStore, [] [AVX] INVALID VEX_Vmaskmovpd_m128_xmm_xmm VEX_Vmaskmovpd_m256_ymm_ymm;
    Pgatherdd: Gather(I32, I32), [BYTE] [AVX2] INVALID VEX_Vpgatherdd_xmm_vm32x_xmm VEX_Vpgatherdd_ymm_vm32y_ymm;
    Pgatherdq: Gather(I32, I64), [BYTE] [AVX2] INVALID VEX_Vpgatherdq_xmm_vm32x_xmm VEX_Vpgatherdq_ymm_vm32x_ymm;
    Pgatherqd: Gather(I64, I32), [BYTE] [AVX2] INVALID VEX_Vpgatherqd_xmm_vm64x_xmm VEX_Vpgatherqd_xmm_vm64y_xmm;
    Pgatherqq: Gather(I64, I64), [BYTE] [AVX2] INVALID VEX_Vpgatherqq_xmm_vm64x_xmm VEX_Vpgatherqq_ymm_vm64y_ymm;

    // Integers.
    Crc32b: Accumulate(I32, I8), [] [SSE4_2] Crc32_r32_rm8 INVALID INVALID;
    Crc32w: Accumulate(I32, I16), [] [SSE4_2] Crc32_r32_rm16 INVALID INVALID;
    Crc32d: Accumulate(I32, I32), [] [SSE4_2] Crc32_r32_rm32 INVALID INVALID;
    Crc32q: Accumulate(I64, I64), [] [SSE4_2] Crc32_r64_rm64 INVALID INVALID;
    Pdep: ByMask(I32), [] [BMI2] VEX_Pdep_r32_r32_rm32 INVALID INVALID;
    Pdepq: ByMask(I64), [] [BMI2] VEX_Pdep_r64_r64_rm64 INVALID INVALID;
    Pext: ByMask(I32), [] [BMI2] VEX_Pext_r32_r32_rm32 INVALID INVALID;
    Pextq: ByMask(I64), [] [BMI2] VEX_Pext_r64_r64_rm64 INVALID INVALID;
    Bzhi: ByCount(I32), [] [BMI2] VEX_Bzhi_r32_rm32_r32 INVALID INVALID;
    Bzhiq: ByCount(I64), [] [BMI2] VEX_Bzhi_r64_rm64_r64 INVALID INVALID;
    Bextr: ByCount(I32), [] [BMI1] VEX_Bextr_r32_rm32_r32 INVALID INVALID;
    Bextrq: ByCount(I64), [] [BMI1] VEX_Bextr_r64_rm64_r64 INVALID INVALID;
    Movnti: StreamInteger(I32), [] [] Movnti_m32_r32 INVALID INVALID;
    Movntiq: StreamInteger(I64), [] [] Movnti_m64_r64 INVALID INVALID;

    // The state of the processor.
    Cpuid: Identify, [] [] Cpuid INVALID INVALID;
    Rdtsc: Clock, [] [] Rdtsc INVALID INVALID;
    Rdtscp: ClockAndCore, [] [] Rdtscp INVALID INVALID;
    Rdpmc: Counter, [] [] Rdpmc INVALID INVALID;
    Xgetbv: Counter, [] [] Xgetbv INVALID INVALID;
    Rdrandw: Random(I16), [] [RDRAND] Rdrand_r16 INVALID INVALID;
    Rdrand: Random(I32), [] [RDRAND] Rdrand_r32 INVALID INVALID;
    Rdrandq: Random(I64), [] [RDRAND] Rdrand_r64 INVALID INVALID;
    Rdseedw: Random(I16), [] [RDSEED] Rdseed_r16 INVALID INVALID;
    Rdseed: Random(I32), [] [RDSEED] Rdseed_r32 INVALID INVALID;
    Rdseedq: Random(I64), [] [RDSEED] Rdseed_r64 INVALID INVALID;
    Ldmxcsr: Memory, [] [] Ldmxcsr_m32 INVALID INVALID;
    Stmxcsr: Memory, [] [] Stmxcsr_m32 INVALID INVALID;
    Clflush: Memory, [] [] Clflush_m8 INVALID INVALID;
    Prefetchnta: Memory, [] [] Prefetchnta_m8 INVALID INVALID;
    Prefetcht1: Memory, [] [] Prefetcht1_m8 INVALID INVALID;
    Prefetcht2: Memory, [] [] Prefetcht2_m8 INVALID INVALID;
    Prefetchw: Memory, [] [] Prefetchw_m8 INVALID INVALID;
    Fxsave: Memory, [] [] Fxsave_m512byte INVALID INVALID;
    Fxsave64: Memory, [] [] Fxsave64_m512byte INVALID INVALID;
}
