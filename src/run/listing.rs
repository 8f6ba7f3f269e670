//! Source files as people read them: split into words of a few kinds, for colouring and comparing.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::path::Path;

use super::Languages;
use super::code::SourceFile;
use super::lexer::{Enclosed, enclosed, is_word, placed_tokens};
use super::source::read_sources;

/// The reserved words and everyday library names of all the languages together. A student cannot
/// rename them, and a variable that happens to be called like one does no harm.
const KEYWORDS: &str = "and as assert begin bool boolean break case catch char class const continue def default \
    del do double echo elif else elseif elsif end enum except extends false final finally float fn for foreach \
    from fun func function global if import in include int integer is lambda let long loop match mut namespace \
    new nil none not null or package pass private procedure program public raise repeat return self short static \
    string struct switch then this throw throws true try unless unsigned until use using val var void when where \
    while with yield \
    algoritmo como definir entero escribir entonces finalgoritmo finmientras finpara finproceso finsi hacer hasta \
    leer mientras para proceso real repetir segun si sino \
    append cin console cout endl gets input len main print printf println puts range readline readln scanf std \
    str system writeline writeln";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme {
    Comment,
    Text,
    Keyword,
    Name,
    Number,
    Sign,
}

/// One source file.
pub struct Listing {
    /// Relative to the submission.
    pub path: String,
    pub text: String,
    /// In order, with the bytes of each. White space is in none.
    pub lexemes: Vec<(Lexeme, Range<usize>)>,
}

impl Listing {
    /// The source files in a submission's folder.
    pub fn all(root: &Path, languages: &Languages) -> io::Result<Vec<Listing>> {
        Ok(read_sources(root, languages)?
            .0
            .iter()
            .map(Listing::of)
            .collect())
    }

    pub(super) fn of(file: &SourceFile) -> Listing {
        let (text, mut lexemes, mut done) = (&file.text, Vec::new(), 0);
        let end = (Enclosed::Comment, text.len()..text.len());
        for (kind, range) in enclosed(text, file.language.dialect)
            .into_iter()
            .chain([end])
        {
            let words = placed_tokens(&text[done..range.start]);
            lexemes.extend(
                words.map(|(at, word)| (classify(word), done + at..done + at + word.len())),
            );
            done = range.end;
            let kind = if kind == Enclosed::Text {
                Lexeme::Text
            } else {
                Lexeme::Comment
            };
            lexemes.extend((!range.is_empty()).then_some((kind, range)));
        }
        Listing {
            path: file.path.to_string_lossy().into_owned(),
            text: text.clone(),
            lexemes,
        }
    }

    /// What renaming, rewording, commenting and laying out leave unchanged, with the bytes of each token.
    pub fn skeleton(&self) -> impl Iterator<Item = (&str, &Range<usize>)> {
        self.lexemes.iter().filter_map(|(kind, range)| {
            let written = &self.text[range.clone()];
            let token = match kind {
                Lexeme::Comment => return None,
                // Python's long strings are mostly comments.
                Lexeme::Text if written.starts_with("\"\"\"") || written.starts_with("'''") => {
                    return None;
                }
                Lexeme::Sign if matches!(written, "{" | "}" | ";") => return None,
                Lexeme::Text => "\"",
                Lexeme::Name => "a",
                Lexeme::Number => "0",
                Lexeme::Keyword | Lexeme::Sign => written,
            };
            Some((token, range))
        })
    }
}

/// What tells a program from those for other exercises, without running it.
#[derive(Default)]
pub struct Traits {
    /// The text that its author chose: names, strings and comments.
    pub prose: String,
    /// Its numbers, its operators, its kinds of statement, and the signs that it prints.
    pub devices: BTreeSet<String>,
}

impl Traits {
    pub fn of(listings: &[Listing]) -> Traits {
        const STATEMENTS: [&str; 7] = ["while", "for", "if", "else", "elif", "float", "try"];
        let mut traits = Traits::default();
        for (kind, written) in listings.iter().flat_map(|file| {
            file.lexemes
                .iter()
                .map(|(kind, range)| (*kind, &file.text[range.clone()]))
        }) {
            if matches!(kind, Lexeme::Comment | Lexeme::Text | Lexeme::Name) {
                traits.prose.extend([written, " "]);
            }
            match kind {
                Lexeme::Text | Lexeme::Number => {
                    let numbers = written
                        .split(|sign: char| !sign.is_ascii_digit())
                        .filter(|number| !number.is_empty());
                    let signs = written
                        .matches(['*', '%', '€', '#'])
                        .map(|sign| format!("\"{sign}"));
                    traits
                        .devices
                        .extend(numbers.map(String::from).chain(signs));
                }
                Lexeme::Sign if "%*/<>".contains(written) => {
                    _ = traits.devices.insert(written.into())
                }
                Lexeme::Keyword if STATEMENTS.contains(&written) => {
                    _ = traits.devices.insert(written.into())
                }
                _ => {}
            }
        }
        traits
    }
}

fn classify(word: &str) -> Lexeme {
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        Lexeme::Number
    } else if !word.starts_with(is_word) {
        Lexeme::Sign
    } else if KEYWORDS
        .split(' ')
        .any(|keyword| keyword.eq_ignore_ascii_case(word))
    {
        Lexeme::Keyword
    } else {
        Lexeme::Name
    }
}
