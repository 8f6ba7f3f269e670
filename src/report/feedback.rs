//! Feedback as lines of plain text, for every format that is not a page. The lines are inert.

use arbitro_base::{Lang, Text};
use unicode_width::UnicodeWidthStr;

use super::comparison::{Comparison, LEGEND, excerpt, log_excerpt};
use super::disclosure::Disclosed;
use super::words::{AWAITS_TEACHER, HIDDEN_GAME, NOTHING, file_line};
use crate::results::{Group, Mistake, Proof, Question, WordingDifference};
use crate::terminal_text::{inert, inert_line};

const LABEL_WIDTH: usize = 10;
const PROSE_WIDTH: usize = 96;
/// Earlier turns are given as the lines to type, which is all that it takes to repeat them.
const TURNS_SHOWN: usize = 2;

#[derive(Clone, Copy)]
pub enum Role {
    Title,
    Prose,
    Context,
    Expected,
    Actual,
}

pub struct Line {
    pub role: Role,
    pub text: String,
}

pub struct Feedback {
    lang: Lang,
    pub lines: Vec<Line>,
}

impl Feedback {
    pub fn new(lang: Lang) -> Feedback {
        Feedback {
            lang,
            lines: Vec::new(),
        }
    }

    /// Everything that there is to say to a student.
    pub fn whole(shown: &Disclosed<'_>, lang: Lang) -> Feedback {
        let mut feedback = Feedback::new(lang);
        feedback.overview(shown);
        shown
            .mistakes
            .iter()
            .for_each(|mistake| feedback.mistake(mistake));
        feedback.log(shown.log);
        feedback.wording(shown.wording);
        feedback.notes(shown.notes);
        feedback
    }

    pub fn overview(&mut self, shown: &Disclosed<'_>) {
        self.prose(shown.summary.get(self.lang));
        shown
            .entry
            .iter()
            .for_each(|entry| self.prose(&file_line(entry, self.lang)));
        if shown.score.is_none() {
            self.prose(AWAITS_TEACHER.get(self.lang));
        }
        self.teacher(shown.teacher_notice.as_deref(), shown.teacher_comment);
    }

    pub fn teacher(&mut self, notice: Option<&str>, comment: Option<&str>) {
        notice.into_iter().for_each(|notice| self.prose(notice));
        if let Some(comment) = comment {
            self.prose(&format!(
                "{}: {comment}",
                self.lang
                    .pick("Comentario del profesor", "Teacher's comment")
            ));
        }
    }

    pub fn notes(&mut self, notes: &[Text]) {
        for note in notes {
            self.prose(&format!(
                "{}: {}",
                self.lang.pick("Observación", "Note"),
                note.get(self.lang)
            ));
        }
    }

    pub fn mistake(&mut self, mistake: &Mistake) {
        let lang = self.lang;
        self.title(mistake.title.get(lang));
        self.prose(mistake.explanation.get(lang));
        if let Some(hint) = &mistake.hint {
            self.prose(&format!(
                "{}: {}",
                lang.pick("Pista", "Hint"),
                hint.get(lang)
            ));
        }
        if let Some(proof) = &mistake.proof {
            if proof.hidden {
                self.prose(HIDDEN_GAME.get(lang));
            }
            if proof.finding != mistake.explanation {
                self.prose(proof.finding.get(lang));
            }
            proof
                .preparation
                .iter()
                .for_each(|preparation| self.prose(preparation.get(lang)));
            self.dialogue(proof);
        }
    }

    /// A short game of the first program that raises a question, and each program's own line.
    pub fn grounds(&mut self, question: &Question) {
        if let Some(proof) = &question.doubt.mistake.proof {
            self.prose(proof.finding.get(self.lang));
            self.dialogue(proof);
        }
        let mut by_line: Vec<(&Option<String>, Vec<&str>)> = Vec::new();
        for (id, line) in &question.submissions {
            match by_line.iter_mut().find(|(known, _)| *known == line) {
                Some((_, ids)) => ids.push(id),
                None => by_line.push((line, vec![id])),
            }
        }
        for (line, ids) in by_line {
            let quoted = line
                .as_deref()
                .map(|line| format!(": «{}»", excerpt(line)))
                .unwrap_or_default();
            self.prose(&format!("- {}{quoted}", ids.join(", ")));
        }
    }

    /// The shortest input on which a group goes wrong, and its members.
    pub fn group(&mut self, group: &Group) {
        if let Some(proof) = &group.mistake.proof {
            self.prose(proof.finding.get(self.lang));
            self.dialogue(proof);
        }
        self.prose(&format!("- {}", group.submissions.join(", ")));
    }

    pub fn log(&mut self, log: Option<&str>) {
        if let Some(log) = log.filter(|log| !log.trim().is_empty()) {
            self.labelled(
                Role::Context,
                self.lang.pick("mensajes", "messages"),
                &log_excerpt(log),
            );
        }
    }

    pub fn wording(&mut self, differences: &[WordingDifference]) {
        if !differences.is_empty() {
            self.title(self.lang.pick(
                "Textos distintos de los del enunciado",
                "Wording that differs from the assignment's",
            ));
        }
        let mut needs_legend = false;
        for difference in differences {
            needs_legend |= self.compare(
                &difference.expected,
                difference.actual.as_deref().unwrap_or_default(),
            );
        }
        self.legend(needs_legend);
    }

    pub fn text(&self) -> String {
        self.lines
            .iter()
            .map(|line| line.text.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn dialogue(&mut self, proof: &Proof) {
        let lang = self.lang;
        let end = proof
            .steps
            .iter()
            .position(|step| step.wrong)
            .map_or(proof.steps.len(), |wrong| wrong + 1);
        let shown = &proof.steps[end.saturating_sub(TURNS_SHOWN)..end];
        if proof.typed.len() > shown.iter().filter(|step| step.typed.is_some()).count() {
            let typed = wrap(
                &inert_line(&proof.typed.join(" ⏎ ")),
                PROSE_WIDTH - LABEL_WIDTH,
            )
            .join("\n");
            self.labelled(Role::Context, lang.pick("entrada", "input"), &typed);
        }
        for step in shown {
            if let Some(typed) = &step.typed {
                self.labelled(
                    Role::Context,
                    lang.pick("se teclea", "typed"),
                    &excerpt(typed),
                );
            }
            match (&step.expected, &step.in_words) {
                (expected, Some(words)) => {
                    let said = |printed: &str, words: &Text| {
                        format!("{}\n({})", excerpt(printed), inert_line(words.get(lang)))
                            .trim_start_matches('\n')
                            .to_owned()
                    };
                    self.labelled(
                        Role::Expected,
                        lang.pick("esperado", "expected"),
                        &said(expected.as_deref().unwrap_or_default(), &words.expected),
                    );
                    self.labelled(
                        Role::Actual,
                        lang.pick("obtenido", "actual"),
                        &said(&step.actual, &words.actual),
                    );
                }
                (Some(expected), _) if step.expected_mark.or(step.actual_mark).is_some() => {
                    self.labelled(
                        Role::Expected,
                        lang.pick("esperado", "expected"),
                        &excerpt(expected),
                    );
                    self.labelled(
                        Role::Actual,
                        lang.pick("obtenido", "actual"),
                        &excerpt(&step.actual),
                    );
                }
                (Some(expected), _) if step.wrong => {
                    let needs_legend = self.compare(expected, &step.actual);
                    self.legend(needs_legend);
                }
                _ if step.wrong => self.labelled(
                    Role::Actual,
                    lang.pick("obtenido", "actual"),
                    &excerpt(&step.actual),
                ),
                _ if step.actual.trim().is_empty() => {}
                _ => self.labelled(
                    Role::Context,
                    lang.pick("escribe", "prints"),
                    &excerpt(&step.actual),
                ),
            }
        }
    }

    /// Whether the legend is needed.
    fn compare(&mut self, expected: &str, actual: &str) -> bool {
        let comparison = Comparison::new(expected, actual);
        self.labelled(
            Role::Expected,
            self.lang.pick("esperado", "expected"),
            &comparison.expected,
        );
        self.labelled(
            Role::Actual,
            self.lang.pick("obtenido", "actual"),
            &comparison.actual,
        );
        comparison.needs_legend
    }

    fn legend(&mut self, is_needed: bool) {
        if is_needed {
            self.lines.push(Line {
                role: Role::Context,
                text: format!("  ({})", LEGEND.get(self.lang)),
            });
        }
    }

    fn title(&mut self, title: &str) {
        self.lines.push(Line {
            role: Role::Title,
            text: inert_line(title),
        });
    }

    pub fn prose(&mut self, prose: &str) {
        let prose = inert(prose);
        let lines = prose.lines().flat_map(|line| wrap(line, PROSE_WIDTH));
        self.lines.extend(lines.map(|text| Line {
            role: Role::Prose,
            text,
        }));
    }

    fn labelled(&mut self, role: Role, label: &str, text: &str) {
        let text = if text.is_empty() {
            NOTHING.get(self.lang)
        } else {
            text
        };
        for (index, line) in text.split('\n').enumerate() {
            let label = if index == 0 { label } else { "" };
            let text = format!("  {label:LABEL_WIDTH$}│ {line}")
                .trim_end()
                .to_owned();
            self.lines.push(Line { role, text });
        }
    }
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + word.width() < width => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
