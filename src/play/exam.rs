//! The games that one program is put through.

use std::io;

use arbitro_base::{Outcome, Rng, WORDING};
use arbitro_games::{Draws, Plan, Variant};

use super::bout::{self, Bout};
use super::guesser::Lore;
use super::route::Route;
use super::{Contestant, Opening, way_in};
use crate::judge::{Fit, Judge, Record};
use crate::run::{Entropy, Stop};

/// A game to play.
#[derive(Clone)]
pub struct Match {
    pub plan: Plan,
    /// Whether students may not see it.
    pub hidden: bool,
}

/// What an assignment adds to a game's own suite.
#[derive(Default)]
pub struct Syllabus {
    pub fixtures: Vec<Match>,
    pub generated: u64,
    pub seed: u64,
}

pub struct Exam<'a> {
    /// The assignment's, unless the program plays a variant.
    pub judge: Judge,
    pub variant: Option<Variant>,
    pub bouts: Vec<Bout>,
    /// How many times the program has been started.
    pub runs: u32,
    /// Whether the first game was seen to be this game.
    pub is_understood: bool,
    /// Whether some games were left out because the program used up a limit in too many.
    pub is_cut_short: bool,
    pub(super) route: Route,
    contestant: Box<dyn Contestant + 'a>,
    syllabus: &'a Syllabus,
    lore: Lore,
}

impl<'a> Exam<'a> {
    /// Finds the way into the program's game. `opening` is typed first.
    pub fn begin(
        judge: &Judge,
        syllabus: &'a Syllabus,
        contestant: Box<dyn Contestant + 'a>,
        opening: &[String],
    ) -> io::Result<Exam<'a>> {
        let (judge, route) = (
            judge.clone(),
            Route {
                opening: opening.to_vec(),
                ..Route::default()
            },
        );
        let mut exam = Exam {
            judge,
            variant: None,
            bouts: Vec::new(),
            runs: 0,
            is_understood: false,
            is_cut_short: false,
            route,
            contestant,
            syllabus,
            lore: Lore::default(),
        };
        exam.find_way_in()?;
        Ok(exam)
    }

    pub fn records(&self) -> Vec<&Record> {
        self.bouts.iter().map(|bout| &bout.record).collect()
    }

    pub(super) fn matches(&self) -> Vec<Match> {
        let suite = self
            .judge
            .game
            .suite(&self.judge.options)
            .into_iter()
            .map(|plan| Match {
                plan,
                hidden: false,
            });
        let fixtures = self
            .syllabus
            .fixtures
            .iter()
            .filter(|_| self.variant.is_none())
            .cloned();
        let mut matches: Vec<Match> = suite
            .chain(fixtures)
            .chain((0..self.syllabus.generated).map(|number| self.generated(number)))
            .collect();
        matches.iter_mut().zip(0..).for_each(|(game, stream)| {
            game.plan.seed = Rng::new(!self.syllabus.seed, stream).word()
        });
        matches
    }

    /// The game that the way in is sought with.
    pub(super) fn first_game(&self) -> Match {
        let mut matches = self.matches();
        matches.swap_remove(
            matches
                .iter()
                .position(|game| game.plan.leads_in)
                .unwrap_or(0),
        )
    }

    pub fn generated(&self, number: u64) -> Match {
        let (Judge { game, options, .. }, mut rng) =
            (&self.judge, Rng::new(self.syllabus.seed, number));
        let inputs = game.generate(&mut rng, options);
        let inputs = game.fair(&inputs, options).unwrap_or(inputs);
        Match {
            plan: Plan {
                seed: rng.word(),
                ..Plan::new(&format!("generated-{}", number + 1), inputs)
            },
            hidden: false,
        }
    }

    /// The lines of a whole game, after which a program that shares the file would begin.
    pub fn way_through(&mut self) -> io::Result<Option<Opening>> {
        let game = self.first_game();
        let entropy = self
            .judge
            .game
            .info()
            .draws_secret()
            .then_some(Entropy::Seeded(game.plan.seed));
        let Some(bout) = self.run(game)? else {
            return Ok(None);
        };
        let fit = self.judge.fairest_fit(&[&bout.record]);
        let is_over = |step: &usize| {
            fit.truth(0, *step)
                .is_some_and(|truth| truth.outcome != Outcome::Unfinished)
        };
        let last = (0..=bout.record.dialogue.moves()).find(is_over);
        Ok(last.map(|last| Opening {
            lines: bout.typed_until(last),
            entropy,
        }))
    }

    pub(super) fn forget_lore(&mut self) {
        self.lore = Lore::default();
    }

    /// Plays a game without keeping it. None if it cannot be played by this program's route.
    pub fn run(&mut self, game: Match) -> io::Result<Option<Bout>> {
        let entropy = Entropy::Seeded(game.plan.seed);
        self.run_with(game, entropy)
    }

    pub fn run_with(&mut self, game: Match, entropy: Entropy) -> io::Result<Option<Bout>> {
        let bout = bout::play(
            &self.judge,
            &*self.contestant,
            &self.route,
            &mut self.lore,
            game,
            entropy,
        )?;
        if bout.as_ref().is_some_and(|bout| bout.game.hidden) {
            self.contestant.forget();
        }
        self.runs += u32::from(bout.is_some());
        Ok(bout)
    }

    /// Plays and keeps `games`, unless the program turns out to be hopeless.
    pub fn play(&mut self, games: impl IntoIterator<Item = Match>) -> io::Result<()> {
        for game in games {
            self.is_cut_short = self.is_cut_short || self.is_hopeless();
            if self.is_cut_short {
                break;
            }
            let bout = self.run(game)?;
            self.bouts.extend(bout);
        }
        Ok(())
    }

    /// Plays the assignment's games, after any that was kept from the way in.
    pub fn play_all(&mut self) -> io::Result<()> {
        let kept = self.bouts.first().map(|bout| bout.game.plan.seed);
        self.play(
            self.matches()
                .into_iter()
                .filter(|game| Some(game.plan.seed) != kept),
        )
    }

    /// Plays the same games again, in place of the first time.
    pub fn replay(&mut self) -> io::Result<()> {
        self.is_cut_short = false;
        let games: Vec<Match> = self.bouts.drain(..).map(|bout| bout.game).collect();
        self.play(games)
    }

    /// Returns whether the games so far were forked, and so shared their addresses and hash seed.
    pub fn start_afresh_from_now(&self) -> bool {
        self.contestant.start_afresh_from_now()
    }

    /// Each game that ends at a limit costs seconds, so only a few are allowed. Those that were over
    /// first do not count against the program, and end the exam only once every rule has been tested.
    fn is_hopeless(&self) -> bool {
        let Some(last) = self.bouts.last() else {
            return false;
        };
        if !last.is_slow() {
            return matches!(
                last.stop,
                Some(Stop::Lacks { .. } | Stop::CannotStart { .. })
            );
        }
        let (fit, info) = (
            self.judge.fairest_fit(&self.records()),
            self.judge.game.info(),
        );
        let slow = || (0..self.bouts.len()).filter(|game| self.bouts[*game].is_slow());
        let stuck = slow()
            .filter(|game| fit.lapses(*game).any(|lapse| lapse.fact.is_none()))
            .count();
        let is_tested = |criterion| {
            criterion == &WORDING
                || fit.binding.proven.contains(&criterion)
                || info.drawing == Some(criterion) && self.draws(&fit) != Draws::TooFew
        };
        stuck >= self.bouts.len().min(2)
            || slow().count() >= 4
                && (info.criteria.iter().copied().all(is_tested) || !fit.binding.is_understood)
    }

    /// What the secrets that came to light say of how the program draws them.
    pub fn draws(&self, fit: &Fit) -> Draws {
        let secrets: Vec<String> = (0..self.bouts.len())
            .filter_map(|game| fit.drawn_secret(game))
            .map(String::from)
            .collect();
        self.judge.game.judge_draws(&secrets, &self.judge.options)
    }

    /// Tries other answers, in case one of ours caused what went wrong, and keeps a route by which all
    /// the games have fewer `flaws`. Each is first tried on one game: `spoilt`, if one went wrong.
    pub fn try_other_routes(
        &mut self,
        spoilt: Option<usize>,
        flaws: &dyn Fn(&Exam<'_>) -> usize,
    ) -> io::Result<bool> {
        const MOST_PROBES: usize = 24;
        const MOST_REPLAYS: usize = 4;
        let game = spoilt.unwrap_or(0);
        let has_choices = |bout: &&Bout| {
            !bout.is_slow()
                && bout
                    .asked
                    .iter()
                    .any(|asked| asked.prompt.answers.len() > 1)
        };
        let Some(bout) = self.bouts.get(game).filter(has_choices) else {
            return Ok(false);
        };
        let fit = &self.judge.fairest_fit(&self.records());
        let (routes, probe) = (
            way_in::neighbours(&self.judge, &self.route, bout, fit, game),
            bout.game.clone(),
        );
        let (kept, lore, mut replays, mut before) =
            (self.route.clone(), self.lore.clone(), 0, None);
        for route in routes.into_iter().take(MOST_PROBES) {
            self.route = route;
            let Some(bout) = self.run(probe.clone())? else {
                continue;
            };
            let mut records = self.records();
            records[game] = &bout.record;
            let other = self.judge.fit(&records, &fit.hypothesis);
            let is_played = other.binding.hits.iter().any(|hit| hit.game == game)
                && (other.outcome(game) != Outcome::Unfinished
                    || fit.outcome(game) == Outcome::Unfinished);
            let (is_slow, is_better) = (
                bout.is_slow(),
                way_in::badness(&other, game) < way_in::badness(fit, game).max((0, 1)),
            );
            if is_played && is_better && replays < MOST_REPLAYS {
                replays += 1;
                let before = *before.get_or_insert_with(|| flaws(self));
                let (bouts, was_cut_short) = (
                    std::mem::take(&mut self.bouts),
                    std::mem::take(&mut self.is_cut_short),
                );
                self.play_all()?;
                if flaws(self) < before {
                    return Ok(true);
                }
                (self.bouts, self.is_cut_short) = (bouts, was_cut_short);
            }
            self.lore.clone_from(&lore);
            if is_slow {
                break;
            }
        }
        self.route = kept;
        Ok(false)
    }
}
