//! Whether a class's only entry wraps the class or is its only student.

use std::path::Path;

use super::archive::is_archive;
use super::dated::latest_upload;
use super::litter::without_litter;
use super::lms;
use super::node::Node;

const CLASS_WORDS: &[&str] = &[
    "alumnos",
    "clase",
    "class",
    "entregas",
    "envios",
    "envíos",
    "estudiantes",
    "students",
    "submissions",
];
/// What a part of a program is called, and a student is not.
const PROJECT_STEMS: &[&str] = &[
    "__init__",
    "__main__",
    "app",
    "funciones",
    "game",
    "include",
    "juego",
    "main",
    "nbproject",
    "node_modules",
    "programa",
    "src",
    "utils",
];
const PROJECT_FILES: &[&str] = &[
    "build.gradle",
    "build.xml",
    "cargo.toml",
    "cmakelists.txt",
    "go.mod",
    "package.json",
    "pom.xml",
];
const PROJECT_EXTENSIONS: &[&str] = &["cbp", "csproj", "h", "hpp", "iml", "sln"];
/// A beginner's program has fewer files than this, and reading more of them would cost time.
const LARGEST_PROJECT: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Class,
    LikelyClass,
    LikelyStudent,
    Student,
}

pub struct Wrapper<'a> {
    pub name: &'a str,
    /// The name, without extension, of what holds it.
    pub parent: &'a str,
    pub in_archive: bool,
    pub entries: &'a [Node],
}

impl Wrapper<'_> {
    pub fn reading(&self, is_source: &dyn Fn(&Path) -> bool) -> Reading {
        if lms::names(self.entries).iter().any(Option::is_some) {
            return Reading::Class;
        }
        if latest_upload(self.entries).is_some() {
            return Reading::Student;
        }
        let programs: Vec<&Node> = self
            .entries
            .iter()
            .filter(|node| holds_program(node, is_source, 8))
            .collect();
        if self
            .name
            .split(|c: char| !c.is_alphabetic())
            .any(is_class_word)
            && programs.len() > 1
        {
            return if refer_to_each_other(&programs) {
                Reading::LikelyStudent
            } else {
                Reading::Class
            };
        }
        let could_be_project = programs.len() <= LARGEST_PROJECT;
        if could_be_project
            && (self.entries.iter().any(is_project_part) || refer_to_each_other(&programs))
        {
            return Reading::Student;
        }
        if is_class_word(self.name) {
            return Reading::Class;
        }
        let bundles = programs
            .iter()
            .filter(|node| node.is_folder() || is_archive(node))
            .count();
        match (programs.len(), self.entries) {
            (1, [only]) if only.is_folder() => {
                let entries = without_litter(&only.name, only.children().unwrap_or_default());
                Wrapper {
                    name: &only.name,
                    parent: self.name,
                    in_archive: self.in_archive,
                    entries: &entries,
                }
                .reading(is_source)
            }
            (0 | 1, _) => Reading::Student,
            _ if !could_be_project || self.name == self.parent => Reading::Class,
            // Zipping a folder wraps it. On disk, a wrapper is the rarer case.
            (count, _) if self.in_archive || bundles > 1 || count > 3 => Reading::LikelyClass,
            _ => Reading::LikelyStudent,
        }
    }
}

pub fn is_class_word(word: &str) -> bool {
    CLASS_WORDS.contains(&word.to_lowercase().as_str())
}

fn holds_program(node: &Node, is_source: &dyn Fn(&Path) -> bool, depth: usize) -> bool {
    if !node.is_folder() {
        return is_archive(node) || is_source(Path::new(&node.name));
    }
    let entries = without_litter(&node.name, node.children().unwrap_or_default());
    depth > 0
        && entries
            .iter()
            .any(|entry| holds_program(entry, is_source, depth - 1))
}

fn is_project_part(node: &Node) -> bool {
    PROJECT_STEMS.contains(&node.stem().to_lowercase().as_str())
        || PROJECT_FILES.contains(&node.name.to_lowercase().as_str())
        || PROJECT_EXTENSIONS.contains(&node.extension().as_str())
}

/// Whether one of the files imports or uses another, as classmates' programs never do.
fn refer_to_each_other(programs: &[&Node]) -> bool {
    programs.len() <= LARGEST_PROJECT
        && programs
            .iter()
            .filter(|file| !is_archive(file))
            .any(|file| {
                let source = file
                    .blob()
                    .and_then(|blob| blob.head(64 * 1024).ok())
                    .unwrap_or_default();
                let source = String::from_utf8_lossy(&source);
                let mut others = programs
                    .iter()
                    .map(|other| other.stem())
                    .filter(|stem| *stem != file.stem());
                others.any(|stem| source.lines().any(|line| uses(line.trim_start(), stem)))
            })
}

fn uses(line: &str, module: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let imports = ["import ", "from ", "#include", "mod ", "source "]
        .iter()
        .any(|start| line.starts_with(start))
        || line.contains("require(");
    let is_type = module.starts_with(char::is_uppercase);
    line.match_indices(module).any(|(at, _)| {
        let (before, after) = (&line[..at], &line[at + module.len()..]);
        let is_member = after
            .strip_prefix('.')
            .is_some_and(|member| member.starts_with(is_word));
        !before.ends_with(is_word)
            && !after.starts_with(is_word)
            && (imports || (is_type && (is_member || before.ends_with("new "))))
    })
}
