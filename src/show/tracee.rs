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
    /// The x87 registers that are in use, from the top of their stack.
    pub x87: Vec<u128>,
}

/// The place of the flags in [`Machine::registers`].
pub const FLAGS: usize = 16;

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
        // SAFETY: the closure makes two system calls, and touches no memory that another thread might have locked.
        unsafe {
            command.pre_exec(|| {
                checked(libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 }))?;
                checked(libc::ptrace(libc::PTRACE_TRACEME, 0, 0usize, 0usize)).map(drop)
            })
        };
        let mut child = command.spawn()?;
        let memory = File::options()
            .read(true)
            .write(true)
            .open(format!("/proc/{}/mem", child.id()))
            .inspect_err(|_| _ = child.kill())?;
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
        // The registers are stored from the top of the stack, but their tags by their own numbers.
        let top = usize::from(floats.swd >> 11 & 7);
        let in_use = (0..8).filter(|depth| floats.ftw >> ((top + depth) % 8) & 1 != 0);
        let bits =
            |words: &[u32]| words.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word)) & ((1 << 80) - 1);
        let x87 = in_use.map(|depth| bits(&floats.st_space[4 * depth..][..3])).collect();
        Ok(Machine { next_address: r.rip, registers, x87 })
    }

    pub fn change_registers(&mut self, change: impl FnOnce(&mut libc::user_regs_struct)) -> io::Result<()> {
        let mut registers = self.integer_registers()?;
        change(&mut registers);
        // SAFETY: the request only reads this structure.
        unsafe { self.request(libc::PTRACE_SETREGS, &raw const registers as usize) }
    }

    /// The 16 vector registers, from the area that `xsave` writes (Intel's manual, volume 1, 13.4).
    pub fn vectors(&self) -> io::Result<[[u8; 32]; 16]> {
        const NT_PRFPREG: usize = 2;
        const NT_X86_XSTATE: usize = 0x202;
        const LOWER_HALVES: usize = 160;
        const UPPER_HALVES: usize = 576;
        let mut area = [0u8; UPPER_HALVES + 256];
        let mut room = libc::iovec { iov_base: area.as_mut_ptr().cast(), iov_len: area.len() };
        let set = if std::arch::is_x86_feature_detected!("avx") { NT_X86_XSTATE } else { NT_PRFPREG };
        // SAFETY: the request writes no more than `room` says there is.
        checked(unsafe { libc::ptrace(libc::PTRACE_GETREGSET, self.child.id(), set, &raw mut room) })?;
        let byte = |register: usize, at: usize| area[[LOWER_HALVES, UPPER_HALVES][at / 16] + 16 * register + at % 16];
        Ok(std::array::from_fn(|register| std::array::from_fn(|at| byte(register, at))))
    }

    /// Where the kernel has put the program's entry point, which moves in a position-independent one.
    pub fn entry_address(&self) -> io::Result<u64> {
        let vector = std::fs::read(format!("/proc/{}/auxv", self.child.id()))?;
        let words: Vec<u64> = vector.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
        Ok(words.chunks_exact(2).find(|pair| pair[0] == libc::AT_ENTRY).map_or(0, |pair| pair[1]))
    }

    pub fn bytes(&self, address: u64, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; count];
        self.memory.read_exact_at(&mut bytes, address).map(|()| bytes)
    }

    pub fn set_word(&self, address: u64, value: u64) -> io::Result<()> {
        self.memory.write_all_at(&value.to_le_bytes(), address)
    }

    pub fn word(&self, address: u64) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.memory.read_exact_at(&mut bytes, address)?;
        Ok(u64::from_le_bytes(bytes))
    }

    /// Runs at full speed until it gets to `address`, or ends.
    pub fn run_to(&mut self, address: u64) -> io::Result<Event> {
        const INT3: u64 = 0xcc;
        if self.next_address()? == address {
            return Ok(Event::Stepped);
        }
        let code = self.word(address)?;
        self.set_word(address, code & !0xff | INT3)?;
        let event = self.resume(libc::PTRACE_CONT, true)?;
        if let Event::Stepped = event {
            self.set_word(address, code)?;
            self.change_registers(|registers| registers.rip -= u64::from(registers.rip == address + 1))?;
        }
        Ok(event)
    }

    /// Runs one instruction.
    pub fn step(&mut self) -> io::Result<Event> {
        const SYSTEM_CALLS: [u16; 2] = [0x050f, 0x80cd];
        let may_block = self.word(self.next_address()?).is_ok_and(|bytes| SYSTEM_CALLS.contains(&(bytes as u16)));
        self.resume(libc::PTRACE_SINGLESTEP, may_block)
    }

    fn resume(&mut self, request: impl Into<i64> + Copy, may_block: bool) -> io::Result<Event> {
        let signal = std::mem::take(&mut self.pending_signal);
        // SAFETY: the requests that resume a process take a number.
        unsafe { self.request(request, signal as usize)? };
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
                return self.resume(request, may_block);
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
