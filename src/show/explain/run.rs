//! `klc explain --run`: runs instructions one at a time in a child process, and shows what each one changed.
//!
//! What people paste may be anything, so the only system calls that are let through print or exit.

use std::io;
use std::time::{Duration, Instant};

use iced_x86::{Code as Form, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, Register};
use klc_encoder::text::{self, NoFiles, Text};
use rustc_apfloat::ieee::{Double, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use super::input::Code;
use crate::show::instruction::{self, Names, TextWriter, hex};
use crate::show::table::Table;
use crate::show::tracee::{Event, FLAGS, Machine, Tracee};

/// Where the code is, unless the input says.
pub const ADDRESS: u64 = 0x40_1000;
const MAX_STEPS: usize = 1000;
const TIME_LIMIT: Duration = Duration::from_secs(10);
const PAGE: u64 = 0x1000;
/// The zeros after the code, and on each side of the stack pointer.
const ROOM: u64 = 0x1_0000;
const STACK_POINTER: u64 = 0x7fff_0000;

/// The bit of each flag in `rflags`.
const FLAG_BITS: [(&str, u32); 7] = [("OF", 11), ("SF", 7), ("ZF", 6), ("AF", 4), ("CF", 0), ("PF", 2), ("DF", 10)];
/// The flag that makes the processor stop after each instruction.
const TRAP_FLAG: u64 = 1 << 8;

pub fn run(code: &Code, writer: &mut TextWriter) -> io::Result<String> {
    // An object's addresses start near 0, and a shared library's are not its own. Such code runs anywhere.
    let start = if (0x40_0000..STACK_POINTER / 2).contains(&code.address) { code.address } else { ADDRESS };
    let end = start + code.bytes.len() as u64;
    let mut tracee = Tracee::start(&executable(&code.bytes, start), Instant::now() + TIME_LIMIT)?;
    tracee.change_registers(|registers| registers.rsp = STACK_POINTER)?;

    let mut table = Table::with_heading(&["address", "instruction", "changes"]);
    let mut ending = format!("The run stops here, at its limit of {MAX_STEPS} steps.");
    for _ in 0..MAX_STEPS {
        let before = tracee.machine()?;
        let address = before.next_address;
        if !(start..end).contains(&address) {
            ending = match address {
                _ if address == end => "The run ends after the last instruction.".into(),
                0 => "The run ends at address 0, which is where `ret` goes when nothing has been pushed.".into(),
                _ => format!("The run ends at address {address:#x}, which is outside the instructions."),
            };
            break;
        }
        // The code may have changed itself.
        let bytes = tracee.bytes(address, (end - address).min(15) as usize)?;
        let Ok(decoded) = instruction::decode(&bytes, address) else {
            ending = format!("The run ends at address {address:#x}: `{}` is no instruction up to AVX2.", hex(&bytes));
            break;
        };
        let (changes, stop) = step(&mut tracee, &decoded.instruction, &before, writer)?;
        table.row([format!("{address:06x}"), writer.text(&decoded.instruction, &Names::default()), changes]);
        if let Some(stop) = stop {
            ending = stop;
            break;
        }
    }
    Ok(format!("Registers and flags start at 0, but rsp is {STACK_POINTER:#x}.\n\n{}\n{ending}\n", table.render("  ")))
}

/// An ELF file with one segment for the code, which it may also write to, and one for the stack.
fn executable(code: &[u8], start: u64) -> Vec<u8> {
    let (offset, size) = (PAGE + start % PAGE, code.len());
    let headers = format!(
        r#"
        .ascii "\177ELF\2\1\1"; .org 16
        .short 2, 62; .long 1; .quad {start}, 64, 0; .long 0; .short 64, 56, 2, 0, 0, 0
        .long 1, 7; .quad {offset}, {start}, 0, {size}, {size} + {ROOM}, {PAGE}
        .long 1, 6; .quad 0, {STACK_POINTER} - {ROOM}, 0, 0, 2 * {ROOM}, {PAGE}
        .org {offset}"#
    );
    let assembled = text::assemble(Text { bytes: headers.as_bytes(), start: 0 }, &text::Options::default(), &NoFiles);
    [&assembled.object.expect("the headers assemble").sections[0].bytes, code].concat()
}

/// Runs one instruction, and says what it changed, and why the run ends if it does.
fn step(
    tracee: &mut Tracee,
    instruction: &Instruction,
    before: &Machine,
    writer: &mut TextWriter,
) -> io::Result<(String, Option<String>)> {
    if let Some(why) = refusal(instruction, before) {
        return Ok(("not run".into(), Some(why)));
    }
    let (written, vectors) = (written_memory(instruction, before), tracee.vectors()?);
    let ending = match tracee.step()? {
        Event::Stepped => None,
        Event::Exited(status) => Some(format!("The program exited with status {status}.")),
        Event::Killed(signal) => Some(format!("The kernel stopped the program with {}.", signal_meaning(signal))),
        Event::Replaced | Event::OutOfTime => Some("The run stops here, out of time.".into()),
    };
    if ending.is_some() {
        return Ok((String::new(), ending));
    }
    hide_trap_flag(tracee, instruction, &written)?;

    let after = tracee.machine()?;
    let mut changes = Vec::new();
    for number in (0..16).filter(|&number| before.registers[number] != after.registers[number]) {
        let name = writer.register(Register::RAX + number as u32);
        changes.push(format!("{name} = {}", integer(after.registers[number], 8)));
    }
    changes.extend(vector_changes(instruction, &vectors, &tracee.vectors()?, writer));
    if before.x87 != after.x87 {
        changes.push(x87_stack(&after.x87));
    }
    for (address, size) in written {
        changes.extend(tracee.bytes(address, size).ok().map(|bytes| memory_change(address, &bytes)));
    }
    for (name, bit) in FLAG_BITS {
        if (before.registers[FLAGS] ^ after.registers[FLAGS]) >> bit & 1 != 0 {
            changes.push(format!("{name} = {}", after.registers[FLAGS] >> bit & 1));
        }
    }
    if after.next_address != instruction.next_ip() && after.next_address != instruction.ip() {
        changes.push(format!("{} = {:#x}", writer.register(Register::RIP), after.next_address));
    }
    let output = tracee.take_output();
    if !output.is_empty() {
        changes.push(format!("prints {output:?}"));
    }
    Ok((if changes.is_empty() { "nothing".into() } else { changes.join(", ") }, None))
}

/// Why an instruction is not run, if it is not.
fn refusal(instruction: &Instruction, machine: &Machine) -> Option<String> {
    let value = |register: Register| machine.registers[register.number()] as u32;
    let call = value(Register::RAX);
    let is_harmless = match instruction.mnemonic() {
        Mnemonic::Syscall => matches!((call, value(Register::RDI)), (1, 1 | 2) | (60 | 231, _)),
        // The 32-bit system calls have other numbers and registers.
        Mnemonic::Int if instruction.immediate8() == 0x80 => {
            matches!((call, value(Register::RBX)), (4, 1 | 2) | (1, _))
        }
        Mnemonic::Sysenter => false,
        Mnemonic::Int3 | Mnemonic::Int1 => return Some("The run stops here, at a breakpoint.".into()),
        Mnemonic::Int if instruction.immediate8() == 3 => return Some("The run stops here, at a breakpoint.".into()),
        // After these, the next instruction would run unseen or be read in another mode.
        Mnemonic::Retf | Mnemonic::Iret | Mnemonic::Iretd | Mnemonic::Iretq | Mnemonic::Lss | Mnemonic::Xbegin => {
            return Some("The run stops here: it cannot follow this instruction.".into());
        }
        _ if instruction.op0_register() == Register::SS
            || instruction.is_jmp_far_indirect()
            || instruction.is_call_far_indirect() =>
        {
            return Some("The run stops here: it cannot follow this instruction.".into());
        }
        _ => true,
    };
    let why = format!(
        "The run stops before system call {call}: only those that print or exit are made.\n\
         For any other, put the program in a `.s` file, and use `klc run`."
    );
    if is_harmless { None } else { Some(why) }
}

fn signal_meaning(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "SIGSEGV: the memory is not there or not aligned, or only the kernel may do this".into(),
        libc::SIGFPE => "SIGFPE: the divisor was zero, or the quotient too large".into(),
        libc::SIGILL => "SIGILL: this processor does not run the instruction".into(),
        libc::SIGBUS => "SIGBUS: the address is not valid".into(),
        _ => format!("signal {signal}"),
    }
}

/// The address and size of each place that the instruction is about to write.
fn written_memory(instruction: &Instruction, machine: &Machine) -> Vec<(u64, usize)> {
    let value = |register: Register, _, _| match register {
        _ if register.is_gpr() => Some(machine.registers[register.full_register().number()]),
        _ => register.is_segment_register().then_some(0),
    };
    let is_repeated = instruction.has_rep_prefix() || instruction.has_repne_prefix();
    if instruction.is_string_instruction() && is_repeated && machine.registers[Register::RCX.number()] == 0 {
        return Vec::new();
    }
    let mut written = Vec::new();
    for used in InstructionInfoFactory::new().info(instruction).used_memory() {
        if !matches!(used.access(), OpAccess::Read | OpAccess::CondRead)
            && let Some(address) = used.virtual_address(0, value)
        {
            // A step of a repeated instruction moves one element.
            let size = used.memory_size().size();
            written.push((address, if size == 0 { instruction.memory_size().size() } else { size }));
        }
    }
    written
}

/// Two instructions copy the flags, and would show that the program is being stepped through.
fn hide_trap_flag(tracee: &mut Tracee, instruction: &Instruction, written: &[(u64, usize)]) -> io::Result<()> {
    match (instruction.code(), written) {
        (Form::Syscall, _) => tracee.change_registers(|registers| registers.r11 &= !TRAP_FLAG),
        (Form::Pushfq | Form::Pushfw, &[(address, _)]) => tracee.set_word(address, tracee.word(address)? & !TRAP_FLAG),
        _ => Ok(()),
    }
}

/// A number of `size` bytes: in hexadecimal, and in decimal too unless it is an address or very long.
fn integer(value: u64, size: usize) -> String {
    let signed_as = |bytes: usize| (value << (64 - 8 * bytes)) as i64 >> (64 - 8 * bytes);
    let is_address = value.abs_diff(STACK_POINTER) < ROOM || value.abs_diff(ADDRESS) < PAGE;
    match value {
        ..10 => value.to_string(),
        _ if is_address => format!("{value:#x}"),
        _ if size == 8 && (-1_000_000_000..0).contains(&signed_as(8)) => format!("{value:#x} ({})", signed_as(8)),
        0x1_0000_0000.. => format!("{value:#x} ({value})"),
        _ if signed_as(size.min(4)) < 0 => format!("{value:#x} ({value}, or {} with a sign)", signed_as(size.min(4))),
        _ => format!("{value:#x} ({value})"),
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn memory_change(address: u64, bytes: &[u8]) -> String {
    match bytes.len() {
        1 => format!("the byte at {address:#x} = {}", integer(little_endian(bytes), 1)),
        size @ 2..=8 => format!("{size} bytes at {address:#x} = {}", integer(little_endian(bytes), size)),
        size @ 9..=32 => format!("{size} bytes at {address:#x} = {}", hex(bytes)),
        _ => format!("the memory at {address:#x}"),
    }
}

fn vector_changes(
    instruction: &Instruction,
    before: &[[u8; 32]; 16],
    after: &[[u8; 32]; 16],
    writer: &mut TextWriter,
) -> Vec<String> {
    let mut changes = Vec::new();
    for (number, (old, new)) in (0..).zip(before.iter().zip(after)).filter(|(_, (old, new))| old != new) {
        let is_wide = old[16..] != new[16..] || instruction.op0_register().is_ymm();
        let (first, bytes) = if is_wide { (Register::YMM0, &new[..]) } else { (Register::XMM0, &new[..16]) };
        changes.push(format!("{} = [{}]", writer.register(first + number), lanes(instruction, bytes).join(", ")));
    }
    changes
}

/// The lanes of a vector from the lowest, of the type that the end of the mnemonic names.
fn lanes(instruction: &Instruction, bytes: &[u8]) -> Vec<String> {
    let name = format!("{:?}", instruction.mnemonic()).to_lowercase();
    let ending =
        if name.trim_start_matches('v').starts_with('p') { &name[name.len() - 1..] } else { &name[name.len() - 2..] };
    let each = |size: usize, show: fn(u64) -> String| bytes.chunks(size).map(little_endian).map(show).collect();
    match ending {
        "ss" | "ps" => each(4, |bits| format!("{:?}", f32::from_bits(bits as u32))),
        "sd" | "pd" => each(8, |bits| format!("{:?}", f64::from_bits(bits))),
        "b" => each(1, |bits| (bits as i8).to_string()),
        "w" => each(2, |bits| (bits as i16).to_string()),
        "q" | "vq" => each(8, |bits| format!("{bits:#x}")),
        _ => each(4, |bits| (bits as i32).to_string()),
    }
}

fn x87_stack(registers: &[u128]) -> String {
    let value = |&bits: &u128| {
        let rounded: Double = X87DoubleExtended::from_bits(bits).convert(&mut false).value;
        // The MMX registers are the lower parts of the x87 ones, with all ones above.
        if bits >> 64 == 0xffff {
            format!("{:#x}", bits as u64)
        } else {
            format!("{:?}", f64::from_bits(rounded.to_bits() as u64))
        }
    };
    format!("the x87 stack = [{}]", registers.iter().map(value).collect::<Vec<_>>().join(", "))
}
