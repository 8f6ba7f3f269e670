//! The arithmetic of one mark: answers, points by criterion, parts, the late penalty and the teacher's own mark.

use arbitro_base::{Text, WORDING, text};

use super::{Marker, qualified};
use crate::assignment::Student;
use crate::grade::marks::conclude;
use crate::results::{
    Answer, Criterion, Mark, MarkStatus, Submission, TeacherReview, Verdict, rounded,
};

impl Marker<'_> {
    pub(super) fn points(&self, own: &Student, mut judged: Submission) -> Submission {
        let parts = std::mem::take(&mut judged.parts);
        let (mut submission, mut total) = if parts.is_empty() {
            self.program(own, None, judged)
        } else {
            let marked = parts
                .into_iter()
                .map(|part| self.program(own, Some(&part.id.clone()), part));
            let (parts, totals): (Vec<_>, Vec<_>) = marked.unzip();
            (joined(judged, parts), totals.into_iter().sum())
        };
        for criterion in self
            .scheme
            .criteria
            .iter()
            .filter(|criterion| criterion.by_hand)
        {
            let given = teachers_mark(own, criterion);
            total = total
                .zip(given.as_ref())
                .map(|(total, (_, points))| total + points);
            let empty = || Mark {
                share: None,
                ..Mark::new(&criterion.id, MarkStatus::Open, 0.0)
            };
            submission
                .criteria
                .push(given.map_or_else(empty, |(mark, _)| mark));
        }
        submission.late = own.late.unwrap_or(submission.late);
        let penalty = self
            .scheme
            .late_penalty
            .filter(|_| submission.late)
            .zip(total)
            .map(|(penalty, total)| penalty.of(total));
        let judge_score = total.map(|total| rounded(total - penalty.unwrap_or(0.0)));
        let (score, comment) = (
            own.score.map(|score| score.0.min(self.scheme.max_score)),
            self.comment(own, &submission),
        );
        Submission {
            score: score.or(judge_score),
            max_score: self.scheme.max_score,
            penalty: penalty.filter(|_| score.is_none()).map(rounded),
            teacher: (score.is_some() || comment.is_some()).then_some(TeacherReview {
                score,
                judge_score,
                comment,
            }),
            ..submission
        }
    }

    /// The comments on the student's mistakes, and then the student's own.
    fn comment(&self, own: &Student, submission: &Submission) -> Option<String> {
        let mut said: Vec<&str> = Vec::new();
        for comment in submission
            .mistakes
            .iter()
            .filter_map(|mistake| self.comment_on(&mistake.id()))
            .chain(own.comment.as_deref())
        {
            said.extend((!comment.is_empty() && !said.contains(&comment)).then_some(comment));
        }
        (!said.is_empty()).then(|| said.join("\n"))
    }

    /// The comment for everyone who makes a mistake.
    pub fn comment_on(&self, mistake: &str) -> Option<&str> {
        self.decisions
            .comments
            .get(mistake)
            .or(self.scheme.rulings.comments.get(mistake))
            .map(String::as_str)
    }

    /// One program's result with its points, and their exact sum unless a person has still to decide.
    fn program(
        &self,
        own: &Student,
        part: Option<&str>,
        judged: Submission,
    ) -> (Submission, Option<f64>) {
        let mut program = self.settle(own, judged);
        let is_its = |criterion: &&Criterion| {
            !criterion.by_hand && criterion.part.as_ref().map(|part| &*part.id) == part
        };
        let criteria: Vec<&Criterion> = self.scheme.criteria.iter().filter(is_its).collect();
        if criteria
            .iter()
            .all(|criterion| criterion.id != qualified(part, WORDING.id))
        {
            program.wording.clear();
            program = if program.verdict == Verdict::Pass {
                conclude(program)
            } else {
                program
            };
        }
        let marks = criteria.iter().filter_map(|criterion| {
            let judged = program.criteria.iter().find(|mark| mark.id == criterion.id);
            let taught = teachers_mark(own, criterion).map(|(mark, points)| {
                (
                    Mark {
                        share: judged.and_then(|mark| mark.share),
                        ..mark
                    },
                    points,
                )
            });
            taught.or_else(|| Some(priced(judged?, criterion)))
        });
        let (marks, points): (Vec<Mark>, Vec<f64>) = marks.unzip();
        let is_asked = program.verdict == Verdict::Review
            && marks.iter().any(|mark| mark.status == MarkStatus::Open);
        let total = (marks.len() == criteria.len() && !is_asked).then(|| points.iter().sum());
        let shown = program
            .played
            .iter()
            .find(|played| !played.hidden && program.verdict == Verdict::Review);
        let versions = program
            .versions
            .iter()
            .map(|version| self.program(&Student::default(), part, version.clone()).0);
        let marked = Submission {
            score: total.map(rounded),
            max_score: rounded(criteria.iter().map(|criterion| criterion.max_points).sum()),
            criteria: marks,
            played: shown.cloned().into_iter().collect(),
            versions: versions.collect(),
            ..program
        };
        (marked, total)
    }

    /// A program's result as the answers leave it. A student's `own` come before the class's.
    pub fn settle(&self, own: &Student, mut program: Submission) -> Submission {
        let answers = [
            &own.answers,
            &self.decisions.answers,
            &self.scheme.rulings.answers,
        ];
        for doubt in &mut program.doubts {
            doubt.answer = answers
                .iter()
                .find_map(|answers| answers.get(&doubt.id))
                .copied();
        }
        if program.doubts.iter().all(|doubt| doubt.answer.is_none()) {
            return program;
        }
        let is_rejected = program
            .doubts
            .iter()
            .any(|doubt| doubt.answer == Some(Answer::Reject));
        if let Some(chosen) = program.versions.get(usize::from(is_rejected)) {
            let Submission {
                name,
                late,
                download_name,
                ..
            } = program.clone();
            return self.settle(
                own,
                Submission {
                    name,
                    late,
                    download_name,
                    ..chosen.clone()
                },
            );
        }
        for mark in program
            .criteria
            .iter_mut()
            .filter(|mark| mark.status == MarkStatus::Open)
        {
            let id = mark.id.clone();
            let doubts = || program.doubts.iter().filter(|doubt| doubt.criterion == id);
            let rejected = || doubts().filter(|doubt| doubt.answer == Some(Answer::Reject));
            let share = 1.0
                - rejected()
                    .map(|doubt| doubt.cost.unwrap_or(1.0))
                    .sum::<f64>();
            if share <= 0.0 || doubts().all(|doubt| doubt.answer.is_some()) {
                *mark = Mark::earning(&id, share);
            }
            for mistake in rejected().map(|doubt| &doubt.mistake) {
                let is_told = program
                    .mistakes
                    .iter()
                    .any(|told| told.title == mistake.title && told.proof == mistake.proof);
                program.mistakes.extend((!is_told).then(|| mistake.clone()));
            }
        }
        conclude(program)
    }
}

/// A mark and its exact points.
fn priced(judged: &Mark, criterion: &Criterion) -> (Mark, f64) {
    let points = match (judged.share, judged.status) {
        (Some(share), _) => share * criterion.max_points,
        // Results of format 1 may have no shares.
        (None, MarkStatus::Earned) => criterion.max_points,
        (None, _) => judged.points.min(criterion.max_points),
    };
    (
        Mark {
            points: rounded(points),
            ..judged.clone()
        },
        points,
    )
}

fn teachers_mark(own: &Student, criterion: &Criterion) -> Option<(Mark, f64)> {
    let (given, most) = (own.criteria.get(&criterion.id)?.0, criterion.max_points);
    let share = if given >= rounded(most) {
        1.0
    } else {
        given / most
    };
    let mark = Mark {
        points: rounded(share * most),
        share: None,
        by_teacher: true,
        ..Mark::earning(&criterion.id, share)
    };
    Some((mark, share * most))
}

/// The result of a whole submission, from those of its parts.
fn joined(mut whole: Submission, parts: Vec<Submission>) -> Submission {
    (
        whole.criteria,
        whole.mistakes,
        whole.doubts,
        whole.wording,
        whole.faults,
    ) = Default::default();
    let (mut accounts, mut logs) = (Vec::new(), Vec::new());
    for part in &parts {
        let named = |text: &Text| Text::build(|lang| format!("{}: {}", part.name, text.get(lang)));
        whole.criteria.extend_from_slice(&part.criteria);
        whole.wording.extend_from_slice(&part.wording);
        whole.faults.extend_from_slice(&part.faults);
        for mut mistake in part.mistakes.iter().cloned() {
            mistake.title = named(&mistake.title);
            whole.mistakes.push(mistake);
        }
        for mut doubt in part.doubts.iter().cloned() {
            (doubt.subject, doubt.question) = (named(&doubt.subject), named(&doubt.question));
            whole.doubts.push(doubt);
        }
        accounts.extend((part.verdict != Verdict::Pass).then(|| named(&part.summary)));
        logs.extend(
            part.log
                .as_ref()
                .map(|log| format!("{}:\n{log}", part.name)),
        );
    }
    let mut entries: Vec<&str> = parts
        .iter()
        .filter_map(|part| part.entry.as_deref())
        .collect();
    entries.dedup();
    let accounted = |lang| {
        accounts
            .iter()
            .filter_map(|account| account.get(lang).lines().next())
            .collect::<Vec<_>>()
            .join(" ")
    };
    Submission {
        verdict: parts
            .iter()
            .map(|part| part.verdict)
            .min()
            .unwrap_or_default(),
        summary: match accounts[..] {
            [] => text!(
                "Todas las partes siguen las reglas.",
                "Every part follows the rules."
            ),
            _ => Text::build(accounted),
        },
        games: parts.iter().map(|part| part.games).sum(),
        language: parts.iter().find_map(|part| part.language.clone()),
        entry: (!entries.is_empty()).then(|| entries.join(", ")),
        log: (!logs.is_empty()).then(|| logs.join("\n\n")),
        quotes_hidden: parts.iter().any(|part| part.quotes_hidden),
        parts,
        ..whole
    }
}
