//! Just enough reading of source code to tell what a file is for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::languages::{Dialect, Language};
use super::lexer::{bare_code, is_word, tokens};

/// One source file of a submission.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Relative to the submission.
    pub path: PathBuf,
    pub language: Arc<Language>,
    pub text: String,
    /// The text with its comments and strings blanked.
    pub code: String,
    /// How many cells it was joined from, if it is a notebook.
    pub cells: usize,
}

impl SourceFile {
    pub fn new(path: PathBuf, language: Arc<Language>, text: String) -> SourceFile {
        SourceFile {
            code: bare_code(&text, language.dialect),
            path,
            language,
            text,
            cells: 0,
        }
    }

    pub fn stem(&self) -> String {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Whether running this file could do anything.
    pub fn can_start(&self) -> bool {
        match self.language.dialect {
            Dialect::C | Dialect::Java | Dialect::Rust | Dialect::Kotlin | Dialect::Go => {
                let tokens: Vec<_> = tokens(&self.code).collect();
                (0..tokens.len()).any(|at| declares_main(&tokens, at))
            }
            Dialect::Python | Dialect::Python2 => self.code.lines().any(is_python_action),
            Dialect::CSharp => self.calls_any(&["Main"]) || self.code.lines().any(is_csharp_action),
            Dialect::Pascal => tokens(&self.code)
                .next()
                .is_some_and(|word| !word.eq_ignore_ascii_case("unit")),
            _ => !self.code.trim().is_empty(),
        }
    }

    /// Whether this file imports or includes `other`.
    pub fn loads(&self, other: &SourceFile) -> bool {
        const LOADERS: &[&str] = &[
            "import",
            "from",
            "require",
            "require_relative",
            "require_once",
            "include_once",
            "load",
            "source",
            "include",
            "mod",
        ];
        let name = match self.language.dialect {
            Dialect::Java | Dialect::Kotlin | Dialect::Go => return false,
            Dialect::C => {
                return self
                    .includes(&other.path.file_name().unwrap_or_default().to_string_lossy());
            }
            _ => other.stem(),
        };
        let loads_it = |line: &str| {
            let line = line.trim_start();
            // What follows `import` in `from a import b` is not a file.
            let line = if line.starts_with("from ") {
                line.split(" import ").next().unwrap_or(line)
            } else {
                line
            };
            let is_loader = tokens(line)
                .next()
                .is_some_and(|word| LOADERS.contains(&word))
                || line.contains("require(");
            is_loader && tokens(line).any(|word| word == name)
        };
        self.path != other.path
            && self.language.dialect == other.language.dialect
            && self.text.contains(&name)
            && self.text.lines().any(loads_it)
    }

    /// Whether an `#include` names a file called `name`.
    pub fn includes(&self, name: &str) -> bool {
        let directives = self
            .text
            .lines()
            .filter(|line| line.trim_start().starts_with('#') && line.contains("include"));
        directives
            .filter_map(|line| line.split('"').nth(1)?.rsplit(['/', '\\']).next())
            .any(|found| found == name)
    }

    pub fn is_python2(&self) -> bool {
        let lines = || {
            self.code
                .lines()
                .map(|line| tokens(line).collect::<Vec<_>>())
        };
        let prints = lines().filter_map(|line| {
            Some(*line.get(line.iter().position(|&word| word == "print")? + 1)?)
        });
        let is_operand = |next: &str| next.starts_with(|letter| is_word(letter) || letter == '"');
        let (statements, calls): (Vec<_>, Vec<_>) = prints.partition(|next| is_operand(next));
        let all: Vec<_> = tokens(&self.code).collect();
        let count = |pair: [&str; 2]| all.windows(2).filter(|window| **window == pair).count();
        let adapts = count(["raw_input", "="])
            + count(["def", "raw_input"])
            + count(["except", "NameError"])
            > 0
            || all.contains(&"version_info");
        let raw_inputs = if adapts { 0 } else { count(["raw_input", "("]) };
        // One stray `print x` among calls is a slip in Python 3, not another language.
        raw_inputs > count(["input", "("])
            || (!statements.is_empty() && (raw_inputs > 0 || statements.len() >= calls.len()))
    }

    pub fn is_cpp(&self) -> bool {
        self.code.contains("<iostream>") || self.code.contains("using namespace ")
    }

    /// Whether it has a call that discards the rest of the line on Windows, and does nothing on Linux.
    pub fn empties_keyboard(&self) -> bool {
        let words: Vec<_> = tokens(&self.code).collect();
        words.windows(3).any(|call| {
            matches!(
                call,
                ["fflush" | "rewind" | "fseek" | "setbuf", "(", "stdin"] | ["cin", ".", "sync"]
            )
        })
    }

    /// Whether it also reads a line's end away, as code that works on Linux must.
    pub fn reads_line_ends(&self) -> bool {
        tokens(&self.code).any(|word| ["getchar", "getc", "fgetc", "ignore", "get"].contains(&word))
    }

    pub fn calls_windows(&self) -> bool {
        let text = self.text.to_lowercase();
        ["(\"cls\")", "(\"pause", "conio.h", "windows.h"]
            .iter()
            .any(|sign| text.contains(sign))
    }

    /// Whether it prints characters by number, on a console that it leaves in its DOS code page.
    pub fn prints_dos_codes(&self) -> bool {
        let has = |signs: &[&str]| signs.iter().any(|sign| self.text.contains(sign));
        let is_code = |word: &str| {
            word.parse()
                .is_ok_and(|number: u8| (129..255).contains(&number))
        };
        let has_number = has(&["%c", "char(", "(char)", "chr(", "Chr(", "#1", "#2"])
            && tokens(&self.code).any(is_code);
        (has_number || has(&["\\2", "\\3", "\\x8", "\\x9", "\\xA", "\\xa"]))
            && !has(&["setlocale", "1252"])
    }

    /// Whether it may use what Python's `site` module sets up: installed packages, `exit` and the like.
    pub fn needs_site(&self, files: &[SourceFile]) -> bool {
        const SITE_NAMES: &str =
            "exit quit help copyright credits license eval exec __import__ __builtins__";
        let uses_site_name = |line| {
            let words: Vec<_> = tokens(line).collect();
            (0..words.len()).any(|at| {
                SITE_NAMES.split(' ').any(|name| name == words[at])
                    && !words[..at].ends_with(&["sys", "."])
            })
        };
        self.standard_imports(files).is_none() || self.code.lines().any(uses_site_name)
    }

    /// The everyday modules of Python that it imports. `None` if it may import any other, save `files`.
    pub fn standard_imports(&self, files: &[SourceFile]) -> Option<Vec<&str>> {
        const STANDARD: &str = "__future__ collections copy dataclasses datetime enum functools getpass itertools \
            json math os pathlib platform random re secrets string sys time typing unicodedata";
        let is_own = |module: &str| {
            files
                .iter()
                .any(|file| file.folder() == self.folder() && file.stem() == module)
        };
        let mut imports = Vec::new();
        for line in self.code.lines() {
            let words: Vec<_> = tokens(line).collect();
            match &words[..] {
                ["from", module, ..] if !words.contains(&";") => imports.push(*module),
                ["import", modules @ ..] => {
                    let clauses = modules.split(|&word| word == ",");
                    for clause in clauses {
                        let ([module] | [module, "as", _]) = clause else {
                            return None;
                        };
                        imports.push(module);
                    }
                }
                _ if words.contains(&"import") => return None,
                _ => {}
            }
        }
        imports.retain(|module| !is_own(module));
        imports
            .iter()
            .all(|module| STANDARD.split(' ').any(|known| known == *module))
            .then_some(imports)
    }

    /// The first name in each of Python's `import` and `from` lines.
    pub fn imported_packages(&self) -> impl Iterator<Item = &str> {
        self.code.lines().filter_map(|line| {
            let mut words = tokens(line);
            words
                .next()
                .filter(|word| ["import", "from"].contains(word))?;
            words.next()
        })
    }

    pub fn calls_any(&self, functions: &[&str]) -> bool {
        let words: Vec<_> = tokens(&self.code).collect();
        words
            .windows(2)
            .any(|pair| functions.contains(&pair[0]) && pair[1] == "(")
    }

    pub fn is_es_module(&self) -> bool {
        let declares = |line: &str| match tokens(line).take(2).collect::<Vec<_>>()[..] {
            ["import", next] => next != "(",
            ["export", next] => next != "=",
            _ => false,
        };
        self.code.lines().any(declares)
    }
}

/// Whether the token at `at` is the name in a declaration of `main`, rather than in a call.
pub fn declares_main(tokens: &[&str], at: usize) -> bool {
    let before = at.checked_sub(1).map(|before| tokens[before]);
    let after_parameters = tokens[at..]
        .iter()
        .skip_while(|&&token| token != ")")
        .nth(1);
    tokens[at..].starts_with(&["main", "("])
        && before != Some(".")
        && after_parameters.is_some_and(|&next| next != ";")
}

/// Whether a line is a statement outside any class, as C# allows in its main file.
fn is_csharp_action(line: &str) -> bool {
    line.starts_with(is_word)
        && line.contains('(')
        && !tokens(line).any(|word| ["class", "record", "struct"].contains(&word))
}

/// Whether a line does something when its module is run, other than define a name.
fn is_python_action(line: &str) -> bool {
    match tokens(line).collect::<Vec<_>>()[..] {
        _ if !line.starts_with(is_word) => false,
        ["def" | "class" | "import" | "from" | "async", ..] => false,
        [_, "=", ..] => line.contains('('),
        _ => true,
    }
}
