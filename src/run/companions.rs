//! Which files to compile along with an entry point, when old versions and experiments lie beside it.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::code::SourceFile;
use super::java::Outline;
use super::languages::Dialect;
use super::lexer::tokens;

/// Sets of files to try, likeliest first. Each begins with the entry.
pub fn source_sets<'a>(entry: &'a SourceFile, files: &'a [SourceFile]) -> Vec<Vec<&'a SourceFile>> {
    let dialect = entry.language.dialect;
    let is_kin = |file: &&SourceFile| match dialect {
        Dialect::Other => file.language.id == entry.language.id,
        _ => file.language.dialect == dialect,
    };
    let mut others: Vec<_> = files
        .iter()
        .filter(is_kin)
        .filter(|file| file.path != entry.path)
        .collect();
    others.sort_by_key(|file| {
        Reverse(
            entry
                .folder()
                .iter()
                .zip(file.folder())
                .take_while(|(a, b)| a == b)
                .count(),
        )
    });
    let libraries = others
        .iter()
        .copied()
        .filter(|file| !file.can_start() && !files.iter().any(|any| any.loads(file)));
    let choices = match dialect {
        Dialect::C => {
            let has_header = |file: &&SourceFile| {
                ["h", "hpp"]
                    .iter()
                    .any(|end| entry.includes(&format!("{}.{end}", file.stem())))
            };
            let near = |file: &&SourceFile| file.folder() == entry.folder();
            let declared = libraries.clone().filter(has_header);
            vec![
                libraries.collect(),
                declared.clone().collect(),
                declared.filter(near).collect(),
                Vec::new(),
            ]
        }
        Dialect::Java => vec![java_dependencies(entry, &others), libraries.collect()],
        Dialect::CSharp | Dialect::Kotlin | Dialect::Go => {
            let generated = |file: &&SourceFile| {
                file.path
                    .iter()
                    .any(|part| part == "obj" || part == "Properties")
            };
            vec![
                libraries.filter(|file| !generated(file)).collect(),
                Vec::new(),
            ]
        }
        Dialect::Other => vec![others, Vec::new()],
        _ => vec![Vec::new()],
    };
    let mut seen = HashSet::new();
    let sets = choices
        .into_iter()
        .map(|companions| [vec![entry], companions].concat());
    sets.filter(|set| seen.insert(set.iter().map(|file| file.path.clone()).collect::<Vec<_>>()))
        .collect()
}

/// The files that declare the types that the entry names, and so on. The nearest declaration wins.
fn java_dependencies<'a>(entry: &'a SourceFile, others: &[&'a SourceFile]) -> Vec<&'a SourceFile> {
    let mut declared: HashSet<String> = Outline::of(entry).types.into_iter().collect();
    let mut named: HashSet<&str> = tokens(&entry.code).collect();
    let mut waiting: Vec<_> = others
        .iter()
        .map(|&file| (file, Outline::of(file).types))
        .collect();
    // Of two files that declare a type, the one named after it is not the spare copy.
    waiting.sort_by_key(|(file, types)| !types.contains(&file.stem()));
    let mut chosen = Vec::new();
    while let Some(place) = waiting.iter().position(|(_, types)| {
        types
            .iter()
            .any(|name| named.contains(name.as_str()) && !declared.contains(name))
    }) {
        let (file, types) = waiting.remove(place);
        declared.extend(types);
        named.extend(tokens(&file.code));
        chosen.push(file);
    }
    chosen
}
