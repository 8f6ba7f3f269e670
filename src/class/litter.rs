//! What tools leave beside a program, told by its name.

use super::node::{Body, Hazard, Node};

const TOOL_FOLDERS: &[&str] = &[
    "__macosx",
    "__pycache__",
    ".cache",
    ".git",
    ".github",
    ".gradle",
    ".hg",
    ".history",
    ".idea",
    ".ipynb_checkpoints",
    ".metadata",
    ".mvn",
    ".mypy_cache",
    ".pytest_cache",
    ".pythonlibs",
    ".ruff_cache",
    ".settings",
    ".svn",
    ".upm",
    ".venv",
    ".vs",
    ".vscode",
    "cmakefiles",
    "site-packages",
];
const TOOL_FILES: &[&str] = &[
    ".ds_store",
    ".gitattributes",
    ".gitignore",
    ".gitkeep",
    "desktop.ini",
    "thumbs.db",
];
const ENVIRONMENT_PARTS: &[&str] = &[
    "bin",
    "etc",
    "include",
    "lib",
    "lib64",
    "pyvenv.cfg",
    "scripts",
    "share",
];
const BINARIES: &[&str] = &[
    "class", "dll", "dylib", "exe", "gch", "ilk", "ipch", "o", "obj", "pch", "pdb", "pyc", "pyo",
    "so",
];
const DOCUMENTS: &[&str] = &[
    "avi", "doc", "docx", "mkv", "mov", "mp4", "odp", "odt", "pages", "pdf", "ppt", "pptx", "rtf",
    "webm",
];

/// Left by a system, an editor or a package manager, and not worth a mention.
pub fn is_litter(node: &Node) -> bool {
    // Such a node's name is a whole path, which may well end like litter.
    if matches!(node.body, Body::Hazard(Hazard::Escaping | Hazard::TooDeep)) {
        return false;
    }
    let name = node.name.to_lowercase();
    TOOL_FOLDERS.contains(&name.as_str())
        || TOOL_FILES.contains(&name.as_str())
        || [
            "._",
            ".#",
            "~$",
            ".~lock.",
            "cmake-build-",
            "tempcoderunnerfile.",
        ]
        .iter()
        .any(|s| name.starts_with(s))
        || ["~", ".swp", ".swo", ".dsym", "zone.identifier"]
            .iter()
            .any(|end| name.ends_with(end))
        || (name.starts_with('#') && name.ends_with('#'))
}

/// The entries of the folder `name` that are neither litter nor part of a virtual environment.
///
/// An environment is not dropped whole, because beginners save their program inside it.
pub fn without_litter(name: &str, mut entries: Vec<Node>) -> Vec<Node> {
    let holds = |file: &str| entries.iter().any(|entry| entry.name == file);
    let is_environment = name == "venv" || holds("pyvenv.cfg");
    if name == "target" && holds("CACHEDIR.TAG") {
        return Vec::new();
    }
    entries.retain(|entry| {
        let is_environment_part = is_environment
            && (entry.name == "CACHEDIR.TAG"
                || ENVIRONMENT_PARTS.contains(&entry.name.to_lowercase().as_str()));
        let is_launcher_links = name == "node_modules" && entry.name == ".bin";
        !(is_litter(entry) || is_environment_part || is_launcher_links)
    });
    entries
}

/// Compiled code. Executables from Linux and macOS have no extension to tell them by.
pub fn is_binary(node: &Node) -> bool {
    const MAGIC: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let Some(blob) = node.blob() else {
        return false;
    };
    match node.extension().as_str() {
        "" | "out" | "bin" => blob
            .head(4)
            .is_ok_and(|head| MAGIC.contains(&head.as_slice())),
        extension => BINARIES.contains(&extension),
    }
}

/// A report or a video, which no console game reads and which may be large.
pub fn is_document(node: &Node) -> bool {
    node.blob().is_some() && DOCUMENTS.contains(&node.extension().as_str())
}
