//! Languages as data: the built-in ones, changed or added to by an assignment file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arbitro_base::{Text, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::builtin;
use super::toolchain::FindParts;
use crate::source::extension;

const PLACEHOLDERS: &[&str] = &[
    "entry",
    "entry_dir",
    "sources",
    "name",
    "dir",
    "out",
    "heap_mb",
    "seed",
];

/// How to build and run one language. For a built-in language, a field left out keeps its value.
///
/// A command is a list of words, and no shell reads it. A word may hold `{entry}` (the main file),
/// `{entry_dir}`, `{name}` (its name without extension; in Java, the main class), `{dir}` (the
/// submission), `{out}` (a folder for what is built), `{heap_mb}` or `{seed}`, or be `{sources}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageSpec {
    /// File extensions, such as `kt`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extensions: Option<Vec<String>>,
    /// The command that compiles or checks a submission, once. Empty for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<Vec<String>>,
    /// Commands to try in turn if `build` fails. Setting `build` drops the built-in ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build_fallbacks: Option<Vec<Vec<String>>>,
    /// The command that starts the program, for each game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Vec<String>>,
    /// More files and folders that builds and programs may read, as absolute paths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub readable: Option<Vec<PathBuf>>,
    /// More environment variables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<BTreeMap<String, String>>,
    /// Text that shows, with a failing exit code, that the program died of an uncaught error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash_markers: Option<Vec<String>>,
    /// Text that shows that the program ran out of memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_markers: Option<Vec<String>>,
    /// Text that shows that a build or a program failed for want of something on this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lack_markers: Option<Vec<String>>,
}

/// The syntax of a language, where its sources need more than commands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    Python,
    Python2,
    C,
    Java,
    JavaScript,
    Rust,
    CSharp,
    Kotlin,
    Php,
    Go,
    Pascal,
    PSeInt,
    /// Ruby and the shell.
    Script,
    #[default]
    Other,
}

impl Dialect {
    pub fn is_python(self) -> bool {
        matches!(self, Dialect::Python | Dialect::Python2)
    }
}

/// A language with every field settled.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub id: String,
    pub dialect: Dialect,
    pub extensions: Vec<String>,
    /// Names that mean this language in a `#!` line.
    pub interpreters: Vec<String>,
    /// Alternatives, in order.
    pub builds: Vec<Vec<String>>,
    pub run: Vec<String>,
    pub readable: Vec<PathBuf>,
    pub environment: BTreeMap<String, String>,
    pub crash_markers: Vec<String>,
    pub memory_markers: Vec<String>,
    pub lack_markers: Vec<String>,
    /// The name and text of a program that reads a number and prints its double.
    pub sample: Option<(&'static str, &'static str)>,
    /// Files of ours that its commands use, by their names within `{out}`.
    pub helpers: &'static [(&'static str, &'static str)],
    /// Whether the assignment has changed how it is built or run.
    pub has_own_commands: bool,
    /// The tool near which its commands' own placeholders are found, and how.
    pub installation: Option<(&'static str, FindParts)>,
    pub how_to_install: &'static str,
    /// Whether an error ends it with exit code 0, and so shows only in a crash marker.
    pub exits_well_on_errors: bool,
    /// Whether its pauses cannot be skipped.
    pub sleeps_for_real: bool,
    /// Whether it prints characters by their codes in DOS.
    pub prints_dos_codes: bool,
}

impl Language {
    fn apply(&mut self, spec: LanguageSpec) {
        self.has_own_commands =
            spec.build.is_some() || spec.run.is_some() || spec.extensions.is_some();
        // An assignment that says how to run a language that has parts to find describes all of it.
        if spec.run.is_some() && self.installation.is_some() {
            (self.installation, self.builds) = (None, Vec::new());
        }
        if let Some(extensions) = spec.extensions {
            self.extensions = extensions
                .iter()
                .map(|name| name.trim_start_matches('.').to_lowercase())
                .collect();
        }
        if let Some(build) = spec.build {
            self.builds = vec![build];
        }
        if let Some(fallbacks) = spec.build_fallbacks {
            self.builds.truncate(1);
            self.builds.extend(fallbacks);
        }
        self.builds.retain(|command| !command.is_empty());
        self.readable.extend(spec.readable.unwrap_or_default());
        self.environment
            .extend(spec.environment.unwrap_or_default());
        let lists = [
            (&mut self.run, spec.run),
            (&mut self.crash_markers, spec.crash_markers),
            (&mut self.memory_markers, spec.memory_markers),
            (&mut self.lack_markers, spec.lack_markers),
        ];
        for (list, replacement) in lists {
            if let Some(replacement) = replacement {
                *list = replacement;
            }
        }
    }

    fn validate(&self) -> Result<(), Text> {
        let id = &self.id;
        if self.run.is_empty() || (self.extensions.is_empty() && self.dialect == Dialect::Other) {
            return Err(text!(
                "El lenguaje `{id}` necesita `extensions` y `run`.",
                "The language `{id}` needs `extensions` and `run`."
            ));
        }
        if let Some(path) = self.readable.iter().find(|path| !path.has_root()) {
            let path = path.display();
            return Err(text!(
                "En el lenguaje `{id}`, `readable` necesita rutas absolutas, y `{path}` no lo es.",
                "In the language `{id}`, `readable` needs absolute paths, and `{path}` is not one."
            ));
        }
        let words = self.builds.iter().flatten().chain(&self.run);
        let is_unknown = |name: &&str| !PLACEHOLDERS.contains(name) && self.installation.is_none();
        match words.flat_map(|word| placeholders(word)).find(is_unknown) {
            Some(name) => Err(text!(
                "El lenguaje `{id}` usa `{{{name}}}`, que no existe. Existen: {}.",
                "The language `{id}` uses `{{{name}}}`, which does not exist. These do: {}.",
                PLACEHOLDERS.join(", ")
            )),
            None => Ok(()),
        }
    }
}

/// The names between braces, other than a shell's `${variables}`.
fn placeholders(word: &str) -> impl Iterator<Item = &str> {
    let openings = word
        .match_indices('{')
        .filter(|(at, _)| !word[..*at].ends_with('$'));
    let names = openings.filter_map(|(at, _)| Some(word[at + 1..].split_once('}')?.0));
    names.filter(|name| {
        !name.is_empty()
            && name
                .chars()
                .all(|letter| letter.is_ascii_lowercase() || letter == '_')
    })
}

/// The languages that submissions may be written in.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Arc<Language>>);

impl Default for Languages {
    fn default() -> Languages {
        Languages(builtin::languages().iter().cloned().map(Arc::new).collect())
    }
}

impl Languages {
    pub fn with_overrides(overrides: &BTreeMap<String, LanguageSpec>) -> Result<Languages, Text> {
        let mut languages = builtin::languages().to_vec();
        for (id, spec) in overrides {
            let place = languages.iter().position(|language| language.id == *id);
            let known = place.map(|place| languages.remove(place));
            let mut language = known.unwrap_or_else(|| Language {
                id: id.clone(),
                ..Language::default()
            });
            language.apply(spec.clone());
            language.validate()?;
            // The first language with an extension gets it, and the teacher's word comes first.
            languages.insert(
                place.filter(|_| spec.extensions.is_none()).unwrap_or(0),
                language,
            );
        }
        Ok(Languages(languages.into_iter().map(Arc::new).collect()))
    }

    /// Whether the name is that of source code, even in a language that cannot be run.
    pub fn is_source(&self, path: &Path) -> bool {
        self.by_extension(path).is_some() || builtin::foreign_language(&extension(path)).is_some()
    }

    /// The id and the usual extension of each language that a file's name can choose.
    pub fn extensions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter()
            .filter_map(|language| Some((&*language.id, &**language.extensions.first()?)))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    pub(super) fn by_id(&self, id: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.id == id)
    }

    pub(super) fn by_extension(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = extension(path);
        self.iter()
            .find(|language| language.extensions.contains(&extension))
    }

    pub(super) fn by_shebang(&self, text: &str) -> Option<&Arc<Language>> {
        let words = text.lines().next()?.strip_prefix("#!")?.split(['/', ' ']);
        let mut names = words.map(|word| {
            word.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
        });
        names.find_map(|name| {
            self.iter()
                .find(|language| language.interpreters.iter().any(|known| known == name))
        })
    }
}
