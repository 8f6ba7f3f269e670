//! The further games that a program's first ones call for, before anything is held against it.

use std::io;
use std::time::{Duration, SystemTime};

use arbitro_base::{Criterion, WORDING};
use arbitro_games::Draws;

use crate::judge::{Evidence, Findings, Reason};
use crate::play::{Exam, Match};
use crate::run::Entropy;

/// The games added, at most, to see enough of a program's secrets.
const MORE_SECRETS: u64 = 30;
const REAL_CLOCK_GAMES: u64 = 3;
/// How many of our own answers may turn out to have been misplaced.
const MOST_REROUTES: usize = 3;
/// Added games are numbered from here, beyond those that an assignment can ask for.
const FIRST_ADDED: u64 = 1000;

/// Plays whatever else is needed, and returns what all the games show.
pub fn inquire(exam: &mut Exam<'_>) -> io::Result<Findings> {
    let mut findings = weigh(exam);
    for _ in 0..MOST_REROUTES {
        let lapses = findings
            .charges
            .iter()
            .flat_map(|charge| charge.lapses())
            .chain(findings.doubts.iter().flat_map(|doubt| &doubt.lapses));
        let spoilt = lapses
            .min_by_key(|lapse| (lapse.is_in_step, lapse.step))
            .map(|lapse| lapse.game);
        if flaws(&findings) == 0
            || !findings.fit.binding.is_understood
            || !exam.try_other_routes(spoilt, &|exam| flaws(&weigh(exam)))?
        {
            break;
        }
        findings = weigh(exam);
    }
    let (info, games) = (exam.judge.game.info(), exam.bouts.len());
    if !findings.fit.binding.is_understood {
        return Ok(findings);
    }
    if !findings.fit.is_clean() && untested(&findings, exam).next().is_some() {
        exam.play(
            exam.judge
                .game
                .detours(&exam.judge.options)
                .into_iter()
                .map(|plan| Match {
                    plan,
                    hidden: false,
                }),
        )?;
    }
    let is_replayed = info.draws_secret() && confirm_draws(exam, &findings)?;
    if is_replayed || exam.bouts.len() > games {
        findings = weigh(exam);
    }
    if let Some(criterion) = info.drawing {
        let games = exam
            .judge
            .secrets_given_away(&exam.records(), &findings.fit);
        if !games.is_empty() {
            findings.doubt(criterion, Reason::ShowsSecret, games);
        }
    }
    // A mistake may well have kept the games from a rule. Without one, that needs a person.
    for criterion in untested(&findings, exam)
        .filter(|_| findings.charges.is_empty())
        .collect::<Vec<_>>()
    {
        findings.doubt(criterion, Reason::Untested, Vec::new());
    }
    Ok(findings)
}

fn flaws(findings: &Findings) -> usize {
    if findings.fit.binding.is_understood {
        2 * findings.charges.len() + findings.doubts.len()
    } else {
        usize::MAX
    }
}

fn untested<'a>(
    findings: &'a Findings,
    exam: &Exam<'_>,
) -> impl Iterator<Item = &'static Criterion> + use<'a> {
    let criteria = exam.judge.game.info().criteria.iter().copied();
    criteria.filter(|criterion| {
        **criterion != WORDING && matches!(findings.evidence(criterion), Evidence::Unknown(None))
    })
}

fn weigh(exam: &Exam<'_>) -> Findings {
    let mut findings = exam.judge.weigh(&exam.records());
    let has_chosen = exam.bouts.first().is_some_and(|bout| bout.has_chosen());
    if let Some(criterion) = exam
        .judge
        .game
        .info()
        .drawing
        .filter(|_| findings.fit.binding.is_understood)
    {
        findings.weigh_draws(criterion, exam.draws(&findings.fit));
    }
    exam.variant
        .iter()
        .for_each(|variant| findings.weigh_variant(variant, has_chosen));
    findings
}

/// Plays until enough secrets have been seen. Seeded or forked runs can make a fair draw look rigged,
/// so a fault must last through fresh starts, some in different seconds of the real clock.
/// Returns whether the earlier games were played again.
fn confirm_draws(exam: &mut Exam<'_>, findings: &Findings) -> io::Result<bool> {
    let draws =
        |exam: &Exam<'_>| exam.draws(&exam.judge.fit(&exam.records(), &findings.fit.hypothesis));
    let gather = |exam: &mut Exam<'_>, mut seen: Draws| -> io::Result<Draws> {
        const AT_A_TIME: u64 = 6;
        for first in (FIRST_ADDED..FIRST_ADDED + MORE_SECRETS).step_by(AT_A_TIME as usize) {
            if seen != Draws::TooFew || exam.is_cut_short {
                break;
            }
            exam.play(
                (first..first + AT_A_TIME)
                    .map(|number| exam.generated(number))
                    .collect::<Vec<_>>(),
            )?;
            seen = draws(exam);
        }
        Ok(seen)
    };
    let mut seen = gather(exam, exam.draws(&findings.fit))?;
    let is_replayed = matches!(seen, Draws::Faulty { .. }) && exam.start_afresh_from_now();
    if is_replayed {
        exam.replay()?;
        seen = draws(exam);
    }
    for number in 0..REAL_CLOCK_GAMES {
        if !matches!(seen, Draws::Faulty { .. }) {
            break;
        }
        if number > 0 {
            let into_second = SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(0, |since| since.subsec_millis());
            std::thread::sleep(Duration::from_millis((1020 - into_second).into()));
        }
        let mut game = exam.generated(number);
        game.plan.name = "real-clock".into();
        let bout = exam.run_with(game, Entropy::Real)?;
        exam.bouts.extend(bout);
        seen = draws(exam);
    }
    Ok(is_replayed)
}
