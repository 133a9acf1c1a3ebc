//! Runs quads directly: the meaning against which the optimiser and the back end are tested.
//!
//! The program lives in a simulated address space, and passes arguments in simulated System V registers, so the
//! library, variadic functions and the collector all run unchanged. Only system calls leave the simulation.

mod calls;
mod execute;
mod image;
mod kernel;
mod memory;
mod routines;

pub use image::Image;
pub use kernel::{Captured, System};
pub use memory::Memory;

use self::calls::{Frame, Registers};
use super::fold::Bits;
use super::{Quad, Unit};

/// Why a program is no longer running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Exit(u8),
    /// Killed by this signal, as a real process would have been.
    Signal(i32),
    /// Called a function, named here, that the unit does not define.
    Undefined(String),
    OutOfFuel,
    /// The [`System`] cannot answer a call yet. A [`Process`] asks again when it is resumed.
    Blocked,
    /// Needs what the interpreter cannot do, which is named here.
    Unsupported(String),
}

const ILLEGAL_INSTRUCTION: Stop = Stop::Signal(4);
const ARITHMETIC_FAULT: Stop = Stop::Signal(8);
const SEGMENTATION_FAULT: Stop = Stop::Signal(11);

/// What a program starts with.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The program's name, then its arguments.
    pub arguments: Vec<Vec<u8>>,
    /// Each as `NAME=value`.
    pub environment: Vec<Vec<u8>>,
    /// The most jumps and calls to make.
    pub fuel: Option<u64>,
}

/// Runs a whole program from `_start`.
pub fn run(unit: &Unit, setup: &Setup, system: &mut dyn System) -> Stop {
    let image = Image::new(unit);
    match Process::start(&image, setup, system) {
        Ok(mut process) => process.resume(u64::MAX).unwrap_or(Stop::OutOfFuel),
        Err(stop) => stop,
    }
}

/// A whole program that runs a little at a time.
pub struct Process<'a>(Machine<'a>);

impl<'a> Process<'a> {
    pub fn start(image: &'a Image<'a>, setup: &Setup, system: &'a mut dyn System) -> Result<Process<'a>, Stop> {
        let mut machine = Machine::new(image, setup.fuel, system);
        machine.push_arguments(setup)?;
        machine.enter(image.address_of("_start")?)?;
        Ok(Process(machine))
    }

    /// Runs about this many quads, and gives `None` if there is more to do. Only [`Stop::Blocked`] is not the end.
    pub fn resume(&mut self, steps: u64) -> Option<Stop> {
        match self.0.run(steps) {
            Err(stop) => Some(stop),
            // There is nowhere for `_start` to return to.
            Ok(()) if self.0.frames.is_empty() => Some(SEGMENTATION_FAULT),
            Ok(()) => None,
        }
    }
}

/// Calls one function with up to six integers, and gives its first integer result.
pub fn call(unit: &Unit, name: &str, arguments: &[i64], fuel: u64) -> Result<i64, Stop> {
    let (image, mut system) = (Image::new(unit), Captured::default());
    let mut machine = Machine::new(&image, Some(fuel), &mut system);
    machine.registers = Registers::of(arguments.iter().map(|&argument| argument as u64));
    machine.enter(image.address_of(name)?)?;
    machine.run(u64::MAX)?;
    Ok(machine.registers.integers[0] as i64)
}

struct Machine<'a> {
    image: &'a Image<'a>,
    system: &'a mut dyn System,
    memory: Memory,
    signals: kernel::Signals,
    /// The calls in progress, the innermost last.
    frames: Vec<Frame<'a>>,
    /// The temporaries of every frame.
    temps: Vec<Bits>,
    /// The arguments or results on their way between two frames.
    registers: Registers,
    /// The arguments that are bound for the stack.
    stack_arguments: calls::StackArguments,
    stack_pointer: u64,
    fuel: u64,
    /// The system call to make again, and its number. Its arguments are still in the registers.
    blocked_call: Option<(&'a Quad, u64)>,
}

impl<'a> Machine<'a> {
    fn new(image: &'a Image<'a>, fuel: Option<u64>, system: &'a mut dyn System) -> Machine<'a> {
        Machine {
            image,
            system,
            memory: image.load(),
            signals: kernel::Signals::default(),
            frames: Vec::new(),
            temps: Vec::new(),
            registers: Registers::default(),
            stack_arguments: calls::StackArguments::default(),
            stack_pointer: image::STACK.end,
            fuel: fuel.unwrap_or(u64::MAX),
            blocked_call: None,
        }
    }

    /// Lays out the stack as the kernel does (System V psABI 3.4.1), with only the page size in the auxiliary vector.
    fn push_arguments(&mut self, setup: &Setup) -> Result<(), Stop> {
        let mut words = vec![setup.arguments.len() as u64];
        for strings in [&setup.arguments, &setup.environment] {
            for string in strings {
                words.push(self.push(&[string.as_slice(), &[0]].concat(), 1)?);
            }
            words.push(0);
        }
        const AT_PAGESZ: u64 = 6;
        words.extend([AT_PAGESZ, 4096, 0, 0]);
        self.push_words(&words).map(drop)
    }

    /// Runs until the outermost call returns, or for this many steps.
    fn run(&mut self, steps: u64) -> Result<(), Stop> {
        if let Some((quad, number)) = self.blocked_call.take() {
            self.system_call(quad, number).or_else(|stop| self.handle_fault(stop))?;
        }
        for _ in 0..steps {
            if self.frames.is_empty() {
                break;
            }
            if let Err(stop) = self.step() {
                self.handle_fault(stop)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::text::parse_str;

    const FACTORIAL: &str = "quads 1
        function @factorial
        L0:
            (param, , , n)               i64
            (branch, n, L1, L2)          i64
        L1:
            (sub, n, 1, t1)              i64
            (arg, t1, , )                i64
            (call, @factorial, , t2)     i64
            (check-mul, n, t2, 0)        i64
            (mul, n, t2, t3)             i64
            (return, t3, , )             i64
        L2:
            (return, 1, , )              i64";

    /// Has no answer until it is asked for the third time.
    struct Slow(u32);

    impl System for Slow {
        fn call(&mut self, number: u64, arguments: [u64; 6], _: &mut Memory) -> Result<i64, Stop> {
            self.0 += 1;
            if self.0 < 3 { Err(Stop::Blocked) } else { Ok((number + arguments[0]) as i64) }
        }
    }

    #[test]
    fn a_blocked_call_is_made_again() {
        let text = "quads 1
            function @_start
            L0:
                (arg, 3, , )           i64
                (syscall, 39, , t1)    i64
                (arg, t1, , )          i64
                (syscall, 60, , t2)    i64
                (return, , , )";
        let (unit, mut system) = (parse_str(text).unwrap(), Slow(0));
        let image = Image::new(&unit);
        let mut process = Process::start(&image, &Setup::default(), &mut system).unwrap();
        let stops = [0, 9, 9, 9].map(|steps| process.resume(steps));
        assert_eq!(stops, [None, Some(Stop::Blocked), Some(Stop::Blocked), Some(Stop::Exit(42))]);
    }

    #[test]
    fn runs_recursion_and_stops_for_the_right_reasons() {
        let unit = parse_str(FACTORIAL).unwrap();
        assert_eq!(call(&unit, "factorial", &[20], 1000), Ok(2_432_902_008_176_640_000));
        assert_eq!(call(&unit, "factorial", &[21], 1000), Err(Stop::Undefined("__klc_panic_overflow".into())));
        assert_eq!(call(&unit, "factorial", &[-1], 1000), Err(Stop::OutOfFuel));
        assert_eq!(call(&unit, "factorial", &[-1], u64::MAX), Err(SEGMENTATION_FAULT));
    }
}
