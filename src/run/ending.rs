//! Names the cause of a program's death from its exit status and its last words.

use arbitro_base::{Phrase, Text, text};

use super::languages::Language;
use super::program::Recipe;
use super::{Limits, Stop};

const LONGEST_QUOTE: usize = 200;

/// `output` is what the program printed in its last turn.
pub fn after_exit(code: i32, output: &str, recipe: &Recipe) -> Stop {
    let language = &recipe.language;
    if code == 0 && !hides_error(output, language) {
        return Stop::Exited(0);
    }
    named_failure(output, recipe).unwrap_or_else(|| match error_line(output, language) {
        Some(line) => Stop::Crashed {
            cause: text!(
                "El programa murió por un error sin capturar: {line}",
                "The program died of an uncaught error: {line}"
            ),
        },
        None => Stop::Exited(code),
    })
}

pub fn after_signal(signal: i32, output: &str, recipe: &Recipe) -> Stop {
    let language = &recipe.language;
    named_failure(output, recipe).unwrap_or_else(|| {
        let meaning = match signal {
            4 | 5 => Phrase("instrucción ilegal", "illegal instruction"),
            6 => Phrase("abortado", "aborted"),
            7 | 11 => Phrase(
                "acceso inválido a memoria o recursión sin fin",
                "invalid memory access or endless recursion",
            ),
            8 => Phrase(
                "error aritmético, como dividir por cero",
                "arithmetic error, such as division by zero",
            ),
            _ => Phrase("interrumpido", "killed"),
        };
        let detail = error_line(output, language)
            .map(|line| format!(" {line}"))
            .unwrap_or_default();
        let cause = Text::build(|lang| {
            let opening = lang.pick(
                "El programa murió por la señal",
                "The program died of signal",
            );
            format!("{opening} {signal} ({}).{detail}", meaning.get(lang))
        });
        Stop::Crashed { cause }
    })
}

/// Whether a run that ended with exit code 0 failed all the same.
pub fn hides_error(output: &str, language: &Language) -> bool {
    language.exits_well_on_errors && marked_line(output, &language.crash_markers).is_some()
}

/// A pause that cannot be skipped may well have an end.
pub fn after_long_pause(limits: &Limits) -> Stop {
    let seconds = limits.wait_seconds;
    let cause = text!(
        "El programa hace pausas de más de {seconds} s, que en este lenguaje no se pueden saltar.\nSube `wait_seconds` en `limits`.",
        "The program pauses for more than {seconds} s, which cannot be skipped in this language.\nRaise `wait_seconds` under `limits`."
    );
    Stop::Lacks { cause }
}

fn named_failure(output: &str, recipe: &Recipe) -> Option<Stop> {
    let language = &recipe.language;
    // Python also prints the errors that were handled on the way, before the one that was not.
    let crash = language
        .crash_markers
        .iter()
        .filter_map(|marker| output.rfind(marker))
        .min();
    let last_words = if language.dialect.is_python() {
        &output[crash.unwrap_or(0)..]
    } else {
        output
    };
    if marked_line(last_words, &language.memory_markers).is_some() {
        Some(Stop::Memory)
    } else if crash.is_some() && last_words.contains("File too large") {
        Some(Stop::FileSize)
    } else {
        recipe
            .own_names
            .in_run(last_words, language)
            .map(|line| Stop::Lacks { cause: lack(&line) })
    }
}

/// The end of a program that failed after the sandbox kept it from something, if this is one.
pub fn after_refusal(output: &str, was_refused: bool) -> Option<Stop> {
    let signs = [
        "Permission denied",
        "Operation not permitted",
        "EACCES",
        "EPERM",
        "AccessDeniedException",
    ];
    let line = marked_line(output, &signs.map(String::from)).map(|line| format!(": {line}"));
    let line = line.or(was_refused.then(|| ".".into()))?;
    let cause = text!(
        "El programa falla tras intentar algo que aquí está prohibido, como usar la red o un archivo de fuera de su carpeta{line}",
        "The program fails after trying something that is forbidden here, such as using the network or a file outside its folder{line}"
    );
    Some(Stop::Lacks { cause })
}

pub fn lack(line: &str) -> Text {
    text!(
        "El programa necesita algo que esta máquina no tiene (un paquete, una versión más nueva, una pantalla o Windows): {line}",
        "The program needs something that this machine lacks (a package, a newer version, a display or Windows): {line}"
    )
}

/// The line that best names an uncaught error, if there was one.
fn error_line(output: &str, language: &Language) -> Option<String> {
    let marked = marked_line(output, &language.crash_markers)?;
    let names_error = |line: &&str| {
        let name = line.split([':', ' ']).next().unwrap_or_default();
        name.ends_with("Error") && name != "Error" || line.trim_start().starts_with("what():")
    };
    let named = if language.dialect.is_python() {
        output.lines().rfind(|line| !line.trim().is_empty())
    } else {
        output
            .lines()
            .rfind(names_error)
            .or_else(|| output.lines().rfind(|line| line.starts_with("Error: ")))
    };
    Some(named.map_or(marked, quote))
}

/// The first line in which one of the markers begins.
pub fn marked_line(output: &str, markers: &[String]) -> Option<String> {
    let at = markers
        .iter()
        .filter_map(|marker| output.find(marker))
        .min()?;
    let start = output[..at].rfind('\n').map_or(0, |end| end + 1);
    output[start..].lines().next().map(quote)
}

/// Terminal output without colours or other escape codes.
pub fn plain(output: &[u8]) -> String {
    crate::terminal_text::without_escapes(&String::from_utf8_lossy(output))
}

pub fn quote(line: &str) -> String {
    line.trim()
        .chars()
        .filter(|letter| !letter.is_control())
        .take(LONGEST_QUOTE)
        .collect()
}

/// Whether text holds the report of an uncaught error, in any language.
pub fn shows_traceback(text: &str) -> bool {
    const OPENINGS: &[&str] = &[
        "Traceback (most recent call last)",
        "Exception in thread \"",
        "terminate called ",
        "Unhandled exception. ",
        "Unhandled Exception:",
        "Segmentation fault",
        "(core dumped)",
        "*** stack smashing detected",
        " panicked at ",
        "has overflowed its stack",
        "(node:internal/",
    ];
    let is_ruby_frame = |line: &str| line.contains(".rb:") && line.contains(":in ");
    OPENINGS.iter().any(|opening| text.contains(opening)) || text.lines().any(is_ruby_frame)
}
