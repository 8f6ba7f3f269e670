//! What we have written in a sheet's cells, by which our marks are told from a person's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::number::Number;

/// By the id of the row.
#[derive(Default, Serialize, Deserialize)]
pub struct History(pub(super) BTreeMap<String, Past>);

#[derive(Default, Serialize, Deserialize)]
pub struct Past {
    /// Every mark that we have written. Any of them may come back in a download.
    pub written: Vec<f64>,
    /// The cell in the last sheet that we wrote.
    pub left: String,
    /// Whether a person typed that, in our sheet.
    pub is_by_hand: bool,
    /// Digests of every comment that we have written.
    #[serde(default)]
    pub comments: Vec<String>,
    /// A comment that a person typed, in our sheet.
    #[serde(default)]
    pub typed_comment: Option<String>,
}

impl Past {
    pub fn is_ours(&self, cell: &str) -> bool {
        Number::parse(cell).is_some_and(|number| self.written.contains(&number.value))
    }
}

/// Whether two cells say the same, though a spreadsheet may have rewritten one.
pub fn is_same_mark(a: &str, b: &str) -> bool {
    a == b
        || Number::parse(a)
            .zip(Number::parse(b))
            .is_some_and(|(a, b)| a.value == b.value)
}
