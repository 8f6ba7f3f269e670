//! A stretch of a file that any number of threads can read at once.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub struct Extent {
    backing: Backing,
    start: u64,
    length: u64,
}

#[derive(Clone)]
enum Backing {
    /// Opened for each read, so that thousands of archives do not hold a descriptor each.
    Path(Arc<Path>),
    Temporary(Arc<Mutex<File>>),
}

impl Extent {
    pub fn of_path(path: &Path) -> io::Result<Extent> {
        Ok(Extent {
            backing: Backing::Path(path.into()),
            start: 0,
            length: fs::metadata(path)?.len(),
        })
    }

    pub fn of_temporary(file: File, length: u64) -> Extent {
        Extent {
            backing: Backing::Temporary(Arc::new(Mutex::new(file))),
            start: 0,
            length,
        }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Fails if the part runs past the end, as in an archive that was cut short.
    pub fn part(&self, offset: u64, length: u64) -> io::Result<Extent> {
        if offset.saturating_add(length) > self.length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Extent {
            backing: self.backing.clone(),
            start: self.start + offset,
            length,
        })
    }

    pub fn open(&self) -> io::Result<ExtentReader> {
        let file = match &self.backing {
            Backing::Path(path) => Arc::new(Mutex::new(File::open(path)?)),
            Backing::Temporary(file) => file.clone(),
        };
        Ok(ExtentReader {
            file,
            start: self.start,
            length: self.length,
            position: 0,
        })
    }
}

pub struct ExtentReader {
    file: Arc<Mutex<File>>,
    start: u64,
    length: u64,
    position: u64,
}

impl Read for ExtentReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.length {
            return Ok(0);
        }
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start + self.position))?;
        let length = (&*file).take(self.length - self.position).read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for ExtentReader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
