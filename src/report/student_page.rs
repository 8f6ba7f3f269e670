//! The page that one student receives.

use arbitro_base::Lang;
use askama::Template;

use super::comparison::{Comparison, LEGEND, Span, excerpt, log_excerpt, marked};
use super::disclosure::Disclosed;
use super::html::{Frame, prose, render};
use super::words::{AWAITS_TEACHER, NO_MARK, NOTHING, UNREACHED, number, out_of};
use crate::results::{Contrast, MarkStatus, Mistake, Results, Step, Submission};
use crate::terminal_text::{inert, inert_line};

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    frame: Frame,
    lang: Lang,
    assignment: String,
    submission: &'a Disclosed<'a>,
    criteria: Vec<CriterionRow>,
    mistakes: Vec<MistakeSection<'a>>,
    wording: Turns,
    log: Option<String>,
}

struct CriterionRow {
    title: String,
    status: MarkStatus,
    points: String,
}

struct MistakeSection<'a> {
    mistake: &'a Mistake,
    criterion: Option<&'a str>,
    turns: Turns,
}

#[derive(Default)]
struct Turns {
    rows: Vec<Turn>,
    needs_legend: bool,
}

struct Turn {
    typed: Option<String>,
    /// None where it cannot be known.
    expected: Option<Vec<Span>>,
    actual: Vec<Span>,
    wrong: bool,
    in_words: Option<Contrast>,
}

/// A self-contained page with nothing of a classmate or of a hidden game.
pub fn student_page(results: &Results, submission: &Submission, lang: Lang) -> String {
    let submission = &Disclosed::new(results, submission, lang);
    let assignment = inert_line(results.heading());
    let title = format!("{} · {assignment}", inert_line(submission.name));
    // The seed is left out, since it would let a student work out the generated games.
    let provenance = format!("arbitro {}", results.version);
    let criteria = results.criteria.iter().filter_map(|criterion| {
        let mark = submission.mark_for(criterion)?;
        let points = out_of(mark.points, criterion.max_points, lang);
        Some(CriterionRow { title: criterion.title.get(lang).to_owned(), status: mark.status, points })
    });
    let mut wording = Turns::default();
    for difference in submission.wording {
        wording.compare(None, &difference.expected, difference.actual.as_deref().unwrap_or_default(), false);
    }
    render(&StudentPage {
        frame: Frame::new(lang, title, provenance, include_str!("templates/student.css"), None),
        lang,
        assignment,
        submission,
        criteria: criteria.collect(),
        mistakes: submission.mistakes.iter().map(|mistake| section(results, mistake, lang)).collect(),
        wording,
        log: submission.log.map(log_excerpt).filter(|log| !log.is_empty()),
    })
}

fn section<'a>(results: &'a Results, mistake: &'a Mistake, lang: Lang) -> MistakeSection<'a> {
    let criterion =
        results.criteria.iter().find(|criterion| mistake.criterion.as_ref() == Some(&criterion.id));
    let mut turns = Turns::default();
    mistake.proof.iter().flat_map(|proof| &proof.steps).for_each(|step| turns.add(step));
    MistakeSection { mistake, criterion: criterion.map(|criterion| criterion.title.get(lang)), turns }
}

impl Turn {
    /// As where a program crashes. "(nothing)" on both sides would read as agreement.
    fn is_silent(&self) -> bool {
        self.in_words.is_some() || self.actual.is_empty() && self.expected.as_ref().is_some_and(Vec::is_empty)
    }
}

impl Turns {
    fn add(&mut self, step: &Step) {
        let typed = step.typed.as_deref().map(excerpt);
        let is_marked = step.expected_mark.or(step.actual_mark).is_some() || step.in_words.is_some();
        match step.expected.as_deref() {
            Some(expected) if step.wrong && !is_marked => self.compare(typed, expected, &step.actual, true),
            None | Some("") if typed.is_none() && step.actual.is_empty() && !step.wrong => {}
            expected => {
                let (expected, actual) = (
                    expected.map(|expected| marked(expected, step.expected_mark)),
                    marked(&step.actual, step.actual_mark),
                );
                self.rows.push(Turn {
                    typed,
                    expected,
                    actual,
                    wrong: step.wrong,
                    in_words: step.in_words.clone(),
                });
            }
        }
    }

    fn compare(&mut self, typed: Option<String>, expected: &str, actual: &str, wrong: bool) {
        let comparison = Comparison::new(expected, actual);
        let (expected, actual) = comparison.spans();
        self.needs_legend |= comparison.needs_legend;
        self.rows.push(Turn { typed, expected: Some(expected), actual, wrong, in_words: None });
    }
}
