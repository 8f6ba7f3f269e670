//! Finds the real programs behind a language's commands. Version managers put shims on the `PATH`
//! that are slow and read files all over the home folder, so they are seen through once, outside
//! the sandbox.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::languages::Language;
use super::platform::Grants;

/// The parts of an installation that its tools read. The rest of it may hold anything.
const INSTALLED: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "jre",
    "release",
    "pyvenv.cfg",
    "x86_64-*",
    "aarch64-*",
];

/// How to find and question a well-known tool.
struct Known {
    names: &'static [&'static str],
    /// Arguments that make it print where it really is, and what to append to the answer.
    locate: Option<(&'static [&'static str], &'static str)>,
    version: &'static str,
    /// How the version must begin, where a name may stand for another language.
    expected: &'static str,
    /// Whether a newer version runs programs that an older one cannot.
    gains_syntax: bool,
}

const PYTHON_PATH: &[&str] = &["-c", "import sys; print(sys.executable)"];
const PLAIN: Known = Known {
    names: &[],
    locate: None,
    version: "--version",
    expected: "",
    gains_syntax: false,
};

const KNOWN: &[Known] = &[
    Known {
        names: &["python3", "python"],
        locate: Some((PYTHON_PATH, "")),
        expected: "Python 3",
        gains_syntax: true,
        ..PLAIN
    },
    Known {
        names: &["python2", "python2.7"],
        locate: Some((PYTHON_PATH, "")),
        expected: "Python 2",
        ..PLAIN
    },
    Known {
        names: &["cc", "gcc", "clang"],
        ..PLAIN
    },
    Known {
        names: &["c++", "g++", "clang++"],
        ..PLAIN
    },
    Known {
        names: &["java"],
        version: "-version",
        ..PLAIN
    },
    Known {
        names: &["javac"],
        version: "-version",
        gains_syntax: true,
        ..PLAIN
    },
    Known {
        names: &["node", "nodejs"],
        locate: Some((&["-p", "process.execPath"], "")),
        gains_syntax: true,
        ..PLAIN
    },
    Known {
        names: &["ruby"],
        locate: Some((&["-e", "print RbConfig.ruby"], "")),
        ..PLAIN
    },
    Known {
        names: &["rustc"],
        locate: Some((&["--print", "sysroot"], "/bin/rustc")),
        ..PLAIN
    },
    Known {
        names: &["bash"],
        ..PLAIN
    },
    Known {
        names: &["go"],
        version: "version",
        ..PLAIN
    },
    Known {
        names: &["fpc"],
        version: "-iV",
        ..PLAIN
    },
];

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    pub version: String,
}

/// What is found in a language's installation.
#[derive(Default)]
pub struct Parts {
    /// The words that each of its own placeholders stands for.
    pub words: Vec<(&'static str, Vec<OsString>)>,
    pub readable: Vec<PathBuf>,
}

pub type FindParts = fn(&Path) -> Option<Parts>;

/// The tools of one language, and the files that they need.
pub struct Toolchain {
    /// By the word that names each in a command.
    pub tools: BTreeMap<String, Tool>,
    /// The first tool to be used.
    pub main: Option<Tool>,
    pub folders: Vec<PathBuf>,
    pub parts: Parts,
    pub grants: Grants,
}

impl Toolchain {
    /// The error is the name of a tool that is missing.
    pub fn resolve(language: &Language) -> Result<Toolchain, String> {
        Toolchain::around(language, None)
    }

    /// The newest one installed, if that is newer than this.
    pub fn newer(&self, language: &Language) -> Option<Toolchain> {
        let (name, own) = tool_names(language).next().zip(self.main.as_ref())?;
        let known = KNOWN
            .iter()
            .find(|known| known.gains_syntax && known.names.first() == Some(&name))?;
        let is_numbered = |path: &PathBuf| {
            let number = path
                .file_name()
                .and_then(|file| file.to_str()?.strip_prefix(name)?.strip_prefix('.'));
            number.is_some_and(|number| number.parse::<u8>().is_ok())
        };
        let numbered = search_path()
            .flat_map(|folder| entries(&folder))
            .filter(is_numbered);
        let beside_system =
            entries(Path::new("/usr/lib/jvm")).map(|home| home.join("bin").join(name));
        let paths = on_path(name)
            .flat_map(with_managed_versions)
            .chain(numbered)
            .chain(beside_system);
        let newest = paths
            .filter_map(|path| question(&path, Some(known)))
            .max_by_key(|tool| version_order(&tool.version))?;
        let release = |tool: &Tool| {
            version_order(&tool.version)
                .into_iter()
                .take(2)
                .collect::<Vec<_>>()
        };
        (release(&newest) > release(own)).then(|| Toolchain::around(language, Some(newest)).ok())?
    }

    /// `first` is the first tool, if it has been chosen.
    fn around(language: &Language, mut first: Option<Tool>) -> Result<Toolchain, String> {
        let (mut tools, mut main, mut folders) = (BTreeMap::new(), None, Vec::new());
        for name in tool_names(language) {
            if !tools.contains_key(name) {
                let tool = first.take().or_else(|| find(name, &folders)).ok_or(name)?;
                folders.extend(tool.path.parent().map(Path::to_owned));
                main.get_or_insert_with(|| tool.clone());
                tools.insert(name.to_owned(), tool);
            }
        }
        let parts = language
            .installation
            .zip(main.as_ref())
            .map(|((name, find), tool)| find(&tool.path).ok_or(name));
        let parts = parts.transpose()?.unwrap_or_default();
        let installed = tools.values().flat_map(|tool| installation(&tool.path));
        let grants = Grants::reading(
            installed.chain(language.readable.iter().chain(&parts.readable).cloned()),
        );
        Ok(Toolchain {
            tools,
            main,
            folders,
            parts,
            grants,
        })
    }

    pub fn describe(&self) -> String {
        let tools = self
            .tools
            .values()
            .map(|tool| format!("{} ({})", tool.path.display(), tool.version));
        tools.collect::<Vec<_>>().join(", ")
    }
}

fn tool_names(language: &Language) -> impl Iterator<Item = &str> {
    let first_words = language
        .builds
        .iter()
        .chain([&language.run])
        .filter_map(|command| command.first());
    let installed = language.installation.map(|(name, _)| name);
    installed
        .into_iter()
        .chain(first_words.map(String::as_str).filter(|name| is_tool(name)))
}

fn search_path() -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders
        .into_iter()
        .chain(["/usr/bin".into()])
        .filter(|folder| folder.is_absolute())
}

pub fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    search_path()
        .map(move |folder| folder.join(name))
        .filter(|path| path.is_file())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// The numbers in a text, which sort versions.
pub fn version_order(text: &str) -> Vec<u32> {
    text.split(|letter: char| !letter.is_ascii_digit())
        .flat_map(str::parse)
        .collect()
}

/// Whether a command's first word names something installed, rather than something built.
fn is_tool(word: &str) -> bool {
    !word.contains('{') && (word.starts_with('/') || !word.contains('/'))
}

/// `beside` is searched first, so that a runtime is the one that came with its compiler.
fn find(name: &str, beside: &[PathBuf]) -> Option<Tool> {
    let base_name = name.rsplit('/').next().unwrap_or(name);
    let known = KNOWN.iter().find(|known| known.names.contains(&base_name));
    let names = known
        .filter(|known| known.names.first() == Some(&name))
        .map_or(vec![name], |known| known.names.to_vec());
    let folders: Vec<_> = beside.iter().cloned().chain(search_path()).collect();
    let candidates = names
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    candidates
        .filter(|path| path.is_file())
        .flat_map(with_managed_versions)
        .find_map(|path| question(&path, known))
}

/// A shim fails unless its version is the selected one, so the installed versions follow it,
/// newest first.
fn with_managed_versions(path: PathBuf) -> Vec<PathBuf> {
    let manager = path
        .parent()
        .filter(|folder| folder.ends_with("shims"))
        .and_then(Path::parent);
    let (Some(manager), Some(name)) = (manager, path.file_name()) else {
        return vec![path];
    };
    let mut versions: Vec<_> = entries(&manager.join("versions")).collect();
    versions.sort_by_cached_key(|version| version_order(&version.to_string_lossy()));
    let installed = versions
        .iter()
        .rev()
        .map(|version| version.join("bin").join(name));
    [path.clone()]
        .into_iter()
        .chain(installed.filter(|path| path.is_file()))
        .collect()
}

fn question(path: &Path, known: Option<&Known>) -> Option<Tool> {
    let path = match known.and_then(|known| known.locate) {
        Some((arguments, suffix)) => PathBuf::from(first_line(path, arguments)? + suffix),
        None => {
            // ccache needs a cache outside the sandbox; the compiler itself is further along the `PATH`.
            let real = path.canonicalize().ok()?;
            Some(real).filter(|real| known.is_none() || !real.ends_with("ccache"))?
        }
    };
    let Some(known) = known else {
        return Some(Tool {
            version: first_line(&path, &["--version"]).unwrap_or_default(),
            path,
        });
    };
    let version = first_line(&path, &[known.version])
        .filter(|version| version.starts_with(known.expected))?;
    Some(Tool { path, version })
}

fn first_line(program: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new(program);
    // Away from any project, whose files could pick another version.
    command
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null());
    for noisy in ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"] {
        command.env_remove(noisy);
    }
    let output = command
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    let printed = if output.stdout.is_empty() {
        output.stderr
    } else {
        output.stdout
    };
    String::from_utf8_lossy(&printed)
        .lines()
        .next()
        .map(|line| line.trim().to_owned())
}

/// What must be readable for a tool to work. A virtual environment links to a second installation.
fn installation(tool: &Path) -> Vec<PathBuf> {
    let mut needed = Vec::new();
    for path in [tool.to_owned()].into_iter().chain(tool.canonicalize()) {
        let prefix = path
            .parent()
            .filter(|folder| folder.ends_with("bin"))
            .and_then(Path::parent);
        match prefix {
            Some(home) if env::home_dir().is_some_and(|own| own == home) => {
                needed.extend(
                    ["lib/python*", "lib/libpython*", "lib/ruby", "lib/gcc"]
                        .map(|part| home.join(part)),
                );
            }
            Some(prefix) => needed.extend(INSTALLED.iter().map(|part| prefix.join(part))),
            None => {}
        }
        needed.push(path);
    }
    needed
}
