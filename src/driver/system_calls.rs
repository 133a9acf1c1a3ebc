//! Passes an interpreted program's system calls to the real kernel, for `klc run --interpret`.

use crate::ir::interpret::{Memory, Stop, System};

/// The most that one `read` or `write` moves, which is the kernel's right to decide.
const MAX_TRANSFER: u64 = 1 << 26;

/// What an argument of a system call is.
#[derive(Clone, Copy)]
enum Argument {
    Number,
    Path,
    /// The address of this many bytes, which the kernel may read and write.
    Record(u64),
    /// The address of as many bytes as the next argument says, which the kernel reads.
    Source,
    /// The same, but the kernel writes as many of them as its result says.
    Sink,
}

use Argument::*;

/// The arguments of the calls that can be passed on, up to the last that is an address.
#[expect(non_upper_case_globals, reason = "the names are the kernel's")]
fn signature(number: i64, arguments: &[u64; 6]) -> Option<&'static [Argument]> {
    use libc::*;
    const STAT: Argument = Record(size_of::<stat>() as u64);
    const TIME: Argument = Record(size_of::<timespec>() as u64);
    Some(match number {
        SYS_close | SYS_lseek | SYS_dup | SYS_dup2 | SYS_dup3 | SYS_fsync | SYS_fdatasync | SYS_ftruncate
        | SYS_fchmod | SYS_fchdir | SYS_fchown | SYS_flock | SYS_umask | SYS_getpid | SYS_getppid | SYS_gettid
        | SYS_getuid | SYS_geteuid | SYS_getgid | SYS_getegid | SYS_fork | SYS_sched_yield => &[],
        SYS_fcntl if matches!(arguments[1] as c_int, F_DUPFD | F_DUPFD_CLOEXEC | F_GETFD..=F_SETFL) => &[],
        SYS_ioctl if arguments[1] == TCGETS => &[Number, Number, Record(64)],
        SYS_read | SYS_pread64 | SYS_getdents64 => &[Number, Sink],
        SYS_write | SYS_pwrite64 => &[Number, Source],
        SYS_getcwd | SYS_getrandom => &[Sink],
        SYS_open | SYS_access | SYS_unlink | SYS_mkdir | SYS_rmdir | SYS_chdir | SYS_chmod | SYS_truncate => &[Path],
        SYS_openat | SYS_unlinkat | SYS_mkdirat | SYS_faccessat => &[Number, Path],
        SYS_rename | SYS_link | SYS_symlink => &[Path, Path],
        SYS_readlink => &[Path, Sink],
        SYS_stat | SYS_lstat => &[Path, STAT],
        SYS_fstat => &[Number, STAT],
        SYS_newfstatat => &[Number, Path, STAT],
        SYS_pipe | SYS_pipe2 => &[Record(8)],
        SYS_poll if arguments[1] == 1 => &[Record(size_of::<pollfd>() as u64)],
        SYS_clock_gettime | SYS_getrlimit => &[Number, TIME],
        SYS_nanosleep => &[TIME, TIME],
        SYS_sysinfo => &[Record(size_of::<sysinfo>() as u64)],
        SYS_wait4 => &[Number, Record(4), Number, Record(size_of::<rusage>() as u64)],
        _ => return None,
    })
}

pub struct Kernel;

impl System for Kernel {
    fn call(&mut self, number: u64, arguments: [u64; 6], memory: &mut Memory) -> Result<i64, Stop> {
        let kinds =
            signature(number as i64, &arguments).ok_or_else(|| Stop::Unsupported(format!("system call {number}")))?;
        let mut passed = arguments;
        let mut copies = Vec::new();
        for (index, &kind) in kinds.iter().enumerate().filter(|&(index, _)| arguments[index] != 0) {
            if let Source | Sink = kind {
                passed[index + 1] = arguments[index + 1].min(MAX_TRANSFER);
            }
            let mut copy = match kind {
                Number => continue,
                Path => memory.string(arguments[index])?,
                Record(size) => memory.bytes(arguments[index], size).unwrap_or_else(|_| vec![0; size as usize]),
                Source => memory.bytes(arguments[index], passed[index + 1])?,
                Sink => vec![0; passed[index + 1] as usize],
            };
            passed[index] = copy.as_mut_ptr() as u64;
            copies.push((arguments[index], kind, copy));
        }
        let [a, b, c, d, e, f] = passed;
        // SAFETY: every address that the kernel will use is null or that of a live copy of the size that it expects.
        let result = unsafe { libc::syscall(number as i64, a, b, c, d, e, f) };
        if result < 0 {
            return Ok(-i64::from(std::io::Error::last_os_error().raw_os_error().unwrap_or(libc::EINVAL)));
        }
        for (address, kind, copy) in copies {
            match kind {
                Record(size) if memory.bytes(address, size)? != copy => memory.write(address, &copy)?,
                Sink => memory.write(address, &copy[..copy.len().min(result as usize)])?,
                _ => {}
            }
        }
        Ok(result)
    }
}
