//! What an instruction reads and writes, and what it does with the flags.

use iced_x86::{FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, Register, RflagsBits};

use super::TextWriter;

const FLAGS: [(u32, &str); 10] = [
    (RflagsBits::OF, "OF"),
    (RflagsBits::SF, "SF"),
    (RflagsBits::ZF, "ZF"),
    (RflagsBits::AF, "AF"),
    (RflagsBits::CF, "CF"),
    (RflagsBits::PF, "PF"),
    (RflagsBits::DF, "DF"),
    (RflagsBits::IF, "IF"),
    (RflagsBits::AC, "AC"),
    (RflagsBits::UIF, "UIF"),
];

/// What the instruction reads, what it writes, and what it does with the flags, each under that heading.
pub fn effects(instruction: &Instruction, writer: &mut TextWriter) -> [(&'static str, String); 3] {
    use OpAccess::*;
    let mut factory = InstructionInfoFactory::new();
    let info = factory.info(instruction);
    let (also_read, also_written) = unlisted(instruction, writer);
    let mut touched = |accesses: &[OpAccess], unlisted: Vec<String>| {
        let registers = info.used_registers().iter().filter(|used| accesses.contains(&used.access()));
        // Without AVX-512 there are no zmm registers to clear the top of.
        let visible = |register: Register| {
            if register.is_zmm() { Register::YMM0 + register.number() as u32 } else { register }
        };
        let mut names: Vec<String> = registers.map(|used| writer.register(visible(used.register()))).collect();
        names.extend(unlisted);
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|name| seen.insert(name.clone()));
        let memory = info.used_memory().iter().filter(|used| accesses.contains(&used.access()));
        names.extend(memory.map(|used| match used.memory_size().size() {
            0 => "memory".to_owned(),
            1 => "1 byte of memory".to_owned(),
            size => format!("{size} bytes of memory"),
        }));
        match names.is_empty() {
            true if super::meaning::has_sentence(instruction) => "nothing".to_owned(),
            // The rarer instructions work on parts of the processor that iced does not list.
            true => "no ordinary register or memory".to_owned(),
            false => names.join(", "),
        }
    };
    let reads = touched(&[Read, CondRead, ReadWrite, ReadCondWrite], also_read);
    let writes = touched(&[Write, CondWrite, ReadWrite, ReadCondWrite], also_written);
    [("reads", reads), ("writes", writes), ("flags", flags(instruction))]
}

/// What it reads and writes beyond iced's lists: the kernel's part in a system call, and the special registers.
fn unlisted(instruction: &Instruction, writer: &mut TextWriter) -> (Vec<String>, Vec<String>) {
    use Mnemonic::*;
    use Register::{EAX, EBP, EBX, ECX, EDI, EDX, ESI, R8, R9, R10, RAX, RDI, RDX, RIP, RSI, ST0};
    let mut name = |register| writer.register(register);
    let mut system_call = |number, arguments: [Register; 6]| {
        let [a, b, c, d, e, f] = arguments.map(&mut name);
        let reads = format!("{}, and as many of {a}, {b}, {c}, {d}, {e} and {f} as the call needs", name(number));
        (vec![reads], vec![name(RAX), "any memory that the call fills".to_owned()])
    };
    let (read, written) = match instruction.mnemonic() {
        Syscall => return system_call(RAX, [RDI, RSI, RDX, R10, R8, R9]),
        Int if instruction.immediate8() == 0x80 => return system_call(EAX, [EBX, ECX, EDX, ESI, EDI, EBP]),
        Rdtsc | Rdtscp => (Some("the time-stamp counter"), None),
        Stmxcsr | Vstmxcsr => (Some("mxcsr"), None),
        Ldmxcsr | Vldmxcsr => (None, Some("mxcsr")),
        Fnstcw | Fstcw => (Some("the x87 control word"), None),
        Fldcw => (None, Some("the x87 control word")),
        Fnstsw | Fstsw => (Some("the x87 status word"), None),
        _ => (None, None),
    };
    let mut written: Vec<String> = written.into_iter().map(str::to_owned).collect();
    if instruction.fpu_stack_increment_info().writes_top() && instruction.fpu_stack_increment_info().increment() < 0 {
        written.push(name(ST0));
    }
    if instruction.rflags_modified() & (RflagsBits::C0 | RflagsBits::C1 | RflagsBits::C2 | RflagsBits::C3) != 0 {
        written.push("the x87 status word".into());
    }
    if !matches!(instruction.flow_control(), FlowControl::Next | FlowControl::Interrupt | FlowControl::Exception) {
        written.push(name(RIP));
    }
    (read.into_iter().map(str::to_owned).collect(), written)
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
