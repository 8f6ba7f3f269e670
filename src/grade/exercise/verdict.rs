//! From a program's runs to its mistakes and its doubts.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use arbitro_base::{Criterion, text};
use serde_json::json;

use super::questions::Open;
use super::{Paper, Take, of_the_judge};
use crate::bind::{Binding, Lapse, Slip};
use crate::digest::short_digest;
use crate::exercise::{Edge, Origin, is_abbreviation};
use crate::grade::failure::{Failure, last_words, of_stop, of_the_machine};
use crate::judge::{Charge, Reason, Standing};
use crate::results::{Mistake, Submission, Verdict};
use crate::run::{NotRunnable, Stop};

/// The edges that each run with a lapse stands on. An example or a fixture stands on none.
type Edges = BTreeMap<usize, Vec<Edge>>;

/// Doubtful lapses, in as few groups as their edges allow.
fn by_edge(mut lapses: Vec<Lapse>, edges: &Edges) -> Vec<(Edge, Vec<Lapse>)> {
    let mut groups = Vec::new();
    loop {
        let count = |edge: &Edge| {
            lapses
                .iter()
                .filter(|lapse| edges[&lapse.game].contains(edge))
                .count()
        };
        let commonest = lapses
            .iter()
            .flat_map(|lapse| &edges[&lapse.game])
            .min_by_key(|edge| (std::cmp::Reverse(count(edge)), *edge));
        let Some(edge) = commonest.cloned() else {
            return groups;
        };
        let (group, rest) = lapses
            .into_iter()
            .partition(|lapse| edges[&lapse.game].contains(&edge));
        groups.push((edge, group));
        lapses = rest;
    }
}

impl Take<'_> {
    /// Whether it died saying that it could not read what was last typed.
    fn chokes(&self) -> bool {
        let typed = self
            .attempt
            .dialogue
            .latest()
            .typed
            .as_deref()
            .unwrap_or_default();
        let quotes = |line: &str| {
            [format!("'{typed}'"), format!("\"{typed}\"")]
                .iter()
                .any(|quoted| line.contains(quoted))
        };
        last_words(&self.attempt.exchanges).is_some_and(|log| {
            log.lines()
                .any(|line| line.contains("Error") | line.contains("Exception") && quotes(line))
        })
    }
}

impl Paper<'_> {
    pub(super) fn judge(
        &mut self,
        binding: &Binding,
        mut submission: Submission,
    ) -> Result<Submission, NotRunnable> {
        let assignment = self.examiner.assignment;
        if let Some((failure, is_hidden)) = self.unplayed(binding) {
            return Ok(failure.result(
                assignment,
                is_hidden,
                Submission {
                    games: self.runs.get(),
                    ..submission
                },
            ));
        }
        let (edges, shares_codes) = (self.edges(binding)?, self.shares_codes());
        // An answer that we made up may have chosen another exercise.
        let may_have_misled =
            binding.hits.is_empty() && self.way.asides.values().any(|aside| !aside.is_empty());
        let standing = |lapse: &Lapse| match self.takes[lapse.game].trial.origin {
            Origin::Teacher { .. } => Standing::Given,
            _ if edges[&lapse.game].is_empty() => Standing::Ordinary,
            _ => Standing::Edge,
        };
        let (mut shares, mut open, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for criterion in self.exercise().key.criteria() {
            let mut lapses: Vec<Lapse> = binding
                .lapses
                .iter()
                .copied()
                .filter(|lapse| lapse.stake.criterion == criterion)
                .collect();
            // A program that was never understood may have wanted something else than it was given.
            for lapse in lapses.iter_mut().filter(|_| !binding.is_understood) {
                let chokes = lapse.slip == Slip::Dies && self.takes[lapse.game].chokes();
                lapse.is_in_step &= !self.asks_more && !chokes;
            }
            lapses
                .iter_mut()
                .filter(|lapse| lapse.step > 0)
                .for_each(|lapse| lapse.is_in_step &= shares_codes && !may_have_misled);
            let charge = Charge::of_runs(criterion, &lapses, standing);
            let shown = charge
                .as_ref()
                .map(|charge| self.prove(charge))
                .transpose()?
                .flatten();
            let (on_edges, others): (Vec<Lapse>, Vec<Lapse>) = lapses
                .iter()
                .partition(|lapse| standing(lapse) == Standing::Edge);
            let mut share = self.share(criterion, binding, &others);
            match (&charge, shown) {
                (Some(charge), Some((take, lapse))) => {
                    let mut mistake = Mistake {
                        group: self.group(charge),
                        ..self.mistake(&take, &lapse)
                    };
                    let stop = take
                        .attempt
                        .stop
                        .as_ref()
                        .filter(|_| lapse.slip == Slip::Dies);
                    if let Some(failure) = stop
                        .and_then(|stop| of_stop(stop, &take.attempt.exchanges, &assignment.limits))
                    {
                        (mistake.title, mistake.explanation) =
                            (failure.title.clone(), failure.summary.clone());
                        failures.push(failure);
                    }
                    submission.mistakes.push(mistake);
                    share.is_charged = true;
                }
                _ if !others.is_empty() => {
                    let reason = if charge.is_some() {
                        Reason::Unrepeatable
                    } else {
                        Reason::of(&others)
                    };
                    let is_read = binding.is_understood || reason == Reason::Words;
                    let why = match () {
                        () if !shares_codes && self.way.synonyms.is_empty() => Open::Codes,
                        () if is_read => Open::Other(reason),
                        () => Open::Unread,
                    };
                    open.push((criterion, why, others));
                }
                _ => open.extend(
                    by_edge(on_edges, &edges)
                        .into_iter()
                        .map(|(edge, lapses)| (criterion, Open::Edge(edge), lapses)),
                ),
            }
            shares.push(share);
        }
        let is_charged = !submission.mistakes.is_empty();
        for share in shares.iter().filter(|share| !share.is_charged) {
            let doubt = match () {
                () if !share.is_reached => (!is_charged).then_some(Open::Unread),
                () if !self.way.order.is_empty()
                    && self.support(&self.way.order) != Ordering::Greater =>
                {
                    Some(Open::Order)
                }
                () if self
                    .way
                    .synonyms
                    .iter()
                    .any(|(code, word)| !is_abbreviation(code, word)) =>
                {
                    Some(Open::Synonyms)
                }
                () => self.has_doubtful_aside().then_some(Open::ExtraQuestion),
            };
            let is_open = open.iter().any(|(criterion, open, _)| {
                *criterion == share.criterion && !matches!(open, Open::Edge(_))
            });
            open.extend(
                doubt
                    .filter(|_| !is_open)
                    .map(|doubt| (share.criterion, doubt, Vec::new())),
            );
        }
        for (criterion, why, lapses) in open {
            let share = shares.iter().find(|share| share.criterion == criterion);
            submission
                .doubts
                .push(self.ask(criterion, &why, &lapses, share));
        }
        if let Some(failure) = failures.into_iter().min_by_key(|failure| failure.verdict) {
            (submission.verdict, submission.summary, submission.log) =
                (failure.verdict, failure.summary, failure.log);
        }
        submission.games = self.runs.get();
        Ok(self.award(&shares, binding, submission))
    }

    fn edges(&self, binding: &Binding) -> Result<Edges, NotRunnable> {
        let mut edges = Edges::new();
        for lapse in &binding.lapses {
            let trial = &self.takes[lapse.game].trial;
            let found = match trial.origin {
                _ if edges.contains_key(&lapse.game) => continue,
                Origin::Teacher { .. } => Vec::new(),
                Origin::Drawn => self.exercise().edges_of(trial).map_err(of_the_judge)?,
                Origin::Program => [
                    self.exercise().edges_of(trial).map_err(of_the_judge)?,
                    vec![Edge::Theirs],
                ]
                .concat(),
            };
            edges.insert(lapse.game, found);
        }
        Ok(edges)
    }

    /// Why no criterion can be judged at all, if none can, and whether a hidden input showed it.
    fn unplayed(&self, binding: &Binding) -> Option<(Failure, bool)> {
        let deaths = binding
            .lapses
            .iter()
            .filter(|lapse| lapse.slip == Slip::Dies);
        let failures = deaths.map(|lapse| &self.takes[lapse.game]).filter_map(
            |Take { attempt, trial, .. }| {
                Some((
                    of_the_machine(attempt.stop.as_ref(), &attempt.exchanges)?,
                    trial.is_hidden(),
                ))
            },
        );
        let is_mute = |take: &Take<'_>| {
            take.attempt
                .dialogue
                .steps
                .iter()
                .all(|step| step.is_blank())
                && matches!(take.attempt.stop, Some(Stop::Exited(_)))
        };
        let summary = text!(
            "El programa no imprime nada. Si el ejercicio está en una función, comprueba que se la llama.",
            "The program prints nothing. If the exercise is in a function, check that the function is called."
        );
        let is_mute = self.takes.iter().all(is_mute) && !binding.is_understood;
        let mute = Failure {
            verdict: Verdict::Wrong,
            title: text!("No imprime nada", "Prints nothing"),
            summary,
            log: None,
        };
        failures
            .min_by_key(|(_, is_hidden)| *is_hidden)
            .or(is_mute.then_some((mute, false)))
    }

    /// The same for programs that give the same wrong answers to the same inputs.
    fn group(&self, charge: &Charge<&Criterion>) -> Option<String> {
        let answer = |lapse: &Lapse| {
            let take = &self.takes[lapse.game];
            let number = take.shown(lapse).and_then(|shown| {
                self.notation
                    .read("", shown)
                    .filter(|(_, length)| *length == shown.len())
            });
            (
                &take.trial.lines,
                format!("{:?}", lapse.slip),
                number
                    .filter(|_| lapse.slip == Slip::Wrong)
                    .map(|(amount, _)| format!("{:.0}", amount.value)),
            )
        };
        let mut answers: Vec<_> = charge.lapses().iter().map(answer).collect();
        answers.sort();
        Some(short_digest(&json!([charge.claim().id, answers])))
    }
}
