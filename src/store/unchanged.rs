//! Tells whether a file already holds what would be written to it, without holding either.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use super::Draw;

/// Stops drawing at the first difference.
pub fn is_unchanged(path: &Path, draw: Draw<'_>) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut rest = Expected(BufReader::new(file));
    draw(&mut rest).is_ok() && rest.0.fill_buf().is_ok_and(<[u8]>::is_empty)
}

/// A writer that accepts only the bytes that come next in a file.
struct Expected(BufReader<File>);

impl Write for Expected {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let next = self.0.fill_buf()?;
        let length = next.len().min(bytes.len());
        if next[..length] != bytes[..length] {
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.0.consume(length);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
