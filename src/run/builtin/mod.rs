//! The languages that work with no set-up.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use super::languages::{Dialect, Language};

/// The name and text of a file in `samples/`.
macro_rules! sample {
    ($name:literal) => {
        Some(($name, include_str!(concat!("../samples/", $name, ".txt"))))
    };
}

/// The name and text of a file in `helpers/`, which may be given another name.
macro_rules! helper {
    ($name:literal) => {
        helper!($name as $name)
    };
    ($file:literal as $name:literal) => {
        ($name, include_str!(concat!("../helpers/", $file)))
    };
}

pub mod c_family;
mod installed;
pub mod jvm;

pub fn languages() -> &'static [Language] {
    static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
        let usual = [
            python(),
            python2(),
            c_family::c(),
            c_family::cpp(),
            jvm::java(),
            javascript(),
            ruby(),
            rust(),
            bash(),
        ];
        let rarer = [
            installed::csharp(),
            installed::kotlin(),
            php(),
            installed::go(),
            pascal(),
            installed::pseint(),
        ];
        usual.into_iter().chain(rarer).collect()
    });
    &LANGUAGES
}

/// The name of a language that is recognised, but has no built-in commands.
pub fn foreign_language(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "vb" => "Visual Basic",
        "ipynb" => "Jupyter",
        "ts" => "TypeScript",
        "swift" => "Swift",
        "scala" => "Scala",
        "hs" => "Haskell",
        "lua" => "Lua",
        "pl" => "Perl/Prolog",
        "r" => "R",
        "m" => "MATLAB",
        "jl" => "Julia",
        "dart" => "Dart",
        "f90" => "Fortran",
        "rkt" => "Racket",
        "ps1" => "PowerShell",
        "sb3" => "Scratch",
        _ => return None,
    })
}

fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

fn list(items: &[&str]) -> Vec<String> {
    items.iter().copied().map(String::from).collect()
}

fn paths(line: &str) -> Vec<PathBuf> {
    line.split_whitespace().map(PathBuf::from).collect()
}

fn variables(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs
        .iter()
        .map(|(name, value)| ((*name).into(), (*value).into()))
        .collect()
}

pub fn python() -> Language {
    Language {
        id: "python".into(),
        dialect: Dialect::Python,
        extensions: words("py pyw py3 ipynb"),
        how_to_install: "apt install python3",
        interpreters: words("python"),
        sample: sample!("doble.py"),
        ..python_run_by("python3")
    }
}

/// It has no extension of its own: its sources are told apart by their syntax.
fn python2() -> Language {
    Language {
        id: "python2".into(),
        dialect: Dialect::Python2,
        sample: sample!("doble2.py"),
        how_to_install: "pyenv install 2.7",
        ..python_run_by("python2")
    }
}

fn python_run_by(interpreter: &str) -> Language {
    const CHECK: &str = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
    Language {
        builds: vec![list(&[
            interpreter,
            "-S",
            "-W",
            "ignore",
            "-c",
            CHECK,
            "{entry}",
        ])],
        run: list(&[interpreter, "-B", "-W", "ignore", "{entry}"]),
        readable: paths("/etc/python* /usr/share/python*"),
        environment: variables(&[("PYTHONIOENCODING", "utf-8"), ("OPENBLAS_NUM_THREADS", "1")]),
        crash_markers: list(&["Traceback (most recent call last)"]),
        memory_markers: list(&["MemoryError"]),
        lack_markers: list(&[
            "TclError",
            "unsupported locale setting",
            "pygame.error",
            "name 'WindowsError' is not",
            "name 'display' is not",
        ]),
        ..Language::default()
    }
}

fn javascript() -> Language {
    Language {
        id: "javascript".into(),
        dialect: Dialect::JavaScript,
        extensions: words("js mjs cjs"),
        sample: sample!("doble.js"),
        how_to_install: "apt install nodejs",
        interpreters: words("node nodejs"),
        builds: vec![words("node --check {entry}")],
        // The memory reducer sets a timer, which would look like a pause of the program's own.
        run: words(
            "node --no-warnings --no-memory-reducer --v8-pool-size=1 --max-old-space-size={heap_mb} \
             --random-seed={seed} {entry}",
        ),
        readable: paths(
            "/usr/share/nodejs /usr/share/icu /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/crypto-policies",
        ),
        crash_markers: list(&["Node.js v", "    at "]),
        memory_markers: list(&[
            "heap out of memory",
            "Array buffer allocation failed",
            "Fatal JavaScript invalid size",
        ]),
        lack_markers: list(&[
            "Cannot find module",
            "Cannot find package",
            "ERR_UNKNOWN_BUILTIN_MODULE",
            "ERR_REQUIRE_ESM",
            "does not provide an export",
            "ReferenceError: prompt is not",
            "ReferenceError: alert is not",
            "ReferenceError: document is not",
            "ReferenceError: window is not",
        ]),
        ..Language::default()
    }
}

fn ruby() -> Language {
    Language {
        id: "ruby".into(),
        dialect: Dialect::Script,
        extensions: words("rb"),
        sample: sample!("doble.rb"),
        how_to_install: "apt install ruby",
        interpreters: words("ruby"),
        builds: vec![words("ruby --disable-gems -W0 -c {entry}")],
        run: words("ruby -W0 -Eutf-8 -r{out}/prelude.rb {entry}"),
        helpers: &[helper!("prelude.rb")],
        readable: paths("/usr/share/ruby* /usr/share/gems /var/lib/gems"),
        crash_markers: list(&[":in `", ":in '"]),
        memory_markers: list(&["NoMemoryError", "failed to allocate memory"]),
        lack_markers: list(&["(LoadError)"]),
        ..Language::default()
    }
}

fn rust() -> Language {
    let build = |edition| {
        words(&format!(
            "rustc --edition {edition} --crate-name program --cap-lints allow --color never -C strip=symbols \
             -C codegen-units=1 -o {{out}}/program {{entry}}"
        ))
    };
    Language {
        id: "rust".into(),
        dialect: Dialect::Rust,
        extensions: words("rs"),
        sample: sample!("doble.rs"),
        how_to_install: "apt install rustc",
        builds: vec![build(2021), build(2024)],
        run: words("{out}/program"),
        crash_markers: list(&[" panicked at ", "has overflowed its stack"]),
        memory_markers: list(&["memory allocation of "]),
        lack_markers: list(&[
            "can't find crate",
            "unlinked crate",
            "undeclared crate",
            "missing crate",
        ]),
        ..Language::default()
    }
}

fn bash() -> Language {
    Language {
        id: "bash".into(),
        dialect: Dialect::Script,
        extensions: words("sh bash"),
        sample: sample!("doble.sh"),
        how_to_install: "apt install bash",
        interpreters: words("bash sh"),
        builds: vec![words("bash -O extglob -n {entry}")],
        run: words("bash {entry}"),
        crash_markers: list(&[": unbound variable", ": syntax error"]),
        memory_markers: list(&["cannot allocate"]),
        lack_markers: list(&[": command not found"]),
        ..Language::default()
    }
}

fn php() -> Language {
    // Warnings would be read as the program's own output.
    const FATAL_ERRORS: &str = "-d error_reporting=4437 -d display_errors=1 -d log_errors=0";
    let extensions = [
        "mb_",
        "ctype_",
        "iconv",
        "intl",
        "gmp_",
        "bc",
        "posix_",
        "readline_",
        "sapi_windows_",
        "array_",
    ];
    Language {
        id: "php".into(),
        dialect: Dialect::Php,
        extensions: words("php"),
        sample: sample!("doble.php"),
        interpreters: words("php"),
        builds: vec![words(&format!("php {FATAL_ERRORS} -l {{entry}}"))],
        run: words(&format!(
            "php {FATAL_ERRORS} -d memory_limit={{heap_mb}}M -d auto_prepend_file={{out}}/readline.php {{entry}}"
        )),
        helpers: &[helper!("readline.php")],
        readable: paths("/etc/php* /usr/share/php*"),
        crash_markers: list(&["Fatal error: ", "Parse error: "]),
        memory_markers: list(&["Allowed memory size"]),
        lack_markers: extensions
            .map(|prefix| format!("Call to undefined function {prefix}"))
            .into(),
        how_to_install: "apt install php-cli php-mbstring",
        ..Language::default()
    }
}

fn pascal() -> Language {
    let build = |mode| {
        words(&format!(
            "fpc -M{mode} -l- -v0e -Sg -Fu{{out}} -FU{{out}} -Faseeded -o{{out}}/program {{entry}}"
        ))
    };
    Language {
        id: "pascal".into(),
        dialect: Dialect::Pascal,
        extensions: words("pas pp lpr dpr"),
        sample: sample!("doble.pas"),
        builds: vec![build("fpc"), build("objfpc"), build("tp"), build("delphi")],
        run: words("{out}/program {seed}"),
        helpers: &[helper!("crt.pas"), helper!("seeded.pas")],
        readable: paths("/etc/fpc*"),
        crash_markers: list(&["Runtime error ", "An unhandled exception occurred"]),
        memory_markers: list(&["Runtime error 203", "EOutOfMemory"]),
        lack_markers: list(&["Can't find unit"]),
        how_to_install: "apt install fp-compiler",
        sleeps_for_real: true,
        ..Language::default()
    }
}
