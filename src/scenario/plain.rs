//! A quick reader for the plainest documents, which is what generated batches are made of.
//!
//! It takes keys with a simple value or a one-line list, and gives up at anything else, so the real
//! parsers decide every doubtful case and word every error. A test holds it equal to them.

use std::borrow::Cow;

use super::tree::{Entries, Node, Want};

/// The entries of a document, if it is plain enough.
pub fn entries(text: &str, is_json: bool) -> Option<Entries<'_>> {
    // Without a way out, this loop is vectorised. It leaves a string nothing to hold but printable ASCII.
    let is_odd = |byte: u8| !(b' '..=b'~').contains(&byte) | (byte == b'\\');
    let is_plain = |line: &str| !line.bytes().fold(false, |found, byte| found | is_odd(byte));
    let mut cursor = Cursor { text, at: 0, is_json };
    if is_json {
        is_plain(text.strip_suffix('\n').unwrap_or(text)).then(|| cursor.object())?
    } else {
        text.split('\n').all(is_plain).then(|| cursor.lines())?
    }
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    at: usize,
    is_json: bool,
}

impl<'a> Cursor<'a> {
    #[inline]
    fn take(&mut self, expected: u8) -> bool {
        let is_next = self.text.as_bytes().get(self.at) == Some(&expected);
        if is_next {
            self.at += 1;
        }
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

    /// A string without escapes, or in YAML some words of letters and digits.
    #[inline(always)]
    fn scalar(&mut self) -> Option<&'a str> {
        if let Some(rest) = self.text.get(self.at..)?.strip_prefix('"') {
            let inside = up_to_quote(rest)?;
            self.at += inside.len() + 2;
            return (self.is_json || !inside.contains('\n')).then_some(inside);
        }
        let words = self.run(|byte| byte.is_ascii_alphanumeric() || byte == b' ' || byte == b'-')?;
        let is_bare =
            !self.is_json && words.as_bytes()[0].is_ascii_alphanumeric() && !words.ends_with([' ', '-']);
        is_bare.then_some(words)
    }

    fn list(&mut self) -> Option<Vec<Cow<'a, str>>> {
        self.expect(b'[')?;
        let length = memchr::memchr(b']', self.text.as_bytes().get(self.at..)?)?;
        let mut items = Vec::with_capacity(length / 6 + 1);
        // A copy that can live in registers.
        let mut cursor = *self;
        loop {
            items.push(Cow::Borrowed(cursor.scalar()?));
            if !cursor.take(b',') {
                *self = cursor;
                return self.expect(b']').map(|()| items);
            }
            cursor.take(b' ');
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

/// Looks at eight bytes at once, since a loop over strings this short mispredicts its end.
#[inline(always)]
fn up_to_quote(text: &str) -> Option<&str> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut length = 0;
    while let Some(bytes) = text.as_bytes().get(length..)?.first_chunk() {
        let others = u64::from_le_bytes(*bytes) ^ (ONES * u64::from(b'"'));
        let quotes = others.wrapping_sub(ONES) & (ONES << 7);
        if quotes != 0 {
            return text
                .get(..length + quotes.trailing_zeros() as usize / 8)
                .filter(|inside| !inside.is_empty());
        }
        length += 8;
    }
    let last = text.bytes().skip(length).position(|byte| byte == b'"')?;
    text.get(..length + last).filter(|inside| !inside.is_empty())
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
            values in prop::collection::vec(r#"[a0 -]{1,5}|"[a0 #:,'\\\[\]\t\né-]{0,20}"|NULL|null|"null"|~|1e3|0963|[a#:*&?]{1,3}"#, 4),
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
