//! Runs the program one instruction at a time, and records the machine before each of the user's instructions.
//!
//! The library runs too, but leaves no steps. Each step holds only what changed since the one before.

mod calls;
mod unwritten;
mod values;

use std::io;
use std::time::{Duration, Instant};

use iced_x86::{Instruction, InstructionInfoFactory, Mnemonic, OpAccess, Register};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Level;
use crate::show::code::FunctionCode;
use crate::show::elf::output_bytes;
use crate::show::elf_file::ElfFile;
use crate::show::instruction::{self, Syntax};
use crate::show::tracee::{Event, FLAGS, Machine, Tracee};
use calls::{Calls, Variable};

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
    /// How many calls of the user's functions are under way.
    depth: usize,
    /// The variables of those calls, by their numbers from the outermost.
    variables: Vec<(usize, Vec<Variable>)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
}

/// One of the user's instructions.
#[derive(Clone, Copy)]
struct Site<'a> {
    /// Its number on the page.
    instruction: usize,
    /// Its function's.
    function: usize,
    /// `None` if klc did not compile it.
    code: Option<&'a FunctionCode<'a>>,
}

/// By their addresses.
fn sites<'a>(level: &'a Level<'a>) -> FxHashMap<u64, Site<'a>> {
    let mut all = Vec::new();
    for (function, code) in level.functions.iter().enumerate() {
        for listed in &code.records.instructions {
            all.push((
                code.address() + listed.instruction.ip(),
                Site { instruction: all.len(), function, code: Some(code) },
            ));
        }
    }
    for (function, routine) in (level.functions.len()..).zip(&level.routines) {
        for line in &routine.lines {
            all.push((line.address, Site { instruction: all.len(), function, code: None }));
        }
    }
    all.into_iter().collect()
}

pub fn run(level: &Level<'_>, syntax: Syntax) -> io::Result<Run> {
    let bytes = output_bytes(level.observed);
    let file = ElfFile::read(&bytes).map_err(io::Error::other)?;
    if file.is_relocatable() || file.entry() == 0 {
        return Err(io::Error::other("only a whole program can be traced"));
    }
    let sites = sites(level);
    let mut recorder = Recorder::new(Tracee::start(&bytes, Instant::now() + TIME_LIMIT)?, syntax);
    let entry = recorder.tracee.entry_address()?;
    let shift = entry.wrapping_sub(file.entry());
    // The dynamic linker takes hundreds of thousands of instructions to get there.
    let mut event = recorder.tracee.run_to(entry)?;
    let ending = loop {
        match event {
            Event::Stepped => {}
            Event::Exited(status) => break format!("The program exited with status {status}."),
            Event::Killed(signal) => break format!("The program was killed by signal {signal}."),
            Event::Replaced => break "The program replaced itself with another, so the trace stops here.".into(),
            Event::OutOfTime => {
                break format!("The trace stops here, at its limit of {} seconds.", TIME_LIMIT.as_secs());
            }
        }
        let address = recorder.tracee.next_address()?;
        let linked_address = address.wrapping_sub(shift);
        if let Some(&site) = sites.get(&linked_address) {
            if recorder.steps.len() == MAX_STEPS {
                break format!("The trace stops here, at its limit of {MAX_STEPS} steps.");
            }
            recorder.record(site, linked_address)?;
        }
        event = recorder.execute(address)?;
    };
    Ok(Run { steps: recorder.steps, output: recorder.tracee.take_output(), ending })
}

struct Recorder<'a> {
    tracee: Tracee,
    steps: Vec<Step>,
    registers: FxHashMap<usize, u64>,
    stack: FxHashMap<u64, u64>,
    calls: Calls<'a>,
    /// Whether the instruction that ran last was a call.
    has_just_called: bool,
    factory: InstructionInfoFactory,
}

impl<'a> Recorder<'a> {
    fn new(tracee: Tracee, syntax: Syntax) -> Recorder<'a> {
        Recorder {
            tracee,
            steps: Vec::new(),
            registers: FxHashMap::default(),
            stack: FxHashMap::default(),
            calls: Calls::new(syntax),
            has_just_called: false,
            factory: InstructionInfoFactory::new(),
        }
    }

    /// Runs the next instruction, the user's or the library's, and notes what it writes.
    fn execute(&mut self, address: u64) -> io::Result<Event> {
        const LONGEST_INSTRUCTION: usize = 15;
        let bytes = self.tracee.bytes(address, LONGEST_INSTRUCTION).unwrap_or_default();
        let instruction = instruction::decode(&bytes, address).map(|decoded| decoded.instruction).unwrap_or_default();
        self.has_just_called = instruction.mnemonic() == Mnemonic::Call;
        if instruction.mnemonic() == Mnemonic::Syscall {
            return self.calls.watch_system_call(&mut self.tracee);
        }
        self.note_writes(&instruction)?;
        self.tracee.step()
    }

    fn note_writes(&mut self, instruction: &Instruction) -> io::Result<()> {
        for memory in self.factory.info(instruction).used_memory() {
            if !matches!(
                memory.access(),
                OpAccess::Write | OpAccess::CondWrite | OpAccess::ReadWrite | OpAccess::ReadCondWrite
            ) {
                continue;
            }
            let machine = self.tracee.machine()?;
            // A segment's base counts as zero: `fs` leads to no variable on the stack.
            let value =
                |register: Register, _, _| Some(if register.is_gpr() { value_of(register, &machine) } else { 0 });
            // A repeated string instruction takes a step for each element.
            let size =
                if instruction.is_string_instruction() { instruction.memory_size() } else { memory.memory_size() };
            if let Some(start) = memory.virtual_address(0, value) {
                self.calls.note_write(start..start.saturating_add(size.size() as u64));
            }
        }
        Ok(())
    }

    fn record(&mut self, site: Site<'a>, linked_address: u64) -> io::Result<()> {
        let machine = self.tracee.machine()?;
        let stack_pointer = value_of(Register::RSP, &machine);
        let offset = site.code.map_or(0, |function| (linked_address - function.address()) as u32);
        let (low, top) = match site.code {
            Some(function) => frame(function, offset, &machine),
            // Code that klc did not compile has no record of its frame, which starts where the stack was when it was
            // called. What is only jumped to or fallen into has no frame of its own.
            None => match self.calls.top_above(stack_pointer) {
                Some(top) if !self.has_just_called => (stack_pointer, top),
                _ => (stack_pointer, stack_pointer.saturating_add(8)),
            },
        };
        if self.has_just_called {
            self.calls.leave(top);
        }
        self.calls.arrive(site, top);
        let frame = (low.max(top.saturating_sub(FRAME_BYTES)) & !7, top);

        let variables = self.calls.changed_variables(&self.tracee, &machine, offset);
        let registers = machine.registers.into_iter().enumerate();
        let registers = registers.filter(|&(number, value)| self.registers.insert(number, value) != Some(value));
        let words =
            (frame.0..frame.1).step_by(8).filter_map(|address| Some((address, self.tracee.word(address).ok()?)));
        let words = words.filter(|&(address, value)| self.stack.insert(address, value) != Some(value));
        self.steps.push(Step {
            instruction: site.instruction,
            registers: registers.map(|(number, value)| (number, format!("{value:x}"))).collect(),
            frame,
            stack: words.map(|(address, value)| (address, format!("{value:x}"))).collect(),
            depth: self.calls.depth(),
            variables,
            output: self.tracee.take_output(),
        });
        Ok(())
    }
}

/// All of an integer register, or the low half of an SSE register.
fn value_of(register: Register, machine: &Machine) -> u64 {
    let first = if register.is_gpr() { 0 } else { FLAGS + 1 };
    machine.registers[first + register.full_register().number()]
}

/// The lowest address of a function's frame, and its top, when it has got to `offset`.
fn frame(function: &FunctionCode<'_>, offset: u32, machine: &Machine) -> (u64, u64) {
    let stack_pointer = value_of(Register::RSP, machine);
    let rows = &function.records.frame.rows;
    let row = rows[..rows.partition_point(|row| row.offset <= offset)].last();
    let top = row.map_or(stack_pointer + 8, |row| {
        value_of(crate::x64::from_dwarf(row.cfa_register), machine).wrapping_add(row.cfa_offset.into())
    });
    // A function that calls nothing may keep its slots below the stack pointer.
    let slots = function.records.slots.iter().flatten().map(|place| top.wrapping_add_signed(place.from_cfa.into()));
    (slots.fold(stack_pointer, u64::min), top)
}
