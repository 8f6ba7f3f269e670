//! The languages whose commands need parts of their installation, and how those are found.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::jvm::{self, QUICK_START};
use super::{list, paths, variables, words};
use crate::run::languages::{Dialect, Language};
use crate::run::toolchain::{Parts, on_path, version_order};

/// The first of `places` that exists under the folder of `tool`, or under one near it.
fn near(tool: &Path, places: &[&str]) -> Option<PathBuf> {
    let folders = tool.ancestors().skip(1).take(3);
    folders
        .flat_map(|folder| places.iter().map(move |place| folder.join(place)))
        .find(|path| path.exists())
}

fn latest_in(folder: &Path) -> Option<PathBuf> {
    folder
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| entry.path())
        .max_by_key(|path| version_order(&path.to_string_lossy()))
}

fn one(name: &'static str, path: impl Into<OsString>) -> (&'static str, Vec<OsString>) {
    (name, vec![path.into()])
}

pub fn kotlin() -> Language {
    fn parts(kotlinc: &Path) -> Option<Parts> {
        let jar = near(
            kotlinc,
            &[
                "lib/kotlin-compiler.jar",
                "libexec/kotlin/lib/kotlin-compiler.jar",
                "libexec/lib/kotlin-compiler.jar",
            ],
        )?;
        let home = jar.parent()?.parent()?.to_owned();
        Some(Parts {
            words: vec![one("kotlin", &home)],
            readable: vec![home],
        })
    }
    let java = jvm::java();
    Language {
        id: "kotlin".into(),
        dialect: Dialect::Kotlin,
        extensions: words("kt"),
        sample: sample!("doble.kt"),
        installation: Some(("kotlinc", parts)),
        // Without its script, which needs a shell's environment.
        builds: vec![words(&format!(
            "java {QUICK_START} -Xmx1g -Djava.io.tmpdir={{dir}} -cp {{kotlin}}/lib/kotlin-compiler.jar \
             org.jetbrains.kotlin.cli.jvm.K2JVMCompiler -kotlin-home {{kotlin}} -nowarn -no-reflect -include-runtime \
             -d {{out}}/program.jar {{sources}}"
        ))],
        run: words(&format!("{} -jar {{out}}/program.jar", jvm::start())),
        lack_markers: list(&[
            "'.\nimport ",
            "at java.desktop/",
            "UnsatisfiedLinkError",
            "only available since",
        ]),
        how_to_install: "micromamba install -c conda-forge kotlin",
        ..java
    }
}

/// With the .NET SDK where there is one, since Mono's compiler stops at C# 7.
pub fn csharp() -> Language {
    fn parts(dotnet: &Path) -> Option<Parts> {
        let home = dotnet.parent()?;
        let compiler = latest_in(&home.join("sdk"))?.join("Roslyn/bincore/csc.dll");
        let library =
            latest_in(&latest_in(&home.join("packs/Microsoft.NETCore.App.Ref"))?.join("ref"))?;
        let files = library.read_dir().ok()?.flatten().map(|entry| entry.path());
        let references = files.filter(|path| path.extension().is_some_and(|kind| kind == "dll"));
        let references = references
            .map(|path| format!("-r:{}", path.display()).into())
            .collect();
        let libraries = home
            .parent()
            .filter(|folder| folder.ends_with("lib"))
            .unwrap_or(home);
        Some(Parts {
            words: vec![one("csc", compiler), ("references", references)],
            readable: vec![libraries.into()],
        })
    }
    let either = Language {
        id: "csharp".into(),
        dialect: Dialect::CSharp,
        extensions: words("cs"),
        sample: sample!("Doble.cs"),
        crash_markers: list(&[
            "Unhandled exception.",
            "Unhandled Exception:",
            "Stack overflow.",
        ]),
        memory_markers: list(&["OutOfMemoryException", "Out of memory."]),
        lack_markers: list(&[
            "error CS0234",
            "error CS0117",
            "PlatformNotSupportedException",
            "DllNotFoundException",
            "EntryPointNotFoundException",
        ]),
        how_to_install: "apt install dotnet-sdk-10.0 (or mono-mcs, for C# 7)",
        sleeps_for_real: true,
        ..Language::default()
    };
    let has_sdk = on_path("dotnet")
        .flat_map(|path| path.canonicalize())
        .any(|dotnet| parts(&dotnet).is_some());
    if !has_sdk && on_path("mcs").next().is_some() {
        return Language {
            builds: vec![words(
                "mcs -warn:0 -codepage:utf8 -out:{out}/program.exe {sources}",
            )],
            run: words("mono {out}/program.exe"),
            readable: paths("/etc/mono"),
            environment: variables(&[("MONO_DISABLE_SHARED_AREA", "1"), ("TERM", "dumb")]),
            ..either
        };
    }
    Language {
        installation: Some(("dotnet", parts)),
        builds: vec![words(
            "dotnet {csc} -nologo -warn:0 -langversion:latest -nullable:annotations -out:{out}/program.dll {references} \
             {sources} {out}/usings.cs",
        )],
        run: words("dotnet {out}/program.dll"),
        helpers: &[helper!("usings.cs"), helper!("program.runtimeconfig.json")],
        environment: variables(&[
            ("DOTNET_EnableDiagnostics", "0"),
            ("DOTNET_EnableWriteXorExecute", "0"),
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
            ("DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY", "0"),
            ("DOTNET_gcServer", "0"),
            ("DOTNET_GCHeapHardLimit", "0x20000000"),
        ]),
        ..either
    }
}

pub fn go() -> Language {
    /// `go build` would compile the standard library again for each student, as it may write no shared cache.
    /// So the usual packages are compiled once, outside the sandbox, and only the compiler and linker run inside.
    fn parts(go: &Path) -> Option<Parts> {
        const PACKAGES: &str = "bufio bytes cmp container/list crypto/rand encoding/json errors flag fmt io io/ioutil log maps \
            math math/big math/rand math/rand/v2 os os/exec os/signal reflect regexp runtime slices sort strconv strings sync \
            time unicode unicode/utf8";
        let ask = |question: &str, more: &[&str]| {
            let mut command = Command::new(go);
            let output = command
                .args(question.split_whitespace())
                .args(more)
                .current_dir("/")
                .env("CGO_ENABLED", "0")
                .output();
            output
                .ok()
                .filter(|output| output.status.success())
                .and_then(|output| String::from_utf8(output.stdout).ok())
        };
        let tools = PathBuf::from(ask("env GOTOOLDIR", &[])?.trim());
        let format = ["-f", "{{if .Export}}{{.ImportPath}}={{.Export}}{{end}}"];
        let listing = ask(
            "list -e -export -deps",
            &[
                &format[..],
                &PACKAGES.split_whitespace().collect::<Vec<_>>(),
            ]
            .concat(),
        )?;
        let archives = listing
            .lines()
            .filter_map(|line| Some(line.split_once('=')?.1.into()));
        let readable = archives.chain([tools.clone()]).collect();
        Some(Parts {
            words: vec![
                one("tools", tools),
                ("packages", listing.lines().map(Into::into).collect()),
            ],
            readable,
        })
    }
    Language {
        id: "go".into(),
        dialect: Dialect::Go,
        extensions: words("go"),
        sample: sample!("doble.go"),
        installation: Some(("go", parts)),
        builds: vec![words(
            "bash {out}/go.sh {tools} {out} {packages} -- {sources}",
        )],
        run: words("{out}/program"),
        helpers: &[helper!("go.sh")],
        crash_markers: list(&["panic: ", "fatal error: "]),
        memory_markers: list(&["out of memory"]),
        lack_markers: list(&["could not import", "can't find import", "requires go1."]),
        how_to_install: "apt install golang-go",
        sleeps_for_real: true,
        ..Language::default()
    }
}

pub fn pseint() -> Language {
    fn parts(pseint: &Path) -> Option<Parts> {
        let profile = near(
            pseint,
            &["perfiles/Flexible", "share/pseint/perfiles/Flexible"],
        )?;
        Some(Parts {
            words: vec![one("profile", &profile)],
            readable: vec![profile],
        })
    }
    const START: &str = "pseint {entry} --nouser --profile={profile}";
    Language {
        id: "pseint".into(),
        dialect: Dialect::PSeInt,
        extensions: words("psc"),
        sample: sample!("doble.psc"),
        installation: Some(("pseint", parts)),
        builds: vec![words(&format!("{START} --norun"))],
        run: words(&format!("{START} --seed={{seed}}")),
        crash_markers: list(&["): ERROR "]),
        exits_well_on_errors: true,
        how_to_install: "pseint.sourceforge.net; then put its `bin` on the PATH",
        ..Language::default()
    }
}
