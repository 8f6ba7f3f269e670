//! The results themselves, as `results.json` holds them.

use std::io::{self, Write};

use crate::results::Results;

/// Indented, and with a final line break.
pub fn json(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, results)?;
    out.write_all(b"\n")
}
