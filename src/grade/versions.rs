//! Which of a submission's files is the answer, and under which tools it is at its best.

use std::path::Path;

use arbitro_base::{Text, text};

use super::examiner::{Dialogues, Entrant};
use super::{Candidate, Grader};
use crate::assignment::short_digest;
use crate::results::{Doubt, Mark, MarkStatus, Mistake, Submission, Verdict};
use crate::run::{NotRunnable, Source};

/// How many files are tried besides the likeliest.
const MOST_ALTERNATIVES: usize = 4;
/// A file that earns less than this share of the mark is an experiment, and no version of the answer.
const WHOLE_ANSWER: f64 = 0.4;

/// What one file earns.
pub struct Version {
    pub submission: Submission,
    pub dialogues: Dialogues,
    is_understood: bool,
    is_spare: bool,
    /// Its mark if every question went its way.
    merit: f64,
}

impl Grader<'_> {
    /// Grades the likeliest entry and any other that does what is set. If their marks differ, the teacher is asked.
    pub(super) fn examine(
        &self,
        candidate: &Candidate<'_>,
        likeliest: Source,
        scratch: &Path,
    ) -> Result<Version, NotRunnable> {
        let names = if candidate.settings.entry.is_some() { Vec::new() } else { likeliest.alternatives() };
        let (mut texts, mut versions) =
            (vec![likeliest.text()], Vec::from_iter(self.at_its_best(candidate, &likeliest, true)?));
        for source in names.iter().take(MOST_ALTERNATIVES).flat_map(|name| self.source(scratch, Some(name))) {
            if !texts.contains(&source.text()) {
                texts.push(source.text());
                // A language that does not work here need not spoil the one that does.
                versions.extend(self.at_its_best(candidate, &source, false).ok().flatten());
            }
        }
        let rank =
            |version: &Version| (version.is_understood, version.merit, version.submission.score.is_some());
        let best = (1..versions.len())
            .fold(0, |best, at| if rank(&versions[at]) > rank(&versions[best]) { at } else { best });
        let mut chosen = versions.remove(best);
        if best > 0 {
            let entry = chosen.submission.entry.as_deref().unwrap_or_default();
            chosen.submission.notes.push(text!(
                "Se corrigió `{entry}`, que es el archivo que mejor hace lo que pide la tarea.",
                "`{entry}` was graded, being the file that best does what the assignment asks."
            ));
        }
        let is_rival = |other: &Version| {
            let is_whole = other.is_understood && other.merit >= WHOLE_ANSWER * self.assignment.max_score;
            is_whole && other.merit < chosen.merit && (chosen.is_spare || !other.is_spare)
        };
        if let Some(worst) = versions.into_iter().filter(is_rival).min_by(|a, b| a.merit.total_cmp(&b.merit))
        {
            chosen.submission = ask_which(self.blank(candidate), [&chosen, &worst]);
        }
        Ok(chosen)
    }

    /// Where a program may have been written for other tools than the usual ones, it is tried with those too.
    fn at_its_best(
        &self,
        candidate: &Candidate<'_>,
        source: &Source,
        is_wanted: bool,
    ) -> Result<Option<Version>, NotRunnable> {
        let usual = self.version(candidate, source, is_wanted)?;
        let other = match usual.as_ref().map(|usual| &usual.submission) {
            Some(result) if result.criteria.is_empty() => self.runner.with_newer_tools(source),
            Some(result) if result.verdict != Verdict::Pass => source.with_other_keyboard(),
            _ => None,
        };
        let other = other.and_then(|other| self.version(candidate, &other, false).ok().flatten());
        let is_better = |other: &Version| {
            usual.as_ref().is_none_or(|usual| !usual.is_understood || other.merit > usual.merit)
        };
        Ok(other.filter(is_better).or(usual))
    }

    /// None if the program does not do what is set, unless its result `is_wanted` whatever it is.
    fn version(
        &self,
        candidate: &Candidate<'_>,
        source: &Source,
        is_wanted: bool,
    ) -> Result<Option<Version>, NotRunnable> {
        let blank = Submission {
            language: Some(source.language.clone()),
            entry: Some(source.entry()),
            ..self.blank(candidate)
        };
        let (submission, dialogues, is_understood) = match self.runner.build(source.clone()) {
            Err(error @ NotRunnable::Error(_)) => return Err(error),
            Err(cause) => (self.not_run(blank, cause), Vec::new(), false),
            Ok(program) => {
                let opening = candidate.settings.opening.clone().unwrap_or_default();
                let mut exam = self.examiner.begin(Entrant {
                    program: Box::new(program),
                    code: source.text(),
                    opening,
                })?;
                if !is_wanted && !exam.is_understood() {
                    return Ok(None);
                }
                let submission = exam.conclude(blank)?;
                let is_understood = exam.is_understood() && !submission.criteria.is_empty();
                (submission, if self.store.is_some() { exam.dialogues() } else { Vec::new() }, is_understood)
            }
        };
        let points = submission.criteria.iter().zip(&self.assignment.weights).map(|(mark, (_, weight))| {
            if mark.status == MarkStatus::Open { self.assignment.points(*weight) } else { mark.points }
        });
        let merit = (points.sum::<f64>() * 10.0).round() / 10.0;
        Ok((is_wanted || is_understood).then(|| Version {
            submission,
            dialogues,
            is_understood,
            is_spare: source.is_spare(),
            merit,
        }))
    }
}

/// A result that waits for the teacher to choose between the better version and the worse.
fn ask_which(blank: Submission, versions: [&Version; 2]) -> Submission {
    let subject = text!("Hay varias versiones del programa", "There are several versions of the program");
    let question = text!(
        "La entrega tiene más de un archivo que resuelve la tarea, con notas distintas. ¿Cuenta el mejor? Con `reject` cuenta el peor, y con `entry`, en `students`, el que tú digas.",
        "The submission has more than one file that answers the assignment, and their marks differ. Does the best one count? With `reject` the worst does, and with `entry`, under `students`, the one that you name."
    );
    let named = |version: &Version| {
        format!("{}: {}", version.submission.entry.as_deref().unwrap_or_default(), version.merit)
    };
    let detail = versions.map(named).join(" · ");
    let best = &versions[0].submission;
    let criteria: Vec<Mark> = best
        .criteria
        .iter()
        .map(|mark| Mark { id: mark.id.clone(), status: MarkStatus::Open, points: 0.0 })
        .collect();
    let doubt = Doubt {
        id: short_digest(&"versions".into()),
        criterion: criteria.first().map(|mark| mark.id.clone()).unwrap_or_default(),
        mistake: Mistake::new(None, subject.clone(), Text::default()),
        subject: subject.clone(),
        question,
        detail: Some(detail.clone()),
        cost: None,
        answer: None,
    };
    Submission {
        summary: Text::build(|lang| format!("{} ({detail}).", subject.get(lang))),
        language: best.language.clone(),
        entry: best.entry.clone(),
        games: versions.iter().map(|version| version.submission.games).sum(),
        criteria,
        doubts: vec![doubt],
        versions: versions.map(|version| version.submission.clone()).into(),
        ..blank
    }
}
