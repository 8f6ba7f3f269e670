//! Jupyter and Colab notebooks, and the scripts exported from them, as plain Python.

use serde_json::Value;

use crate::run::languages::Dialect;
use crate::run::lexer::{bare_code, spliced, tokens};

/// Cell magics whose body is still Python.
const WRAPPERS: &[&str] = &["time", "capture", "python", "python3", "prun"];
const STATEMENTS: &str = "assert break class continue def del elif else except finally for from global if import pass \
    raise return try while with";

/// The code cells of a notebook, in order. None if it is damaged, or not in Python.
pub fn cells(json: &str) -> Option<Vec<String>> {
    let notebook: Value = serde_json::from_str(json).ok()?;
    let language = notebook["metadata"]["kernelspec"]["language"]
        .as_str()
        .unwrap_or("python");
    let source = |cell: &Value| match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        text => text.as_str().unwrap_or_default().to_owned(),
    };
    let code = notebook["cells"]
        .as_array()?
        .iter()
        .filter(|cell| cell["cell_type"] == "code");
    let cells = code
        .map(source)
        .filter(|cell| !cell.trim().is_empty())
        .map(|cell| cell.replace("\r\n", "\n"));
    language
        .to_lowercase()
        .starts_with("python")
        .then(|| cells.collect())
}

/// One program that does what running every cell does.
pub fn script(cells: &[String]) -> String {
    let plain = |cell: &String| {
        let Some(magic) = cell.trim_start().strip_prefix("%%") else {
            return showing_last_value(&without_magics(cell));
        };
        let (line, body) = magic.split_once('\n').unwrap_or((magic, ""));
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["writefile", .., name] if cells.iter().any(|cell| runs(cell, name)) => body.into(),
            ["writefile", .., name] => {
                format!(
                    "with open({}, 'w') as _file: _file.write({})",
                    Value::from(name),
                    Value::from(body)
                )
            }
            [name, ..] if WRAPPERS.contains(&name) => without_magics(body),
            _ => String::new(),
        }
    };
    cells.iter().map(|cell| plain(cell) + "\n").collect()
}

/// Whether a cell starts a file, as `!python juego.py` and `%run juego.py` do.
fn runs(cell: &str, file: &str) -> bool {
    cell.lines().any(|line| {
        (line.starts_with("!python") || line.starts_with("%run")) && line.contains(file)
    })
}

/// Each line of `code` with its place, and whether it begins a statement.
fn lines_of(code: &str) -> impl Iterator<Item = (usize, &str, bool)> {
    let (mut start, mut depth, mut is_continued) = (0, 0usize, false);
    code.split_inclusive('\n').map(move |line| {
        let placed = (start, line, depth == 0 && !is_continued);
        let is_magic = placed.2 && is_magic(line);
        let count = |marks: [char; 3]| {
            if is_magic {
                0
            } else {
                line.matches(marks).count()
            }
        };
        depth = (depth + count(['(', '[', '{'])).saturating_sub(count([')', ']', '}']));
        (start, is_continued) = (start + line.len(), line.trim_end().ends_with('\\'));
        placed
    })
}

fn is_magic(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['!', '%']) && !line.starts_with("!=")
        || line.starts_with("pip install ")
        || line.starts_with("get_ipython()")
}

/// With `pass` for each magic or shell line. They install packages or set up the notebook, and no mark depends on them.
pub fn without_magics(text: &str) -> String {
    let code = bare_code(text, Dialect::Python);
    let magics = lines_of(&code)
        .filter(|(_, line, begins)| *begins && is_magic(line))
        .map(|(start, line, _)| {
            (
                start + line.len() - line.trim_start().len()..start + line.trim_end().len(),
                "pass".to_owned(),
            )
        });
    spliced(text, magics)
}

/// A notebook shows the value of a cell's last line, and beginners use that to print.
fn showing_last_value(cell: &str) -> String {
    let code = bare_code(cell, Dialect::Python);
    let last = lines_of(&code)
        .filter(|(_, line, begins)| *begins && !line.trim().is_empty())
        .last();
    let Some((start, ..)) = last else {
        return cell.into();
    };
    let (statement, mut depth) = (code[start..].trim_end(), 0i32);
    let outer: String = statement
        .chars()
        .filter(|mark| {
            depth += i32::from("([{".contains(*mark)) - i32::from(")]}".contains(*mark));
            depth == 0
        })
        .collect();
    let outer = ["==", "!=", "<=", ">="]
        .iter()
        .fold(outer, |outer, comparison| outer.replace(comparison, ""));
    let first = tokens(statement).next().unwrap_or_default();
    let is_statement = first == "print" || STATEMENTS.split_whitespace().any(|word| word == first);
    if is_statement || statement.starts_with(char::is_whitespace) || outer.contains(['=', ';', ':'])
    {
        return cell.into();
    }
    let end = start + statement.len();
    spliced(
        cell,
        [
            (
                start..start,
                "import sys as _sys; _sys.displayhook((".into(),
            ),
            (end..end, "))".into()),
        ],
    )
}
