//! The `arbitro` command.

fn main() {}
