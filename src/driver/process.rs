//! Processes and signals: runs a program that exists only in memory.

use std::ffi::{CString, OsString, c_char, c_int};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::ptr;

/// Runs `executable` with `arguments`, the program's name first, and waits for it.
pub fn run(executable: &[u8], arguments: &[OsString]) -> io::Result<ExitStatus> {
    let file = memory_file(executable)?;
    let arguments: Vec<CString> =
        arguments.iter().map(|argument| CString::new(argument.as_bytes())).collect::<Result<_, _>>()?;
    // Addresses, since the closure below must be `Send`.
    let table: Vec<usize> = arguments.iter().map(|argument| argument.as_ptr() as usize).chain([0]).collect();
    let start = move || {
        unsafe extern "C" {
            static environ: *const *const c_char;
        }
        // SAFETY: `table` lists the strings of `arguments`, which outlive the spawn, and ends with a null pointer.
        unsafe {
            // Whoever kills `klc` means to stop the program.
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
            libc::fexecve(file.as_raw_fd(), table.as_ptr().cast(), environ);
        }
        Err(io::Error::last_os_error())
    };
    // SAFETY: between fork and exec, `start` makes only system calls, and neither allocates nor locks.
    let mut child = unsafe { Command::new("").pre_exec(start).spawn() }?;
    // The terminal sends these to the program too, and what they do is for the program to decide.
    [libc::SIGINT, libc::SIGQUIT].into_iter().for_each(ignore);
    child.wait()
}

/// A file with no name in any directory.
fn memory_file(contents: &[u8]) -> io::Result<File> {
    // SAFETY: the name is a C string.
    let descriptor = unsafe { libc::memfd_create(c"klc".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, so nothing else owns it.
    let mut file = unsafe { File::from_raw_fd(descriptor) };
    file.write_all(contents).map(|()| file)
}

/// Swaps two files atomically, if both exist and the file system can.
pub fn exchange(a: &Path, b: &Path) -> bool {
    let [Ok(a), Ok(b)] = [a, b].map(|path| CString::new(path.as_os_str().as_bytes())) else { return false };
    // SAFETY: both paths are C strings.
    unsafe { libc::renameat2(libc::AT_FDCWD, a.as_ptr(), libc::AT_FDCWD, b.as_ptr(), libc::RENAME_EXCHANGE) == 0 }
}

/// Makes a write to a closed pipe, or past the limit on file size, fail rather than kill.
pub fn ignore_write_signals() {
    [libc::SIGPIPE, libc::SIGXFSZ].into_iter().for_each(ignore);
}

fn ignore(signal: c_int) {
    // SAFETY: no handler is installed, so no code runs in a signal's context.
    unsafe { libc::signal(signal, libc::SIG_IGN) };
}

/// Holds signals back until `work` is done, so that an interrupt cannot leave a temporary file behind.
/// No other thread may be running.
pub fn without_interruption<R>(work: impl FnOnce() -> R) -> R {
    // SAFETY: a signal set is plain data, and each pointer is to a live local or null.
    unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut before);
        let result = work();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
        result
    }
}
