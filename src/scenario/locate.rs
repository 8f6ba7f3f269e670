//! Finding where a value is, after loading has shown it to be wrong.
//!
//! Parsers give positions only with errors, so this walks to the value and fails there on purpose.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::settings::is_key;
use crate::yaml;

/// One step on the way to a value.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    /// The value of this key.
    Key(&'a str),
    /// This item of a list.
    Item(usize),
    /// The key at this position in a mapping, and not its value.
    KeyAt(usize),
}

/// The byte of `text` at which the value at `path` begins, or the document's start if it is not there.
/// JSON is YAML too, near enough for this.
pub fn locate(text: &str, path: &[Step<'_>]) -> usize {
    match yaml::load(text, Walk(path)) {
        Err(yaml::Failure {
            offset,
            cause: yaml::Cause::Shape(_),
        }) => offset,
        _ if path.is_empty() => 0,
        _ => locate(text, &path[..path.len() - 1]),
    }
}

/// With no steps left, it is a visitor that accepts nothing.
struct Walk<'a>(&'a [Step<'a>]);

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("nothing")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Some((Step::Item(wanted), rest)) = self.0.split_first() else {
            return Err(serde::de::Error::custom("here"));
        };
        for _ in 0..*wanted {
            list.next_element::<IgnoredAny>()?;
        }
        list.next_element_seed(Walk(rest)).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Some((step, rest)) = self.0.split_first() else {
            return Err(serde::de::Error::custom("here"));
        };
        for position in 0.. {
            if matches!(step, Step::KeyAt(wanted) if *wanted == position) {
                return map.next_key_seed(Walk(&[])).map(drop);
            }
            let Some(key) = map.next_key::<String>()? else {
                break;
            };
            match step {
                Step::Key(wanted) if is_key(&key, wanted) => map.next_value_seed(Walk(rest))?,
                _ => map.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        Ok(())
    }
}
