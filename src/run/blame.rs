//! Whether a failure is the student's, or that of code written for another toolchain than ours.
//!
//! No list of new features could stay complete, so this goes by the kind of error: a name that is
//! missing from the platform's library rather than from the program, or syntax that our compiler
//! refuses and a current grammar accepts. A typing slip in a library's name looks the same, and
//! costs a review rather than a wrong 0.

use std::collections::BTreeSet;

use super::code::SourceFile;
use super::ending::{marked_line, quote};
use super::java::Outline;
use super::languages::{Dialect, Language};
use super::lexer::{is_word, tokens};
use super::platform::is_current_syntax;

/// The line of a failed build's `log` that shows a lack of ours, if any does.
pub fn in_build(log: &str, entry: &SourceFile, files: &[SourceFile]) -> Option<String> {
    let language = &entry.language;
    let kin = || {
        files
            .iter()
            .filter(|file| file.language.dialect == language.dialect)
    };
    let is_newer_syntax = |signs: &[&str]| {
        let line = log
            .lines()
            .find(|line| line.starts_with("SyntaxError") || line.contains(": error: "))?;
        let mut blamed = kin().filter(|file| file.path == entry.path || log.contains(&file.stem()));
        let is_newer = signs.iter().any(|sign| line.contains(sign))
            && blamed.all(|file| is_current_syntax(&file.text, language.dialect));
        is_newer.then(|| quote(line))
    };
    marked_line(log, &language.lack_markers).or_else(|| match language.dialect {
        Dialect::C => missing_system_header(log).or_else(|| missing_from_windows(log, files)),
        Dialect::Java => missing_from_java(log, kin())
            .or_else(|| is_newer_syntax(&["expected", "illegal start"])),
        Dialect::Python => is_newer_syntax(&[
            "invalid syntax",
            "f-string",
            "SyntaxError: expected",
            "parenthesized",
            "string literal",
        ]),
        Dialect::JavaScript => is_newer_syntax(&["Unexpected"]),
        _ => None,
    })
}

/// A header in angle brackets belongs to a library; one in quotes was the student's to hand in.
fn missing_system_header(log: &str) -> Option<String> {
    log.lines().find_map(|line| {
        let complaint = line.split_once("fatal error: ")?.1;
        let name = complaint
            .strip_suffix(": No such file or directory")
            .or(complaint.strip_suffix(" file not found"))?;
        log.contains(&format!("<{}>", name.trim_matches('\'')))
            .then(|| complaint.to_owned())
    })
}

/// An unknown name that is spelt as Microsoft's are, or any unknown function where DOS's headers are used.
fn missing_from_windows(log: &str, files: &[SourceFile]) -> Option<String> {
    let includes = |headers: &[&str]| {
        files.iter().any(|file| {
            headers
                .iter()
                .any(|header| file.text.to_lowercase().contains(header))
        })
    };
    let (has_windows, has_dos) = (includes(&["windows.h"]), includes(&["conio", "dos.h"]));
    let words: Vec<&str> = files.iter().flat_map(|file| tokens(&file.code)).collect();
    let is_missing = |line: &&str| {
        let signs = [
            "not declared",
            "undeclared",
            "undefined reference",
            "unknown type",
            "does not name a type",
            "has no member",
        ];
        let name = line
            .rsplit(": ")
            .next()
            .and_then(|complaint| complaint.split(['‘', '’', '`', '\'']).nth(1))
            .unwrap_or_default();
        let is_called = words.windows(2).any(|pair| pair == [name, "("]);
        signs.iter().any(|sign| line.contains(sign))
            && (name.starts_with('_')
                || name.ends_with("_s")
                || has_windows && name.starts_with(char::is_uppercase)
                || has_dos && is_called && !line.contains("did you mean"))
    };
    log.lines().find(is_missing).map(quote)
}

/// javac follows "cannot find symbol" with the symbol, and with where it was looked for.
fn missing_from_java<'a>(log: &str, files: impl Iterator<Item = &'a SourceFile>) -> Option<String> {
    let files: Vec<_> = files.collect();
    let words: Vec<&str> = files.iter().flat_map(|file| tokens(&file.code)).collect();
    let declares =
        |pair: &&[&str]| ["class", "interface", "enum", "record", "package"].contains(&pair[0]);
    let own: BTreeSet<&str> = words
        .windows(2)
        .filter(declares)
        .map(|pair| pair[1])
        .collect();
    let mut errors = log.split("cannot find symbol").skip(1);
    errors.find_map(|error| {
        let field = |name: &str| {
            error
                .lines()
                .take(5)
                .find_map(|line| Some(line.trim().strip_prefix(name)?.trim()))
        };
        let (symbol, location) = (field("symbol:")?, field("location:")?);
        let owner = location
            .rsplit_once(" of type ")
            .or(location.split_once(' '))?
            .1;
        let is_own = owner.ends_with(']')
            || owner
                .split('<')
                .next()?
                .split('.')
                .any(|part| own.contains(part));
        // The one class that needs no import and that older Javas lack.
        let is_foreign = symbol == "variable IO"
            || !is_own && (symbol.starts_with("method") || !location.starts_with("variable"));
        is_foreign.then(|| quote(&format!("{symbol} ({location})")))
    })
}

/// What a program's dying words are held against.
#[derive(Clone, Default)]
pub struct OwnNames {
    modules: BTreeSet<String>,
    /// Words that it uses other than after a dot.
    defined: BTreeSet<String>,
}

impl OwnNames {
    pub fn of(files: &[SourceFile]) -> OwnNames {
        let words: Vec<&str> = files.iter().flat_map(|file| tokens(&file.code)).collect();
        let is_defined = |three: &&[&str]| three[0] != "." || three[2] == "=";
        let defined = words
            .windows(3)
            .filter(is_defined)
            .map(|three| three[1].into())
            .collect();
        OwnNames {
            modules: files.iter().map(SourceFile::stem).collect(),
            defined,
        }
    }

    /// The line of `last_words` that shows a lack of ours, if any does.
    pub fn in_run(&self, last_words: &str, language: &Language) -> Option<String> {
        let is_foreign = |line: &&str| match language.dialect {
            Dialect::Python | Dialect::Python2 => {
                let about_module = [
                    "ImportError",
                    "ModuleNotFoundError",
                    "AttributeError: module ",
                ]
                .iter()
                .any(|kind| line.starts_with(kind));
                let module = line
                    .split(" from ")
                    .last()
                    .and_then(|rest| rest.split('\'').nth(1));
                about_module && !module.is_some_and(|module| self.modules.contains(module))
            }
            Dialect::JavaScript => {
                let callee = line
                    .strip_prefix("TypeError: ")
                    .and_then(|rest| rest.split_once(" is not a function"));
                let method = callee
                    .and_then(|(callee, _)| callee.rsplit_once('.'))
                    .map(|(_, method)| method);
                method.is_some_and(|method| {
                    method.chars().all(is_word) && !self.defined.contains(method)
                })
            }
            _ => false,
        };
        last_words
            .lines()
            .find(is_foreign)
            .map(quote)
            .or_else(|| marked_line(last_words, &language.lack_markers))
    }
}

/// More texts that mark a lack, for what is particular to these files.
pub fn markers_for(entry: &SourceFile) -> Vec<String> {
    let words: Vec<&str> = tokens(&entry.code).collect();
    let markers: &[&str] = match entry.language.dialect {
        // Since Java 25, `main` need not be static or take arguments.
        Dialect::Java if Outline::of(entry).main_class.is_some() => &["Error: Main method"],
        // Its cells may have been run in another order, or some of them never.
        Dialect::Python if entry.cells > 1 => &["NameError", "SyntaxError", "IndentationError"],
        // Mono's compiler stops at C# 7, and this begins as only later ones may.
        Dialect::CSharp if entry.language.run[0] == "mono" && is_recent_csharp(&words) => {
            &["error CS"]
        }
        _ => &[],
    };
    markers.iter().copied().map(String::from).collect()
}

fn is_recent_csharp(words: &[&str]) -> bool {
    let has = |pair: [&str; 2]| words.windows(2).any(|found| found == pair);
    let has_flat_namespace = words
        .iter()
        .skip_while(|word| **word != "namespace")
        .find(|word| [";", "{"].contains(word))
        == Some(&";");
    !has(["Main", "("])
        || !words.contains(&"System")
        || has_flat_namespace
        || [
            ["string", "?"],
            ["switch", "{"],
            ["new", "("],
            [")", "!"],
            ["=", "["],
            ["[", "^"],
        ]
        .into_iter()
        .any(has)
}
