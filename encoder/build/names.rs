//! The names that an encoding goes by, in both syntaxes. They share one table, since the operands tell apart the few
//! that clash, such as the string instruction `movsd` and the SSE one.

use iced_x86::{Code, MemorySize, Mnemonic, OpCodeInfo, OpCodeOperandKind as Kind};

use crate::shapes::{self, Shape};

/// The predicates of `vcmpps`, by number. `cmpps` has the first eight.
const PREDICATES: &str = "eq,eq_oq lt,lt_os le,le_os unord,unord_q neq,neq_uq nlt,nlt_us nle,nle_us ord,ord_q \
    eq_uq nge,nge_us ngt,ngt_us false,false_oq neq_oq ge,ge_os gt,gt_os true,true_uq \
    eq_os lt_oq le_oq unord_s neq_us nlt_uq nle_uq ord_s eq_us nge_uq ngt_uq false_os neq_os ge_oq gt_oq true_us";

/// The conditions that have several names.
const CONDITIONS: &str = "e,z ne,nz b,c,nae ae,nc,nb be,na a,nbe l,nge ge,nl le,ng g,nle p,pe np,po";

pub fn mnemonic(code: Code) -> String {
    format!("{:?}", code.mnemonic()).to_lowercase()
}

pub fn spellings(code: Code) -> Vec<(String, Shape)> {
    let mut spellings = Vec::new();
    for name in names(code) {
        spellings.extend(shapes::shapes(code).into_iter().map(|shape| (name.clone(), shape)));
    }
    let (name, whole) = (mnemonic(code), Shape::whole(code));
    match code.mnemonic() {
        _ if code.is_string_instruction() => {
            let stem = &name[..name.len() - 1];
            for sized in names(code).into_iter().filter(|sized| sized != stem) {
                spellings.push((sized, whole.without(|_| true)));
            }
        }
        Mnemonic::Cmpps | Mnemonic::Cmppd | Mnemonic::Cmpss | Mnemonic::Cmpsd => {
            spellings.extend(comparisons(&name, &whole, 8));
        }
        Mnemonic::Vcmpps | Mnemonic::Vcmppd | Mnemonic::Vcmpss | Mnemonic::Vcmpsd => {
            spellings.extend(comparisons(&name, &whole, 32));
        }
        Mnemonic::Pclmulqdq | Mnemonic::Vpclmulqdq => {
            for (halves, number) in [("lqlq", 0x00), ("hqlq", 0x01), ("lqhq", 0x10), ("hqhq", 0x11)] {
                spellings.push((name.replace("qdq", &format!("{halves}dq")), whole.implying(number)));
            }
        }
        Mnemonic::Faddp | Mnemonic::Fmulp | Mnemonic::Fsubp | Mnemonic::Fsubrp | Mnemonic::Fdivp | Mnemonic::Fdivrp => {
            spellings.push((name[..name.len() - 1].to_owned(), whole.without(|_| true)));
        }
        Mnemonic::Movq | Mnemonic::Vmovq if code.op_code().op_kinds().contains(&Kind::r64_or_mem) => {
            spellings.push((name.replace('q', "d"), whole.restricted(Kind::r64_or_mem, Kind::r64_rm)));
        }
        _ => {}
    }
    spellings
}

fn comparisons(name: &str, whole: &Shape, count: u8) -> Vec<(String, Shape)> {
    let (stem, ty) = name.split_at(name.len() - 2);
    let mut spellings = Vec::new();
    for (number, predicates) in (0..count).zip(PREDICATES.split(' ')) {
        for predicate in predicates.split(',') {
            spellings.push((format!("{stem}{predicate}{ty}"), whole.implying(number)));
        }
    }
    spellings
}

fn names(code: Code) -> Vec<String> {
    if let Some(names) = irregular_names(code) {
        return names.split(' ').map(str::to_owned).collect();
    }
    let info = code.op_code();
    let mut names = Vec::new();
    for stem in stems(code) {
        names.extend(suffixes(info).iter().map(|suffix| format!("{stem}{suffix}")));
        names.push(stem);
    }
    let size_of = |operand| letter(operand_bytes(info, operand));
    match code.mnemonic() {
        _ if code.is_string_instruction() && info.memory_size().size() == 4 => names.push(mnemonic(code)),
        Mnemonic::Movzx | Mnemonic::Movsx | Mnemonic::Movsxd if operand_bytes(info, 0) > operand_bytes(info, 1) => {
            names.push(format!("{}{}{}", &mnemonic(code)[..4], size_of(1), size_of(0)));
            names.push(format!("{}{}", &mnemonic(code)[..4], size_of(1)));
        }
        Mnemonic::Movzx | Mnemonic::Movsx => names.push(format!("{}ww", &mnemonic(code)[..4])),
        _ => {}
    }
    names
}

/// The names without a size.
fn stems(code: Code) -> Vec<String> {
    let name = mnemonic(code);
    if code.is_string_instruction() {
        return vec![name[..name.len() - 1].to_owned()];
    }
    for (before, after) in [("j", ""), ("set", ""), ("cmov", ""), ("cmp", "xadd")] {
        for group in CONDITIONS.split(' ') {
            let names: Vec<String> = group.split(',').map(|condition| format!("{before}{condition}{after}")).collect();
            if names.contains(&name) {
                return names;
            }
        }
    }
    let kinds = code.op_code().op_kinds();
    let other = match code.mnemonic() {
        Mnemonic::Mov if kinds.contains(&Kind::imm64) || kinds.contains(&Kind::mem_offs) => "movabs",
        Mnemonic::Movsxd if code == Code::Movsxd_r64_rm32 => "movsx",
        Mnemonic::Shl => "sal",
        Mnemonic::Wait => "fwait",
        Mnemonic::Xlatb => "xlat",
        Mnemonic::Ud2 => "ud2a",
        Mnemonic::Int1 => "icebp",
        Mnemonic::Loope => "loopz",
        Mnemonic::Loopne => "loopnz",
        Mnemonic::Fcomip => "fcompi",
        Mnemonic::Fucomip => "fucompi",
        Mnemonic::Fcmovb => "fcmovnae",
        Mnemonic::Fcmovbe => "fcmovna",
        Mnemonic::Fcmovnb => "fcmovae",
        Mnemonic::Fcmovnbe => "fcmova",
        _ => return vec![name],
    };
    vec![name, other.to_owned()]
}

/// All the names of an encoding for which the rules do not hold.
fn irregular_names(code: Code) -> Option<&'static str> {
    use Code::*;
    Some(match code {
        Cbw => "cbw cbtw",
        Cwde => "cwde cwtl",
        Cdqe => "cdqe cltq",
        Cwd => "cwd cwtd",
        Cdq => "cdq cltd",
        Cqo => "cqo cqto",
        Nopd => "nop",
        Pushfw => "pushfw",
        Pushfq => "pushf pushfq",
        Popfw => "popfw",
        Popfq => "popf popfq",
        Push_imm16 | Pushw_imm8 | Pushw_FS | Pushw_GS => "pushw",
        Popw_FS | Popw_GS => "popw",
        Retnw | Retnw_imm16 => "retw",
        Enterw_imm16_imm8 => "enterw",
        Leavew => "leavew",
        Retfw | Retfw_imm16 => "retfw lretw",
        Retfd | Retfd_imm16 => "retf retfd lret lretl",
        Retfq | Retfq_imm16 => "retfq lretq",
        Iretw => "iretw",
        Iretd => "iret iretd iretl",
        Sysretd => "sysret sysretd sysretl",
        Sysexitd => "sysexit sysexitd sysexitl",
        Call_m1616 => "call lcallw",
        Call_m1632 => "call lcall lcalll",
        Call_m1664 => "call lcallq",
        Jmp_m1616 => "jmp ljmpw",
        Jmp_m1632 => "jmp ljmp ljmpl",
        Jmp_m1664 => "jmp ljmpq",
        Loop_rel8_64_ECX => "loopl loopd",
        Loope_rel8_64_ECX => "loopel loopzl looped",
        Loopne_rel8_64_ECX => "loopnel loopnzl loopned",
        Fldenv_m14byte => "fldenvs fldenvw",
        Fnstenv_m14byte => "fnstenvs fnstenvw",
        Fstenv_m14byte => "fstenvs fstenvw",
        Frstor_m94byte => "frstors frstorw",
        Fnsave_m94byte => "fnsaves fnsavew",
        Fsave_m94byte => "fsaves fsavew",
        Fxsave64_m512byte => "fxsave64 fxsaveq",
        Fxrstor64_m512byte => "fxrstor64 fxrstorq",
        Xsave64_mem => "xsave64 xsaveq",
        Xrstor64_mem => "xrstor64 xrstorq",
        Xsaveopt64_mem => "xsaveopt64 xsaveoptq",
        Pcmpestri_xmm_xmmm128_imm8 => "pcmpestri pcmpestril",
        Pcmpestrm_xmm_xmmm128_imm8 => "pcmpestrm pcmpestrml",
        Pcmpestri64_xmm_xmmm128_imm8 => "pcmpestri64 pcmpestriq",
        Pcmpestrm64_xmm_xmmm128_imm8 => "pcmpestrm64 pcmpestrmq",
        VEX_Vpcmpestri_xmm_xmmm128_imm8 => "vpcmpestri vpcmpestril",
        VEX_Vpcmpestrm_xmm_xmmm128_imm8 => "vpcmpestrm vpcmpestrml",
        VEX_Vpcmpestri64_xmm_xmmm128_imm8 => "vpcmpestri64 vpcmpestriq",
        VEX_Vpcmpestrm64_xmm_xmmm128_imm8 => "vpcmpestrm64 vpcmpestrmq",
        _ => return None,
    })
}

/// What AT&T syntax may add to the name, to give the size of the operands.
fn suffixes(info: &OpCodeInfo) -> Vec<&'static str> {
    use Mnemonic::*;
    let kinds = info.op_kinds();
    let is_x87 = (0xd8..=0xdf).contains(&info.op_code()) && mnemonic(info.code()).starts_with('f');
    match info.mnemonic() {
        _ if is_x87 => match info.memory_size() {
            MemorySize::Float32 | MemorySize::Int16 => vec!["s"],
            MemorySize::Float64 | MemorySize::Int32 | MemorySize::FpuEnv28 | MemorySize::FpuState108 => vec!["l"],
            MemorySize::Int64 => vec!["ll", "q"],
            MemorySize::Float80 => vec!["t"],
            MemorySize::UInt16 => vec!["w"],
            _ => vec![],
        },
        Vcvtpd2ps | Vcvtpd2dq | Vcvttpd2dq | Vcvtneps2bf16 => vec![if info.l() == 0 { "x" } else { "y" }],
        Movd | Movq | Vmovd | Vmovq | Jrcxz | Jecxz => vec![],
        Cmpxchg8b | Sgdt | Sidt | Lgdt | Lidt => vec!["q"],
        _ if info.code().is_string_instruction() => vec![letter(info.memory_size().size())],
        _ => {
            // An operand that may be in memory has the size that the text could not otherwise show.
            let operands = (0..info.op_count()).filter(|&operand| operand_bytes(info, operand) != 0);
            let is_either = |&operand: &u32| format!("{:?}", info.op_kind(operand)).ends_with("or_mem");
            match operands.clone().find(is_either).or(operands.clone().next()) {
                Some(_) if kinds.contains(&Kind::seg_reg) && info.operand_size() == 32 => vec!["l"],
                Some(operand) => vec![letter(operand_bytes(info, operand))],
                None if info.default_op_size64() && info.operand_size() == 64 => vec!["q"],
                None => vec![],
            }
        }
    }
}

/// The size of the general register that an operand may be, or 0.
fn operand_bytes(info: &OpCodeInfo, operand: u32) -> usize {
    use Kind::*;
    match info.op_kind(operand) {
        r8_or_mem | r8_reg | r8_opcode | al => 1,
        r16_or_mem | r16_reg | r16_rm | r16_opcode | ax => 2,
        r32_or_mem | r32_reg | r32_rm | r32_opcode | r32_vvvv | eax => 4,
        r64_or_mem | r64_reg | r64_rm | r64_opcode | r64_vvvv | rax => 8,
        _ => 0,
    }
}

fn letter(bytes: usize) -> &'static str {
    ["b", "w", "l", "q"][bytes.ilog2() as usize]
}
