//! Java, and what other languages on its virtual machine share with it.

use std::path::Path;

use super::{list, paths, words};
use crate::run::languages::{Dialect, Language};

pub const QUICK_START: &str =
    "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xshare:auto -Xms16m";

/// The command that starts a game, but for what to run.
pub fn start() -> String {
    // Compiled code would read the JVM's own clock, and not the seeded one.
    const SEEDED_CLOCK: &str =
        "-XX:+UnlockDiagnosticVMOptions -XX:DisableIntrinsic=_nanoTime,_currentTimeMillis";
    format!(
        "java {QUICK_START} {SEEDED_CLOCK} -Xmx{{heap_mb}}m -Dfile.encoding=UTF-8 -Djava.awt.headless=true \
         -Djava.io.tmpdir={{dir}}"
    )
}

/// The commands that list the classes which `WarmUp.java` loads, and archive them.
pub fn archive_classes() -> [Vec<String>; 3] {
    [
        format!("javac {} -encoding UTF-8 -nowarn -proc:none -d {{out}} {{out}}/WarmUp.java", QUICK_START.replace("-X", "-J-X")),
        format!("{} -XX:DumpLoadedClassList={{out}}/classes -cp {{out}} WarmUp", start()),
        "java -XX:+UseG1GC -Xmx{heap_mb}m -Xshare:dump -XX:SharedClassListFile={out}/classes -XX:SharedArchiveFile={out}/made".into(),
    ]
    .map(|command| words(&command))
}

/// Changes a command from `start` to use an archive. Before Java 19, only G1 can load the objects in it.
pub fn start_from(command: &mut Vec<String>, archive: &Path) {
    let options = words("-XX:+UseG1GC -XX:ParallelGCThreads=1 -XX:ConcGCThreads=1 -Xlog:disable");
    command.retain(|word| word != "-XX:+UseSerialGC");
    command.splice(
        1..1,
        options
            .into_iter()
            .chain([format!("-XX:SharedArchiveFile={}", archive.display())]),
    );
}

pub fn java() -> Language {
    // Joins strings as Java 8 did. The newer way generates code in each run, which outlasts a game.
    const PLAIN_JOINS: &str = "-XDstringConcat=inline";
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
            "{} -cp {{out}}:{{entry_dir}}:{{dir}} {{name}}",
            start()
        )),
        how_to_install: "apt install default-jdk-headless",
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
            "as of release",
            " is not visible",
            "InaccessibleObjectException",
            "at java.desktop/",
            "UnsatisfiedLinkError",
        ]),
        ..Language::default()
    }
}
