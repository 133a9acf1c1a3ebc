//! A child process under `ptrace`.
//!
//! Its output goes to a pseudo-terminal, so that it appears line by line as it would for a user, not at exit.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

const MAX_OUTPUT_BYTES: usize = 1 << 16;

pub enum Event {
    Stepped,
    Exited(i32),
    Killed(i32),
    /// It called `exec`.
    Replaced,
    OutOfTime,
}

pub struct Machine {
    pub next_address: u64,
    /// The 16 integer registers in the processor's order, the flags, and the low halves of the 16 SSE registers.
    pub registers: Vec<u64>,
}

pub struct Tracee {
    child: Child,
    has_ended: bool,
    memory: File,
    terminal: File,
    /// Reading the terminal fails once nobody has its other end open.
    _terminal_peer: OwnedFd,
    output: Vec<u8>,
    output_left: usize,
    /// The signal that stopped it, which it gets when it goes on.
    pending_signal: i32,
    deadline: Instant,
}

fn checked<T: PartialOrd + Default>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// A terminal that never makes its reader wait, and the end that a program writes to.
fn open_terminal() -> io::Result<(File, OwnedFd)> {
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: `openpty` writes two new descriptors, which nothing else owns, and accepts null for the rest.
    unsafe {
        checked(libc::openpty(&mut ours, &mut theirs, null_mut(), null(), null()))?;
        let ends = (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs));
        checked(libc::fcntl(ours, libc::F_SETFL, libc::O_NONBLOCK))?;
        for end in [ends.0.as_raw_fd(), ends.1.as_raw_fd()] {
            checked(libc::fcntl(end, libc::F_SETFD, libc::FD_CLOEXEC))?;
        }
        Ok(ends)
    }
}

impl Tracee {
    /// Starts a program, stopped before its first instruction. It reads klc's input, unless that is a terminal.
    pub fn start(executable: &[u8], deadline: Instant) -> io::Result<Tracee> {
        let directory = tempfile::tempdir()?;
        let path = directory.path().join("program");
        File::options().write(true).create_new(true).mode(0o700).open(&path)?.write_all(executable)?;
        let (terminal, peer) = open_terminal()?;

        let mut command = Command::new(&path);
        command.arg0("program").stdout(peer.try_clone()?).stderr(peer.try_clone()?);
        command.stdin(if io::stdin().is_terminal() { Stdio::null() } else { Stdio::inherit() });
        // SAFETY: the closure makes one system call, and touches no memory that another thread might have locked.
        unsafe { command.pre_exec(|| checked(libc::ptrace(libc::PTRACE_TRACEME, 0, 0usize, 0usize)).map(drop)) };
        let mut child = command.spawn()?;
        let memory = File::open(format!("/proc/{}/mem", child.id())).inspect_err(|_| _ = child.kill())?;
        let mut tracee = Tracee {
            child,
            has_ended: false,
            memory,
            terminal,
            _terminal_peer: peer,
            output: Vec::new(),
            output_left: MAX_OUTPUT_BYTES,
            pending_signal: 0,
            deadline,
        };
        tracee.wait(0)?;
        // SAFETY: this request takes a number.
        unsafe {
            tracee.request(libc::PTRACE_SETOPTIONS, (libc::PTRACE_O_EXITKILL | libc::PTRACE_O_TRACEEXEC) as usize)?
        };
        Ok(tracee)
    }

    /// # Safety
    /// If the request writes through `data`, that must point to room for what it writes.
    unsafe fn request(&self, request: impl Into<i64>, data: usize) -> io::Result<()> {
        checked(unsafe { libc::syscall(libc::SYS_ptrace, request.into(), i64::from(self.child.id()), 0usize, data) })
            .map(drop)
    }

    fn integer_registers(&self) -> io::Result<libc::user_regs_struct> {
        let mut registers = MaybeUninit::uninit();
        // SAFETY: the request fills exactly this structure.
        unsafe { self.request(libc::PTRACE_GETREGS, registers.as_mut_ptr() as usize).map(|()| registers.assume_init()) }
    }

    pub fn next_address(&self) -> io::Result<u64> {
        Ok(self.integer_registers()?.rip)
    }

    pub fn machine(&self) -> io::Result<Machine> {
        let mut floats = MaybeUninit::<libc::user_fpregs_struct>::uninit();
        // SAFETY: the request fills exactly this structure.
        let floats = unsafe {
            self.request(libc::PTRACE_GETFPREGS, floats.as_mut_ptr() as usize).map(|()| floats.assume_init())?
        };
        let r = self.integer_registers()?;
        let mut registers = vec![r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi];
        registers.extend([r.r8, r.r9, r.r10, r.r11, r.r12, r.r13, r.r14, r.r15, r.eflags]);
        registers.extend(floats.xmm_space.chunks(4).map(|lanes| u64::from(lanes[1]) << 32 | u64::from(lanes[0])));
        Ok(Machine { next_address: r.rip, registers })
    }

    pub fn word(&self, address: u64) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.memory.read_exact_at(&mut bytes, address)?;
        Ok(u64::from_le_bytes(bytes))
    }

    /// Runs one instruction.
    pub fn step(&mut self) -> io::Result<Event> {
        const SYSCALL: u16 = 0x050f;
        let may_block = self.word(self.next_address()?).is_ok_and(|bytes| bytes as u16 == SYSCALL);
        let signal = std::mem::take(&mut self.pending_signal);
        // SAFETY: this request takes a number.
        unsafe { self.request(libc::PTRACE_SINGLESTEP, signal as usize)? };
        // A system call may wait for input for ever, or for room in the terminal.
        let status = loop {
            let status = self.wait(if may_block { libc::WNOHANG } else { 0 })?;
            if may_block {
                self.drain_terminal();
            }
            match status {
                _ if Instant::now() > self.deadline && !self.has_ended => return Ok(Event::OutOfTime),
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_micros(100)),
            }
        };
        Ok(match libc::WSTOPSIG(status) {
            _ if libc::WIFEXITED(status) => Event::Exited(libc::WEXITSTATUS(status)),
            _ if libc::WIFSIGNALED(status) => Event::Killed(libc::WTERMSIG(status)),
            libc::SIGTRAP if status >> 16 == libc::PTRACE_EVENT_EXEC => Event::Replaced,
            libc::SIGTRAP => Event::Stepped,
            signal => {
                self.pending_signal = signal;
                return self.step();
            }
        })
    }

    fn wait(&mut self, options: i32) -> io::Result<Option<i32>> {
        let mut status = 0;
        // SAFETY: `waitpid` writes one integer.
        let changed = checked(unsafe { libc::waitpid(self.child.id() as i32, &mut status, options) })? != 0;
        self.has_ended = changed && !libc::WIFSTOPPED(status);
        Ok(changed.then_some(status))
    }

    fn drain_terminal(&mut self) {
        let mut bytes = Vec::new();
        // The read ends with an error as soon as it would have to wait, and keeps what it has.
        _ = self.terminal.read_to_end(&mut bytes);
        bytes.truncate(self.output_left);
        self.output_left -= bytes.len();
        self.output.append(&mut bytes);
    }

    /// What the program has written since the last time.
    pub fn take_output(&mut self) -> String {
        // A terminal puts a carriage return before each newline.
        String::from_utf8_lossy(&std::mem::take(&mut self.output)).replace("\r\n", "\n")
    }
}

impl Drop for Tracee {
    fn drop(&mut self) {
        if !self.has_ended && self.child.kill().is_ok() {
            while self.wait(0).is_ok() && !self.has_ended {}
        }
    }
}
