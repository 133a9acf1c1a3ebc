//! What an instruction does, in a sentence, and what it touches.

use iced_x86::{ConditionCode, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, RflagsBits};

use super::{Names, TextWriter};

/// Mnemonics and their sentences, in which `{0}` is the first operand in Intel's order.
///
/// In vector instructions `{a}` and `{b}` are the two inputs, whether or not the first is also the output `{0}`.
#[rustfmt::skip]
const SENTENCES: &[(&str, &str)] = &[
    ("mov movd movq movss movsd", "Copies {1} to {0}."),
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
    ("mul", "Multiplies the accumulator (rax, or part of it) by {0}, unsigned, giving a product twice as wide."),
    ("div", "Divides the double-width number in rdx and rax by {0}, unsigned: the quotient goes to rax and the remainder to rdx."),
    ("idiv", "Divides the double-width number in rdx and rax by {0}, signed: the quotient goes to rax and the remainder to rdx."),
    ("cbw cwde cdqe", "Doubles the width of the accumulator (rax, or part of it), keeping its sign."),
    ("cwd cdq cqo", "Fills rdx, or part of it, with the sign of the accumulator, ready for a signed division."),
    ("cmp", "Sets the flags as subtracting {1} from {0} would, and changes neither."),
    ("test", "Sets the flags by the bits that {0} and {1} have in common, and changes neither."),
    ("and", "Keeps only the bits of {0} that are also set in {1}."),
    ("or", "Sets the bits of {0} that are set in {1}."),
    ("xor", "Flips the bits of {0} that are set in {1}."),
    ("not", "Flips every bit of {0}."),
    ("andn", "Puts in {0} the bits of {2} that are not set in {1}."),
    ("shl sal", "Shifts {0} left by {1}; each place doubles it."),
    ("shr", "Shifts {0} right by {1}, filling with zeros; each place halves an unsigned number."),
    ("sar", "Shifts {0} right by {1}, filling with its sign; each place halves a signed number."),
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
    ("bsf", "Puts in {0} the number of the lowest set bit of {1}."),
    ("bsr", "Puts in {0} the number of the highest set bit of {1}."),
    ("tzcnt", "Puts in {0} the number of zeros below the lowest set bit of {1}."),
    ("lzcnt", "Puts in {0} the number of zeros above the highest set bit of {1}."),
    ("popcnt", "Puts in {0} the number of set bits in {1}."),
    ("xadd", "Adds {1} to {0}, and leaves the old value of {0} in {1}."),
    ("cmpxchg", "Stores {1} in {0} if that equals the accumulator; otherwise loads the accumulator from {0}."),
    ("jmp", "Continues at {0}."),
    ("call", "Pushes the address of the next instruction, and continues at {0}."),
    ("ret", "Pops an address from the stack and continues there, which returns to the caller."),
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
    ("movsb movsw movsq", "Copies from the address in rsi to the address in rdi, and advances both."),
    ("stosb stosw stosd stosq", "Stores the accumulator at the address in rdi, and advances that."),
    ("cvtsi2ss cvtsi2sd", "Converts the integer {b} to a float in {0}."),
    ("cvttss2si cvttsd2si", "Converts the float {1} to an integer in {0}, rounding toward zero."),
    ("cvtss2si cvtsd2si", "Converts the float {1} to the nearest integer, in {0}."),
    ("cvtss2sd", "Widens the 32-bit float {b} to a 64-bit float in {0}."),
    ("cvtsd2ss", "Rounds the 64-bit float {b} to a 32-bit float in {0}."),
    ("cvtdq2ps cvtdq2pd", "Converts each integer of {1} to a float in {0}."),
    ("cvttps2dq cvttpd2dq", "Converts each float of {1} to an integer in {0}, rounding toward zero."),
    ("ucomiss ucomisd comiss comisd fucomi fucomip fcomi fcomip", "Compares the floats {0} and {1}, and sets the flags as for unsigned integers; PF marks a NaN."),
    ("andps andpd pand", "Puts in {0} the bits that are set in both {a} and {b}."),
    ("andnps andnpd pandn", "Puts in {0} the bits of {b} that are not set in {a}."),
    ("orps orpd por", "Puts in {0} the bits that are set in {a} or {b}."),
    ("xorps xorpd pxor", "Puts in {0} the bits in which {a} and {b} differ."),
    ("paddb paddw paddd paddq", "Adds {a} and {b} lane by lane, into {0}."),
    ("psubb psubw psubd psubq", "Subtracts {b} from {a} lane by lane, into {0}."),
    ("pmullw pmulld", "Multiplies {a} by {b} lane by lane, into {0}."),
    ("pmuludq", "Multiplies the even 32-bit lanes of {a} and {b}, giving 64-bit lanes in {0}."),
    ("pcmpeqb pcmpeqw pcmpeqd pcmpeqq", "Sets each lane of {0} to all ones where {a} equals {b}, and to zero elsewhere."),
    ("pcmpgtb pcmpgtw pcmpgtd pcmpgtq", "Sets each lane of {0} to all ones where {a} is greater than {b}, and to zero elsewhere."),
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
    ("pbroadcastb pbroadcastw pbroadcastd pbroadcastq broadcastss broadcastsd broadcasti128 broadcastf128", "Copies {1} to every lane of {0}."),
    ("zeroupper", "Clears the upper half of every vector register, so that SSE code runs at full speed."),
    ("fld", "Pushes the float {0} on the x87 register stack."),
    ("fild", "Pushes the integer {0} on the x87 register stack, as a float."),
    ("fldz", "Pushes 0 on the x87 register stack."),
    ("fld1", "Pushes 1 on the x87 register stack."),
    ("fst", "Copies the top of the x87 register stack to {0}."),
    ("fstp", "Pops the top of the x87 register stack into {0}."),
    ("fistp fisttp", "Pops the top of the x87 register stack into {0}, as an integer."),
    ("fxch", "Exchanges the x87 registers {0} and {1}."),
    ("fadd faddp", "Adds two floats on the x87 register stack."),
    ("fsub fsubp fsubr fsubrp", "Subtracts one float from another on the x87 register stack."),
    ("fmul fmulp", "Multiplies two floats on the x87 register stack."),
    ("fdiv fdivp fdivr fdivrp", "Divides one float by another on the x87 register stack."),
    ("fchs", "Negates the top of the x87 register stack."),
    ("fabs", "Clears the sign of the top of the x87 register stack."),
    ("fsqrt", "Replaces the top of the x87 register stack with its square root."),
    ("fnstcw", "Stores the x87 control word, which holds the rounding mode, in {0}."),
    ("fldcw", "Loads the x87 control word, which holds the rounding mode, from {0}."),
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
    let count = instruction.op_count();
    let mut text = template(instruction);
    let numbered =
        [("{0}", 0), ("{1}", 1), ("{2}", 2), ("{a}", count.saturating_sub(2)), ("{b}", count.saturating_sub(1))];
    for (mark, operand) in numbered {
        if operand < count && text.contains(mark) {
            text = text.replace(mark, &writer.operand(instruction, operand, names));
        }
    }
    text
}

fn template(instruction: &Instruction) -> String {
    let name = format!("{:?}", instruction.mnemonic()).to_lowercase();
    // The AVX form of an instruction has a `v` in front.
    let name = name.strip_prefix('v').unwrap_or(&name);
    let count = instruction.op_count();
    let is_with_itself = count >= 2
        && (count - 2..count).all(|operand| instruction.op_kind(operand) == OpKind::Register)
        && instruction.op_register(count - 2) == instruction.op_register(count - 1);
    let known = match (name, count) {
        ("xor" | "pxor" | "xorps" | "xorpd", _) if is_with_itself => "Sets {0} to zero: no bit differs from itself.",
        ("test", _) if is_with_itself => "Sets the flags by whether {0} is zero or negative.",
        ("imul", 1) => {
            "Multiplies the accumulator (rax, or part of it) by {0}, signed, giving a product twice as wide."
        }
        ("imul", 2) => "Multiplies {0} by {1}.",
        ("imul", _) => "Puts the product of {1} and {2} in {0}.",
        ("movss" | "movsd", 3) => "Puts in {0} the low lane of {2} and the other lanes of {1}.",
        _ => SENTENCES.iter().find(|row| row.0.split(' ').any(|known| known == name)).map_or("", |row| row.1),
    };
    let shape = FLOAT_SHAPES.iter().find(|shape| name.ends_with(shape.0));
    let operation =
        FLOAT_OPERATIONS.iter().find(|operation| Some(operation.0) == name.get(..name.len().saturating_sub(2)));
    match (condition(instruction.condition_code()), operation.zip(shape)) {
        (Some(condition), _) if name.starts_with("set") => {
            format!("Sets {{0}} to 1 if {condition}, and otherwise to 0.")
        }
        (Some(condition), _) if name.contains("cmov") => format!("Copies {{1}} to {{0}} if {condition}."),
        (Some(condition), _) if name.starts_with('j') => format!("Continues at {{0}} if {condition}."),
        (_, Some((operation, shape))) => format!("{} {}, into {{0}}.", operation.1, shape.1),
        _ if instruction.has_rep_prefix() && instruction.is_string_instruction() && !known.is_empty() => {
            format!("{known} It repeats rcx times.")
        }
        _ if !known.is_empty() => known.to_owned(),
        _ => format!(
            "klc never emits this instruction; the manuals list it as {}.",
            instruction.op_code().instruction_string()
        ),
    }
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

const FLAGS: [(u32, &str); 7] = [
    (RflagsBits::OF, "OF"),
    (RflagsBits::SF, "SF"),
    (RflagsBits::ZF, "ZF"),
    (RflagsBits::AF, "AF"),
    (RflagsBits::CF, "CF"),
    (RflagsBits::PF, "PF"),
    (RflagsBits::DF, "DF"),
];

/// What the instruction reads, what it writes, and what it does with the flags, each under that heading.
pub fn effects(instruction: &Instruction, writer: &mut TextWriter) -> [(&'static str, String); 3] {
    use OpAccess::*;
    let mut factory = InstructionInfoFactory::new();
    let info = factory.info(instruction);
    let mut touched = |accesses: &[OpAccess]| {
        let registers = info.used_registers().iter().filter(|used| accesses.contains(&used.access()));
        // Without AVX-512 there are no zmm registers to clear the top of.
        let visible = |register: iced_x86::Register| {
            if register.is_zmm() { iced_x86::Register::YMM0 + register.number() as u32 } else { register }
        };
        let mut names: Vec<String> = registers.map(|used| writer.register(visible(used.register()))).collect();
        names.dedup();
        let memory = info.used_memory().iter().filter(|used| accesses.contains(&used.access()));
        names.extend(memory.map(|used| match used.memory_size().size() {
            0 => "memory".to_owned(),
            1 => "1 byte of memory".to_owned(),
            size => format!("{size} bytes of memory"),
        }));
        if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
    };
    let reads = touched(&[Read, CondRead, ReadWrite, ReadCondWrite]);
    let writes = touched(&[Write, CondWrite, ReadWrite, ReadCondWrite]);
    [("reads", reads), ("writes", writes), ("flags", flags(instruction))]
}

fn flags(instruction: &Instruction) -> String {
    if instruction.mnemonic() == Mnemonic::Syscall {
        return "saved in r11, and restored by the kernel".into();
    }
    let uses = [
        (instruction.rflags_read(), "reads", ""),
        (instruction.rflags_written(), "sets", " by the result"),
        (instruction.rflags_cleared(), "clears", ""),
        (instruction.rflags_set(), "sets", " to 1"),
        (instruction.rflags_undefined(), "leaves", " undefined"),
    ];
    let phrase = |(bits, verb, rest): (u32, &str, &str)| {
        let names: Vec<&str> = FLAGS.iter().filter(|flag| bits & flag.0 != 0).map(|flag| flag.1).collect();
        (!names.is_empty()).then(|| format!("{verb} {}{rest}", names.join(" ")))
    };
    let phrases: Vec<String> = uses.into_iter().filter_map(phrase).collect();
    if phrases.is_empty() { "untouched".into() } else { phrases.join("; ") }
}
