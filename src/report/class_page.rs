//! The teacher's page: who needs a person, how the class did, and a row for each student.

use std::io::{self, Write};

use arbitro_base::Lang;
use askama::Template;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::feedback::Feedback;
use super::html::{Frame, prose};
use super::tally::{BANDS, Tally};
use super::words::{self, NO_MARK, number};
use crate::file_name::page_path;
use crate::results::{Entry, Group, MarkStatus, Question, Results, Submission, Verdict};
use crate::terminal_text::inert_line;

const MISTAKES_CHARTED: usize = 8;
/// Beyond this the list would bury the page, and the table has them all at its top.
const PENDING_LISTED: usize = 12;

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    frame: Frame,
    lang: Lang,
    results: &'a Results,
    tally: Tally,
    spread: Vec<Bar>,
    mistakes: Vec<Bar>,
    /// Those with no mark first, then by name.
    students: Vec<&'a Entry>,
    questions: Vec<Question>,
    groups: Vec<Group>,
    /// How many have no mark, and no question that would give them one.
    unasked: usize,
    /// The first of those.
    pending: Vec<Submission>,
}

struct Bar {
    label: String,
    count: usize,
    /// Of the longest bar.
    percent: usize,
}

/// A self-contained page that links to the students' pages.
pub fn class_page(results: &Results, lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    let tally = Tally::new(results, lang)?;
    let edge = |band: usize| number(results.max_score * band as f64 / BANDS as f64, lang);
    let spread = tally.spread(results.max_score).into_iter().enumerate();
    let spread =
        bars(spread.map(|(band, count)| (format!("{}–\u{200b}{}", edge(band), edge(band + 1)), count)));
    let mistakes =
        bars(tally.mistakes.iter().take(MISTAKES_CHARTED).map(|(title, count)| (inert_line(title), *count)));
    let mut students: Vec<&Entry> = results.submissions.entries().iter().collect();
    students.sort_by_cached_key(|student| {
        let unaccented: String = student.name.nfd().filter(|&c| !is_combining_mark(c)).collect();
        (student.score.is_some(), unaccented.to_lowercase())
    });
    let unasked = students.iter().filter(|student| student.score.is_none() && !student.has_open_doubts);
    let (questions, pending, unasked) =
        (results.questions()?, unasked.clone().take(PENDING_LISTED), unasked.count());
    let pending = pending.map(|student| student.read()).collect::<io::Result<_>>()?;
    let frame = Frame::new(
        lang,
        inert_line(results.heading()),
        results.provenance(lang),
        include_str!("templates/class.css"),
        Some(include_str!("templates/class.js")),
    );
    let groups = results.groups()?;
    ClassPage {
        frame,
        lang,
        results,
        tally,
        spread,
        mistakes,
        students,
        questions,
        groups,
        unasked,
        pending,
    }
    .write_into(out)?;
    out.write_all(b"\n")
}

fn bars(counts: impl Iterator<Item = (String, usize)> + Clone) -> Vec<Bar> {
    let longest = counts.clone().map(|(_, count)| count).max().unwrap_or(0).max(1);
    counts.map(|(label, count)| Bar { label, count, percent: (count * 100).div_ceil(longest) }).collect()
}

impl ClassPage<'_> {
    fn number(&self, value: &f64) -> String {
        number(*value, self.lang)
    }

    fn average(&self, value: Option<f64>) -> String {
        value.map_or("—".to_owned(), |value| self.number(&value))
    }

    fn grounds(&self, question: &Question) -> String {
        let mut feedback = Feedback::new(self.lang);
        feedback.grounds(question);
        feedback.text()
    }

    fn evidence(&self, group: &Group) -> String {
        let mut feedback = Feedback::new(self.lang);
        feedback.group(group);
        feedback.text()
    }

    /// The mistakes whose games the student's own page does not show.
    fn hidden_games(&self, submission: &Submission) -> Option<String> {
        let mut feedback = Feedback::new(self.lang);
        let hidden = submission
            .mistakes
            .iter()
            .filter(|mistake| mistake.proof.as_ref().is_some_and(|proof| proof.hidden));
        hidden.for_each(|mistake| feedback.mistake(mistake));
        (!feedback.lines.is_empty()).then(|| {
            feedback.log(submission.log.as_deref());
            feedback.text()
        })
    }
}
