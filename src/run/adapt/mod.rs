//! Makes a private copy of a submission acceptable to the tools of this machine, without changing
//! what it does or the numbers of its lines.

mod edits;
pub mod notebook;
pub mod windows;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::code::SourceFile;
use super::folder::Scratch;
use super::java::Outline;
use super::languages::Dialect;
use super::source::Survey;
use crate::encoding::decode_source;
use crate::source::extension;

/// Where builds leave their output, within the copy.
pub const OUTPUT: &str = ".build";

const HEADERS: &[&str] = &["h", "hpp", "hh"];
const TEXT_DATA: &[&str] = &["txt", "csv"];

const NOTEBOOK_MODULES: &[(&str, &str)] = &[("IPython", "display"), ("google/colab", "output")];

/// A copy of the submission with its text in UTF-8.
pub fn copy(survey: &Survey) -> io::Result<Scratch> {
    let copy = Scratch::copy_of(&survey.root)?;
    let root = copy.path();
    fs::create_dir_all(root.join(OUTPUT))?;
    for (name, text) in survey.entry.language.helpers {
        write(&root.join(OUTPUT).join(name), text)?;
    }
    let paths: Vec<&PathBuf> = survey
        .files
        .iter()
        .map(|file| &file.path)
        .chain(&survey.data)
        .collect();
    let dialect = survey.entry.language.dialect;
    for file in &survey.files {
        let text = edits::edited(file, &paths);
        let bytes = match file.language.dialect {
            Dialect::Python | Dialect::Python2 => as_utf8_python(&text).into_bytes(),
            // Microsoft's C++ compiler accepts it, and no other does.
            Dialect::C if survey.entry.language.id == "cpp" => {
                text.replace("void main(", "int main(").into_bytes()
            }
            Dialect::PSeInt => encoding_rs::WINDOWS_1252
                .encode(&text.replace('←', "<-"))
                .0
                .into_owned(),
            _ => text.into_bytes(),
        };
        write(&root.join(build_path(file)), bytes)?;
    }
    for header in headers(survey)? {
        write(&root.join(&header.path), edits::edited(&header, &paths))?;
    }
    // A program that names an encoding, or reads bytes, expects its data as it is.
    let minds_encoding = survey.files.iter().any(|file| {
        let text = file.text.to_lowercase();
        let mut lines = text.lines().filter(|line| !line.starts_with('#'));
        lines.any(|line| {
            ["latin", "1252", "8859", "utf-16", "\"rb\"", "'rb'"]
                .iter()
                .any(|sign| line.contains(sign))
        })
    });
    for path in survey
        .data
        .iter()
        .filter(|path| TEXT_DATA.contains(&&*extension(path)) && !minds_encoding)
    {
        fs::write(root.join(path), decode_source(&fs::read(root.join(path))?))?;
    }
    for (package, module) in NOTEBOOK_MODULES
        .iter()
        .filter(|_| dialect == Dialect::Python)
    {
        if survey
            .files
            .iter()
            .any(|file| file.code.contains(&package.replace('/', ".")))
        {
            let folder = root.join(survey.entry.folder()).join(package);
            write(
                &folder.join("__init__.py"),
                format!("from . import {module}\n"),
            )?;
            write(
                &folder.join(module).with_extension("py"),
                include_str!("../helpers/notebook.py"),
            )?;
        }
    }
    if dialect == Dialect::JavaScript {
        // Also stops Node from looking for this file in folders that it may not read.
        let package = if survey.entry.is_es_module() {
            r#"{"type": "module"}"#
        } else {
            "{}"
        };
        if !survey
            .entry
            .folder()
            .ancestors()
            .any(|folder| root.join(folder).join("package.json").exists())
        {
            fs::write(root.join("package.json"), package)?;
        }
    }
    Ok(copy)
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, contents)
}

/// The headers of a submission in C or C++.
pub fn headers(survey: &Survey) -> io::Result<Vec<SourceFile>> {
    let language = &survey.entry.language;
    let paths = survey
        .data
        .iter()
        .filter(|path| language.dialect == Dialect::C && HEADERS.contains(&&*extension(path)));
    let read = |path: &PathBuf| {
        Ok(SourceFile::new(
            path.clone(),
            Arc::clone(language),
            decode_source(&fs::read(survey.root.join(path))?),
        ))
    };
    paths.map(read).collect()
}

/// Writes the header that C and C++ read before anything else.
pub fn set_prelude(copy: &Scratch, prelude: &str) -> io::Result<()> {
    fs::write(copy.path().join(OUTPUT).join("prelude.h"), prelude)
}

/// Puts C sources back in their single-byte encoding, where `'ñ'` is one `char`.
/// Returns whether there were any.
pub fn restore_single_bytes(survey: &Survey, copy: &Path) -> io::Result<bool> {
    let mut restored = false;
    for file in survey
        .files
        .iter()
        .filter(|file| file.language.dialect == Dialect::C)
    {
        let original = fs::read(survey.root.join(&file.path))?;
        if str::from_utf8(&original).is_err() && !original.contains(&0) {
            fs::write(copy.join(&file.path), original)?;
            restored = true;
        }
    }
    Ok(restored)
}

/// Where the tools find a source file, within the copy.
pub fn build_path(file: &SourceFile) -> PathBuf {
    let kind = extension(&file.path);
    match file.language.dialect {
        Dialect::Java => {
            let class = Outline::of(file)
                .public_type
                .unwrap_or_else(|| file.stem().replace('.', "_"));
            let proper = format!("{class}.java");
            if file.path.ends_with(&proper) {
                file.path.clone()
            } else {
                Path::new(OUTPUT).join(&file.path).join(proper)
            }
        }
        // Node takes a module's kind from its extension, and Python imports only `.py`.
        Dialect::Python if file.cells > 0 => file.path.with_added_extension("py"),
        Dialect::Kotlin | Dialect::Go | Dialect::Pascal if kind == "txt" => {
            file.path.with_extension("")
        }
        Dialect::JavaScript if kind.is_empty() || kind == "txt" => {
            file.path.with_added_extension("js")
        }
        Dialect::JavaScript
        | Dialect::Python
        | Dialect::Python2
        | Dialect::Kotlin
        | Dialect::Go => file.path.with_extension(kind),
        _ => file.path.clone(),
    }
}

/// A byte order mark declares UTF-8 to both Pythons without adding a line, and any other
/// declaration must then go.
fn as_utf8_python(text: &str) -> String {
    let lines = text
        .split_inclusive('\n')
        .enumerate()
        .map(|(number, line)| {
            if number < 2 && line.trim_start().starts_with('#') && line.contains("coding") {
                "#\n"
            } else {
                line
            }
        });
    ["\u{feff}"].into_iter().chain(lines).collect()
}
