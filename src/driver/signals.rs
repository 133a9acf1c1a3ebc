//! Says how a program died. The numbers are those of x86-64 Linux, whatever the host.

const SIGINT: i32 = 2;
const SIGILL: i32 = 4;
const SIGABRT: i32 = 6;
const SIGBUS: i32 = 7;
const SIGFPE: i32 = 8;
const SIGKILL: i32 = 9;
const SIGSEGV: i32 = 11;
const SIGPIPE: i32 = 13;
const SIGALRM: i32 = 14;
const SIGTERM: i32 = 15;
const SIGXCPU: i32 = 24;
const SIGXFSZ: i32 = 25;

/// What to tell someone whose program died of `signal`; nothing if they asked for it themselves.
pub fn explain_signal(signal: i32) -> Option<String> {
    let (name, meaning) = match signal {
        SIGINT | SIGPIPE => return None,
        SIGSEGV => (
            "SIGSEGV (segmentation fault)",
            "it used memory that is not its own: a null or dangling pointer, an index far out of bounds, a write to \
             a string literal, or recursion that overflowed the stack",
        ),
        SIGFPE => ("SIGFPE (arithmetic fault)", "an integer was divided by zero, or the least integer by -1"),
        SIGABRT => ("SIGABRT (abort)", "it called `abort`, as a failed `assert` does"),
        SIGILL => (
            "SIGILL (illegal instruction)",
            "it reached a trap or code marked unreachable, or was built with a `-march` that this processor lacks",
        ),
        SIGBUS => ("SIGBUS (bus error)", "it used a mapped file past its end, or a wild pointer"),
        SIGKILL => ("SIGKILL", "the system ran out of memory, or another process killed it"),
        SIGTERM => ("SIGTERM", "another process asked it to stop"),
        SIGALRM => ("SIGALRM", "a timer that it set ran out"),
        SIGXCPU => ("SIGXCPU", "it used up its limit of processor time"),
        SIGXFSZ => ("SIGXFSZ", "it wrote past its limit on file size"),
        _ => return Some(format!("the program was killed by signal {signal}")),
    };
    Some(format!("the program was killed by {name}\n  this usually means that {meaning}"))
}
