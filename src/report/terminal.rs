//! The report that `grade` prints: what went wrong, then the table, the questions and the summary, which are
//! last so that they stay on the screen.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use arbitro_base::Lang;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::feedback::{Feedback, Role};
use super::tally::Tally;
use super::words::{self, Tone, number};
use crate::results::{Question, Results, Submission, Verdict};
use crate::terminal_text::inert_line;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const PLAIN: Style = Style::new();

/// The class's report, with ANSI styles. Each write is of whole lines.
pub fn terminal(results: &Results, lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    let mut print = |lines: &str| out.write_all(format!("{lines}\n").as_bytes());
    // Someone who grades one program wants to know where any point went.
    let is_alone = results.submissions.len() == 1;
    for entry in results.submissions.entries() {
        // What waits only on questions is told once, with them.
        if is_alone
            || entry.verdict != Verdict::Pass
                && !(entry.verdict == Verdict::Review && entry.has_open_doubts)
        {
            print(&details(&entry.read()?, is_alone, lang).join("\n"))?;
            print("")?;
        }
    }
    table(results, lang)?.try_for_each(|line| print(&line?))?;
    print("")?;
    let open = results.questions()?;
    if !open.is_empty() {
        print(&questions(&open, lang).join("\n"))?;
        print("")?;
    }
    for group in results
        .groups()?
        .iter()
        .filter(|group| group.is_against_solution)
    {
        let mut feedback = Feedback::new(lang);
        feedback.prose(words::AGAINST_SOLUTION.get(lang));
        feedback.group(group);
        let heading = paint(
            style(Tone::Open).bold(),
            lang.pick("¿Está bien tu solución?", "Is your solution right?"),
        );
        print(
            &[heading]
                .into_iter()
                .chain(painted(&feedback))
                .collect::<Vec<_>>()
                .join("\n"),
        )?;
        print("")?;
    }
    let copies = copies(results, lang)?;
    if !copies.is_empty() {
        print(&(copies.join("\n") + "\n"))?;
    }
    print(&summary(results, lang)?.join("\n"))
}

fn details(submission: &Submission, in_full: bool, lang: Lang) -> Vec<String> {
    let mut feedback = Feedback::new(lang);
    if submission.mistakes.is_empty() || !submission.parts.is_empty() || submission.lapsed.is_some()
    {
        feedback.prose(submission.summary.get(lang));
    }
    submission
        .mistakes
        .iter()
        .for_each(|mistake| feedback.mistake(mistake));
    feedback.log(submission.log.as_deref());
    if in_full {
        feedback.wording(&submission.wording);
    }
    if in_full || submission.score.is_none() {
        feedback.notes(&submission.notes);
    }
    feedback.teacher(
        submission.teacher_notice(lang).as_deref(),
        submission.teacher_comment(),
    );
    let heading = format!(
        "{} · {} · {}",
        paint(BOLD, &inert_line(&submission.full_label())),
        paint(
            style(submission.verdict.tone()),
            submission.verdict.label().get(lang)
        ),
        submission.mark_text(lang)
    );
    [heading].into_iter().chain(painted(&feedback)).collect()
}

fn painted(feedback: &Feedback) -> impl Iterator<Item = String> {
    feedback.lines.iter().map(|line| {
        let style = match line.role {
            Role::Title => BOLD,
            Role::Prose => PLAIN,
            Role::Context => DIM,
            Role::Expected => style(Tone::Good),
            Role::Actual => style(Tone::Bad),
        };
        format!("  {}", paint(style, &line.text))
    })
}

fn questions(questions: &[Question], lang: Lang) -> Vec<String> {
    let mut lines = Vec::new();
    for question in questions {
        let heading = format!(
            "{} {}",
            lang.pick("Pregunta", "Question"),
            inert_line(&question.doubt.id)
        );
        lines.push(format!(
            "{} · {}",
            paint(style(Tone::Open).bold(), &heading),
            words::submissions(question.submissions.len(), lang)
        ));
        let mut feedback = Feedback::new(lang);
        feedback.prose(question.doubt.question.get(lang));
        feedback.grounds(question);
        lines.extend(painted(&feedback).chain([String::new()]));
    }
    let mut advice = Feedback::new(lang);
    advice.prose(words::HOW_TO_ANSWER.get(lang));
    lines.extend([
        advice.text(),
        format!("  {}", words::answers_line(questions)),
    ]);
    lines
}

fn copies(results: &Results, lang: Lang) -> io::Result<Vec<String>> {
    const MOST_LISTED: usize = 10;
    let similar = results.similar()?;
    let heading = lang.pick(
        "Posibles copias, que no cambian ninguna nota",
        "Likely copies, which change no mark",
    );
    let heading =
        (!similar.is_empty()).then(|| paint(BOLD, &format!("{heading}: {}", similar.len())));
    let pairs = similar
        .iter()
        .take(MOST_LISTED)
        .map(|pair| format!("  {}", pair.caption(results)));
    Ok(heading.into_iter().chain(pairs).collect())
}

fn table(results: &Results, lang: Lang) -> io::Result<impl Iterator<Item = io::Result<String>>> {
    const MARK_COLUMN: usize = 4;
    let header = lang.pick(
        ["Id", "Nombre", "Archivo", "Resultado", "Nota", "Motivo"],
        ["Id", "Name", "File", "Verdict", "Mark", "Cause"],
    );
    let rows = || {
        let students = results
            .submissions
            .read()
            .map(move |submission| Ok(row(results, &submission?, lang)));
        [io::Result::Ok(header.map(|title| (BOLD, title.to_owned())))]
            .into_iter()
            .chain(students)
    };
    let has_names = results
        .submissions
        .entries()
        .iter()
        .any(|entry| entry.name != entry.id);
    let mut widths = [0; 6];
    for row in rows() {
        for (width, (_, text)) in widths.iter_mut().zip(row?) {
            *width = text.width().max(*width);
        }
    }
    let line = move |row: [(Style, String); 6]| {
        let cells = row
            .iter()
            .enumerate()
            .filter(|&(at, _)| has_names || at != 1)
            .map(|(at, (style, text))| {
                let (text, padding) = (paint(*style, text), " ".repeat(widths[at] - text.width()));
                if at == MARK_COLUMN {
                    padding + &text
                } else {
                    text + &padding
                }
            });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    Ok(rows().map(move |row| row.map(line)))
}

fn row(results: &Results, submission: &Submission, lang: Lang) -> [(Style, String); 6] {
    let mark = submission
        .score
        .map_or("—".to_owned(), |score| number(score, lang));
    let cause = match submission.verdict {
        Verdict::Pass => {
            let wording =
                (!submission.wording.is_empty()).then(|| words::WORDING_DIFFERS.get(lang).into());
            submission
                .unmarked_notice(results, lang)
                .or(wording)
                .unwrap_or_default()
        }
        Verdict::Review if submission.open_doubts().next().is_some() => {
            let ids: BTreeSet<&str> = submission.open_doubts().map(|doubt| &*doubt.id).collect();
            format!(
                "{} {}",
                lang.pick("Pregunta", "Question"),
                Vec::from_iter(ids).join(", ")
            )
        }
        _ => submission.headline(lang),
    };
    let entries = submission
        .programs()
        .iter()
        .filter_map(|program| program.entry.as_deref());
    let mut files: Vec<&str> = entries
        .filter_map(|entry| entry.rsplit('/').next())
        .collect();
    files.dedup();
    [
        (PLAIN, cell(&submission.id, 40)),
        (PLAIN, cell(&submission.name, 28)),
        (DIM, cell(&files.join(", "), 24)),
        (
            style(submission.verdict.tone()),
            submission.verdict.label().get(lang).to_owned(),
        ),
        (
            PLAIN,
            if submission.has_teacher_mark() {
                format!("*{mark}")
            } else {
                mark
            },
        ),
        (PLAIN, cell(&cause, 44)),
    ]
}

fn summary(results: &Results, lang: Lang) -> io::Result<Vec<String>> {
    let tally = Tally::new(results, lang)?;
    let verdicts = tally.verdicts.iter().map(|&(verdict, count)| {
        paint(
            style(verdict.tone()),
            &format!("{}: {count}", verdict.label().get(lang)),
        )
    });
    let total = words::submissions(results.submissions.len(), lang);
    let mut lines = vec![
        paint(BOLD, &format!("{}: {total}", inert_line(results.heading()))),
        verdicts.collect::<Vec<_>>().join(" · "),
    ];
    if results.submissions.len() > 1 {
        if let (Some(mean), Some(median)) = (tally.mean(), tally.median()) {
            let [mean, median, max] =
                [mean, median, results.max_score].map(|value| number(value, lang));
            lines.push(lang.pick(
                format!("Media {mean} y mediana {median}, sobre {max}."),
                format!("Mean {mean} and median {median}, out of {max}."),
            ));
        }
        if let Some((title, count)) = tally.mistakes.first().filter(|(_, count)| *count > 1) {
            let label = lang.pick("Error más común", "Commonest mistake");
            lines.push(format!("{label}: {} ({count}).", inert_line(title)));
        }
    }
    if tally.unmarked > 0 {
        let label = lang.pick(
            "Sin nota (—), a la espera de una persona",
            "With no mark (—), waiting for a person",
        );
        lines.push(paint(
            style(Tone::Open),
            &format!("{label}: {}.", tally.unmarked),
        ));
    }
    if tally.has_teacher_marks {
        lines.push(
            lang.pick(
                "* Nota puesta por el profesor.",
                "* Mark given by the teacher.",
            )
            .to_owned(),
        );
    }
    lines.extend(results.shard_notice(lang));
    lines.push(paint(DIM, &inert_line(&results.provenance(lang))));
    Ok(lines)
}

/// Text on one line and within `width` columns.
fn cell(text: &str, width: usize) -> String {
    let text = inert_line(text).replace('\t', " ");
    if text.width() <= width {
        return text;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Open => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
        Tone::Muted => DIM,
    }
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}
