//! The page that one student receives, with their mark or while they practise.

use arbitro_base::Lang;
use askama::Template;

use super::comparison::log_excerpt;
use super::disclosure::Disclosed;
use super::html::{Frame, prose, render};
use super::turns::{Reader, Turns};
use super::words::{AWAITS_TEACHER, NO_MARK, UNREACHED, mark_text, number, out_of};
use crate::results::{Criterion, Mark, Mistake, Results, Submission, Verdict};
use crate::terminal_text::{inert, inert_line};

pub const STYLE: &str = include_str!("templates/student.css");

#[derive(Template)]
#[template(
    ext = "html",
    source = "{% extends \"base.html\" %}{% block main %}{{ result }}{% endblock %}"
)]
struct StudentPage<'a> {
    frame: Frame,
    result: Outcome<'a>,
}

/// The body of the page.
#[derive(Template)]
#[template(path = "outcome.html")]
pub struct Outcome<'a> {
    lang: Lang,
    results: &'a Results,
    shown: Disclosed<'a>,
    is_practice: bool,
}

impl askama::filters::HtmlSafe for Outcome<'_> {}

/// A self-contained page with nothing of a classmate or of a hidden game.
pub fn student_page(results: &Results, submission: &Submission, lang: Lang) -> String {
    let title = inert_line(&format!("{} · {}", submission.name, results.heading()));
    // The seed is left out, since it would let a student work out the generated games.
    let frame = Frame::new(
        lang,
        title,
        format!("arbitro {}", results.version),
        STYLE,
        None,
    );
    render(&StudentPage {
        frame,
        result: Outcome::new(results, submission, lang, false),
    })
}

impl<'a> Outcome<'a> {
    pub fn new(
        results: &'a Results,
        submission: &'a Submission,
        lang: Lang,
        is_practice: bool,
    ) -> Outcome<'a> {
        Outcome {
            lang,
            results,
            shown: Disclosed::new(results, submission, lang),
            is_practice,
        }
    }

    fn programs(&self) -> &[Disclosed<'a>] {
        if self.shown.parts.is_empty() {
            std::slice::from_ref(&self.shown)
        } else {
            &self.shown.parts
        }
    }

    /// The criteria that it has marks for. With parts, those of the whole are the teacher's own.
    fn marks(&self, shown: &'a Disclosed<'a>) -> Vec<(&Criterion, &Mark)> {
        let criteria = self
            .results
            .criteria
            .iter()
            .filter(|criterion| shown.parts.is_empty() || criterion.by_hand);
        criteria
            .filter_map(|criterion| Some((criterion, shown.mark_for(criterion)?)))
            .collect()
    }

    fn criterion_of(&self, mistake: &Mistake) -> Option<&str> {
        let criterion = self
            .results
            .criteria
            .iter()
            .find(|criterion| mistake.criterion.as_ref() == Some(&criterion.id));
        criterion.map(|criterion| criterion.title.get(self.lang))
    }

    fn why_unmarked(&self) -> &'static str {
        match self.shown.verdict {
            _ if !self.is_practice => AWAITS_TEACHER.get(self.lang),
            Verdict::Error => self.lang.pick(
                "No es culpa de tu programa. Prueba otra vez y, si se repite, avisa al profesor.",
                "It is not your program's fault. Try again, and tell your teacher if it happens twice.",
            ),
            _ => self.lang.pick(
                "No puedo decir si tu programa está bien. Si lo entregas así, lo decidirá el profesor.",
                "I cannot tell whether your program is right. If you hand it in like this, your teacher will decide.",
            ),
        }
    }
}
