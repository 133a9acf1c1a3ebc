//! The `klc` command.

fn main() -> std::process::ExitCode {
    klc::driver::main(std::env::args_os().collect()).into()
}
