//! Judging the games of a recording.

use arbitro_games::{Detail, Dialogue, Facts, FaultSpec, Hypothesis, Text, Trial, text};

use super::diff::visible;
use super::{Checked, Remark, Verdict};
use crate::judge::{Difference, Expected, Judge, Likeness, WordingCheck, agreed_faults};
use crate::problem::{Excerpt, Problem};
use crate::recording::{self, Judges, Page, Unreadable};

/// Past this many in one game, findings only repeat the first.
const MOST_FINDINGS: usize = 20;

pub struct RecordingChecker<'a> {
    pub judges: &'a Judges,
    /// Whether differences of wording fail.
    pub strict: bool,
    pub detail: Detail,
}

/// The problem of a recording that cannot be read. `page` has its lines, if it got that far.
pub fn unreadable(source: &str, page: Option<&Page>, (line, message): Unreadable) -> Problem {
    let text = page.and_then(|page| page.on_file_line(line)).unwrap_or_default();
    Problem::at(source, Excerpt { line, span: 0..text.len(), text: text.into() }, message)
}

impl RecordingChecker<'_> {
    pub fn check(&self, source: &str, bytes: &[u8]) -> Vec<Checked> {
        let recording = match recording::read(bytes, self.judges) {
            Ok(recording) => recording,
            Err(stop) => return vec![unreadable(source, None, stop).into()],
        };
        let has_several = recording.games.len() > 1;
        let games = recording.games.into_iter().zip(1..).map(|(game, number)| {
            let checked = match game {
                Ok((judge, dialogue)) => self.check_game(source, &judge, &dialogue, &recording.page),
                Err(stop) => unreadable(source, Some(&recording.page), stop).into(),
            };
            Checked { name: has_several.then(|| format!("#{number}")), ..checked }
        });
        games.collect()
    }

    fn check_game(&self, source: &str, judge: &Judge, dialogue: &Dialogue, page: &Page) -> Checked {
        let facts = judge.game.read(dialogue, &judge.options);
        let (reading, mut trial) = judge.fairest_trial(&*facts, self.detail);
        let faults = if trial.findings.is_empty() { Vec::new() } else { name_faults(judge, &*facts, &trial) };
        trial.findings.truncate(MOST_FINDINGS);
        trial.notes.truncate(MOST_FINDINGS);
        let findings = trial.findings.iter().map(|finding| Remark {
            conflicts: finding.conflicts.iter().map(|place| page.excerpt(*place)).collect(),
            ..Remark::new(page.excerpt(finding.place), finding.message.clone())
        });
        let notes =
            trial.notes.iter().map(|(place, message)| Remark::new(page.excerpt(*place), message.clone()));
        let mut checked =
            Checked::new(source.into(), Some(judge.game.info().id), findings.collect(), notes.collect());
        if let Some((place, message)) = trial.unreadable.take() {
            // What was misread may be the cause of anything found after it.
            if trial.findings.first().is_none_or(|finding| finding.place >= place) {
                (checked.verdict, checked.findings) =
                    (Verdict::Unreadable, vec![Remark::new(page.excerpt(place), message)]);
                return checked;
            }
        }
        let until = trial.findings.first().map_or(usize::MAX, |finding| dialogue.moves_before(finding.place));
        let differences = wording(judge, dialogue, &*facts, reading, until);
        let differences = differences
            .iter()
            .map(|difference| Remark::new(page.excerpt(difference.place), describe(difference)));
        let first_of_wording = checked.notes.len();
        checked.notes.extend(differences);
        if self.strict && checked.notes.len() > first_of_wording {
            checked.verdict = Verdict::Wrong;
            checked.findings.extend(checked.notes.drain(first_of_wording..));
            checked.findings.sort_by_key(|finding| finding.at.line);
        }
        checked.notes.sort_by_key(|note| note.at.line);
        Checked { faults, candidates: trial.candidates, ..checked }
    }
}

/// One game is little evidence, so a fault is named only if nothing else fits, and only where the
/// secret is known: with the secret free, some fault fits almost any slip.
fn name_faults(judge: &Judge, facts: &dyn Facts, trial: &Trial) -> Vec<&'static FaultSpec> {
    let is_unsettled = judge.game.info().draws_secret && trial.outcome != arbitro_games::Outcome::Won;
    if is_unsettled
        || trial.unreadable.is_some()
        || trial.findings.iter().any(|finding| !finding.conflicts.is_empty())
    {
        return Vec::new();
    }
    // Testing a fault against a drawn secret means searching every secret, so it needs a finding of its own.
    let is_cheap = |fault: &FaultSpec| fault.shows_in_scenarios() && !judge.game.info().draws_secret;
    let shows = |fault: &FaultSpec| {
        is_cheap(fault) || trial.findings.iter().any(|finding| finding.criterion == fault.criterion)
    };
    agreed_faults(&judge.explanations(&[facts], trial.findings.len().min(2), shows))
}

fn wording(
    judge: &Judge,
    dialogue: &Dialogue,
    facts: &dyn Facts,
    reading: &Hypothesis,
    until: usize,
) -> Vec<Difference> {
    let mut check = WordingCheck::default();
    let as_printed = Hypothesis::right(reading.options.as_the_sample_prints(&judge.options));
    if let Some(expected) = facts
        .reconstruct(reading)
        .and_then(|played| Expected::new(judge.game, dialogue, &played, &as_printed))
    {
        check.compare(dialogue, facts, &expected, until);
    }
    check.differences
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
