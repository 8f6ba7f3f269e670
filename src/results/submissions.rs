//! A class's submissions, kept out of memory so that a class of any size fits.
//!
//! Proofs and logs make a submission thousands of bytes long. Each goes to a nameless temporary
//! file, and is read back by the view that needs it. Only an [`Entry`] stays.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Submission, Verdict};

/// A list of submissions. In JSON it is an array, which is read and written one item at a time.
#[derive(Clone, Debug, Default)]
pub struct Submissions {
    entries: Vec<Entry>,
    /// Only ever appended to, so clones can share it.
    spool: Option<Arc<Mutex<File>>>,
}

/// What it takes to find, sort and count a submission without reading it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub id: String,
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: f64,
    pub has_open_doubts: bool,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    Spooled {
        spool: Arc<Mutex<File>>,
        start: u64,
        length: usize,
    },
    Held(Box<Submission>),
}

impl Submissions {
    /// A temporary folder that is full or missing costs memory, and not the result.
    pub fn push(&mut self, submission: Submission) {
        let has_open_doubts = submission.open_doubts().next().is_some();
        self.entries.push(Entry {
            id: submission.id.clone(),
            name: submission.name.clone(),
            verdict: submission.verdict,
            score: submission.score,
            max_score: submission.max_score,
            has_open_doubts,
            place: append(&mut self.spool, &submission)
                .unwrap_or_else(|_| Place::Held(submission.into())),
        });
    }

    /// Adds a submission of another list.
    pub fn adopt(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    pub fn sort_by_id(&mut self) {
        self.entries.sort_unstable_by(|a, b| a.id.cmp(&b.id));
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| &*entry.id)
    }

    pub fn find(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    /// In the order of a Spanish class list, where accents do not count and Ñ follows N.
    pub fn by_name(&self) -> Vec<&Entry> {
        let mut roll: Vec<&Entry> = self.entries.iter().collect();
        roll.sort_by_cached_key(|entry| {
            let letters = entry
                .name
                .to_lowercase()
                .nfd()
                .collect::<String>()
                .replace("n\u{303}", "n~");
            letters
                .chars()
                .filter(|letter| !is_combining_mark(*letter))
                .collect::<String>()
        });
        roll
    }

    /// Each whole submission in turn.
    pub fn read(&self) -> impl Iterator<Item = io::Result<Submission>> {
        self.entries.iter().map(Entry::read)
    }
}

fn append(spool: &mut Option<Arc<Mutex<File>>>, submission: &Submission) -> io::Result<Place> {
    let spool = match spool {
        Some(spool) => spool,
        None => spool.insert(Arc::new(Mutex::new(tempfile::tempfile()?))),
    };
    let json = serde_json::to_vec(submission)?;
    let mut file = spool.lock().unwrap_or_else(PoisonError::into_inner);
    let start = file.seek(SeekFrom::End(0))?;
    file.write_all(&json)?;
    Ok(Place::Spooled {
        spool: spool.clone(),
        start,
        length: json.len(),
    })
}

impl Entry {
    /// The whole submission.
    pub fn read(&self) -> io::Result<Submission> {
        match &self.place {
            Place::Held(submission) => Ok(Submission::clone(submission)),
            Place::Spooled {
                spool,
                start,
                length,
            } => {
                let mut json = vec![0; *length];
                let mut file = spool.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(*start))?;
                file.read_exact(&mut json)?;
                Ok(serde_json::from_slice(&json)?)
            }
        }
    }
}

impl PartialEq for Submissions {
    fn eq(&self, other: &Submissions) -> bool {
        self.len() == other.len()
            && self
                .read()
                .zip(other.read())
                .all(|pair| matches!(pair, (Ok(a), Ok(b)) if a == b))
    }
}

impl Serialize for Submissions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.entries)
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.read()
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Submissions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Submissions, D::Error> {
        deserializer.deserialize_seq(Submissions::default())
    }
}

impl<'de> de::Visitor<'de> for Submissions {
    type Value = Submissions;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a sequence")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut items: A) -> Result<Submissions, A::Error> {
        while let Some(submission) = items.next_element()? {
            self.push(submission);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::sample;

    #[test]
    fn submissions_come_back_whole_even_when_the_spool_takes_no_more() {
        let class = [
            sample::hostile(),
            sample::wrong("uno"),
            sample::reworded("dos"),
        ];
        let mut submissions = Submissions::default();
        class[..2]
            .iter()
            .for_each(|submission| submissions.push(submission.clone()));
        let named = tempfile::NamedTempFile::new().unwrap();
        submissions.spool = Some(Arc::new(Mutex::new(File::open(&named).unwrap())));
        submissions.push(class[2].clone());
        let is_held = submissions
            .entries
            .iter()
            .map(|entry| matches!(entry.place, Place::Held(_)));
        assert!(is_held.eq([false, false, true]));
        assert_eq!(
            submissions.read().collect::<io::Result<Vec<_>>>().unwrap(),
            class
        );
    }
}
