//! Joins pairs of x87 instructions into one.
//!
//! ```text
//! fld   [x]                           fstp st3
//! faddp       ->   fadd [x]           fld  st2   ->   fst st3
//! ```

use iced_x86::Code::*;

use super::edit::{Blocks, Entry};
use crate::x64::machine::{Form, Inst};

pub fn join_pairs(blocks: &mut Blocks) {
    for block in blocks {
        block.dedup_by(|second: &mut Entry, first| {
            let Some(code) = joined(&first.inst, &second.inst) else { return false };
            first.inst.code = code;
            true
        });
    }
}

/// The instruction that does both, with the operand of the first.
fn joined(first: &Inst, second: &Inst) -> Option<iced_x86::Code> {
    if (first.code, second.code) == (Fstp_sti, Fld_sti) && first.immediate == second.immediate + 1 {
        return Some(Fst_sti);
    }
    if first.code != Fld_m64fp || second.form != Form::X87Binary {
        return None;
    }
    Some(match second.code {
        Faddp_sti_st0 => Fadd_m64fp,
        Fsubp_sti_st0 => Fsub_m64fp,
        Fsubrp_sti_st0 => Fsubr_m64fp,
        Fmulp_sti_st0 => Fmul_m64fp,
        Fdivp_sti_st0 => Fdiv_m64fp,
        Fdivrp_sti_st0 => Fdivr_m64fp,
        _ => return None,
    })
}
