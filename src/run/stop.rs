//! The ways in which a program pauses, stops, or never gets to run.

use std::io;

use arbitro_base::{Text, text};

use super::Limits;

/// Why a program has nothing more to print for now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It waits for something to be typed.
    Input,
    Ended(Stop),
}

/// How a program ended. A `cause` is a whole sentence, and may quote the program's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Of its own accord, with any exit code.
    Exited(i32),
    /// By a signal or an uncaught error.
    Crashed {
        cause: Text,
    },
    CannotStart {
        cause: Text,
    },
    /// For want of a package, a display, Windows or something that the sandbox forbids.
    Lacks {
        cause: Text,
    },
    Looping,
    Sleeping,
    Flood,
    FileSize,
    Memory,
    Processes,
}

impl Stop {
    /// Whether it is a limit that takes a while to reach.
    pub fn is_slow(&self) -> bool {
        matches!(
            self,
            Stop::Looping | Stop::Sleeping | Stop::Memory | Stop::Processes | Stop::FileSize
        )
    }

    pub fn describe(&self, limits: &Limits) -> Text {
        let Limits {
            cpu_seconds,
            wait_seconds,
            memory_mb,
            output_kb,
            file_mb,
            processes,
            ..
        } = limits;
        match self {
            Stop::Exited(0) => text!("El programa terminó.", "The program ended."),
            Stop::Exited(code) => {
                text!(
                    "El programa terminó con el código {code}.",
                    "The program ended with exit code {code}."
                )
            }
            Stop::Crashed { cause } | Stop::CannotStart { cause } | Stop::Lacks { cause } => {
                cause.clone()
            }
            Stop::Looping => text!(
                "El programa se quedó en un bucle: gastó más de {cpu_seconds} s de procesador.",
                "The program was looping: it used more than {cpu_seconds} s of processor time."
            ),
            Stop::Sleeping => text!(
                "El programa se quedó dormido: más de {wait_seconds} s sin pedir datos ni terminar.",
                "The program was sleeping: more than {wait_seconds} s without asking for input or ending."
            ),
            Stop::Flood => text!(
                "El programa imprimía sin parar: más de {output_kb} KB en una partida.",
                "The program was printing without end: more than {output_kb} KB in one game."
            ),
            Stop::FileSize => text!(
                "El programa escribió más de {file_mb} MB en archivos.",
                "The program wrote more than {file_mb} MB to files."
            ),
            Stop::Memory => text!(
                "El programa se quedó sin memoria: el límite es de {memory_mb} MB.",
                "The program ran out of memory: the limit is {memory_mb} MB."
            ),
            Stop::Processes => text!(
                "El programa abrió más de {processes} procesos o hilos.",
                "The program started more than {processes} processes or threads."
            ),
        }
    }
}

/// Why a submission gives no program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotRunnable {
    /// The student's code is at fault.
    Build { reason: Text, log: String },
    /// It may be right, but this machine cannot tell.
    Review { reason: Text, log: Option<String> },
    /// The judge failed.
    Error(Text),
}

impl NotRunnable {
    pub(super) fn review(reason: Text) -> NotRunnable {
        NotRunnable::Review { reason, log: None }
    }
}

impl From<io::Error> for NotRunnable {
    fn from(error: io::Error) -> NotRunnable {
        let failed = text!(
            "No se pudo preparar el programa: {error}.",
            "The program could not be prepared: {error}."
        );
        NotRunnable::Error(with_remedy(failed, &error))
    }
}

/// Adds what to do about an error of the judge's own, where that is known.
pub(super) fn with_remedy(message: Text, error: &io::Error) -> Text {
    use io::ErrorKind::{
        NotFound, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull,
    };
    let folder = std::env::temp_dir();
    let is_of_the_folder = match error.kind() {
        StorageFull | QuotaExceeded | ReadOnlyFilesystem => true,
        kind => kind == NotFound && !folder.is_dir(),
    };
    let folder = folder.display();
    if error.kind() == PermissionDenied && super::folder::forbids_execution() {
        return message.then(&text!(
            "En `{folder}` no se puede ejecutar nada (noexec): apunta TMPDIR a otra carpeta y repite la orden.",
            "Nothing can be executed in `{folder}` (noexec): set TMPDIR to another folder, and run the command again."
        ));
    }
    if !is_of_the_folder {
        return message;
    }
    message.then(&text!(
        "Haz sitio en `{folder}` o apunta TMPDIR a otra carpeta, y repite la orden.",
        "Make room in `{folder}` or set TMPDIR to another folder, and run the command again."
    ))
}
