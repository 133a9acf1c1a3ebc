//! Runs the program one instruction at a time, and records the machine before each of the user's instructions.
//!
//! The library runs too, but leaves no steps. Each step holds only what changed since the one before.

use std::io;
use std::time::{Duration, Instant};

use iced_x86::Register;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::tracee::{Event, Machine, Tracee};
use crate::show::Observed;
use crate::show::code::FunctionCode;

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

pub fn run(observed: &Observed<'_>, functions: &[FunctionCode<'_>]) -> io::Result<Run> {
    let executable =
        observed.executable.as_ref().ok_or_else(|| io::Error::other("only a whole program can be traced"))?;
    let mut instructions = FxHashMap::default();
    let listed = functions
        .iter()
        .flat_map(|function| function.records.instructions.iter().map(move |listed| (function, listed)));
    for (number, (function, listed)) in listed.enumerate() {
        instructions.insert(function.address() + listed.instruction.ip(), (number, function));
    }

    let mut tracee = Tracee::start(&executable.bytes, Instant::now() + TIME_LIMIT)?;
    let mut recorder = Recorder::default();
    let ending = loop {
        if let Some(&(number, function)) = instructions.get(&tracee.next_address()?) {
            if recorder.steps.len() == MAX_STEPS {
                break format!("The trace stops here, at its limit of {MAX_STEPS} steps.");
            }
            recorder.record(&mut tracee, number, function)?;
        }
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

#[derive(Default)]
struct Recorder {
    steps: Vec<Step>,
    registers: FxHashMap<usize, u64>,
    stack: FxHashMap<u64, u64>,
}

impl Recorder {
    fn record(&mut self, tracee: &mut Tracee, instruction: usize, function: &FunctionCode<'_>) -> io::Result<()> {
        let machine = tracee.machine()?;
        let frame = frame(function, &machine);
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
