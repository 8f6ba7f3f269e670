//! The results of `check` as text, JSON and JUnit.

use std::fmt::Write;

use annotate_snippets::Level;
use arbitro_base::Lang;
use serde::Serialize;

use super::{Checked, Remark, Verdict};
use crate::problem::annotated;
use crate::report;
use crate::terminal_text::inert_line;

fn label(checked: &Checked) -> String {
    checked.name.as_ref().map_or_else(
        || checked.source.clone(),
        |name| format!("{} {name}", checked.source),
    )
}

fn remark(checked: &Checked, remark: &Remark, level: Level<'_>, lang: Lang) -> String {
    let has_line = !remark.at.text.is_empty();
    let source = remark.source.as_deref().unwrap_or(&checked.source);
    let source = if has_line {
        source.into()
    } else {
        format!("{source}:{}", remark.at.line)
    };
    let excerpts: Vec<_> = has_line
        .then_some(&remark.at)
        .into_iter()
        .chain(&remark.conflicts)
        .collect();
    annotated(
        level,
        remark.message.get(lang),
        Some(&source),
        &excerpts,
        lang.pick("contradice esta respuesta", "it contradicts this answer"),
    )
}

/// The findings of a game, each with its line underlined.
pub fn findings(checked: &Checked, lang: Lang) -> String {
    checked
        .findings
        .iter()
        .map(|finding| remark(checked, finding, Level::ERROR, lang))
        .collect()
}

/// A line with the verdict and, unless it is unreadable, the findings. `in_full` adds the notes.
pub fn text(checked: &Checked, lang: Lang, in_full: bool, text: &mut String) {
    let (colour, word) = match checked.verdict {
        Verdict::Pass => (anstyle::AnsiColor::Green, lang.pick("bien", "pass")),
        Verdict::Wrong => (anstyle::AnsiColor::Red, lang.pick("mal", "wrong")),
        Verdict::Unreadable => (
            anstyle::AnsiColor::Yellow,
            lang.pick("ilegible", "unreadable"),
        ),
    };
    let style = colour.on_default().bold();
    let _ = write!(
        text,
        "{style}{word:<10}{style:#} {}",
        inert_line(&label(checked))
    );
    let _ = match (checked.game, checked.notes.len()) {
        (None, _) => writeln!(text),
        (Some(game), 0) => writeln!(text, " ({game})"),
        (Some(game), 1) => writeln!(text, " ({game}, 1 {})", lang.pick("nota", "note")),
        (Some(game), notes) => writeln!(text, " ({game}, {notes} {})", lang.pick("notas", "notes")),
    };
    if checked.verdict == Verdict::Wrong {
        text.push_str(&findings(checked, lang));
    }
    for fault in &checked.faults {
        let _ = writeln!(
            text,
            "{} `{}`: {} {}",
            lang.pick("Encaja con el fallo", "This fits the fault"),
            fault.id,
            fault.explanation.get(lang),
            fault.hint.get(lang)
        );
    }
    if !in_full {
        return;
    }
    text.extend(checked.notes.iter().map(|note| {
        remark(
            checked,
            note,
            Level::NOTE.with_name(lang.pick("nota", "note")),
            lang,
        )
    }));
    if !checked.candidates.is_empty() {
        let counts: Vec<String> = checked
            .candidates
            .iter()
            .take(30)
            .map(usize::to_string)
            .collect();
        let _ = writeln!(
            text,
            "{}: {}",
            lang.pick("Secretos posibles", "Possible secrets"),
            counts.join(", ")
        );
    }
}

#[derive(Serialize)]
struct JsonRemark<'a> {
    line: usize,
    column: usize,
    message: &'a str,
    text: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    conflicts: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
}

#[derive(Serialize)]
struct Json<'a> {
    source: &'a str,
    name: Option<&'a str>,
    game: Option<&'a str>,
    verdict: Verdict,
    findings: Vec<JsonRemark<'a>>,
    notes: Vec<JsonRemark<'a>>,
    faults: Vec<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    candidates: &'a [usize],
}

fn json_remarks(remarks: &[Remark], lang: Lang) -> Vec<JsonRemark<'_>> {
    let remarks = remarks.iter().map(|remark| JsonRemark {
        line: remark.at.line,
        column: remark.at.column(),
        message: remark.message.get(lang),
        text: &remark.at.text,
        conflicts: remark
            .conflicts
            .iter()
            .map(|conflict| conflict.line)
            .collect(),
        source: remark.source.as_deref(),
    });
    remarks.collect()
}

pub fn json(checked: &Checked, lang: Lang, text: &mut String) {
    let line = Json {
        source: &checked.source,
        name: checked.name.as_deref(),
        game: checked.game,
        verdict: checked.verdict,
        findings: json_remarks(&checked.findings, lang),
        notes: json_remarks(&checked.notes, lang),
        faults: checked.faults.iter().map(|fault| fault.id).collect(),
        candidates: &checked.candidates,
    };
    text.extend(serde_json::to_string(&line));
    text.push('\n');
}

pub fn junit_case(checked: &Checked, lang: Lang) -> report::Case {
    let problem = checked.findings.first().map(|first| report::Problem {
        is_error: checked.verdict == Verdict::Unreadable,
        message: format!(
            "{} {}: {}",
            lang.pick("Línea", "Line"),
            first.at.line,
            first.message.get(lang).lines().next().unwrap_or_default()
        ),
        detail: crate::terminal_text::without_escapes(&findings(checked, lang)),
    });
    report::Case {
        name: label(checked),
        classname: checked.game.unwrap_or("arbitro").into(),
        problem,
    }
}
