//! The words that a solution looks for in its input, such as `M` and `H`, for which a program may have others.

use super::Exercise;
use super::literals::Literals;

/// How many of a program's own words are tried in their place.
const MOST_CANDIDATES: usize = 7;

/// What to type in place of each of the solution's words.
pub type Synonyms = Vec<(String, String)>;

/// Whether one is the other cut short, as `H` is of `hombre`.
pub fn is_abbreviation(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    one.starts_with(&other) || other.starts_with(&one)
}

impl Exercise {
    /// The choices of each prompt at which the solution looks for a word.
    fn codes(&self) -> impl Iterator<Item = Vec<&String>> {
        let domains = self
            .prompts
            .all
            .iter()
            .flat_map(|prompt| [&prompt.domain].into_iter().chain(&prompt.closing));
        let is_looked_for =
            |code: &&String| code.contains(char::is_alphabetic) && self.literals.has_string(code);
        domains
            .map(|domain| domain.choices())
            .filter(move |codes| codes.iter().any(is_looked_for))
    }

    /// Whether a program's `source` shows that it takes the words that the solution takes.
    pub fn shares_codes(&self, source: &str) -> bool {
        let theirs = Literals::of(source);
        let is_known = |code: &String| {
            theirs.has_string(code)
                || code.chars().count() == 1
                    && theirs.strings.iter().any(|string| {
                        string
                            .split(|sign: char| !sign.is_alphabetic())
                            .any(|word| word == code)
                    })
        };
        self.codes().all(|codes| {
            let is_rival = |string: &&String| {
                string.len() == 1
                    && string.contains(char::is_alphabetic)
                    && !self.literals.has_string(string)
            };
            let has_rival = codes[0].len() == 1
                && theirs
                    .strings
                    .iter()
                    .filter(is_rival)
                    .any(|rival| !codes.iter().any(|code| code.eq_ignore_ascii_case(rival)));
            codes
                .iter()
                .all(|code| is_known(code) || !self.literals.has_string(code) && !has_rival)
        })
    }

    /// The ways in which a program's own words could stand for one or two codes, the likeliest first.
    pub fn synonyms(&self, source: &str) -> Vec<Synonyms> {
        let Some(codes) = self.codes().find(|codes| codes.len() <= 2) else {
            return Vec::new();
        };
        let mut words: Vec<String> = Vec::new();
        for string in Literals::of(source).strings {
            let is_word = !string.is_empty() && string.chars().all(char::is_alphanumeric);
            words.extend((is_word && !words.contains(&string)).then_some(string));
        }
        words.sort_by_key(|word| !codes.iter().any(|code| is_abbreviation(code, word)));
        words.truncate(MOST_CANDIDATES);
        let mut found: Vec<Synonyms> = vec![Vec::new()];
        for code in codes {
            let extended = |start: &Synonyms| {
                let free = words
                    .iter()
                    .filter(|word| start.iter().all(|(_, taken)| taken != *word));
                free.map(|word| [&start[..], &[(code.clone(), word.clone())]].concat())
                    .collect::<Vec<_>>()
            };
            found = found.iter().flat_map(extended).collect();
        }
        found.retain(|synonyms| synonyms.iter().any(|(code, word)| code != word));
        found.sort_by_key(|synonyms| {
            synonyms
                .iter()
                .filter(|(code, word)| !is_abbreviation(code, word))
                .count()
        });
        found
    }
}
