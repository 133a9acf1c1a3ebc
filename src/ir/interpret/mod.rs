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

pub use kernel::{Captured, System};
pub use memory::Memory;

use self::calls::{Frame, Registers};
use self::image::Image;
use super::Unit;
use super::fold::Bits;

/// Why a program is no longer running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Exit(u8),
    /// Killed by this signal, as a real process would have been.
    Signal(i32),
    /// Called a function, named here, that the unit does not define.
    Undefined(String),
    OutOfFuel,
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
    let mut machine = Machine::new(&image, setup.fuel, system);
    let ended = machine.push_arguments(setup).and_then(|()| machine.call_by_name("_start"));
    // There is nowhere for `_start` to return to.
    ended.err().unwrap_or(SEGMENTATION_FAULT)
}

/// Calls one function with up to six integers, and gives its first integer result.
pub fn call(unit: &Unit, name: &str, arguments: &[i64], fuel: u64) -> Result<i64, Stop> {
    let (image, mut system) = (Image::new(unit), Captured::default());
    let mut machine = Machine::new(&image, Some(fuel), &mut system);
    machine.registers = Registers::of(arguments.iter().map(|&argument| argument as u64));
    machine.call_by_name(name)?;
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

    fn call_by_name(&mut self, name: &str) -> Result<(), Stop> {
        self.enter(self.image.address_of(name)?)?;
        while !self.frames.is_empty() {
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

    #[test]
    fn runs_recursion_and_stops_for_the_right_reasons() {
        let unit = parse_str(FACTORIAL).unwrap();
        assert_eq!(call(&unit, "factorial", &[20], 1000), Ok(2_432_902_008_176_640_000));
        assert_eq!(call(&unit, "factorial", &[21], 1000), Err(Stop::Undefined("__klc_panic_overflow".into())));
        assert_eq!(call(&unit, "factorial", &[-1], 1000), Err(Stop::OutOfFuel));
        assert_eq!(call(&unit, "factorial", &[-1], u64::MAX), Err(SEGMENTATION_FAULT));
    }
}
