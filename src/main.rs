//! The `arbitro` command.

fn main() -> std::process::ExitCode {
    arbitro::run_command_line(std::env::args_os())
}
