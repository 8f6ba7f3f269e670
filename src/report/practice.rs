//! What the practice server shows. Like every view for students, it is drawn from `Disclosed` alone.

use arbitro_base::Lang;
use askama::Template;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use super::disclosure::Disclosed;
use super::feedback::Feedback;
use super::html::{Frame, render};
use super::student_page::{self, Outcome};
use super::words::mark_text;
use crate::results::{Mistake, Results, Submission};
use crate::terminal_text::inert_line;

/// What stays the same while the server runs.
pub struct Setting {
    /// With no submissions.
    pub results: Results,
    /// As HTML.
    pub handout: String,
    /// The id of each language that pasted code may be in.
    pub languages: Vec<String>,
    pub largest_upload: usize,
}

#[derive(Template)]
#[template(path = "practice.html")]
struct PracticePage<'a> {
    frame: Frame,
    lang: Lang,
    setting: &'a Setting,
    /// What every address carries, such as the access code.
    query: &'a str,
    outcome: Option<Outcome<'a>>,
}

fn frame(title: &str, script: Option<&str>, lang: Lang) -> Frame {
    Frame::served(
        lang,
        inert_line(title),
        &[student_page::STYLE, include_str!("templates/practice.css")].concat(),
        script,
    )
}

/// The page has a result where a browser without scripts has sent the form.
pub fn page(setting: &Setting, query: &str, submission: Option<&Submission>, lang: Lang) -> String {
    let frame = frame(
        setting.results.heading(),
        Some(include_str!("templates/practice.js")),
        lang,
    );
    let outcome =
        submission.map(|submission| Outcome::new(&setting.results, submission, lang, true));
    render(&PracticePage {
        frame,
        lang,
        setting,
        query,
        outcome,
    })
}

#[derive(Template)]
#[template(path = "gate.html")]
struct GatePage {
    frame: Frame,
    lang: Lang,
    was_wrong: bool,
}

/// Asks for the access code.
pub fn gate_page(was_wrong: bool, lang: Lang) -> String {
    render(&GatePage {
        frame: frame("arbitro", None, lang),
        lang,
        was_wrong,
    })
}

/// Markdown as HTML. Its own markup stays text, and its pictures become their captions.
pub fn handout_html(markdown: &str) -> String {
    let mut is_in_comment = false;
    let events =
        Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
            // Comments are the teacher's notes, which no viewer of Markdown shows.
            Event::Html(markup) | Event::InlineHtml(markup) => {
                let is_comment = is_in_comment || markup.contains("<!--");
                is_in_comment = is_comment && !markup.contains("-->");
                (!is_comment).then_some(Event::Text(markup))
            }
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
            // Alignment would be an inline style, which the page's policy forbids.
            Event::Start(Tag::Table(columns)) => Some(Event::Start(Tag::Table(
                vec![pulldown_cmark::Alignment::None; columns.len()],
            ))),
            other => Some(other),
        });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

pub fn result_html(results: &Results, submission: &Submission, lang: Lang) -> String {
    render(&Outcome::new(results, submission, lang, true))
}

pub fn result_text(results: &Results, submission: &Submission, lang: Lang) -> String {
    let shown = Disclosed::new(results, submission, lang);
    let mut feedback = Feedback::whole(&shown, lang);
    shown
        .doubts
        .iter()
        .for_each(|doubt| feedback.mistake(doubt));
    format!(
        "{}: {}\n{}\n",
        shown.verdict.label().get(lang),
        mark_text(shown.score, shown.max_score, lang),
        feedback.text()
    )
}

pub fn result_json(results: &Results, submission: &Submission, lang: Lang) -> Value {
    as_json(&Disclosed::new(results, submission, lang), lang)
}

fn as_json(shown: &Disclosed<'_>, lang: Lang) -> Value {
    let told = |mistake: &Mistake| {
        json!({
            "fault": mistake.fault,
            "criterion": mistake.criterion,
            "title": mistake.title.get(lang),
            "explanation": mistake.explanation.get(lang),
            "finding": mistake.proof.as_ref().map(|proof| proof.finding.get(lang)),
            "typed": mistake.proof.as_ref().map(|proof| &proof.typed),
        })
    };
    json!({
        "verdict": shown.verdict,
        "score": shown.score,
        "max_score": shown.max_score,
        "entry": shown.entry,
        "summary": shown.summary.get(lang),
        "log": shown.log,
        "criteria": shown.criteria,
        "faults": shown.mistakes.iter().filter_map(|mistake| mistake.fault.as_ref()).collect::<Vec<_>>(),
        "mistakes": shown.mistakes.iter().map(told).collect::<Vec<_>>(),
        "doubts": shown.doubts.iter().map(told).collect::<Vec<_>>(),
        "parts": shown.parts.iter().map(|part| as_json(part, lang)).collect::<Vec<_>>(),
    })
}
