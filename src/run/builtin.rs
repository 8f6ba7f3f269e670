//! The languages that work with no set-up.

use std::path::PathBuf;

use super::languages::{Dialect, Language};

macro_rules! sample {
    ($name:literal) => {
        Some(($name, include_str!(concat!("samples/", $name, ".txt"))))
    };
}

pub fn languages() -> Vec<Language> {
    vec![python(), python2(), c(), cpp(), java(), javascript(), ruby(), rust(), bash()]
}

/// The name of a language that is recognised, but has no built-in commands.
pub fn foreign_language(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "kt" => "Kotlin",
        "cs" => "C#",
        "vb" => "Visual Basic",
        "psc" => "PSeInt",
        "go" => "Go",
        "ipynb" => "Jupyter",
        "ts" => "TypeScript",
        "php" => "PHP",
        "pas" => "Pascal",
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

pub fn python() -> Language {
    Language {
        id: "python".into(),
        dialect: Dialect::Python,
        extensions: words("py pyw py3"),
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
        ..python_run_by("python2")
    }
}

fn python_run_by(interpreter: &str) -> Language {
    const CHECK: &str =
        "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
    Language {
        builds: vec![list(&[interpreter, "-S", "-W", "ignore", "-c", CHECK, "{entry}"])],
        run: list(&[interpreter, "-B", "-W", "ignore", "{entry}"]),
        readable: paths("/etc/python* /usr/share/python*"),
        environment: [("PYTHONIOENCODING", "utf-8"), ("OPENBLAS_NUM_THREADS", "1")]
            .map(|(name, value)| (name.into(), value.into()))
            .into(),
        crash_markers: list(&["Traceback (most recent call last)"]),
        memory_markers: list(&["MemoryError"]),
        lack_markers: list(&[
            "No module named",
            "cannot open shared object file",
            "TclError",
            "has no attribute 'windll'",
            "has no attribute 'WinDLL'",
            "has no attribute 'startfile'",
            "cannot import name 'windll'",
            "unsupported locale setting",
            "pygame.error",
            // Valid since Python 3.12.
            "f-string: unmatched",
            "f-string: expecting '}'",
            "f-string expression part cannot include",
        ]),
        ..Language::default()
    }
}

/// Unoptimised and unhardened, as in a classroom, where small slips go unpunished.
const LENIENT: &str = "-O0 -w -pipe -fsigned-char -fno-stack-protector -I{entry_dir} -I{dir} -I{dir}/include";

/// Makes an uninitialised variable behave the same in every game. Older compilers lack it.
const ZEROED: &str = "-ftrivial-auto-var-init=zero";

fn c() -> Language {
    const OLD_STYLE: &str = "-fcommon -fgnu89-inline -Wno-implicit-function-declaration -Wno-implicit-int \
        -Wno-int-conversion -Wno-incompatible-pointer-types -Wno-return-type -Wno-return-mismatch";
    let build = |options: &str| {
        words(&format!("cc {options} {LENIENT} {OLD_STYLE} -x c {{sources}} -o {{out}}/program -lm -pthread"))
    };
    Language {
        id: "c".into(),
        extensions: words("c"),
        sample: sample!("doble.c"),
        builds: vec![
            build(&format!("-std=gnu17 {ZEROED}")),
            build("-std=gnu11"),
            build("-std=gnu2x -include stdbool.h -include stdlib.h -include stdio.h -include time.h"),
        ],
        ..c_family()
    }
}

fn cpp() -> Language {
    // Other compilers' headers bring these in along the way.
    const IMPLIED: &str = "-include cstdlib -include cstdio -include cstring -include ctime -include cstdint \
        -include algorithm -include limits";
    let build = |options: &str| {
        words(&format!("c++ {options} {LENIENT} -fpermissive -x c++ {{sources}} -o {{out}}/program -pthread"))
    };
    Language {
        id: "cpp".into(),
        extensions: words("cpp cc cxx c++"),
        sample: sample!("doble.cpp"),
        builds: vec![
            build(&format!("-std=gnu++17 {ZEROED}")),
            build(&format!("-std=gnu++2a {IMPLIED}")),
            build("-std=gnu++11"),
        ],
        ..c_family()
    }
}

fn c_family() -> Language {
    let windows_headers = words("windows.h Windows.h conio.h conio2.h dos.h stdafx.h pch.h tchar.h");
    let windows_functions = words(
        "scanf_s printf_s gets_s strcpy_s strcat_s strlwr strupr strrev stricmp strcmpi _stricmp itoa getch _getch Sleep",
    );
    let missing_headers = windows_headers.iter().map(|name| format!("fatal error: {name}"));
    let missing_functions = windows_functions
        .iter()
        .flat_map(|name| [format!("reference to `{name}'"), format!("‘{name}’ was not declared")]);
    let others = list(&["reference to `initscr'", "locale::facet::_S_create_c_locale"]);
    Language {
        dialect: Dialect::C,
        run: words("{out}/program"),
        crash_markers: list(&["terminate called "]),
        memory_markers: list(&["std::bad_alloc"]),
        lack_markers: missing_headers.chain(missing_functions).chain(others).collect(),
        ..Language::default()
    }
}

fn java() -> Language {
    const QUICK_START: &str =
        "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xshare:auto -Xms16m";
    // Joins strings as Java 8 did. The newer way generates code in each run, which outlasts a game.
    const PLAIN_JOINS: &str = "-XDstringConcat=inline";
    // Compiled code would read the JVM's own clock, and not the seeded one.
    const SEEDED_CLOCK: &str =
        "-XX:+UnlockDiagnosticVMOptions -XX:DisableIntrinsic=_nanoTime,_currentTimeMillis";
    let for_compiler = QUICK_START.replace("-X", "-J-X");
    Language {
        id: "java".into(),
        dialect: Dialect::Java,
        extensions: words("java"),
        sample: sample!("Doble.java"),
        builds: vec![words(&format!(
            "javac {for_compiler} -J-Xmx1g {PLAIN_JOINS} -encoding UTF-8 -nowarn -proc:none \
             -cp {{out}} -d {{out}} {{sources}}"
        ))],
        run: words(&format!(
            "java {QUICK_START} {SEEDED_CLOCK} -Xmx{{heap_mb}}m -Dfile.encoding=UTF-8 -Djava.awt.headless=true \
             -Djava.io.tmpdir={{dir}} -cp {{out}}:{{entry_dir}}:{{dir}} {{name}}"
        )),
        readable: paths(
            "/etc/java* /etc/crypto-policies /usr/share/crypto-policies /usr/share/java* /usr/share/tzdb*",
        ),
        crash_markers: list(&[
            "Exception in thread \"",
            "Error: Main method",
            "Error: Could not find or load",
        ]),
        memory_markers: list(&["java.lang.OutOfMemoryError"]),
        lack_markers: list(&[
            " does not exist\nimport ",
            "preview feature",
            "not supported in -source",
            "HeadlessException",
            "UnsatisfiedLinkError",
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
        interpreters: words("ruby"),
        builds: vec![words("ruby --disable-gems -W0 -c {entry}")],
        run: words("ruby -W0 -Eutf-8 -r{out}/seed.rb {entry}"),
        helpers: &[("seed.rb", include_str!("helpers/seed.rb"))],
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
        builds: vec![build(2021), build(2024)],
        run: words("{out}/program"),
        crash_markers: list(&[" panicked at ", "has overflowed its stack"]),
        memory_markers: list(&["memory allocation of "]),
        lack_markers: list(&["can't find crate", "unlinked crate", "undeclared crate", "missing crate"]),
        ..Language::default()
    }
}

fn bash() -> Language {
    Language {
        id: "bash".into(),
        dialect: Dialect::Script,
        extensions: words("sh bash"),
        sample: sample!("doble.sh"),
        interpreters: words("bash sh"),
        builds: vec![words("bash -O extglob -n {entry}")],
        run: words("bash {entry}"),
        crash_markers: list(&[": unbound variable", ": syntax error"]),
        memory_markers: list(&["cannot allocate"]),
        lack_markers: list(&[": command not found"]),
        ..Language::default()
    }
}
