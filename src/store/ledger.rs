//! The digest of each report as we wrote it, by which a person's changes are told from ours.
//!
//! A line is added before its file is put in place. So whenever a run is killed, what is on the disk
//! is in the ledger.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};

use arbitro_base::Text;
use sha2::{Digest, Sha256};

use super::{Draw, Store, at};
use crate::digest::hex;

const LEDGER: &str = ".saved/.written";

pub struct Ledger {
    log: File,
    /// By a file's name, the latest last.
    digests: BTreeMap<String, Vec<String>>,
}

impl Ledger {
    pub fn open(store: &Store) -> Result<Ledger, Text> {
        let path = store.dir.join(LEDGER);
        let mut digests: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (digest, name) in fs::read_to_string(&path)
            .unwrap_or_default()
            .lines()
            .flat_map(|line| line.split_once(' '))
        {
            digests.entry(name.into()).or_default().push(digest.into());
        }
        Ok(Ledger {
            log: at(&path, |path| {
                File::options().append(true).create(true).open(path)
            })?,
            digests,
        })
    }

    pub fn has(&self, name: &str, digest: &str) -> bool {
        self.digests
            .get(name)
            .is_some_and(|known| known.iter().any(|known| known == digest))
    }

    pub fn latest(&self, name: &str) -> Option<&str> {
        self.digests.get(name)?.last().map(String::as_str)
    }

    /// Notes what a file is about to hold, or is found to hold.
    pub fn add(&mut self, name: &str, digest: String) -> io::Result<()> {
        if self.latest(name) != Some(&digest) {
            // The line break comes first, in case the last line was cut short.
            self.log
                .write_all(format!("\n{digest} {name}").as_bytes())?;
        }
        self.digests.insert(name.into(), vec![digest]);
        Ok(())
    }

    pub fn drop_file(&mut self, name: &str) {
        self.digests.remove(name);
    }

    /// Writes it again without what is past.
    pub fn close(self, store: &Store) -> Result<(), Text> {
        store.replace(LEDGER, &|out| {
            let mut lines = self
                .digests
                .iter()
                .flat_map(|(name, all)| all.iter().map(move |one| (one, name)));
            lines.try_for_each(|(digest, name)| write!(out, "\n{digest} {name}"))
        })
    }
}

pub fn digest_of_drawing(draw: Draw<'_>) -> io::Result<String> {
    struct Digesting(Sha256);
    impl Write for Digesting {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut digesting = Digesting(Sha256::new());
    draw(&mut digesting)?;
    Ok(hex(&digesting.0.finalize()))
}
