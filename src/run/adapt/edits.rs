//! Small changes to a source's text, none of which moves a line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::run::code::SourceFile;
use crate::run::languages::Dialect;
use crate::run::lexer::{Enclosed, enclosed, placed_tokens, spliced};

type Edit = (Range<usize>, String);

/// The text of a file as this machine's tools must be given it. `paths` are all those of its submission.
pub fn edited(file: &SourceFile, paths: &[&PathBuf]) -> String {
    let mut edits = [
        true_paths(file, paths),
        system_headers(file),
        key_pauses(file),
    ]
    .concat();
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    spliced(&file.text, edits)
}

/// Strings that name one of the submission's files as only Windows would find it: in another case, with
/// backslashes, or from a drive. Compilers and static programs do not get the preloaded library's help.
fn true_paths(file: &SourceFile, paths: &[&PathBuf]) -> Vec<Edit> {
    let texts = enclosed(&file.text, file.language.dialect)
        .into_iter()
        .filter(|(kind, _)| *kind == Enclosed::Text);
    let mend = |(_, range): (_, Range<usize>)| {
        let inner = range.start + 1..range.end - 1;
        let written = file
            .text
            .get(inner.clone())
            .filter(|written| written.contains('.'))?;
        let parts: Vec<&str> = written
            .split(['/', '\\'])
            .filter(|part| !part.is_empty())
            .collect();
        let is_elsewhere = written.starts_with('/') || parts.first()?.ends_with(':');
        let upward = parts
            .iter()
            .take_while(|part| [".", ".."].contains(part))
            .count();
        let named = if is_elsewhere {
            &parts[parts.len() - 1..]
        } else {
            &parts[upward..]
        };
        let ends_so = |path: &&&PathBuf| {
            Path::new(&path.to_string_lossy().to_lowercase())
                .ends_with(named.join("/").to_lowercase())
        };
        let found = paths
            .iter()
            .filter(ends_so)
            .max_by_key(|path| path.ends_with(named.join("/")))?;
        let found: Vec<&str> = found
            .strip_prefix(file.folder())
            .ok()
            .filter(|_| is_elsewhere)
            .unwrap_or(found)
            .iter()
            .flat_map(|part| part.to_str())
            .collect();
        let kept = if is_elsewhere {
            found.len()
        } else {
            named.len()
        };
        let mended = [
            &parts[..upward],
            found.get(found.len().checked_sub(kept)?..)?,
        ]
        .concat()
        .join("/");
        (!named.is_empty() && mended != written && !written.starts_with("/dev/"))
            .then_some((inner, mended))
    };
    texts.filter_map(mend).collect()
}

/// `<Windows.h>` and `<sys\stat.h>`.
fn system_headers(file: &SourceFile) -> Vec<Edit> {
    let words: Vec<_> = placed_tokens(&file.code)
        .filter(|_| file.language.dialect == Dialect::C)
        .collect();
    let mend = |three: &[(usize, &str)]| {
        let [(_, "#"), (_, "include"), (opening, "<")] = *three else {
            return None;
        };
        let name = file.text[opening + 1..].lines().next()?.split_once('>')?.0;
        let mended = name.trim().replace('\\', "/");
        // Libraries have capitals in their folders, and the standard headers in nothing.
        let mended = if mended.contains('/') {
            mended
        } else {
            mended.to_lowercase()
        };
        Some((opening + 1..opening + 1 + name.len(), mended))
    };
    words.windows(3).filter_map(mend).collect()
}

/// A key that is read and thrown away only holds the screen, often with no word to say so. Like
/// `pause`, it is not waited for.
fn key_pauses(file: &SourceFile) -> Vec<Edit> {
    let (calls, nothing): (&[&str], _) = match file.language.dialect {
        Dialect::C => (
            &["getch();", "_getch();", "getche();", "_getche();"],
            "(void)0;",
        ),
        Dialect::CSharp => (
            &[
                "Console.ReadKey();",
                "Console.ReadKey(true);",
                "Console.ReadKey(false);",
            ],
            "{}",
        ),
        Dialect::Pascal => (&["readkey;", "readkey();"], ";"),
        _ => return Vec::new(),
    };
    let words: Vec<_> = placed_tokens(&file.code).collect();
    let pause = |at: usize| {
        let before = words[at - 1].1.to_lowercase();
        let statement = words[at..]
            .iter()
            .take(8)
            .position(|(_, word)| *word == ";")?;
        let (start, end) = (words[at].0, words[at + statement].0 + 1);
        let call: String = words[at..=at + statement]
            .iter()
            .map(|(_, word)| *word)
            .collect();
        let is_pause = [";", "{", "}", ":", "else", "begin"].contains(&&*before)
            && !(before == ":" && file.code[..start].trim_end().ends_with("::"))
            && calls.iter().any(|known| known.eq_ignore_ascii_case(&call));
        (is_pause && !file.text[start..end].contains('\n'))
            .then(|| (start..end, nothing.to_owned()))
    };
    let may_begin = |at: &usize| {
        calls.iter().any(|call| {
            call.get(..words[*at].1.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(words[*at].1))
        })
    };
    (1..words.len())
        .filter(may_begin)
        .filter_map(pause)
        .collect()
}
