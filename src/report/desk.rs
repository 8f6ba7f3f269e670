//! The pages of the teacher's desk. They are views like any other; `web/desk.rs` decides what is shown.

use std::collections::BTreeMap;
use std::io;

use arbitro_base::{Lang, Text};
use askama::Template;

use super::code::{self, Code};
use super::comparison::log_excerpt;
use super::html::{Frame, prose, render};
use super::turns::{Reader, Turns};
use super::words::{self, NO_MARK, number};
use crate::results::{
    Answer, Criterion, Doubt, MarkStatus, Question, Results, Submission, Verdict,
};
use crate::run::Listing;
use crate::terminal_text::inert_line;

/// What every page of the desk has around it.
pub struct Chrome<'a> {
    pub lang: Lang,
    pub results: &'a Results,
    pub questions: usize,
    /// The last decision, which can be undone.
    pub last: Option<&'a Text>,
    pub warnings: &'a [Text],
}

impl Chrome<'_> {
    fn frame(&self, title: &str) -> Frame {
        let style = [
            super::student_page::STYLE,
            code::STYLE,
            include_str!("templates/desk.css"),
        ]
        .concat();
        let title = inert_line(&format!("{title} · {}", self.results.heading()));
        Frame::served(
            self.lang,
            title,
            &style,
            Some(include_str!("templates/desk.js")),
        )
    }

    fn unmarked(&self) -> usize {
        self.results
            .submissions
            .entries()
            .iter()
            .filter(|entry| entry.score.is_none())
            .count()
    }
}

/// The address of the page of a question or a student, from any page of the desk.
pub fn link(page: &str, id: &str) -> String {
    format!(
        "{page}?id={}",
        form_urlencoded::byte_serialize(id.as_bytes()).collect::<String>()
    )
}

#[derive(Template)]
#[template(path = "desk_question.html")]
struct QuestionPage<'a> {
    frame: Frame,
    lang: Lang,
    chrome: &'a Chrome<'a>,
    question: &'a Question,
    /// The file of the student whose run is the example.
    example: Option<(String, Code)>,
    skip: &'a str,
}

/// `skip` is the address of what comes next.
pub fn question_page(
    chrome: &Chrome<'_>,
    question: &Question,
    example: Option<&Listing>,
    skip: &str,
) -> String {
    let (lang, example) = (
        chrome.lang,
        example.map(|listing| (inert_line(&listing.path), Code::new(listing, &[]))),
    );
    render(&QuestionPage {
        frame: chrome.frame(question.doubt.subject.get(lang)),
        lang,
        chrome,
        question,
        example,
        skip,
    })
}

/// A student's name and mark.
pub fn outcome(student: &Submission) -> Text {
    Text::build(|lang| format!("{}, {}", student.name, student.mark_text(lang)))
}

/// What has been decided about one student.
#[derive(Default)]
pub struct Decided {
    pub score: Option<f64>,
    pub points: BTreeMap<String, f64>,
    pub comment: String,
    /// For everyone, by the id of the mistake.
    pub shared_comments: BTreeMap<String, String>,
}

pub struct Case<'a> {
    /// As the reports have it.
    pub student: &'a Submission,
    /// As the judge saved it, with all its runs.
    pub judged: &'a Submission,
    pub sources: &'a [Listing],
    pub decided: Decided,
    pub has_late_penalty: bool,
    /// How many students make each mistake that more than one does, by its id.
    pub sharers: BTreeMap<String, usize>,
    pub skip: &'a str,
}

#[derive(Template)]
#[template(path = "desk_student.html")]
struct StudentPage<'a> {
    frame: Frame,
    lang: Lang,
    chrome: &'a Chrome<'a>,
    case: &'a Case<'a>,
    student: &'a Submission,
}

pub fn student_page(chrome: &Chrome<'_>, case: &Case<'_>) -> String {
    render(&StudentPage {
        frame: chrome.frame(&case.student.name),
        lang: chrome.lang,
        chrome,
        case,
        student: case.student,
    })
}

impl StudentPage<'_> {
    fn number(&self, value: Option<f64>) -> String {
        value
            .map(|value| number(value, self.lang))
            .unwrap_or_default()
    }

    fn criteria(&self, by_hand: bool) -> Vec<&Criterion> {
        self.chrome
            .results
            .criteria
            .iter()
            .filter(|criterion| criterion.by_hand == by_hand)
            .collect()
    }

    /// What the judge's criteria come to, where the teacher has others to add and none of these is open.
    fn subtotal(&self) -> Option<String> {
        let criteria = self.criteria(false);
        let points = criteria.iter().map(|criterion| {
            let mark = self.student.mark_for(criterion)?;
            (mark.status != MarkStatus::Open).then_some(mark.points)
        });
        let earned = points
            .sum::<Option<f64>>()
            .filter(|_| !self.criteria(true).is_empty())?;
        let most = criteria.iter().map(|criterion| criterion.max_points).sum();
        Some(words::mark_text(Some(earned), most, self.lang))
    }

    fn is_adjusted(&self) -> bool {
        self.criteria(false)
            .iter()
            .any(|criterion| self.case.decided.points.contains_key(&criterion.id))
    }

    fn given(&self, criterion: &Criterion) -> String {
        self.number(self.case.decided.points.get(&criterion.id).copied())
    }

    /// The judge's points, which count while the teacher gives none.
    fn judged(&self, criterion: &Criterion) -> String {
        let mark = self
            .student
            .mark_for(criterion)
            .filter(|mark| mark.status != MarkStatus::Open);
        let points = mark.and_then(|mark| {
            if mark.by_teacher {
                Some(mark.share? * criterion.max_points)
            } else {
                Some(mark.points)
            }
        });
        self.number(points)
    }

    fn judge_score(&self) -> String {
        let lapsed = self
            .student
            .lapsed
            .as_ref()
            .map(|lapsed| lapsed.judge_score);
        self.number(
            lapsed
                .or(self
                    .student
                    .teacher
                    .as_ref()
                    .map(|teacher| teacher.judge_score))
                .unwrap_or(self.student.score),
        )
    }

    /// Whether nothing short of a whole mark will settle it.
    fn needs_score(&self) -> bool {
        self.student.score.is_none()
            && self.student.programs().iter().any(|program| {
                program.score.is_none() && program.criteria.iter().all(|mark| mark.share.is_none())
            })
    }

    /// Each question once, though it may bear on several criteria.
    fn doubts<'s>(&self, program: &'s Submission) -> Vec<&'s Doubt> {
        let is_first = |(at, doubt): &(usize, &Doubt)| {
            program.doubts[..*at]
                .iter()
                .all(|earlier| earlier.id != doubt.id)
        };
        program
            .doubts
            .iter()
            .enumerate()
            .filter(is_first)
            .map(|(_, doubt)| doubt)
            .collect()
    }

    /// Where a program's mistakes begin among those of the whole submission, whose ids comments go by.
    fn first_mistake(&self, position: usize) -> usize {
        self.student.programs()[..position]
            .iter()
            .map(|program| program.mistakes.len())
            .sum()
    }

    fn runs(&self, position: usize) -> Vec<(String, bool, Turns)> {
        let judged = self.case.judged.programs().get(position);
        let entry = &self.student.programs()[position].entry;
        let chosen = judged
            .into_iter()
            .flat_map(|judged| [judged].into_iter().chain(&judged.versions))
            .find(|version| version.entry == *entry);
        let run = |played: &crate::results::Played| {
            let hidden = if played.hidden {
                self.lang.pick(" (oculta)", " (hidden)")
            } else {
                ""
            };
            let differs = played.steps.iter().any(|step| step.wrong);
            (
                inert_line(&played.name) + hidden,
                differs,
                Turns::of_run(&played.steps, self.lang, Reader::Teacher),
            )
        };
        chosen
            .into_iter()
            .flat_map(|program| &program.played)
            .map(run)
            .collect()
    }

    fn code(&self, program: &Submission) -> Option<Code> {
        self.case
            .sources
            .iter()
            .find(|listing| program.entry.as_ref() == Some(&listing.path))
            .map(|listing| Code::new(listing, &[]))
    }

    fn other_files(&self) -> Vec<(String, Code)> {
        let has_run = |listing: &Listing| {
            self.student
                .programs()
                .iter()
                .any(|program| program.entry.as_ref() == Some(&listing.path))
        };
        let others = self.case.sources.iter().filter(|listing| !has_run(listing));
        others
            .map(|listing| (inert_line(&listing.path), Code::new(listing, &[])))
            .collect()
    }

    /// Whether a file is the likeliest one to play: that of the first part in doubt.
    fn is_in_question(&self, path: &str) -> bool {
        let entries = self
            .student
            .programs()
            .iter()
            .filter(|program| program.entry.is_some());
        entries
            .min_by_key(|program| program.verdict != Verdict::Review)
            .is_some_and(|program| program.entry.as_deref() == Some(path))
    }
}

#[derive(Template)]
#[template(path = "desk_class.html")]
struct ClassPage<'a> {
    frame: Frame,
    lang: Lang,
    chrome: &'a Chrome<'a>,
    questions: &'a [Question],
    /// The names of the reports that the folder has.
    files: &'a [&'a str],
    /// What to mind when uploading the sheet.
    advice: &'a str,
}

pub fn class_page(
    chrome: &Chrome<'_>,
    questions: &[Question],
    files: &[&str],
    advice: &str,
) -> io::Result<String> {
    let frame = chrome.frame(chrome.lang.pick("La clase", "The class"));
    ClassPage {
        frame,
        lang: chrome.lang,
        chrome,
        questions,
        files,
        advice,
    }
    .render()
    .map_err(io::Error::other)
}

impl ClassPage<'_> {
    fn purpose(&self, file: &str) -> &'static str {
        match file.split('.').next().unwrap_or_default() {
            "worksheet" => self.lang.pick(
                "La hoja de calificaciones, para subir al aula virtual",
                "The grading worksheet, to upload to the LMS",
            ),
            "feedback" => self.lang.pick(
                "La página de cada alumno, para subir al aula virtual",
                "Each student's page, to upload to the LMS",
            ),
            "grades" => self.lang.pick(
                "Las notas, para una hoja de cálculo",
                "The marks, for a spreadsheet",
            ),
            "copies" => self.lang.pick(
                "Posibles copias, lado a lado",
                "Likely copies, side by side",
            ),
            _ => self
                .lang
                .pick("El informe de la clase", "The class's report"),
        }
    }
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"{% extends "base.html" %}{% block main %}<section class="card"><p class="prose">{{ self::prose(message) }}</p></section>{% endblock %}"#
)]
struct MessagePage<'a> {
    frame: Frame,
    message: &'a str,
}

/// A page that only says why a request was not carried out.
pub fn message_page(message: &Text, lang: Lang) -> String {
    render(&MessagePage {
        frame: Frame::served(lang, "arbitro".into(), super::student_page::STYLE, None),
        message: message.get(lang),
    })
}
