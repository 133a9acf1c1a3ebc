//! Says which rule an instruction broke, when no form of it takes its operands.

use iced_x86::{Mnemonic as Operation, OpCodeOperandKind as Kind, Register};

use super::Written;
use super::operand::Operand;
use super::select::fixed_register;
use super::table::Form;
use crate::text::Syntax;
use crate::text::expression::OPERAND_SIZES;
use crate::text::message::{Fault, fault};
use crate::text::register::name_of;
use crate::text::symbol::Value;

const MAX_LISTED_FORMS: usize = 8;

#[cold]
pub fn explain(written: &Written) -> Fault {
    let name = written.mnemonic.name();
    let all = written.mnemonic.forms();
    let forms: Vec<&Form> = all.iter().filter(|form| usize::from(form.written) == written.operands.len()).collect();
    if forms.is_empty() {
        let mut counts: Vec<String> = all.iter().map(|form| form.written.to_string()).collect();
        counts.sort();
        counts.dedup();
        let noun = if counts == ["1"] { "operand" } else { "operands" };
        return fault(format!("`{name}` takes {} {noun}, not {}", counts.join(" or "), written.operands.len()));
    }
    let found = number_too_large(written, &forms)
        .or_else(|| wrong_kind(written, &forms))
        .or_else(|| wrong_size(written, &forms));
    found
        .unwrap_or_else(|| fault(format!("no form of `{name}` takes these operands")).note(list_forms(written, &forms)))
}

/// Whether some form would fit if one operand were different.
fn fits_with(written: &Written, forms: &[&Form], place: usize, other: Operand) -> bool {
    let mut operands = written.operands.to_vec();
    operands[place] = other;
    forms.iter().any(|form| form.misfit(&operands).is_none())
}

fn number_too_large(written: &Written, forms: &[&Form]) -> Option<Fault> {
    for (place, operand) in written.operands.iter().enumerate() {
        let takes = |number| fits_with(written, forms, place, Operand::Immediate(Value::number(number)));
        match *operand {
            Operand::Immediate(Value { symbol: None, addend: number, .. }) if takes(0) => {
                if takes(i32::MAX.into()) && !takes(u32::MAX.into()) {
                    let error = fault(format!("the immediate has 32 bits and a sign, so it cannot be {number:#x}"));
                    return Some(error.help("only `mov` to a register takes 64 bits: put the number in one first"));
                }
                let bits = [32, 16, 8].into_iter().find(|bits| takes((1 << bits) - 1 - (1 << (bits - 1)))).unwrap_or(4);
                return Some(fault(format!("{number} does not fit in the {bits} bits of this operand")));
            }
            Operand::Memory(mut memory) if !forms[0].takes_displacement(&memory) => {
                let number = std::mem::take(&mut memory.displacement).addend;
                if fits_with(written, forms, place, Operand::Memory(memory)) {
                    return Some(fault(format!("a displacement has 32 bits and a sign, so it cannot be {number:#x}")));
                }
            }
            _ => {}
        }
    }
    None
}

fn wrong_kind(written: &Written, forms: &[&Form]) -> Option<Fault> {
    use Operation::*;
    let (name, operation) = (written.mnemonic.name(), forms[0].code.mnemonic());
    let is_att = written.syntax == Syntax::Att;
    let is_rip = |operand: &Operand| matches!(operand, Operand::Register(Register::RIP | Register::EIP));
    Some(match (operation, written.operands) {
        (_, operands) if operands.iter().any(is_rip) => {
            fault("`rip` is no operand: jumps write it, and only an address can read it")
        }
        (_, [Operand::Memory(_), Operand::Memory(_), ..]) if !forms[0].code.is_string_instruction() => {
            let hint = if is_att { "a number starts with `$`" } else { "a name's address is `offset NAME`" };
            fault("at most one operand is in memory").help(format!("go through a register; or note that {hint}"))
        }
        (Mul | Div | Idiv | Imul, [Operand::Immediate(_)]) => {
            fault(format!("`{name}` takes a register or memory, not a number")).help("put the number in a register")
        }
        (_, [Operand::Immediate(_)]) if written.mnemonic.is_branch => {
            fault(format!("the target of `{name}` is written without `$`"))
        }
        (Out | Enter, _) => return None,
        (_, [Operand::Immediate(_), ..]) => {
            let error = fault(format!("the {} operand cannot be a number", if is_att { "last" } else { "first" }));
            error.note(format!("in this syntax the destination comes {}", if is_att { "last" } else { "first" }))
        }
        (Shl | Shr | Sar | Rol | Ror | Rcl | Rcr, [_, count @ (Operand::Register(_) | Operand::Memory(_))])
        | (Shld | Shrd, [_, _, count @ (Operand::Register(_) | Operand::Memory(_))])
            if !matches!(count, Operand::Register(Register::CL)) =>
        {
            fault("the count of a shift is a number or `cl`")
        }
        (Push | Pop, [Operand::Register(register)]) if register.is_gpr32() || register.is_gpr8() => {
            let whole = name_of(register.full_register());
            fault(format!("`{name}` moves 64 or 16 bits, and `{}` has {}", name_of(*register), 8 * register.size()))
                .help(format!("use `{whole}`"))
        }
        (Lea, [_, Operand::Register(_) | Operand::Immediate(_)]) => fault("the source of `lea` is an address"),
        (Movzx, [Operand::Register(to), Operand::Register(from)]) if to.is_gpr64() && from.is_gpr32() => {
            fault("`movzx` extends 8 or 16 bits").help("a `mov` to a 32-bit register clears the upper half")
        }
        _ => return None,
    })
}

fn wrong_size(written: &Written, forms: &[&Form]) -> Option<Fault> {
    let name = written.mnemonic.name();
    let mut sized = Vec::new();
    for operand in written.operands {
        match operand {
            Operand::Register(register) if register.is_gpr() || register.is_vector_register() => {
                sized.push((format!("`{}`", name_of(*register)), 8 * register.size()));
            }
            Operand::Memory(memory) if memory.size != 0 => sized.push(("the memory".into(), 8 * memory.size as usize)),
            _ => {}
        }
    }
    let has_one_size = |form: &&Form| {
        let mut sizes = form.slots().iter().filter_map(|slot| register_bits(slot.kind));
        sizes.next().is_none_or(|first| sizes.all(|size| size == first))
    };
    let has_general = |form: &&Form| form.slots().iter().filter_map(|slot| register_bits(slot.kind)).count() > 0;
    if !forms.iter().all(has_one_size) || !forms.iter().any(has_general) {
        return None;
    }
    let (first, first_bits) = sized.first()?;
    if let Some((other, bits)) = sized.iter().find(|other| other.1 != *first_bits && other.1.max(*first_bits) <= 64) {
        return Some(fault(format!(
            "the operands differ in size: {first} has {first_bits} bits, and {other} has {bits}"
        )));
    }
    let bits_of = |form: &&Form| form.slots().iter().find_map(|slot| register_bits(slot.kind));
    let wanted = bits_of(&forms[0])?;
    if wanted != *first_bits && forms.iter().all(|form| bits_of(form) == Some(wanted)) {
        return Some(fault(format!("`{name}` works on {wanted} bits, and {first} has {first_bits}")));
    }
    None
}

/// The size of the general register that an operand may be.
fn register_bits(kind: Kind) -> Option<usize> {
    let takes = |register: &Register| super::select::takes_register(kind, *register);
    [Register::AL, Register::AX, Register::EAX, Register::RAX].iter().find(|it| takes(it)).map(|it| 8 * it.size())
}

/// The forms in the notation of Intel's manual, with the operands in the order of the text.
fn list_forms(written: &Written, forms: &[&Form]) -> String {
    let mut shown: Vec<String> = Vec::new();
    for form in forms {
        let mut operands = vec![String::new(); usize::from(form.written) - form.trailing().len()];
        operands.extend(form.trailing().iter().copied().map(name_of));
        for slot in form.slots().iter().rev() {
            if let Some(place) = slot.place() {
                operands[place] = describe(slot.kind, form.memory_size);
            }
        }
        if written.syntax == Syntax::Att {
            operands.reverse();
        }
        let text = format!("`{}`", operands.join(", "));
        if !shown.contains(&text) {
            shown.push(text);
        }
    }
    let more = if shown.len() > MAX_LISTED_FORMS { " and others" } else { "" };
    shown.truncate(MAX_LISTED_FORMS);
    format!("it takes {}{more}", shown.join(" or "))
}

fn describe(kind: Kind, memory_size: u16) -> String {
    let name = format!("{kind:?}");
    let has_name = OPERAND_SIZES.iter().any(|size| size.1 == memory_size);
    let memory = if has_name { format!("m{}", 8 * memory_size) } else { "memory".to_owned() };
    match (fixed_register(kind), kind) {
        (Some(register), _) => name_of(register),
        (_, Kind::imm8_const_1) => "1".into(),
        (_, Kind::sti_opcode) => "st(i)".into(),
        (_, Kind::br64_1 | Kind::br64_4 | Kind::xbegin_4) => "label".into(),
        (_, Kind::seg_rSI) => "[rsi]".into(),
        (_, Kind::es_rDI) => "[rdi]".into(),
        (_, Kind::seg_rBX_al) => "[rbx]".into(),
        (_, Kind::mem_vsib32x | Kind::mem_vsib64x) => "[base + xmm]".into(),
        (_, Kind::mem_vsib32y | Kind::mem_vsib64y) => "[base + ymm]".into(),
        (_, Kind::mem | Kind::mem_offs) => memory,
        _ => match name.split_once('_') {
            Some((register, "or_mem")) => format!("{register}/{memory}"),
            Some((register, _)) => register.to_owned(),
            None => name.split("sex").next().unwrap_or_default().to_owned(),
        },
    }
}
