//! Running the binary, scratch folders and snapshots.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use arbitro::View;
use serde_json::Value;

pub const GAMES: [&str; 4] = ["mastermind", "numbers", "ahorcado", "dardos"];

/// A path in the repository, which is the current directory.
pub fn repo(path: &str) -> String {
    std::env::current_dir()
        .unwrap()
        .join(path)
        .to_str()
        .unwrap()
        .to_owned()
}

pub fn binary() -> PathBuf {
    let path =
        std::env::var_os("ARBITRO_BIN").unwrap_or_else(|| env!("CARGO_BIN_EXE_arbitro").into());
    std::path::absolute(path).unwrap()
}

pub fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The files under a folder, sorted and relative to it.
pub fn files(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = walkdir::WalkDir::new(&folder)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| {
            entry
                .path()
                .strip_prefix(&folder)
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned()
        })
        .collect()
}

pub fn sample_path(game: &str) -> String {
    repo(&format!("fixtures/{game}/sample.yaml"))
}

/// The screen of a game's sample fixture.
pub fn sample_screen(game: &str) -> String {
    arbitro::replay_file(sample_path(game)).unwrap()[0]
        .text(View::Screen)
        .to_owned()
}

pub fn screen(scenario: &str) -> String {
    arbitro::replay(scenario).unwrap()[0]
        .text(View::Screen)
        .to_owned()
}

/// Replaces the first occurrence, which must exist.
#[track_caller]
pub fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no {from:?} in:\n{text}");
    text.replacen(from, to, 1)
}

/// The number, from 1, of the first line that holds `part`.
#[track_caller]
pub fn line_of(text: &str, part: &str) -> usize {
    text.lines()
        .position(|line| line.contains(part))
        .expect(part)
        + 1
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
}

pub fn strings(list: &Value) -> Vec<&str> {
    items(list)
        .iter()
        .map(|item| item.as_str().unwrap())
        .collect()
}

/// Locks a text as `snapshots/FOLDER/NAME.snap`.
pub fn lock(folder: &str, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(Path::new(&repo("snapshots")).join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// A text in the encodings and line endings that editors save.
pub fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    use unicode_normalization::UnicodeNormalization;
    let windows = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{windows}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    vec![
        ("BOM", format!("\u{feff}{text}").into()),
        ("CRLF", windows.clone().into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        (
            "Windows-1252",
            encoding_rs::WINDOWS_1252.encode(&windows).0.into(),
        ),
        ("NFD", text.nfd().collect::<String>().into()),
        ("no-break spaces", text.replace(' ', "\u{a0}").into()),
        ("no final newline", text.trim_end().into()),
    ]
}

/// What a finished command left.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Ran {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(
            self.code,
            Some(code),
            "\nstdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

/// A temporary folder in which commands run.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Desk {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Copies a folder of the repository.
    pub fn copy(&self, folder: &str, to: &str) -> &Desk {
        let folder = repo(folder);
        for name in files(&folder) {
            self.write(
                &format!("{to}/{name}"),
                fs::read(Path::new(&folder).join(&name)).unwrap(),
            );
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        read(self.path(name))
    }

    /// The binary, in English unless the arguments choose a language.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary());
        command
            .args(arguments)
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .env_remove("CLICOLOR_FORCE");
        if !arguments.contains(&"--lang") {
            command.args(["--lang", "en"]);
        }
        command
    }

    /// Runs a line of arguments that hold no spaces.
    pub fn run(&self, line: &str) -> Ran {
        self.run_with(line, &[])
    }

    /// Like `run`, with further arguments that may hold spaces.
    pub fn run_with(&self, line: &str, more: &[&str]) -> Ran {
        let arguments: Vec<_> = line
            .split_whitespace()
            .chain(more.iter().copied())
            .collect();
        Ran::of(&mut self.command(&arguments))
    }

    /// Like `run`, with something on standard input.
    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        Ran::of(
            self.command(&line.split_whitespace().collect::<Vec<_>>())
                .stdin(file),
        )
    }
}

pub fn run(line: &str) -> Ran {
    Desk::new().run(line)
}

pub fn feed(line: &str, input: impl AsRef<[u8]>) -> Ran {
    Desk::new().feed(line, input)
}
