//! Finds a submission's language and entry point among whatever was handed in.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arbitro_base::text;

use super::adapt::notebook;
use super::code::SourceFile;
use super::languages::{Dialect, Language};
use super::lexer::tokens;
use super::toolchain::Toolchain;
use super::warm_start::WarmStart;
use super::{Languages, Listing, NotRunnable, blame, builtin, folder};
use crate::encoding::decode_source;
use crate::source::extension;

const LARGEST_SOURCE: u64 = 16 << 20;

/// The variable that asks the preloaded library for the Windows meaning of `fflush(stdin)`.
const PURGE_INPUT: &str = "ARBITRO_PURGE_INPUT";

/// Other people's code, which may be loaded but is never the entry.
const VENDORED: &[&str] = &["node_modules", "CMakeFiles"];

/// Words in a path that mark a file as something other than the work to be graded.
#[rustfmt::skip]
const SIDELINED: &[&str] = &[
    "test", "tests", "prueba", "pruebas", "old", "viejo", "vieja", "antiguo", "antigua", "anterior", "backup", "bak",
    "copia", "copy", "borrador", "draft", "tmp", "temp", "ejemplo", "example", "setup", "conftest", "gradlew", "mvnw",
];
const MAIN_NAMES: &[&str] = &[
    "main",
    "principal",
    "index",
    "app",
    "juego",
    "game",
    "programa",
    "run",
];
const FINAL_NAMES: &[&str] = &["final", "definitivo", "definitiva", "entrega"];

/// A submission whose language and entry point are known.
#[derive(Clone)]
pub struct Source {
    /// The language's id.
    pub language: String,
    /// The path and version of each tool.
    pub toolchain: String,
    pub(super) tools: Arc<Toolchain>,
    pub(super) survey: Survey,
}

impl Source {
    /// The main file, relative to the submission.
    pub fn entry(&self) -> String {
        self.survey.entry.path.to_string_lossy().into_owned()
    }

    /// The main file and those that it may load.
    fn files(&self) -> impl Iterator<Item = &SourceFile> {
        let Survey { entry, files, .. } = &self.survey;
        let loaded = loaded_by(entry, files);
        // Outside Python, a file can be part of a program without being named in it.
        let is_linked = |file: &&SourceFile| {
            let is_module =
                !entry.language.dialect.is_python() && !file.can_start() && !is_test(file);
            is_module && loaded.iter().all(|known| known.path != file.path)
        };
        let linked: Vec<_> = files.iter().filter(is_linked).collect();
        loaded.into_iter().chain(linked)
    }

    pub fn text(&self) -> String {
        self.files()
            .map(|file| &*file.text)
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn listings(&self) -> Vec<Listing> {
        self.files().map(Listing::of).collect()
    }

    /// The other files that could be the entry, likeliest first.
    pub fn alternatives(&self) -> Vec<String> {
        self.survey.alternatives.clone()
    }

    /// Whether its name marks it as an old version, a copy or a test.
    pub fn is_spare(&self) -> bool {
        path_words(&self.entry())
            .iter()
            .any(|word| SIDELINED.contains(&word.as_str()))
    }

    /// The same program with the other meaning of emptying the keyboard, if its code allows either.
    pub fn with_other_keyboard(&self) -> Option<Source> {
        let Survey { files, .. } = &self.survey;
        if !files
            .iter()
            .any(|file| file.empties_keyboard() && file.reads_line_ends())
        {
            return None;
        }
        let mut other = self.clone();
        let own = &mut Arc::make_mut(&mut other.survey.entry.language).environment;
        for environment in other
            .survey
            .warm_start
            .iter_mut()
            .map(|start| &mut start.environment)
            .chain([own])
        {
            if environment.remove(PURGE_INPUT).is_none() {
                environment.insert(PURGE_INPUT.into(), "1".into());
            }
        }
        Some(other)
    }
}

/// A submission's files, before any is chosen to run.
pub struct Inventory {
    /// The source files that may be a program of their own. Tests, launchers and modules are not.
    pub programs: Vec<Listing>,
    /// The paths of all the other files.
    pub others: Vec<String>,
    /// The path and version of each tool that the programs need.
    pub toolchains: Vec<String>,
}

/// Whether a file may have been handed in as a program, though it may not do anything.
pub(super) fn is_program(file: &SourceFile, files: &[SourceFile]) -> bool {
    let is_module = || {
        !file.language.dialect.is_python()
            || files
                .iter()
                .any(|other| !is_test(other) && other.loads(file))
    };
    !is_test(file)
        && !is_launcher(file)
        && !file.code.trim().is_empty()
        && (file.can_start() || !is_module())
}

/// What a submission holds.
#[derive(Clone)]
pub struct Survey {
    pub root: PathBuf,
    pub entry: SourceFile,
    pub files: Vec<SourceFile>,
    /// The other files, relative to the root.
    pub data: Vec<PathBuf>,
    pub warm_start: Option<WarmStart>,
    alternatives: Vec<String>,
}

impl Survey {
    pub fn of(
        root: &Path,
        wanted: Option<&str>,
        hints: &[&str],
        languages: &Languages,
    ) -> Result<Survey, NotRunnable> {
        let (files, data) = read_sources(root, languages)?;
        let ranked = rank(&files, hints);
        let chosen = match wanted {
            Some(name) => Some(named(&ranked, name)?),
            // A launcher script does not make a Kotlin project a shell program.
            None => ranked
                .first()
                .copied()
                .filter(|file| !is_launcher(file) || foreign(&data).is_none()),
        };
        let mut entry = chosen.ok_or_else(|| nothing_to_run(&data))?.clone();
        if entry.code.trim().is_empty() {
            return Err(NotRunnable::review(text!(
                "`{}` está en blanco: no tiene código. Puede que se entregara antes de guardarlo.",
                "`{}` is blank: it has no code. It may have been handed in before it was saved.",
                entry.path.display()
            )));
        }
        let plausible = ranked
            .iter()
            .filter(|file| file.path != entry.path && file.can_start() && !is_launcher(file));
        let alternatives = plausible
            .map(|file| file.path.to_string_lossy().into_owned())
            .collect();
        let used = used_by(&entry, &files);
        let true_language = match entry.language.id.as_str() {
            "python"
                if entry.is_python2()
                    || files
                        .iter()
                        .any(|file| entry.loads(file) && file.is_python2()) =>
            {
                "python2"
            }
            "c" if entry.is_cpp() => "cpp",
            id => id,
        };
        if let Some(language) = languages.by_id(true_language) {
            entry.language = Arc::clone(language);
        }
        let has_windows_line_ends = fs::read(root.join(&entry.path))?.contains(&b'\r');
        let standard = Arc::clone(&entry.language);
        let markers = blame::markers_for(&entry);
        let language = Arc::make_mut(&mut entry.language);
        language.lack_markers.extend(markers);
        tailor(language, &used, has_windows_line_ends);
        let warm_start = WarmStart::of(&standard, &entry.language, &used);
        Ok(Survey {
            root: root.to_owned(),
            entry,
            files,
            data,
            warm_start,
            alternatives,
        })
    }

    /// The folder above the entry's from which it imports, as `from src.util import x` does. An IDE puts
    /// the project's folder on Python's path.
    pub fn import_root(&self) -> Option<&Path> {
        let holds = |folder: &Path, name: &str| {
            let module = folder.join(name);
            self.files
                .iter()
                .any(|file| file.path.with_extension("").starts_with(&module))
        };
        let own = self.entry.folder();
        let names = self
            .files
            .iter()
            .filter(|file| file.folder().starts_with(own))
            .flat_map(SourceFile::imported_packages);
        names
            .filter(|name| name.starts_with(char::is_alphabetic) && !holds(own, name))
            .find_map(|name| own.ancestors().find(|folder| holds(folder, name)))
    }

    /// The folder that the student ran the program from, judging by how it names its data files.
    pub fn working_directory(&self) -> PathBuf {
        let is_quoted = |path: &Path| {
            let openings =
                ["\"", "'", "\"./", "'./"].map(|quote| format!("{quote}{}", path.display()));
            self.files
                .iter()
                .any(|file| openings.iter().any(|opening| file.text.contains(opening)))
        };
        let reaches_data = |folder: &&Path| {
            self.data
                .iter()
                .any(|file| file.strip_prefix(folder).is_ok_and(is_quoted))
        };
        let mut folders = self
            .entry
            .folder()
            .ancestors()
            .chain(self.data.iter().filter_map(|file| file.parent()));
        folders
            .find(reaches_data)
            .unwrap_or(self.entry.folder())
            .to_owned()
    }
}

/// The source files under `root`, and the paths of the other files.
pub(super) fn read_sources(
    root: &Path,
    languages: &Languages,
) -> std::io::Result<(Vec<SourceFile>, Vec<PathBuf>)> {
    let (mut files, mut data) = (Vec::new(), Vec::new());
    for found in folder::contents(root) {
        let found = found?;
        let path = found.path().strip_prefix(root).unwrap_or(found.path());
        let is_vendored = path
            .iter()
            .any(|part| VENDORED.iter().any(|name| part == *name));
        if found.file_type().is_file() && !is_vendored {
            match read_source(root, path, languages)? {
                Some(file) => files.push(file),
                None => data.push(path.to_owned()),
            }
        }
    }
    Ok((files, data))
}

/// `entry`, and whatever it loads, directly or not.
fn loaded_by<'a>(entry: &'a SourceFile, files: &'a [SourceFile]) -> Vec<&'a SourceFile> {
    let (mut loaded, mut searched) = (vec![entry], 0);
    while let Some(&loader) = loaded.get(searched) {
        for file in files.iter().filter(|file| loader.loads(file)) {
            if loaded.iter().all(|known| known.path != file.path) {
                loaded.push(file);
            }
        }
        searched += 1;
    }
    loaded
}

/// The files that may run when `entry` does. Only in Python is that known to be fewer than all.
fn used_by(entry: &SourceFile, files: &[SourceFile]) -> Vec<SourceFile> {
    let loaded = loaded_by(entry, files);
    let is_known = entry.language.dialect.is_python()
        && loaded
            .iter()
            .all(|file| file.standard_imports(files).is_some());
    if is_known {
        loaded.into_iter().cloned().collect()
    } else {
        files.to_vec()
    }
}

/// Adjusts a language to the code of one submission.
fn tailor(language: &mut Language, files: &[SourceFile], has_windows_line_ends: bool) {
    let is_from_windows = |file: &SourceFile| {
        has_windows_line_ends || file.calls_windows() || !file.reads_line_ends()
    };
    language.prints_dos_codes = matches!(language.dialect, Dialect::C | Dialect::Pascal)
        && files.iter().any(SourceFile::prints_dos_codes);
    language.sleeps_for_real &= files
        .iter()
        .any(|file| file.calls_any(&["Sleep", "sleep", "Delay", "After"]));
    if files
        .iter()
        .any(|file| file.empties_keyboard() && is_from_windows(file))
    {
        language.environment.insert(PURGE_INPUT.into(), "1".into());
    }
    // Loading `site` can take longer than the whole game.
    if language.run == builtin::python().run && !files.iter().any(|file| file.needs_site(files)) {
        language.run.insert(1, "-S".into());
    }
}

fn read_source(
    root: &Path,
    path: &Path,
    languages: &Languages,
) -> std::io::Result<Option<SourceFile>> {
    // Windows hides the `.txt` that Notepad adds to `name.py`.
    let meant = if extension(path) == "txt" {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    let by_name = languages
        .by_extension(path)
        .or_else(|| languages.by_extension(&meant));
    if (by_name.is_none() && path.extension().is_some())
        || fs::metadata(root.join(path))?.len() > LARGEST_SOURCE
    {
        return Ok(None);
    }
    let text = decode_source(&fs::read(root.join(path))?);
    let Some(language) = by_name.or_else(|| languages.by_shebang(&text)) else {
        return Ok(None);
    };
    let file = |text| SourceFile::new(path.to_owned(), Arc::clone(language), text);
    Ok(match language.dialect {
        Dialect::Python
            if extension(&meant) == "ipynb"
                || text.trim_start().starts_with('{') && text.contains("\"nbformat\"") =>
        {
            notebook::cells(&text).map(|cells| SourceFile {
                cells: cells.len(),
                ..file(notebook::script(&cells))
            })
        }
        Dialect::Python => Some(file(notebook::without_magics(&text))),
        _ => Some(file(text)),
    })
}

/// The files, from the likeliest entry to the least likely.
fn rank<'a>(files: &'a [SourceFile], hints: &[&str]) -> Vec<&'a SourceFile> {
    let has_hint = |text: &str| {
        let text = text.to_lowercase();
        hints.iter().any(|hint| text.contains(&hint.to_lowercase()))
    };
    let mut ranked: Vec<_> = files.iter().collect();
    ranked.sort_by_cached_key(|file| {
        let path = file.path.with_extension("").to_string_lossy().into_owned();
        let words = path_words(&path);
        let says = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
        let is_module = files
            .iter()
            .any(|other| !is_test(other) && other.loads(file));
        let loads_hinted = files
            .iter()
            .any(|other| has_hint(&other.stem()) && file.loads(other));
        let fitness = [
            file.can_start(),
            !file.code.trim().is_empty(),
            !is_launcher(file),
            !is_test(file),
            !is_module,
            has_hint(&file.stem()) || loads_hinted,
            !says(SIDELINED),
            has_hint(&path),
            has_hint(&file.text),
            says(FINAL_NAMES),
            says(MAIN_NAMES),
        ];
        let version: Vec<u64> = file
            .stem()
            .split(|letter: char| !letter.is_ascii_digit())
            .flat_map(str::parse)
            .collect();
        Reverse((
            fitness,
            Reverse(file.path.iter().count()),
            version,
            file.text.len(),
        ))
    });
    ranked
}

/// The words of a path in lower case, split at marks, digits and capitals.
pub fn path_words(path: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in path.chars().zip(" ".chars().chain(path.chars())) {
        if letter.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced
        .split(|letter: char| !letter.is_alphabetic())
        .map(String::from)
        .collect()
}

fn is_test(file: &SourceFile) -> bool {
    path_words(&file.stem())
        .iter()
        .any(|word| word == "test" || word == "tests")
        || tokens(&file.code).any(|word| ["unittest", "pytest", "junit"].contains(&word))
}

/// A shell script that reads nothing is there to build or start something else.
fn is_launcher(file: &SourceFile) -> bool {
    let is_shell = file.language.id == "bash";
    is_shell
        && (!tokens(&file.code).any(|word| word == "read")
            || ["gradlew", "mvnw"].contains(&&*file.stem()))
}

/// The file with that path, or else the likeliest one whose path ends so.
fn named<'a>(ranked: &[&'a SourceFile], name: &str) -> Result<&'a SourceFile, NotRunnable> {
    let wanted = name.trim_start_matches("./");
    let exact = ranked
        .iter()
        .find(|file| file.path.to_string_lossy() == wanted);
    let ends_so = |file: &&&SourceFile| {
        Path::new(&file.path.to_string_lossy().to_lowercase()).ends_with(wanted.to_lowercase())
    };
    exact.or_else(|| ranked.iter().find(ends_so)).copied().ok_or_else(|| {
        let paths: Vec<_> = ranked.iter().take(8).map(|file| format!("`{}`", file.path.display())).collect();
        let paths = if paths.is_empty() { "-".into() } else { paths.join(", ") };
        NotRunnable::review(text!(
            "La entrega no tiene ningún archivo de código llamado `{name}`.\nQuita `entry` o pon uno de los que tiene: {paths}.",
            "The submission has no source file named `{name}`.\nTake out `entry`, or give one that it has: {paths}."
        ))
    })
}

fn foreign(data: &[PathBuf]) -> Option<(&PathBuf, &'static str)> {
    data.iter()
        .find_map(|path| Some((path, builtin::foreign_language(&extension(path))?)))
}

fn nothing_to_run(data: &[PathBuf]) -> NotRunnable {
    NotRunnable::review(match foreign(data) {
        Some((path, _)) if extension(path) == "ipynb" => text!(
            "El cuaderno `{}` está dañado, o no está en Python.",
            "The notebook `{}` is damaged, or is not in Python.",
            path.display()
        ),
        Some((path, language)) => text!(
            "`{}` está en {language}, que no tiene órdenes definidas.\nSe pueden añadir en `languages`, en el archivo de la tarea.",
            "`{}` is in {language}, for which no commands are defined.\nThey can be added under `languages` in the assignment file.",
            path.display()
        ),
        None => text!(
            "La entrega no tiene código fuente en ningún lenguaje conocido.",
            "The submission holds no source code in any known language."
        ),
    })
}
