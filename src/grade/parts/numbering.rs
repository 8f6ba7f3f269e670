//! The number that each part has in the sheet, as file names such as `ej2_07.py` show it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::affinity::numbers;

/// Fewer students may agree by chance.
const QUORUM: usize = 3;

/// By part, its number if it is known. It may be one student's, or the class's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Numbering(Vec<Option<u64>>);

impl FromIterator<Option<u64>> for Numbering {
    fn from_iter<I: IntoIterator<Item = Option<u64>>>(numbers: I) -> Numbering {
        Numbering(numbers.into_iter().collect())
    }
}

impl Numbering {
    /// For each part, the number that most of those who number it agree on.
    pub fn usual(students: &[&Numbering], parts: usize) -> Numbering {
        let agreed = |part: usize| {
            let votes: Vec<u64> = students.iter().filter_map(|own| own.of(part)).collect();
            votes.iter().copied().find(|number| {
                let count = votes.iter().filter(|vote| *vote == number).count();
                count >= QUORUM && 2 * count > votes.len()
            })
        };
        (0..parts).map(agreed).collect()
    }

    fn of(&self, part: usize) -> Option<u64> {
        *self.0.get(part)?
    }

    pub(super) fn has(&self, part: usize) -> bool {
        self.of(part).is_some()
    }

    pub(super) fn is_of(&self, part: usize, number: Option<u64>) -> bool {
        number.is_some() && self.of(part) == number
    }
}

/// The last number in a path. Those before it are the unit's, which each student writes in their own way.
pub fn number_of(path: &str) -> Option<u64> {
    numbers(&Path::new(path).with_extension("").to_string_lossy()).pop()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_the_last_number_of_its_path() {
        for path in [
            "ej22_03.py",
            "2.2.3.py",
            "U2/Ej3.c",
            "Ejercicio 3/src/Main.java",
        ] {
            assert_eq!(number_of(path), Some(3), "{path}");
        }
        assert_eq!(number_of("suma.py3"), None);
    }

    #[test]
    fn the_usual_number_takes_three_students_and_a_majority() {
        let students = [
            [Some(1), Some(2), Some(3)],
            [Some(1), Some(2), Some(3)],
            [Some(1), None, Some(3)],
            [Some(7), None, Some(4)],
            [None, None, Some(4)],
            [None, None, Some(5)],
        ]
        .map(Numbering::from_iter);
        assert_eq!(
            Numbering::usual(&students.each_ref(), 3),
            Numbering::from_iter([Some(1), None, None])
        );
    }
}
