//! `arbitro doctor`.

use std::fmt::Write;
use std::path::PathBuf;

use arbitro_base::Lang;

use super::TextOrJson;
use super::console::{Console, Exit, Outcome};
use crate::assignment::Assignment;
use crate::run::{self, Languages, Waiting};
use crate::terminal_text::inert_line;

/// Try each toolchain on a correct program, and show the isolation that this machine has
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro doctor
  arbitro doctor tarea.yaml --format json")]
pub struct Doctor {
    /// An assignment file, to check its own languages too
    assignment: Option<PathBuf>,
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl Doctor {
    pub fn run(&self, console: &Console) -> Outcome {
        let assignment = self
            .assignment
            .as_deref()
            .map(|path| Assignment::open(path, None, &[]))
            .transpose()?;
        let (overrides, limits) = assignment
            .map(|assignment| (assignment.languages, assignment.limits))
            .unwrap_or_default();
        let doctor = run::doctor(&Languages::with_overrides(&overrides)?, limits);
        match self.format {
            TextOrJson::Json => {
                console.write(serde_json::to_string_pretty(&doctor).unwrap_or_default() + "\n")?
            }
            TextOrJson::Text => console.show(&describe(&doctor, console.lang))?,
        }
        Ok(if doctor.is_sound() {
            Exit::Done
        } else {
            Exit::JudgeFailed
        })
    }
}

fn describe(doctor: &run::Doctor, lang: Lang) -> String {
    let bold = anstyle::Style::new().bold();
    let mut text = format!("{bold}{}{bold:#}\n", lang.pick("Lenguajes", "Toolchains"));
    let row = |text: &mut String, is_on: bool, name: &str, detail: &str| {
        let (colour, word) = if is_on {
            (anstyle::AnsiColor::Green, lang.pick("sí", "yes"))
        } else {
            (anstyle::AnsiColor::Red, "no")
        };
        let style = colour.on_default();
        let _ = writeln!(
            text,
            "  {style}{word:<3}{style:#}  {:<11} {}",
            inert_line(name),
            inert_line(detail)
        );
    };
    for toolchain in &doctor.toolchains {
        let detail = match (&toolchain.path, &toolchain.missing) {
            (Some(path), None) => {
                format!(
                    "{} ({})",
                    toolchain.version.as_deref().unwrap_or_default(),
                    path.display()
                )
            }
            (_, missing) => {
                let how = toolchain
                    .install
                    .map(|how| format!(": {how}"))
                    .unwrap_or_default();
                format!(
                    "{} `{}`{how}",
                    lang.pick("falta", "needs"),
                    missing.as_deref().unwrap_or_default()
                )
            }
        };
        let works = toolchain.missing.is_none() && toolchain.fault.is_none();
        let detail = toolchain
            .fault
            .as_ref()
            .map_or(&*detail, |fault| fault.get(lang));
        row(&mut text, works, &toolchain.language, detail);
    }
    let _ = writeln!(
        text,
        "{bold}{}{bold:#}",
        lang.pick("Aislamiento", "Isolation")
    );
    doctor
        .layers
        .iter()
        .for_each(|layer| row(&mut text, layer.on, layer.name, layer.reason.get(lang)));
    if let Some(waiting) = doctor.waiting {
        let how = match waiting {
            Waiting::Exact => lang.pick(
                "El núcleo dice cuándo un programa espera entrada.",
                "The kernel says when a program waits for input.",
            ),
            Waiting::QuietPeriod => lang.pick(
                "/proc no dice cuándo un programa espera entrada: se usa un rato de silencio.",
                "/proc cannot say when a program waits for input: a quiet period is used.",
            ),
        };
        let _ = writeln!(text, "{bold}{}{bold:#}", lang.pick("Diálogo", "Dialogue"));
        row(
            &mut text,
            waiting == Waiting::Exact,
            lang.pick("espera", "waiting"),
            how,
        );
        let seeds = lang.pick(
            "El azar y el reloj de los programas salen de --seed.",
            "Programs' randomness and clock come from --seed.",
        );
        row(
            &mut text,
            doctor.seeded_entropy,
            lang.pick("semilla", "seed"),
            seeds,
        );
    }
    let conclusion = match &doctor.unavailable {
        Some(why) => why.get(lang),
        None if !doctor.is_sound() => lang.pick(
            "Algún lenguaje instalado no funciona: sus programas se quedarían sin nota.",
            "Some installed language does not work: its programs would get no mark.",
        ),
        None if doctor.confined => lang.pick("Listo para corregir.", "Ready to grade."),
        None => lang.pick(
            "Los programas no se pueden aislar: `grade` exige --no-sandbox.",
            "Programs cannot be isolated: `grade` needs --no-sandbox.",
        ),
    };
    text + conclusion + "\n"
}
