//! Judging the games of a recording.

use arbitro_base::{Due, Outcome, Text, text};
use arbitro_games::FaultKind;

use super::{Checked, Remark, Verdict};
use crate::bind::{Ground, Lapse};
use crate::dialogue::{Ending, Spot};
use crate::judge::{Difference, Fit, Likeness, Secret, WordingCheck};
use crate::problem::{Excerpt, Problem};
use crate::recording::{self, Beginning, Judges, Page, Recorded, Unreadable};
use crate::terminal_text::visible;

/// With fewer facts than this, a game in its own words that stops early may fit by chance.
const FEWEST_HITS: usize = 3;

pub struct RecordingChecker<'a> {
    pub judges: &'a Judges,
    /// Whether differences of wording fail.
    pub strict: bool,
    /// Whether to count the secrets that each answer leaves.
    pub counts_candidates: bool,
}

/// The problem of a recording that cannot be read. `page` has its lines, if it got that far.
pub fn unreadable(source: &str, page: Option<&Page>, (line, message): Unreadable) -> Problem {
    let text = page
        .and_then(|page| page.on_file_line(line))
        .unwrap_or_default();
    Problem::at(
        source,
        Excerpt {
            line,
            span: 0..text.len(),
            text: text.into(),
        },
        message,
    )
}

impl RecordingChecker<'_> {
    pub fn check(&self, source: &str, bytes: &[u8], mut report: impl FnMut(Checked)) {
        let recording = match recording::read(bytes, self.judges) {
            Ok(recording) => recording,
            Err(stop) => return report(unreadable(source, None, stop).into()),
        };
        recording.for_each_game(|page, number, game| {
            let checked = match game {
                Ok(game) => self.check_game(source, &game, page),
                Err(stop) => unreadable(source, Some(page), stop).into(),
            };
            report(Checked {
                name: number.map(|number| format!("#{number}")),
                ..checked
            });
        });
    }

    fn check_game(&self, source: &str, game: &Recorded<'_>, page: &Page) -> Checked {
        let Recorded {
            judge,
            record,
            findings,
            ..
        } = game;
        let right = findings
            .fit
            .hypothesis
            .faults
            .is_empty()
            .then_some(&findings.fit);
        let refit = right.is_none().then(|| judge.fairest_fit(&[record]));
        let fit = right.or(refit.as_ref()).unwrap_or(&findings.fit);
        let remark = |lapse: &Lapse| Remark {
            conflicts: conflicts(game, fit, lapse)
                .into_iter()
                .map(|spot| page.excerpt(spot))
                .collect(),
            ..Remark::new(page.excerpt(lapse.spot), judge.explain(record, fit, lapse))
        };
        // Without its beginning, only what needs no earlier turn can be held against a game.
        let needs_beginning = |lapse: &&Lapse| {
            game.beginning == Beginning::Missing
                && judge.game.info().draws_secret()
                && lapse.fact.is_some_and(|fact| !fact.is_core)
        };
        let lapses: Vec<&Lapse> = fit
            .lapses(0)
            .filter(|lapse| !lapse.is_excused && !needs_beginning(lapse))
            .collect();
        let is_adrift = match game.beginning {
            Beginning::Shown => false,
            Beginning::Inferred => {
                lapses
                    .iter()
                    .any(|lapse| lapse.due <= fit.starts[0].lead_lines)
                    || fit
                        .binding
                        .hits
                        .iter()
                        .all(|hit| hit.step > fit.starts[0].lead_lines)
            }
            Beginning::Missing => !judge.game.info().draws_secret(),
        };
        let is_charged = |lapse: &&Lapse| {
            findings
                .charges
                .iter()
                .flat_map(|charge| charge.lapses())
                .any(|charged| (charged.fact, charged.due) == (lapse.fact, lapse.due))
        };
        let is_witness = |lapse: &&Lapse| {
            !is_adrift
                && (is_charged(lapse)
                    || fit.binding.is_understood && lapse.ground == Some(Ground::OwnLine))
        };
        let breaches: Vec<Remark> = lapses
            .iter()
            .copied()
            .filter(is_witness)
            .map(remark)
            .collect();
        let mut checked = Checked::new(
            source.into(),
            Some(judge.game.info().id),
            breaches,
            Vec::new(),
        );
        if checked.findings.is_empty() {
            let advice = match is_adrift {
                true => text!(
                    "Falta el principio de la partida: grábala entera.",
                    "The beginning of the game is missing: record all of it."
                ),
                false => text!(
                    "Una sola partida no basta para saber si es un error: revísala, o enseña sus palabras con --label.",
                    "One game is too little to tell whether that is a mistake: look at it, or teach its words with --label."
                ),
            };
            let doubt = lapses
                .first()
                .map(|lapse| remark(lapse))
                .map(|doubt| Remark {
                    message: doubt.message.then(&advice),
                    ..doubt
                });
            let too_little = || {
                Remark::new(
                    page.excerpt(record.dialogue.end_of(record.dialogue.moves())),
                    text!(
                        "Se ve demasiado poco de la partida para juzgarla. Grábala entera.",
                        "Too little of the game shows to judge it. Record all of it."
                    ),
                )
            };
            if let Some(doubt) = doubt.or_else(|| (!has_enough(game, fit)).then(too_little)) {
                return Checked {
                    verdict: Verdict::Unreadable,
                    findings: vec![doubt],
                    ..checked
                };
            }
        }
        let mut wording = WordingCheck::default();
        wording.compare(judge, record, fit, 0);
        checked.notes.extend(
            wording
                .differences
                .iter()
                .map(|difference| Remark::new(page.excerpt(difference.spot), describe(difference))),
        );
        if self.strict && !checked.notes.is_empty() {
            checked.verdict = Verdict::Wrong;
            checked.findings.append(&mut checked.notes);
        }
        checked.findings.sort_by_key(|finding| finding.at.line);
        checked.notes.sort_by_key(|note| note.at.line);
        // With the secret free, some fault fits almost any slip.
        let is_settled = findings.fit.is_clean()
            && !is_adrift
            && fit.starts == findings.fit.starts
            && (fit.starts[0].hidden.is_empty() || fit.outcome(0) == Outcome::Won);
        let named = findings
            .charges
            .iter()
            .filter_map(|charge| charge.claim().fault);
        checked.faults = named
            .filter(|fault| is_settled || fault.kind == FaultKind::Misordered)
            .collect();
        if let ([hidden], true) = (&fit.starts[0].hidden[..], self.counts_candidates) {
            let mut candidates = judge
                .solution(record, &fit.starts[0], *hidden, fit)
                .unwrap_or_default()
                .candidates;
            candidates.truncate(
                candidates
                    .len()
                    .saturating_sub((fit.outcome(0) == Outcome::Won).into()),
            );
            checked.candidates = candidates;
        }
        checked
    }
}

fn has_enough(game: &Recorded<'_>, fit: &Fit) -> bool {
    let (house, replies) = (game.judge.house(), &game.record.replies);
    let is_own = replies
        .iter()
        .any(|reply| house.prompts.contains(&reply.prompt));
    let hits = fit.binding.hits.iter().filter(|hit| hit.is_telling).count();
    let (dialogue, last) = (
        &game.record.dialogue,
        fit.truth(0, game.record.dialogue.moves()),
    );
    let owes_answer = last.is_some_and(|last| {
        last.facts
            .iter()
            .any(|fact| fact.due == Due::Always && fact.within == 0)
    });
    if owes_answer && dialogue.ending == Ending::Unknown && dialogue.latest().is_blank() {
        return false;
    }
    is_own && (fit.binding.is_understood || game.beginning == Beginning::Shown)
        || fit.binding.is_understood
            && (hits >= FEWEST_HITS || fit.outcome(0) != Outcome::Unfinished)
}

/// The earlier answers that together rule out the one at `lapse`, where no secret explains them all.
fn conflicts(game: &Recorded<'_>, fit: &Fit, lapse: &Lapse) -> Vec<Spot> {
    let steps = if fit.secrets[0] == Secret::Impossible {
        game.judge.conflicts(&game.record, fit, lapse)
    } else {
        Vec::new()
    };
    let answer = |step: usize| {
        let hit = fit
            .binding
            .hits
            .iter()
            .find(|hit| hit.step == step && hit.fact.is_core);
        let lines = &game.record.dialogue.steps[step].lines;
        lines
            .iter()
            .find(|line| hit.map_or(!line.is_blank(), |hit| hit.spot.line == line.index))
            .map(|line| line.whole())
    };
    steps.into_iter().filter_map(answer).collect()
}

fn describe(difference: &Difference) -> Text {
    let expected = || visible(&difference.expected);
    match (difference.likeness, &difference.printed) {
        (Likeness::Extra, _) => text!(
            "El programa de referencia no imprime esta línea.",
            "The reference program does not print this line."
        ),
        (Likeness::BlankLines, _) => text!(
            "Las líneas en blanco que siguen no son las del ejemplo.",
            "The blank lines that follow are not the sample's."
        ),
        (_, None) => text!(
            "Aquí el programa de referencia imprime «{}».",
            "Here the reference program prints \"{}\".",
            expected()
        ),
        (_, Some(printed)) if printed.trim() == difference.expected.trim() => {
            text!(
                "Solo cambian los espacios: «{}» frente a «{}».",
                "Only the spaces differ: \"{}\" against \"{}\".",
                visible(printed),
                expected()
            )
        }
        (_, Some(_)) => text!(
            "El programa de referencia lo dice así: «{}».",
            "The reference program words this \"{}\".",
            expected()
        ),
    }
}
