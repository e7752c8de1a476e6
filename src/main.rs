//! The `arena2048` program.

use std::process::ExitCode;

use arena2048_kernels::process::ExitWhenOutOfMemory;

#[global_allocator]
static ALLOCATOR: ExitWhenOutOfMemory = ExitWhenOutOfMemory;

fn main() -> ExitCode {
    arena2048_cli::main(std::env::args_os().skip(1)).into()
}
