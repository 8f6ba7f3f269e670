//! A quick reader for the plainest documents, which is what generated batches are made of.
//!
//! It takes keys with a simple value or a one-line list, and gives up at anything else, so the real
//! parsers decide every doubtful case and word every error. A test holds it equal to them.

use std::borrow::Cow;

use super::tree::{Entries, Node, Want};

/// The entries of a document, if it is plain enough.
pub fn entries(text: &str, is_json: bool) -> Option<Entries<'_>> {
    let mut cursor = Cursor { text, at: 0, is_json };
    if is_json { cursor.object() } else { cursor.lines() }
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
    is_json: bool,
}

impl<'a> Cursor<'a> {
    #[inline]
    fn take(&mut self, expected: u8) -> bool {
        let is_next = self.text.as_bytes().get(self.at) == Some(&expected);
        self.at += usize::from(is_next);
        is_next
    }

    #[inline]
    fn expect(&mut self, expected: u8) -> Option<()> {
        self.take(expected).then_some(())
    }

    #[inline]
    fn run(&mut self, belongs: impl Fn(u8) -> bool) -> Option<&'a str> {
        let start = self.at;
        self.at += self.text.as_bytes().get(start..)?.iter().position(|byte| !belongs(*byte))?;
        self.text.get(start..self.at).filter(|run| !run.is_empty())
    }

    /// Looks at eight bytes at once, since a loop over strings this short mispredicts its end.
    #[inline(always)]
    fn up_to_quote(&mut self) -> Option<&'a str> {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let start = self.at;
        let word =
            self.text.as_bytes().get(start..)?.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
        let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        let stops = (word | below(word, b' ') | equal(b'"') | equal(b'\\') | equal(0x7f)) & (ONES << 7);
        self.at += stops.trailing_zeros() as usize / 8;
        if self.text.as_bytes().get(self.at) != Some(&b'"') {
            self.run(|byte| (b' '..=b'~').contains(&byte) && byte != b'"' && byte != b'\\');
        }
        self.text.get(start..self.at).filter(|inside| !inside.is_empty())
    }

    /// A string of printable ASCII without escapes, or in YAML some words of letters and digits.
    #[inline(always)]
    fn scalar(&mut self) -> Option<&'a str> {
        if self.take(b'"') {
            let inside = self.up_to_quote();
            return self.expect(b'"').and(inside);
        }
        let words = self.run(|byte| byte.is_ascii_alphanumeric() || byte == b' ' || byte == b'-')?;
        let is_bare =
            !self.is_json && words.as_bytes()[0].is_ascii_alphanumeric() && !words.ends_with([' ', '-']);
        is_bare.then_some(words)
    }

    fn list(&mut self) -> Option<Vec<Cow<'a, str>>> {
        self.expect(b'[')?;
        let mut items = Vec::with_capacity((self.text.len() - self.at) / 6 + 1);
        loop {
            items.push(Cow::Borrowed(self.scalar()?));
            if !self.take(b',') {
                return self.expect(b']').map(|()| items);
            }
            self.take(b' ');
        }
    }

    fn entry(&mut self) -> Option<(Cow<'a, str>, Node<'a>)> {
        const LONGEST_KEY: usize = 32;
        let key = self.scalar().filter(|key| key.len() <= LONGEST_KEY)?;
        self.expect(b':')?;
        (self.take(b' ') || self.is_json).then_some(())?;
        let value = match Want::of(key, Want::Scenario)? {
            Want::List => Node::Many(self.list()?),
            Want::Text | Want::Optional => {
                Node::One(self.scalar().filter(|value| !value.eq_ignore_ascii_case("null"))?.into())
            }
            Want::Section | Want::Scenario => return None,
        };
        Some((key.into(), value))
    }

    fn object(&mut self) -> Option<Entries<'a>> {
        self.expect(b'{')?;
        let mut entries = Vec::with_capacity(4);
        entries.push(self.entry()?);
        while self.take(b',') {
            self.take(b' ');
            entries.push(self.entry()?);
        }
        matches!(&self.text[self.at..], "}" | "}\n").then_some(entries)
    }

    fn lines(&mut self) -> Option<Entries<'a>> {
        self.at = if self.text.starts_with("---\n") { "---\n".len() } else { 0 };
        let mut entries = Vec::with_capacity(4);
        loop {
            entries.push(self.entry()?);
            self.expect(b'\n')?;
            if self.at == self.text.len() {
                return Some(entries);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde::de::DeserializeSeed;

    use super::super::tree::Parse;
    use super::*;

    fn parsed_in_full(text: &str, is_json: bool) -> Option<Node<'_>> {
        let parse = Parse::new(text, is_json);
        match is_json {
            true => {
                parse.seed(Want::Scenario).deserialize(&mut serde_json::Deserializer::from_str(text)).ok()
            }
            false => crate::yaml::load(text, parse.seed(Want::Scenario)).ok(),
        }
    }

    #[test]
    fn generated_documents_are_plain() {
        let yaml = "---\ngame: darts\nplayers: [Ana, Eva]\nthrows: [3 20, \"NULL\"]\n";
        let json = "{\"game\":\"darts\",\"players\":[\"Ana\", \"Eva\"],\"throws\": [\"3 20\"]}\n";
        for (text, is_json) in [(yaml, false), (json, true)] {
            assert!(entries(text, is_json).is_some(), "{text}");
            assert_eq!(entries(text, is_json).map(Node::Map), parsed_in_full(text, is_json));
        }
    }

    proptest! {
        #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn what_it_reads_the_real_parsers_read_alike(
            values in prop::collection::vec(r#"[a0 -]{1,5}|"[a0 #:,'\\\[\t-]{0,10}"|NULL|null|"null"|~|1e3|0963|[a#:*&?]{1,3}"#, 4),
            comma in ", ?| ,",
            is_json: bool,
        ) {
            let [name, secret, first, second] = &values[..] else { unreachable!() };
            let text = match is_json {
                true => format!(r#"{{"name":{name}{comma}"secret": {secret},"guesses":[{first}{comma}{second}]}}"#),
                false => format!("name: {name}\nsecret: {secret}\nguesses: [{first}{comma}{second}]\n"),
            };
            if let Some(quick) = entries(&text, is_json) {
                prop_assert_eq!(Some(Node::Map(quick)), parsed_in_full(&text, is_json), "{}", text);
            }
        }
    }
}
