//! The teacher's page: who needs a person, how the class did, and a row for each student.

use std::io::{self, Write};

use arbitro_base::Lang;
use askama::Template;

use super::copies_page::COPIES_PAGE;
use super::feedback::Feedback;
use super::html::{Frame, prose};
use super::tally::{BANDS, Tally};
use super::words::{self, NO_MARK, number};
use crate::file_name::page_path;
use crate::results::{
    Criterion, Entry, Group, MarkStatus, Question, Results, Similar, Submission, Verdict,
};
use crate::terminal_text::inert_line;

const MOST_COPIES_LISTED: usize = 10;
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
    similar: Vec<Similar>,
    /// How many have no mark, and no question that would give them one.
    unasked: usize,
    /// The first of those.
    pending: Vec<Submission>,
}

struct Column<'a> {
    title: String,
    max_points: f64,
    criteria: &'a [Criterion],
}

impl Column<'_> {
    /// None if the student's program could not be judged.
    fn cell(&self, student: &Submission) -> Option<(MarkStatus, f64)> {
        let marks: Vec<_> = self
            .criteria
            .iter()
            .map(|criterion| student.mark_for(criterion))
            .collect::<Option<_>>()?;
        let part = self.criteria[0]
            .part
            .as_ref()
            .and_then(|part| student.parts.iter().find(|own| own.id == part.id));
        let points = part
            .and_then(|part| part.score)
            .unwrap_or_else(|| marks.iter().map(|mark| mark.points).sum());
        let status = match marks[0].status {
            _ if marks.iter().any(|mark| mark.status == MarkStatus::Open) => MarkStatus::Open,
            first if marks.iter().all(|mark| mark.status == first) => first,
            _ if points == 0.0 => MarkStatus::Lost,
            _ => MarkStatus::Partial,
        };
        Some((status, points))
    }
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
    let spread = bars(
        spread.map(|(band, count)| (format!("{}–\u{200b}{}", edge(band), edge(band + 1)), count)),
    );
    let mistakes = bars(
        tally
            .mistakes
            .iter()
            .map(|(title, count)| (inert_line(title), *count)),
    );
    let mut students = results.submissions.by_name();
    students.sort_by_key(|student| student.score.is_some());
    let unasked = students.iter().filter(|student| {
        student.score.is_none()
            && !student.has_open_doubts
            && matches!(student.verdict, Verdict::Review | Verdict::Error)
    });
    let (questions, pending, unasked) = (
        results.questions()?,
        unasked.clone().take(PENDING_LISTED),
        unasked.count(),
    );
    let pending = pending
        .map(|student| student.read())
        .collect::<io::Result<_>>()?;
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
        similar: results.similar()?,
        unasked,
        pending,
    }
    .write_into(out)?;
    out.write_all(b"\n")
}

fn bars(counts: impl Iterator<Item = (String, usize)> + Clone) -> Vec<Bar> {
    let longest = counts
        .clone()
        .map(|(_, count)| count)
        .max()
        .unwrap_or(0)
        .max(1);
    counts
        .map(|(label, count)| Bar {
            label,
            count,
            percent: (count * 100).div_ceil(longest),
        })
        .collect()
}

impl ClassPage<'_> {
    fn has_marks(&self) -> bool {
        self.spread.iter().any(|bar| bar.count > 0)
    }

    fn number(&self, value: &f64) -> String {
        number(*value, self.lang)
    }

    fn average(&self, value: Option<f64>) -> String {
        value.map_or("—".to_owned(), |value| self.number(&value))
    }

    /// The positions of a student's mistakes in the chart.
    fn charted(&self, student: &Submission) -> String {
        let troubles = student.troubles(self.lang);
        let positions = self
            .tally
            .mistakes
            .iter()
            .enumerate()
            .filter(|(_, (title, _))| troubles.contains(title));
        positions
            .map(|(position, _)| position.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The criteria, except that each part has one column for all of its own.
    fn columns(&self) -> Vec<Column<'_>> {
        let runs = self
            .results
            .criteria
            .chunk_by(|a, b| a.part.is_some() && a.part == b.part);
        runs.map(|criteria| {
            let title = inert_line(
                criteria[0]
                    .part
                    .as_ref()
                    .map_or(criteria[0].title.get(self.lang), |part| &part.title),
            );
            let max_points = criteria.iter().map(|criterion| criterion.max_points).sum();
            Column {
                title,
                max_points,
                criteria,
            }
        })
        .collect()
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
