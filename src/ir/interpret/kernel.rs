//! The system calls that concern the simulation itself: memory, signals and exit. A [`System`] answers the rest.

use std::ops::Range;

use super::calls::Registers;
use super::memory::{Memory, PAGE};
use super::{Machine, Stop};

// Numbers of the x86-64 Linux system call interface.
const READ: u64 = 0;
const WRITE: u64 = 1;
const MMAP: u64 = 9;
const MPROTECT: u64 = 10;
const MUNMAP: u64 = 11;
const BRK: u64 = 12;
const SIGACTION: u64 = 13;
const SIGPROCMASK: u64 = 14;
const WRITEV: u64 = 20;
const MREMAP: u64 = 25;
const MADVISE: u64 = 28;
const GETPID: u64 = 39;
const EXIT: u64 = 60;
const KILL: u64 = 62;
const SIGPENDING: u64 = 127;
const SIGALTSTACK: u64 = 131;
const TKILL: u64 = 200;
const SET_TID_ADDRESS: u64 = 218;
const EXIT_GROUP: u64 = 231;
const TGKILL: u64 = 234;

const ENOMEM: i64 = -12;
const EEXIST: i64 = -17;
const EINVAL: i64 = -22;
const ENOSYS: i64 = -38;

const MAP_FIXED: u64 = 0x10;
const MAP_ANONYMOUS: u64 = 0x20;
const MAP_FIXED_NOREPLACE: u64 = 0x10_0000;
const MADV_DONTNEED: u64 = 4;
/// `IOV_MAX`
const MAX_PARTS: u64 = 1024;
const SIG_IGN: u64 = 1;
const SA_ONSTACK: u64 = 0x0800_0000;
const SA_NODEFER: u64 = 0x4000_0000;
const SA_RESETHAND: u64 = 0x8000_0000;
/// SIGCHLD, SIGCONT, SIGURG and SIGWINCH.
const IGNORED_BY_DEFAULT: [i32; 4] = [17, 18, 23, 28];
/// SIGKILL and SIGSTOP.
const UNCATCHABLE: [u64; 2] = [9, 19];

/// Mappings that ask for no address go below this one.
const MAPPINGS_END: u64 = 0x7f00_0000_0000;
/// A larger request fails, as it would on a machine of ordinary size.
const LARGEST_MAPPING: u64 = 1 << 36;

/// The world outside the program.
pub trait System {
    /// Gives what the kernel would: the result, or an error number negated.
    fn call(&mut self, number: u64, arguments: [u64; 6], memory: &mut Memory) -> Result<i64, Stop>;

    /// Learns of each write outside the stack, as another thread could.
    fn see_store(&mut self, _bytes: Range<u64>) {}
}

/// A world of three streams in memory, and nothing else.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Captured {
    pub input: Vec<u8>,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

impl System for Captured {
    fn call(&mut self, number: u64, [file, address, length, ..]: [u64; 6], memory: &mut Memory) -> Result<i64, Stop> {
        match (number, file) {
            (READ, 0) => {
                let bytes: Vec<u8> = self.input.drain(..self.input.len().min(length as usize)).collect();
                return memory.write(address, &bytes).map(|()| bytes.len() as i64);
            }
            (WRITE, 1) => self.output.extend(memory.bytes(address, length)?),
            (WRITE, 2) => self.errors.extend(memory.bytes(address, length)?),
            _ => return Ok(ENOSYS),
        }
        Ok(length as i64)
    }
}

/// In each set of signals, bit `n - 1` stands for signal `n`.
pub struct Signals {
    /// The kernel's `struct sigaction` for each signal: handler, flags, restorer and mask.
    actions: [[u64; 4]; 64],
    pub blocked: u64,
    pending: u64,
    alternate_stack: Option<u64>,
}

impl Default for Signals {
    fn default() -> Signals {
        Signals { actions: [[0; 4]; 64], blocked: 0, pending: 0, alternate_stack: None }
    }
}

impl Machine<'_> {
    pub(super) fn kernel(&mut self, number: u64, arguments: [u64; 6]) -> Result<i64, Stop> {
        let [a, b, c, d, ..] = arguments;
        match number {
            EXIT | EXIT_GROUP => return Err(Stop::Exit(a as u8)),
            MMAP if d & MAP_ANONYMOUS == 0 => return Err(Stop::Unsupported("mapping a file".into())),
            MMAP => return Ok(self.map(a, b, d)),
            MUNMAP => pages(a, b).into_iter().for_each(|range| self.memory.unmap(range)),
            MADVISE if c == MADV_DONTNEED => pages(a, b).into_iter().for_each(|range| self.memory.clear(range)),
            MADVISE | MPROTECT => {}
            SIGALTSTACK if a == 0 => {}
            // The library's first step towards a second thread.
            SET_TID_ADDRESS => return Err(Stop::Unsupported("threads".into())),
            WRITEV => return self.write_parts(a, b, c),
            MREMAP | BRK => return Ok(ENOMEM),
            SIGACTION if !(1..=64).contains(&a) || b != 0 && UNCATCHABLE.contains(&a) => return Ok(EINVAL),
            SIGACTION => self.change_action(a as usize - 1, b, c)?,
            SIGPROCMASK => self.change_mask(a, b, c)?,
            SIGPENDING => self.memory.store(a, 8, self.signals.pending.into())?,
            SIGALTSTACK => {
                self.signals.alternate_stack = self.memory.word(a)?.checked_add(self.memory.word(a + 16)?);
            }
            KILL | TKILL | TGKILL
                if a as i64 == self.system.call(GETPID, arguments, &mut self.memory)? || number == TKILL =>
            {
                let signal = if number == TGKILL { c } else { b };
                self.signals.pending |= if (1..=64).contains(&signal) { 1 << (signal - 1) } else { 0 };
            }
            _ => return self.system.call(number, arguments, &mut self.memory),
        }
        Ok(0)
    }

    /// `writev`, as a `write` of each part. It ends at the first that falls short.
    fn write_parts(&mut self, file: u64, parts: u64, count: u64) -> Result<i64, Stop> {
        if count > MAX_PARTS {
            return Ok(EINVAL);
        }
        let mut total = 0;
        for part in (0..count).map(|number| parts.wrapping_add(16 * number)) {
            let (start, length) = (self.memory.word(part)?, self.memory.word(part + 8)?);
            let written = self.system.call(WRITE, [file, start, length, 0, 0, 0], &mut self.memory)?;
            if written < 0 {
                return Ok(if total == 0 { written } else { total });
            }
            total += written;
            if written as u64 != length {
                break;
            }
        }
        Ok(total)
    }

    fn map(&mut self, address: u64, length: u64, flags: u64) -> i64 {
        let is_fixed = flags & (MAP_FIXED | MAP_FIXED_NOREPLACE) != 0;
        let Some(mut range) = pages(if is_fixed { address } else { 0 }, length).filter(|_| length <= LARGEST_MAPPING)
        else {
            return if length == 0 { EINVAL } else { ENOMEM };
        };
        if !is_fixed {
            let size = range.end;
            range = MAPPINGS_END - size..MAPPINGS_END;
            while let Some(taken) = self.memory.last_overlap(&range) {
                let Some(start) = taken.start.checked_sub(size) else { return ENOMEM };
                range = start..taken.start;
            }
        } else if flags & MAP_FIXED == 0 && self.memory.last_overlap(&range).is_some() {
            return EEXIST;
        }
        self.memory.map(range.clone());
        range.start as i64
    }

    fn change_action(&mut self, index: usize, new: u64, old: u64) -> Result<(), Stop> {
        let previous = self.signals.actions[index].map(u64::to_le_bytes);
        for field in (0..4).filter(|_| new != 0) {
            self.signals.actions[index][field] = self.memory.word(new + 8 * field as u64)?;
        }
        if old == 0 { Ok(()) } else { self.memory.write(old, previous.as_flattened()) }
    }

    fn change_mask(&mut self, how: u64, new: u64, old: u64) -> Result<(), Stop> {
        let previous = self.signals.blocked;
        if new != 0 {
            let set = self.memory.word(new)?;
            self.signals.blocked = match how {
                0 => previous | set,
                1 => previous & !set,
                _ => set,
            };
        }
        if old == 0 { Ok(()) } else { self.memory.store(old, 8, previous.into()) }
    }

    pub(super) fn set_signal_mask(&mut self, mask: u64) -> Result<(), Stop> {
        self.signals.blocked = mask;
        self.deliver_pending_signal()
    }

    pub(super) fn deliver_pending_signal(&mut self) -> Result<(), Stop> {
        while let ready @ 1.. = self.signals.pending & !self.signals.blocked {
            let signal = ready.trailing_zeros() as i32 + 1;
            self.signals.pending &= !(1 << (signal - 1));
            match self.signals.actions[signal as usize - 1][0] {
                0 if !IGNORED_BY_DEFAULT.contains(&signal) => return Err(Stop::Signal(signal)),
                0 | SIG_IGN => {}
                _ => return self.call_handler(signal),
            }
        }
        Ok(())
    }

    /// Lets the program's handler, if it has one, deal with a quad that faulted.
    pub(super) fn handle_fault(&mut self, stop: Stop) -> Result<(), Stop> {
        let Stop::Signal(signal) = stop else { return Err(stop) };
        let is_blocked = self.signals.blocked >> (signal - 1) & 1 != 0;
        if is_blocked || self.signals.actions[signal as usize - 1][0] <= SIG_IGN {
            return Err(stop);
        }
        // The quad runs again if the handler returns.
        self.frames.last_mut().into_iter().for_each(|frame| frame.next -= 1);
        self.call_handler(signal)
    }

    fn call_handler(&mut self, signal: i32) -> Result<(), Stop> {
        const CONTEXT_WORDS: usize = 32;
        const STACK_POINTER_IN_CONTEXT: usize = 20;
        let action = &mut self.signals.actions[signal as usize - 1];
        let [handler, flags, _, mask] = *action;
        if flags & SA_RESETHAND != 0 {
            action[0] = 0;
        }
        let (interrupted_stack, interrupted_mask) = (self.stack_pointer, self.signals.blocked);
        self.signals.blocked |= mask | u64::from(flags & SA_NODEFER == 0) << (signal - 1);
        if let Some(top) = self.signals.alternate_stack.filter(|_| flags & SA_ONSTACK != 0) {
            self.stack_pointer = top;
        }
        let mut context = [0; CONTEXT_WORDS];
        context[STACK_POINTER_IN_CONTEXT] = interrupted_stack;
        let context = self.push_words(&context)?;
        let information = self.push_words(&[signal as u64, 0, self.memory.fault_address, 0])?;
        self.registers = Registers::of([signal as u64, information, context]);
        self.enter(handler)?;
        let frame = self.frame();
        (frame.caller_stack, frame.interrupted_mask) = (interrupted_stack, Some(interrupted_mask));
        Ok(())
    }
}

/// The whole pages of a request, if there are any and they exist.
fn pages(address: u64, length: u64) -> Option<Range<u64>> {
    let end = address.checked_add(length.checked_next_multiple_of(PAGE)?)?;
    (address.is_multiple_of(PAGE) && length > 0).then_some(address..end)
}
