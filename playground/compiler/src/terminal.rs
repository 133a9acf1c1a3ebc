//! The world of a program that runs in the playground: a terminal, a clock and random numbers, and no files.

use std::time::Duration;

use klc::ir::interpret::{Memory, Stop, System};

use crate::browser::{self, Channel};

// Numbers of the x86-64 Linux system call interface.
const READ: u64 = 0;
const WRITE: u64 = 1;
const OPEN: u64 = 2;
const CLOSE: u64 = 3;
const STAT: u64 = 4;
const FSTAT: u64 = 5;
const LSTAT: u64 = 6;
const LSEEK: u64 = 8;
const IOCTL: u64 = 16;
const ACCESS: u64 = 21;
const PIPE: u64 = 22;
const SCHED_YIELD: u64 = 24;
const NANOSLEEP: u64 = 35;
const GETPID: u64 = 39;
const SOCKET: u64 = 41;
const CLONE: u64 = 56;
const EXECVE: u64 = 59;
const CHDIR: u64 = 80;
const RENAME: u64 = 82;
const MKDIR: u64 = 83;
const RMDIR: u64 = 84;
const UNLINK: u64 = 87;
const READLINK: u64 = 89;
const GETRLIMIT: u64 = 97;
const SYSINFO: u64 = 99;
const GETTID: u64 = 186;
const SCHED_GETAFFINITY: u64 = 204;
const CLOCK_GETTIME: u64 = 228;
const CLOCK_NANOSLEEP: u64 = 230;
const OPENAT: u64 = 257;
const NEWFSTATAT: u64 = 262;
const UNLINKAT: u64 = 263;
const PIPE2: u64 = 293;
const GETRANDOM: u64 = 318;

const ENOENT: i64 = -2;
const EBADF: i64 = -9;
const EINVAL: i64 = -22;
const ENOTTY: i64 = -25;
const ESPIPE: i64 = -29;
const ENOSYS: i64 = -38;

const TCGETS: u64 = 0x5401;
const O_CREAT: u64 = 0o100;
const CLOCK_REALTIME: u64 = 0;
const TIMER_ABSTIME: u64 = 1;

const PROCESS_ID: i64 = 1000;
/// The most that one call moves, which is the kernel's right to decide.
const MAX_TRANSFER: u64 = 1 << 16;

pub struct Terminal {
    started: Duration,
    /// When the sleep in progress ends.
    wakes: Option<Duration>,
}

impl System for Terminal {
    fn call(&mut self, number: u64, [a, b, c, ..]: [u64; 6], memory: &mut Memory) -> Result<i64, Stop> {
        let refuse = |what: &str| Err(Stop::Unsupported(what.into()));
        match (number, a) {
            (READ, 0) => read(b, c, memory),
            (WRITE, 1) => write(Channel::Output, b, c, memory),
            (WRITE, 2) => write(Channel::Errors, b, c, memory),
            // Output to a terminal appears line by line.
            (IOCTL, 0..=2) => Ok(if b == TCGETS { 0 } else { ENOTTY }),
            (FSTAT, 0..=2) => describe_terminal(b, memory),
            (LSEEK, 0..=2) => Ok(ESPIPE),
            (CLOSE, 0..=2) | (SCHED_YIELD, _) => Ok(0),
            (READ | WRITE | IOCTL | FSTAT | LSEEK | CLOSE, _) => Ok(EBADF),

            (OPEN, _) if b & O_CREAT != 0 => refuse("a program that writes files"),
            (OPENAT, _) if c & O_CREAT != 0 => refuse("a program that writes files"),
            (MKDIR, _) => refuse("a program that writes files"),
            (OPEN | OPENAT | STAT | LSTAT | NEWFSTATAT | ACCESS | READLINK, _) => Ok(ENOENT),
            (CHDIR | RENAME | RMDIR | UNLINK | UNLINKAT, _) => Ok(ENOENT),
            (CLONE..=EXECVE | PIPE | PIPE2, _) => refuse("a program that starts threads or processes"),
            (SOCKET, _) => refuse("a program that uses the network"),

            (CLOCK_GETTIME, _) => self.read_clock(a, b, memory),
            (NANOSLEEP, _) => self.sleep(a, memory),
            (CLOCK_NANOSLEEP, _) if b & TIMER_ABSTIME == 0 => self.sleep(c, memory),
            (GETRANDOM, _) => randomise(a, b, memory),
            (GETPID | GETTID, _) => Ok(PROCESS_ID),
            // The libraries ask these of their own accord, and manage without an answer.
            (SYSINFO | GETRLIMIT | SCHED_GETAFFINITY, _) => Ok(ENOSYS),
            _ => refuse(&format!("system call {number}")),
        }
    }
}

impl Terminal {
    pub fn new() -> Terminal {
        Terminal { started: browser::time(), wakes: None }
    }

    /// Every clock but the calendar's starts with the program.
    fn read_clock(&self, clock: u64, address: u64, memory: &mut Memory) -> Result<i64, Stop> {
        let time = if clock == CLOCK_REALTIME { browser::time() } else { browser::time() - self.started };
        let words = [time.as_secs(), time.subsec_nanos().into()];
        memory.write(address, words.map(u64::to_le_bytes).as_flattened())?;
        Ok(0)
    }

    fn sleep(&mut self, address: u64, memory: &mut Memory) -> Result<i64, Stop> {
        let (seconds, nanoseconds) = (memory.word(address)?, memory.word(address + 8)?);
        if seconds > i64::MAX as u64 || nanoseconds >= 1_000_000_000 {
            return Ok(EINVAL);
        }
        let wakes = *self.wakes.get_or_insert(browser::time() + Duration::new(seconds, nanoseconds as u32));
        if browser::time() < wakes {
            return Err(Stop::Blocked);
        }
        self.wakes = None;
        Ok(0)
    }
}

/// A `struct stat` that says no more than that the file is a character device.
fn describe_terminal(address: u64, memory: &mut Memory) -> Result<i64, Stop> {
    const MODE_OFFSET: u64 = 24;
    memory.write(address, &[0; 144])?;
    memory.write(address + MODE_OFFSET, &0o020620_u32.to_le_bytes())?;
    Ok(0)
}

fn read(address: u64, room: u64, memory: &mut Memory) -> Result<i64, Stop> {
    let mut bytes = vec![0; room.min(MAX_TRANSFER) as usize];
    let length = browser::read_input(&mut bytes).ok_or(Stop::Blocked)?;
    memory.write(address, &bytes[..length])?;
    Ok(length as i64)
}

fn write(channel: Channel, address: u64, length: u64, memory: &mut Memory) -> Result<i64, Stop> {
    let bytes = memory.bytes(address, length.min(MAX_TRANSFER))?;
    browser::send(channel, &bytes);
    Ok(bytes.len() as i64)
}

fn randomise(address: u64, length: u64, memory: &mut Memory) -> Result<i64, Stop> {
    let mut bytes = vec![0; length.min(MAX_TRANSFER) as usize];
    browser::randomise(&mut bytes);
    memory.write(address, &bytes)?;
    Ok(bytes.len() as i64)
}
