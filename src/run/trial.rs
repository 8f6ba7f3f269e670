//! Proving that a tiny correct program builds and converses here, so that a fault of the machine is
//! never charged to a student.

use std::fs;

use arbitro_base::{Text, text};

use super::folder::{Scratch, forbids_execution};
use super::languages::Language;
use super::{Entropy, NotRunnable, Pause, Runner, Stop, ending};

pub fn try_out(runner: &Runner, language: &Language) -> Result<(), Text> {
    let Some(sample) = language.sample else {
        return Ok(());
    };
    converse(runner, sample).map_err(|cause| {
        let (reason, log) = match cause {
            NotRunnable::Build { reason, log } => (reason, Some(log)),
            NotRunnable::Review { reason, log } => (reason, log),
            NotRunnable::Error(reason) => (reason, None),
        };
        let log = log.unwrap_or_default();
        let quote = log.lines().find(|line| !line.trim().is_empty()).map(|line| format!(" «{}»", line.trim()));
        let (id, quote) = (&language.id, quote.unwrap_or_default());
        let remedy = text!(
            "Revisa su instalación, y `limits` y `languages` en el archivo de la tarea; `arbitro doctor` repite la prueba.",
            "Check its installation, and `limits` and `languages` in the assignment file; `arbitro doctor` repeats the test."
        );
        let fault = text!(
            "En esta máquina no funciona ni un programa correcto en {id}.",
            "Not even a correct program in {id} works on this machine."
        )
        .then(&Text::build(|lang| format!("{}{quote}", reason.get(lang))));
        if forbids_execution() { fault } else { Text::build(|lang| format!("{}\n{}", fault.get(lang), remedy.get(lang))) }
    })
}

/// Each sample reads a number and prints its double.
fn converse(runner: &Runner, (name, code): (&str, &str)) -> Result<(), NotRunnable> {
    let folder = Scratch::new()?;
    fs::write(folder.path().join(name), code)?;
    let program = runner.build_untried(runner.identify(folder.path(), None, &[])?)?;
    let mut session = program.start(Entropy::Seeded(0))?;
    let (mut printed, mut pause) = session.wait()?;
    if pause == Pause::Input {
        session.type_line("21")?;
        (printed, pause) = session.wait()?;
    }
    let log = ending::plain(&printed);
    let reason = match pause {
        Pause::Ended(Stop::Exited(0)) if log.contains("42") => return Ok(()),
        Pause::Ended(stop) => stop.describe(runner.limits()),
        Pause::Input => text!("El programa no responde.", "The program does not answer."),
    };
    Err(NotRunnable::Review {
        reason,
        log: Some(log),
    })
}
