use std::process::ExitCode;

fn main() -> ExitCode {
    grade::main()
}
