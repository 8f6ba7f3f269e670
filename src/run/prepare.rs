//! Makes a private copy of a submission acceptable to the tools of this machine, without changing
//! what it does or the numbers of its lines.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::code::{SourceFile, decode};
use super::folder::Scratch;
use super::java::Outline;
use super::languages::Dialect;
use super::source::Survey;
use crate::source::extension;

/// Where builds leave their output, within the copy.
pub const OUTPUT: &str = ".build";

const HEADERS: &[&str] = &["h", "hpp", "hh"];
const TEXT_DATA: &[&str] = &["txt", "csv"];

/// A copy of the submission with its text in UTF-8.
pub fn copy(survey: &Survey) -> io::Result<Scratch> {
    let copy = Scratch::copy_of(&survey.root)?;
    let root = copy.path();
    fs::create_dir_all(root.join(OUTPUT))?;
    for (name, text) in survey.entry.language.helpers {
        fs::write(root.join(OUTPUT).join(name), text)?;
    }
    let dialect = survey.entry.language.dialect;
    for file in &survey.files {
        let path = root.join(build_path(file));
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        let text = match file.language.dialect {
            Dialect::Python | Dialect::Python2 => as_utf8_python(&file.text),
            // Microsoft's C++ compiler accepts it, and no other does.
            Dialect::C if survey.entry.language.id == "cpp" => file.text.replace("void main(", "int main("),
            _ => file.text.clone(),
        };
        fs::write(path, text)?;
    }
    // A program that names an encoding, or reads bytes, expects its data as it is.
    let minds_encoding = survey.files.iter().any(|file| {
        let text = file.text.to_lowercase();
        let mut lines = text.lines().filter(|line| !line.starts_with('#'));
        lines.any(|line| {
            ["latin", "1252", "8859", "utf-16", "\"rb\"", "'rb'"].iter().any(|sign| line.contains(sign))
        })
    });
    for path in &survey.data {
        let kind = extension(path);
        if HEADERS.contains(&&*kind) || (TEXT_DATA.contains(&&*kind) && !minds_encoding) {
            fs::write(root.join(path), decode(&fs::read(root.join(path))?))?;
        }
    }
    if dialect == Dialect::JavaScript {
        // Also stops Node from looking for this file in folders that it may not read.
        let package = if survey.entry.is_es_module() { r#"{"type": "module"}"# } else { "{}" };
        if !survey.entry.folder().ancestors().any(|folder| root.join(folder).join("package.json").exists()) {
            fs::write(root.join("package.json"), package)?;
        }
    }
    Ok(copy)
}

/// Puts C sources back in their single-byte encoding, where `'ñ'` is one `char`.
/// Returns whether there were any.
pub fn restore_single_bytes(survey: &Survey, copy: &Path) -> io::Result<bool> {
    let mut restored = false;
    for file in survey.files.iter().filter(|file| file.language.dialect == Dialect::C) {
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
            let class = Outline::of(file).public_type.unwrap_or_else(|| file.stem().replace('.', "_"));
            let proper = format!("{class}.java");
            if file.path.ends_with(&proper) {
                file.path.clone()
            } else {
                Path::new(OUTPUT).join(&file.path).join(proper)
            }
        }
        // Node takes a module's kind from its extension, and Python imports only `.py`.
        Dialect::JavaScript if kind.is_empty() || kind == "txt" => file.path.with_added_extension("js"),
        Dialect::JavaScript | Dialect::Python | Dialect::Python2 => file.path.with_extension(kind),
        _ => file.path.clone(),
    }
}

/// A byte order mark declares UTF-8 to both Pythons without adding a line, and any other
/// declaration must then go.
fn as_utf8_python(text: &str) -> String {
    let lines = text.split_inclusive('\n').enumerate().map(|(number, line)| {
        if number < 2 && line.trim_start().starts_with('#') && line.contains("coding") { "#\n" } else { line }
    });
    ["\u{feff}"].into_iter().chain(lines).collect()
}
