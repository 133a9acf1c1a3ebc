//! Runs the program one instruction at a time, and records the machine before each of the user's instructions.
//!
//! The library runs too, but leaves no steps. Each step holds only what changed since the one before.

use std::io;
use std::time::{Duration, Instant};

use iced_x86::{Mnemonic, Register};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::show::code::FunctionCode;
use crate::show::disassembly::Routine;
use crate::show::elf::output_bytes;
use crate::show::elf_file::ElfFile;
use crate::show::tracee::{Event, Machine, Tracee};
use crate::show::{Observed, instruction};

const MAX_STEPS: usize = 5000;
const TIME_LIMIT: Duration = Duration::from_secs(10);
/// The most of a frame that a step shows, in bytes.
const FRAME_BYTES: u64 = 512;

#[derive(Serialize)]
pub struct Run {
    steps: Vec<Step>,
    /// What the program wrote after the last step.
    output: String,
    ending: String,
}

#[derive(Serialize)]
struct Step {
    /// The one that is about to run.
    instruction: usize,
    /// By their place in [`Machine::registers`]. Values are in hexadecimal, since JSON's numbers are too short.
    registers: Vec<(usize, String)>,
    /// The function's frame: from its lowest address up to the stack pointer before the call.
    frame: (u64, u64),
    /// Words of the frame, by address.
    stack: Vec<(u64, String)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
}

/// What is known of the code at an address.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Compiled(&'a FunctionCode<'a>),
    Given,
}

pub fn run(observed: &Observed<'_>, functions: &[FunctionCode<'_>], routines: &[Routine<'_>]) -> io::Result<Run> {
    let bytes = output_bytes(observed);
    let file = ElfFile::read(&bytes).map_err(io::Error::other)?;
    if file.is_relocatable() || file.entry() == 0 {
        return Err(io::Error::other("only a whole program can be traced"));
    }
    let mut addresses = Vec::new();
    for function in functions {
        let offsets = function.records.instructions.iter().map(|listed| listed.instruction.ip());
        addresses.extend(offsets.map(|offset| (function.address() + offset, Owner::Compiled(function))));
    }
    for Routine { lines, .. } in routines {
        addresses.extend(lines.iter().map(|line| (line.address, Owner::Given)));
    }
    let instructions: FxHashMap<u64, (usize, Owner)> =
        addresses.into_iter().enumerate().map(|(number, (address, owner))| (address, (number, owner))).collect();

    let mut tracee = Tracee::start(&bytes, Instant::now() + TIME_LIMIT)?;
    let shift = tracee.entry_address()?.wrapping_sub(file.entry());
    let mut recorder = Recorder::default();
    let ending = loop {
        if let Some(&(number, owner)) = instructions.get(&tracee.next_address()?.wrapping_sub(shift)) {
            if recorder.steps.len() == MAX_STEPS {
                break format!("The trace stops here, at its limit of {MAX_STEPS} steps.");
            }
            recorder.record(&mut tracee, number, owner)?;
        }
        recorder.has_just_called = !routines.is_empty() && is_at_call(&tracee)?;
        match tracee.step()? {
            Event::Stepped => {}
            Event::Exited(status) => break format!("The program exited with status {status}."),
            Event::Killed(signal) => break format!("The program was killed by signal {signal}."),
            Event::Replaced => break "The program replaced itself with another, so the trace stops here.".into(),
            Event::OutOfTime => {
                break format!("The trace stops here, at its limit of {} seconds.", TIME_LIMIT.as_secs());
            }
        }
    };
    Ok(Run { steps: recorder.steps, output: tracee.take_output(), ending })
}

fn is_at_call(tracee: &Tracee) -> io::Result<bool> {
    let bytes = tracee.bytes(tracee.next_address()?, 8).unwrap_or_default();
    Ok(instruction::decode(&bytes, 0).is_ok_and(|decoded| decoded.instruction.mnemonic() == Mnemonic::Call))
}

#[derive(Default)]
struct Recorder {
    steps: Vec<Step>,
    registers: FxHashMap<usize, u64>,
    stack: FxHashMap<u64, u64>,
    /// The tops of the frames of given code, the innermost last.
    tops: Vec<u64>,
    /// Whether the instruction that ran last was a call.
    has_just_called: bool,
}

impl Recorder {
    /// Code that klc did not compile has no record of its frame. That starts where the stack was when it was entered.
    fn observed_frame(&mut self, stack_pointer: u64) -> (u64, u64) {
        self.tops.retain(|&top| top > stack_pointer);
        // Code that is only jumped to or fallen into has no frame of its own.
        if self.tops.is_empty() || self.has_just_called {
            self.tops.push(stack_pointer.saturating_add(8));
        }
        let top = self.tops[self.tops.len() - 1];
        (stack_pointer.max(top.saturating_sub(FRAME_BYTES)) & !7, top)
    }

    fn record(&mut self, tracee: &mut Tracee, instruction: usize, owner: Owner<'_>) -> io::Result<()> {
        let machine = tracee.machine()?;
        let frame = match owner {
            Owner::Compiled(function) => frame(function, &machine),
            Owner::Given => self.observed_frame(machine.registers[Register::RSP.number()]),
        };
        let registers = machine.registers.into_iter().enumerate();
        let registers = registers.filter(|&(number, value)| self.registers.insert(number, value) != Some(value));
        let words = (frame.0..frame.1).step_by(8).filter_map(|address| Some((address, tracee.word(address).ok()?)));
        let words = words.filter(|&(address, value)| self.stack.insert(address, value) != Some(value));
        self.steps.push(Step {
            instruction,
            registers: registers.map(|(number, value)| (number, format!("{value:x}"))).collect(),
            frame,
            stack: words.map(|(address, value)| (address, format!("{value:x}"))).collect(),
            output: tracee.take_output(),
        });
        Ok(())
    }
}

fn frame(function: &FunctionCode<'_>, machine: &Machine) -> (u64, u64) {
    let value = |register: Register| machine.registers[register.number()];
    let rows = &function.records.frame.rows;
    let offset = machine.next_address - function.address();
    let row = rows[..rows.partition_point(|row| u64::from(row.offset) <= offset)].last();
    let top = row.map_or(value(Register::RSP) + 8, |row| {
        value(crate::x64::from_dwarf(row.cfa_register)).wrapping_add(row.cfa_offset.into())
    });
    // A function that calls nothing may keep its slots below the stack pointer.
    let slots = function.records.slots.iter().flatten().map(|place| top.wrapping_add_signed(place.from_cfa.into()));
    (slots.fold(value(Register::RSP), u64::min).max(top.saturating_sub(FRAME_BYTES)) & !7, top)
}
