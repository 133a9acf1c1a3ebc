//! What an instruction does, in a sentence.

use iced_x86::{ConditionCode, Instruction, OpKind, Register};

use super::{Names, TextWriter};

/// Mnemonics and their sentences, in which `{0}` is the first operand in Intel's order.
///
/// In vector instructions `{a}` and `{b}` are the two inputs, whether or not the first is also the output `{0}`.
/// `{acc}` is the accumulator of the operands' size. Multiplication and division use a `{pair}` of registers that is
/// twice as wide, whose upper half is `{high}`.
#[rustfmt::skip]
const SENTENCES: &[(&str, &str)] = &[
    ("mov", "Copies {1} to {0}."),
    ("movd movss", "Copies the low 32 bits of {1} to {0}."),
    ("movq movsd", "Copies the low 64 bits of {1} to {0}."),
    ("movaps movapd movdqa", "Copies the whole vector {1} to {0}; memory must be aligned to its size."),
    ("movups movupd movdqu", "Copies the whole vector {1} to {0}."),
    ("movzx", "Copies {1} to {0}, and fills the upper bits with zeros."),
    ("movsx movsxd", "Copies {1} to {0}, and fills the upper bits with its sign."),
    ("lea", "Puts the address of {1} in {0}, without touching memory."),
    ("xchg", "Exchanges {0} and {1}."),
    ("push", "Moves the stack pointer down, and stores {0} there."),
    ("pop", "Loads {0} from the top of the stack, and moves the stack pointer up."),
    ("add", "Adds {1} to {0}."),
    ("adc", "Adds {1} and the carry flag to {0}."),
    ("sub", "Subtracts {1} from {0}."),
    ("sbb", "Subtracts {1} and the carry flag from {0}."),
    ("inc", "Adds 1 to {0}."),
    ("dec", "Subtracts 1 from {0}."),
    ("neg", "Negates {0}."),
    ("mul", "Multiplies {acc} by {0}, unsigned, and puts the product in {pair}."),
    ("div", "Divides {pair} by {0}, unsigned: the quotient goes to {acc} and the remainder to {high}."),
    ("idiv", "Divides {pair} by {0}, signed: the quotient goes to {acc} and the remainder to {high}."),
    ("cbw", "Widens al to ax, keeping its sign."),
    ("cwde", "Widens ax to eax, keeping its sign."),
    ("cdqe", "Widens eax to rax, keeping its sign."),
    ("cwd", "Fills dx with the sign of ax, ready for a signed division."),
    ("cdq", "Fills edx with the sign of eax, ready for a signed division."),
    ("cqo", "Fills rdx with the sign of rax, ready for a signed division."),
    ("cmp", "Sets the flags as subtracting {1} from {0} would, and changes neither."),
    ("test", "Sets the flags by the bits that {0} and {1} have in common, and changes neither."),
    ("and", "Keeps only the bits of {0} that are also set in {1}."),
    ("or", "Sets the bits of {0} that are set in {1}."),
    ("xor", "Flips the bits of {0} that are set in {1}."),
    ("not", "Flips every bit of {0}."),
    ("andn", "Puts in {0} the bits of {2} that are not set in {1}."),
    ("shl sal", "Shifts {0} left by {1}; each place doubles it."),
    ("shr", "Shifts {0} right by {1}, filling with zeros; each place halves an unsigned number."),
    ("sar", "Shifts {0} right by {1}, filling with its sign; each place halves a signed number, rounding down."),
    ("shlx", "Puts in {0} the value of {1} shifted left by {2}."),
    ("shrx", "Puts in {0} the value of {1} shifted right by {2}, filled with zeros."),
    ("sarx", "Puts in {0} the value of {1} shifted right by {2}, filled with its sign."),
    ("shld", "Shifts {0} left by {2}, filling with the top bits of {1}."),
    ("shrd", "Shifts {0} right by {2}, filling with the low bits of {1}."),
    ("rol", "Rotates the bits of {0} left by {1}."),
    ("ror", "Rotates the bits of {0} right by {1}."),
    ("rorx", "Puts in {0} the value of {1} rotated right by {2}."),
    ("bswap", "Reverses the order of the bytes of {0}."),
    ("bt", "Copies bit {1} of {0} to the carry flag."),
    ("bts", "Copies bit {1} of {0} to the carry flag, and sets it."),
    ("btr", "Copies bit {1} of {0} to the carry flag, and clears it."),
    ("btc", "Copies bit {1} of {0} to the carry flag, and flips it."),
    ("bsf", "Puts in {0} the number of the lowest set bit of {1}, if there is one."),
    ("bsr", "Puts in {0} the number of the highest set bit of {1}, if there is one."),
    ("tzcnt", "Puts in {0} the number of zeros below the lowest set bit of {1}."),
    ("lzcnt", "Puts in {0} the number of zeros above the highest set bit of {1}."),
    ("popcnt", "Puts in {0} the number of set bits in {1}."),
    ("xadd", "Adds {1} to {0}, and leaves the old value of {0} in {1}."),
    ("cmpxchg", "Stores {1} in {0} if that equals {acc}; otherwise loads {acc} from {0}."),
    ("jmp", "Continues at {0}."),
    ("call", "Pushes the address of the next instruction, and continues at {0}."),
    ("ret", "Pops an address from the stack and continues there, which returns to the caller."),
    ("loop", "Subtracts 1 from {count}, and continues at {0} unless that leaves zero."),
    ("jrcxz jecxz", "Continues at {0} if {count} is zero."),
    ("pushf pushfq", "Moves the stack pointer down, and stores the flags there."),
    ("popf popfq", "Loads the flags from the top of the stack, and moves the stack pointer up."),
    ("clc", "Clears the carry flag."),
    ("stc", "Sets the carry flag."),
    ("cmc", "Flips the carry flag."),
    ("cld", "Clears the direction flag, so that string instructions go up through memory."),
    ("std", "Sets the direction flag, so that string instructions go down through memory."),
    ("rcl", "Rotates the bits of {0} and the carry flag left by {1}."),
    ("rcr", "Rotates the bits of {0} and the carry flag right by {1}."),
    ("rdtsc", "Puts the time-stamp counter in edx:eax."),
    ("leave", "Takes down the frame: copies rbp to rsp, and pops rbp."),
    ("syscall", "Asks the kernel for the service whose number is in rax, with arguments in rdi, rsi, rdx, r10, r8 and r9."),
    ("nop endbr64 pause", "Does nothing that the program can see."),
    ("int3", "Stops the program, as a breakpoint does."),
    ("int", "Raises interrupt {0}."),
    ("ud2", "Is invalid on purpose, so the program stops with SIGILL."),
    ("hlt", "Halts the processor, which only the kernel may do."),
    ("cpuid", "Asks the processor about itself; eax holds the question."),
    ("mfence", "Finishes every earlier load and store before any later one."),
    ("prefetcht0 prefetcht1 prefetcht2 prefetchnta", "Asks for {0} to be brought into the cache."),
    ("cvtsi2ss cvtsi2sd", "Converts the integer {b} to a float in {0}."),
    ("cvttss2si cvttsd2si", "Converts the float {1} to an integer in {0}, rounding toward zero."),
    ("cvtss2si cvtsd2si", "Converts the float {1} to the nearest integer, in {0}."),
    ("cvtss2sd", "Widens the 32-bit float {b} to a 64-bit float in {0}."),
    ("cvtsd2ss", "Rounds the 64-bit float {b} to a 32-bit float in {0}."),
    ("cvtdq2ps cvtdq2pd", "Fills {0} with floats, converted from as many of the 32-bit integers of {1}."),
    ("cvttps2dq cvttpd2dq", "Converts each float of {1} to an integer in {0}, rounding toward zero."),
    ("ucomiss ucomisd comiss comisd fucomi fcomi", "Compares the floats {0} and {1}, and sets the flags as for unsigned integers; PF marks a NaN."),
    ("fucomip fcomip", "Compares the floats {0} and {1}, sets the flags as for unsigned integers, and pops the x87 register stack."),
    ("andps andpd pand", "Puts in {0} the bits that are set in both {a} and {b}."),
    ("andnps andnpd pandn", "Puts in {0} the bits of {b} that are not set in {a}."),
    ("orps orpd por", "Puts in {0} the bits that are set in {a} or {b}."),
    ("xorps xorpd pxor", "Puts in {0} the bits in which {a} and {b} differ."),
    ("paddb paddw paddd paddq", "Adds {a} and {b} lane by lane, into {0}."),
    ("psubb psubw psubd psubq", "Subtracts {b} from {a} lane by lane, into {0}."),
    ("pmullw pmulld", "Multiplies {a} by {b} lane by lane, into {0}."),
    ("pmuludq", "Multiplies the even 32-bit lanes of {a} and {b}, giving 64-bit lanes in {0}."),
    ("pcmpeqb pcmpeqw pcmpeqd pcmpeqq", "Sets each lane of {0} to all ones where {a} equals {b}, and to zero elsewhere."),
    ("pcmpgtb pcmpgtw pcmpgtd pcmpgtq", "Sets each lane of {0} to all ones where {a} is greater than {b}, signed, and to zero elsewhere."),
    ("cmpss cmpsd cmpps cmppd", "Compares floats in the way that the last operand chooses, leaving all ones or zero in {0}."),
    ("psllw pslld psllq", "Shifts each lane of {a} left by {b}, into {0}."),
    ("psrlw psrld psrlq", "Shifts each lane of {a} right by {b}, filling with zeros, into {0}."),
    ("psraw psrad", "Shifts each lane of {a} right by {b}, filling with its sign, into {0}."),
    ("pshufd pshuflw pshufhw pshufb shufps shufpd", "Fills {0} with the lanes that the last operand chooses."),
    ("punpcklbw punpcklwd punpckldq punpcklqdq unpcklps unpcklpd movlhps", "Interleaves the low lanes of {a} and {b}, into {0}."),
    ("punpckhbw punpckhwd punpckhdq punpckhqdq unpckhps unpckhpd", "Interleaves the high lanes of {a} and {b}, into {0}."),
    ("movhlps", "Copies the high half of {b} to the low half of {0}."),
    ("pextrb pextrw pextrd pextrq extracti128 extractf128", "Copies lane {2} of {1} to {0}."),
    ("pmovmskb movmskps movmskpd", "Gathers the top bit of each lane of {1} into {0}."),
    ("pbroadcastb pbroadcastw pbroadcastd pbroadcastq broadcastss broadcastsd broadcasti128 broadcastf128", "Copies the lowest lane of {1} to every lane of {0}."),
    ("zeroupper", "Clears the upper half of every vector register, so that SSE code runs at full speed."),
    ("fld", "Pushes the float {0} on the x87 register stack."),
    ("fild", "Pushes the integer {0} on the x87 register stack, as a float."),
    ("fldz", "Pushes 0 on the x87 register stack."),
    ("fld1", "Pushes 1 on the x87 register stack."),
    ("fst", "Copies the top of the x87 register stack to {0}."),
    ("fstp", "Pops the top of the x87 register stack into {0}."),
    ("fistp fisttp", "Pops the top of the x87 register stack into {0}, as an integer."),
    ("fxch", "Exchanges the x87 registers {0} and {1}."),
    ("fadd faddp", "Adds {y} to {x}."),
    ("fsub fsubp", "Subtracts {y} from {x}."),
    ("fsubr fsubrp", "Replaces {x} with {y} minus {x}."),
    ("fmul fmulp", "Multiplies {x} by {y}."),
    ("fdiv fdivp", "Divides {x} by {y}."),
    ("fdivr fdivrp", "Replaces {x} with {y} divided by {x}."),
    ("fchs", "Negates the top of the x87 register stack."),
    ("fabs", "Clears the sign of the top of the x87 register stack."),
    ("fsqrt", "Replaces the top of the x87 register stack with its square root."),
    ("fnstcw", "Stores the x87 control word, which holds the rounding mode, in {0}."),
    ("fldcw", "Loads the x87 control word, which holds the rounding mode, from {0}."),
];

/// String instructions, by their names without the size. Each then moves its addresses on, as the direction flag says.
const STRING_SENTENCES: [(&str, &str); 5] = [
    ("movs", "Copies from the address in {source} to the address in {destination}, and steps both."),
    ("stos", "Stores {acc} at the address in {destination}, and steps that."),
    ("lods", "Loads {acc} from the address in {source}, and steps that."),
    ("scas", "Compares {acc} with the value at the address in {destination}, and steps that."),
    (
        "cmps",
        "Compares the value at the address in {source} with that at the address in {destination}, and steps both.",
    ),
];

/// The stems of float arithmetic, whose mnemonics end in one of [`FLOAT_SHAPES`].
const FLOAT_OPERATIONS: [(&str, &str); 7] = [
    ("add", "Adds {a} and {b}"),
    ("sub", "Subtracts {b} from {a}"),
    ("mul", "Multiplies {a} by {b}"),
    ("div", "Divides {a} by {b}"),
    ("min", "Takes the lesser of {a} and {b}"),
    ("max", "Takes the greater of {a} and {b}"),
    ("sqrt", "Takes the square root of {b}"),
];

const FLOAT_SHAPES: [(&str, &str); 4] = [
    ("ss", "in 32-bit floating point"),
    ("sd", "in 64-bit floating point"),
    ("ps", "in each 32-bit float lane"),
    ("pd", "in each 64-bit float lane"),
];

pub fn sentence(instruction: &Instruction, names: &Names, writer: &mut TextWriter) -> String {
    let Some(mut text) = template(instruction) else {
        return format!("The processor's manual lists this as {}.", instruction.op_code().instruction_string());
    };
    let count = instruction.op_count();
    let (last_but_one, last) = (count.saturating_sub(2), count.saturating_sub(1));
    // x87 arithmetic on memory has the top of the stack as its other operand.
    text = text.replace("{x}", if count == 2 { "{0}" } else { "{top}" });
    for (mark, operand) in [("{0}", 0), ("{1}", 1), ("{2}", 2), ("{a}", last_but_one), ("{b}", last), ("{y}", last)] {
        if operand < count && text.contains(mark) {
            text = text.replace(mark, &writer.operand(instruction, operand, names));
        }
    }
    if text.contains('{') {
        let size = instruction.op_code().memory_size().size();
        text = text.replace("{pair}", if size == 1 { "{ax}" } else { "{high}:{acc}" });
        for (mark, register) in implied_registers(instruction) {
            text = text.replace(mark, &writer.register(register));
        }
    }
    text
}

fn implied_registers(instruction: &Instruction) -> [(&'static str, Register); 7] {
    use Register::*;
    let (accumulator, high) = match instruction.op_code().memory_size().size() {
        1 => (AL, AH),
        2 => (AX, DX),
        4 => (EAX, EDX),
        _ => (RAX, RDX),
    };
    let is_narrow = instruction.op_code().address_size() == 32
        || instruction.op_kinds().any(|kind| matches!(kind, OpKind::MemorySegESI | OpKind::MemoryESEDI));
    let [source, destination, count] = if is_narrow { [ESI, EDI, ECX] } else { [RSI, RDI, RCX] };
    [
        ("{acc}", accumulator),
        ("{high}", high),
        ("{ax}", AX),
        ("{source}", source),
        ("{destination}", destination),
        ("{count}", count),
        ("{top}", ST0),
    ]
}

pub(super) fn has_sentence(instruction: &Instruction) -> bool {
    template(instruction).is_some()
}

fn template(instruction: &Instruction) -> Option<String> {
    let name = format!("{:?}", instruction.mnemonic()).to_lowercase();
    // The AVX form of an instruction has a `v` in front.
    let name = name.strip_prefix('v').unwrap_or(&name);
    if instruction.is_string_instruction() {
        return string_template(instruction, name);
    }
    match condition(instruction.condition_code()) {
        Some(holds) if name.starts_with("set") => {
            return Some(format!("Sets {{0}} to 1 if {holds}, and otherwise to 0."));
        }
        Some(holds) if name.contains("cmov") => return Some(format!("Copies {{1}} to {{0}} if {holds}.")),
        Some(holds) if name.starts_with('j') => return Some(format!("Continues at {{0}} if {holds}.")),
        _ => {}
    }
    let (stem, ending) = name.split_at(name.len().saturating_sub(2));
    if let Some((_, operation)) = FLOAT_OPERATIONS.iter().find(|operation| operation.0 == stem)
        && let Some((_, shape)) = FLOAT_SHAPES.iter().find(|shape| shape.0 == ending)
    {
        return Some(format!("{operation} {shape}, into {{0}}."));
    }
    let listed = || SENTENCES.iter().find(|row| row.0.split(' ').any(|known| known == name)).map(|row| row.1);
    let text = special_template(instruction, name).or_else(listed)?;
    let remark = match name {
        _ if text.contains("{x}") && name.ends_with('p') => " Then it pops the x87 register stack.",
        _ if instruction.op0_register().is_ymm() && (name.contains("unpck") || name.contains("shuf")) => {
            " It does so in each 128-bit half on its own."
        }
        _ => "",
    };
    if text.is_empty() { None } else { Some(format!("{text}{remark}")) }
}

/// The sentence for operands that the usual one would be false of. It is empty if there is no better.
fn special_template(instruction: &Instruction, name: &str) -> Option<&'static str> {
    let count = instruction.op_count();
    let is_register = |operand| instruction.op_kind(operand) == OpKind::Register;
    let is_with_itself = count >= 2
        && (count - 2..count).all(is_register)
        && instruction.op_register(count - 2) == instruction.op_register(count - 1);
    let is_far = instruction.is_jmp_far_indirect() || instruction.is_call_far_indirect();
    let is_narrow_stack = instruction.op_code().operand_size() == 16 && instruction.is_stack_instruction();
    Some(match (name, count) {
        ("xor" | "pxor" | "xorps" | "xorpd", _) if is_with_itself => "Sets {0} to zero: no bit differs from itself.",
        ("test", _) if is_with_itself => "Sets the flags by whether {0} is zero or negative.",
        ("imul", 1) => "Multiplies {acc} by {0}, signed, and puts the product in {pair}.",
        ("imul", 2) => "Multiplies {0} by {1}.",
        ("imul", _) => "Puts the product of {1} and {2} in {0}.",
        ("movss" | "movsd", 3) => "Puts in {0} the low lane of {2} and the other lanes of {1}.",
        ("movss" | "movsd", _) if is_register(0) && is_register(1) => "Copies the low lane of {1} to that of {0}.",
        ("movss" | "movsd" | "movd" | "movq", _) if !instruction.op1_register().is_vector_register() => {
            if instruction.op0_register().is_xmm() {
                "Copies {1} to the low lane of {0}, and clears the others."
            } else {
                "Copies {1} to {0}."
            }
        }
        ("movzx" | "movsx" | "movsxd", _)
            if instruction.op0_register().size() == instruction.op_code().memory_size().size() =>
        {
            "Copies {1} to {0}."
        }
        ("jmp" | "call", _) if is_far => "",
        ("jmp", _) if instruction.is_jmp_near_indirect() => "Continues at the address in {0}.",
        ("call", _) if instruction.is_call_near_indirect() => {
            "Pushes the address of the next instruction, and continues at the address in {0}."
        }
        ("ret", 1) => "Pops an address from the stack, drops {0} more bytes from it, and continues at that address.",
        ("leave", _) if is_narrow_stack => "",
        ("bswap", _) if instruction.op0_register().is_gpr16() => "",
        ("int", _) if instruction.immediate8() == 0x80 => {
            "Raises interrupt {0}, which Linux takes for a 32-bit system call, whose number is in eax."
        }
        _ => return None,
    })
}

fn string_template(instruction: &Instruction, name: &str) -> Option<String> {
    let (stem, text) = STRING_SENTENCES.iter().find(|row| name.starts_with(row.0))?;
    let compares = matches!(*stem, "scas" | "cmps");
    let repetition = match (instruction.has_repe_prefix(), instruction.has_repne_prefix()) {
        (false, false) => "",
        _ if !compares => " It repeats {count} times.",
        (true, _) => " It repeats while they are equal, at most {count} times.",
        _ => " It repeats while they differ, at most {count} times.",
    };
    Some(format!("{text}{repetition}"))
}

fn condition(code: ConditionCode) -> Option<&'static str> {
    Some(match code {
        ConditionCode::None => return None,
        ConditionCode::o => "the last result overflowed (OF = 1)",
        ConditionCode::no => "the last result did not overflow (OF = 0)",
        ConditionCode::b => "the last comparison found \"below\", unsigned (CF = 1)",
        ConditionCode::ae => "the last comparison found \"above or equal\", unsigned (CF = 0)",
        ConditionCode::e => "the last comparison found \"equal\", or the last result was zero (ZF = 1)",
        ConditionCode::ne => "the last comparison found \"not equal\", or the last result was not zero (ZF = 0)",
        ConditionCode::be => "the last comparison found \"below or equal\", unsigned (CF = 1 or ZF = 1)",
        ConditionCode::a => "the last comparison found \"above\", unsigned (CF = 0 and ZF = 0)",
        ConditionCode::s => "the last result was negative (SF = 1)",
        ConditionCode::ns => "the last result was not negative (SF = 0)",
        ConditionCode::p => "the parity flag is set, as after comparing with a NaN (PF = 1)",
        ConditionCode::np => "the parity flag is clear, as after comparing two numbers (PF = 0)",
        ConditionCode::l => "the last comparison found \"less\", signed (SF differs from OF)",
        ConditionCode::ge => "the last comparison found \"greater or equal\", signed (SF = OF)",
        ConditionCode::le => "the last comparison found \"less or equal\", signed (ZF = 1, or SF differs from OF)",
        ConditionCode::g => "the last comparison found \"greater\", signed (ZF = 0 and SF = OF)",
    })
}
