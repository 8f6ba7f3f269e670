//! Games of darts to play: generated ones, the built-in suite, and a teacher's own made fair.

use super::rules::{Board, DARTS_PER_TURN, Rules, Throw};
use crate::prelude::*;
use crate::{Inputs, Plan};

/// Pairs that clash, nearly clash and do not. No nickname is a word that a program might print.
const PLAYERS: [[&str; 2]; 10] = [
    ["Marcela", "Marta"],
    ["marcela", "Marta"],
    ["Cristobal", "Valentin"],
    ["Federico", "Fedra"],
    ["Mario", "Mateo"],
    ["rocio", "ximena"],
    ["Ana", "Eva"],
    ["GABRIEL", "Gabino"],
    ["Bruno", "Brenda"],
    ["Olga", "Hugo"],
];

const SAMPLE: &str = "DOUBLE BULL,3 20,3 19,SINGLE BULL,2 20,3 20,NULL,2 19,1 5,DOUBLE BULL,3 9,3 11,3 10,2 20,NULL,1 7,\
    2 17,DOUBLE BULL,3 20,3 20,DOUBLE BULL,DOUBLE BULL,3 19,3 10,SINGLE BULL,1 17,3 9,2 3,1 17,3 5";

/// A game being written, with the board that its throws lead to.
struct Draft {
    rules: Rules,
    board: Board,
    throws: Vec<String>,
}

impl Draft {
    fn new(rules: Rules) -> Draft {
        Draft {
            rules,
            board: Board::new(&rules),
            throws: Vec::new(),
        }
    }

    /// Adds throws for as long as the game lasts.
    fn throw(mut self, throws: impl IntoIterator<Item = Throw>) -> Draft {
        for throw in throws {
            if !self.board.is_over() {
                self.board.throw(&self.rules, throw);
                self.throws.push(throw.to_string());
            }
        }
        self
    }

    fn written(self, throws: &str) -> Draft {
        self.throw(throws.split(',').filter_map(Throw::parse))
    }

    /// Plays whole rounds, without bulls or bounces, until the scores are down to `targets`.
    fn down_to(mut self, targets: [i64; 2]) -> Draft {
        while !self.board.is_over()
            && self
                .board
                .scores
                .iter()
                .zip(targets)
                .any(|(score, target)| *score > target)
        {
            for (score, target) in self.board.scores.into_iter().zip(targets) {
                let mut left = score - target;
                self = self.throw((0..DARTS_PER_TURN).map(|_| {
                    let sectors = Throw::all().take(60).filter(|throw| throw.points() <= left);
                    let throw = sectors
                        .max_by_key(|throw| throw.points())
                        .unwrap_or(Throw::Null);
                    left -= throw.points();
                    throw
                }));
            }
        }
        self
    }

    fn inputs(self, players: [&str; 2]) -> Inputs<'static> {
        Inputs::default()
            .with("players", players)
            .with("throws", self.throws)
    }
}

pub(super) fn generate(rng: &mut Rng, rules: Rules) -> Inputs<'static> {
    let all: Vec<Throw> = Throw::all().collect();
    let mut draft = Draft::new(rules);
    while !draft.board.is_over() {
        let turn = aim(rng, &all, draft.board.scores[draft.board.thrower]);
        draft = draft.throw(turn);
    }
    draft.inputs(rng.pick(&PLAYERS))
}

/// Three darts for a player with `score`: high ones far from the end, and near it an exact finish,
/// a pass through 0, or whatever falls, which is often a bounce.
fn aim(rng: &mut Rng, all: &[Throw], score: i64) -> [Throw; DARTS_PER_TURN] {
    let mut any = |best_of: usize| {
        let throws = (0..best_of).map(|_| {
            if rng.one_in(8) {
                rng.pick(&all[60..])
            } else {
                rng.pick(all)
            }
        });
        throws
            .max_by_key(|throw| throw.points())
            .unwrap_or(Throw::Null)
    };
    let random = [(); DARTS_PER_TURN].map(|()| any(if score > 120 { 2 } else { 1 }));
    if score > 180 || rng.one_in(3) {
        return random;
    }
    const TRIES: usize = 12;
    let counted = if rng.one_in(4) {
        1 + rng.below(2)
    } else {
        DARTS_PER_TURN
    };
    let exact = (1..=TRIES).find_map(|attempt| {
        let mut darts = random;
        for dart in &mut darts[..counted - 1] {
            *dart = if attempt == TRIES {
                Throw::Null
            } else {
                rng.pick(all)
            };
        }
        let left = score
            - darts[..counted - 1]
                .iter()
                .map(|dart| dart.points())
                .sum::<i64>();
        darts[counted - 1] = *all.iter().find(|throw| throw.points() == left)?;
        Some(darts)
    });
    exact.unwrap_or(random)
}

pub(super) fn suite(rules: Rules) -> Vec<Plan> {
    let new = || Draft::new(rules);
    let from = |scores, throws| new().down_to(scores).written(throws);
    let far = rules.start;
    let by_multiplier = |skipped| {
        new()
            .throw(Throw::all().skip(skipped).take(20))
            .throw(Throw::all().skip(60))
            .written("1 1")
    };
    let games = [
        ("sample", 2, new().written(SAMPLE)),
        ("clash", 0, new().written("2 20,3 20,3 19,1 5,2 20,3 20")),
        (
            "clash-in-another-case",
            1,
            new().written("1 1,1 2,1 3,1 4,1 5,1 6"),
        ),
        (
            "bulls",
            4,
            new().written("SINGLE BULL,NULL,NULL,NULL,NULL,DOUBLE BULL"),
        ),
        ("singles", 5, by_multiplier(0)),
        ("doubles", 6, by_multiplier(20)),
        ("triples", 8, by_multiplier(40)),
        ("first-wins", 3, from([40, 70], "1 10,2 5,1 20,1 3,1 4,1 5")),
        (
            "second-wins",
            3,
            from([70, 40], "1 3,1 4,1 5,1 10,2 5,1 20"),
        ),
        (
            "one-left",
            9,
            from(
                [21, 31],
                "NULL,2 5,1 10,1 10,1 10,1 10,NULL,NULL,1 1,NULL,NULL,NULL",
            ),
        ),
        (
            "both-reach-zero",
            4,
            from([30, 36], "1 10,1 10,1 10,2 6,2 6,2 6"),
        ),
        (
            "first-bounces",
            6,
            from(
                [21, far],
                "3 20,1 10,NULL,NULL,NULL,NULL,1 5,1 4,NULL,NULL,NULL,NULL,1 10,1 10,1 20,1 1,1 2,1 3",
            ),
        ),
        (
            "second-bounces",
            5,
            from(
                [far, 21],
                "NULL,NULL,NULL,3 20,1 10,NULL,1 1,1 2,1 3,1 5,1 4,NULL,NULL,NULL,NULL,1 10,1 10,1 20",
            ),
        ),
        (
            "bounce-on-the-last-dart",
            8,
            from(
                [30, 20],
                "1 10,1 10,1 11,1 5,1 5,3 10,NULL,NULL,NULL,1 2,1 3,1 4",
            ),
        ),
        (
            "first-passes-through-zero",
            9,
            from([40, far], "2 20,1 5,1 3,1 1,1 2,1 3"),
        ),
        (
            "second-passes-through-zero",
            7,
            from([far, 40], "1 1,1 2,1 3,1 20,1 20,1 7"),
        ),
    ];
    let mut plans: Vec<Plan> = games
        .into_iter()
        .map(|(name, players, draft)| Plan::new(name, draft.inputs(PLAYERS[players])))
        .collect();
    for (name, before, bad) in [
        ("bad-multiplier", "", "4 20"),
        ("bad-sector", "1 1,1 2,1 3,1 4", "1 21"),
        ("bad-word", "1 1,1 2,1 3,1 4,1 5,1 6,1 7", "hola"),
    ] {
        let mut draft = new().written(before);
        end_with_bad_throw(&mut draft.throws, bad);
        plans.push(Plan::new(name, draft.inputs(PLAYERS[9])));
    }
    plans
}

/// Games whose turns all have one form, so that a program that gets other forms wrong can still be
/// taken to a bounce and to a finish.
pub(super) fn detours(rules: Rules) -> Vec<Plan> {
    /// Which darts of a turn score, and the highest multiplier that they have.
    const FORMS: [(&str, [bool; DARTS_PER_TURN], u32); 3] = [
        ("last-dart", [false, false, true], 3),
        ("first-dart", [true, false, false], 3),
        ("singles", [true; 3], 1),
    ];
    /// Beyond this, such games would take too long.
    const HIGHEST_START: i64 = 1001;
    let mut plans = Vec::new();
    for (name, scoring, most) in FORMS.into_iter().filter(|_| rules.start <= HIGHEST_START) {
        let turn = |mut points: i64| {
            let mut darts_left = scoring.iter().filter(|scores| **scores).count() as i64;
            scoring.map(|scores| {
                darts_left -= i64::from(scores);
                let is_plain = |throw: &Throw| {
                    matches!(*throw, Throw::Sector { multiplier, sector } if multiplier == 1 || multiplier == most && sector == 20)
                };
                let fitting = Throw::all().filter(is_plain).filter(|throw| scores && throw.points() <= (points - darts_left).max(1).min(points));
                let throw = fitting.max_by_key(|throw| throw.points()).unwrap_or(Throw::Null);
                points -= throw.points();
                throw
            })
        };
        for (ending, last_turns) in [
            ("first-wins", [[10, 5]].as_slice()),
            ("second-bounces", &[[3, 20], [3, 5]]),
        ] {
            let mut draft = Draft::new(rules);
            while !draft.board.is_over() && draft.board.scores[0] > 10 {
                let [first, second] = draft.board.scores;
                draft = draft
                    .throw(turn(first - 10))
                    .throw(turn((second - 15).max(0)));
            }
            let draft = last_turns
                .iter()
                .flatten()
                .fold(draft, |draft, points| draft.throw(turn(*points)));
            plans.push(Plan::new(
                &format!("{name}-{ending}"),
                draft.inputs(PLAYERS[2]),
            ));
        }
    }
    plans
}

/// A program may report the error when the round ends, so the round is completed. One more round
/// shows how a program that plays on has counted the bad throw.
fn end_with_bad_throw(throws: &mut Vec<String>, bad: &str) {
    throws.push(bad.into());
    let length = throws.len().next_multiple_of(2 * DARTS_PER_TURN) + 2 * DARTS_PER_TURN + 1;
    throws.extend((throws.len()..length).map(|index| format!("1 {}", index % 5 + 1)));
}

pub(super) fn fair(inputs: &Inputs<'_>) -> Result<Inputs<'static>, Text> {
    let players: Vec<_> = inputs
        .list("players")
        .iter()
        .map(|name| normal_form(name))
        .collect();
    if players
        .iter()
        .any(|name| name.chars().take_while(|c| c.is_alphabetic()).count() < 3)
    {
        return Err(text!(
            "el enunciado no dice qué hacer con un nombre de menos de tres letras",
            "the assignment does not say what to do with a name of under three letters"
        ));
    }
    let mut throws = Vec::new();
    for typed in inputs
        .list("throws")
        .iter()
        .map(|throw| normal_form(throw))
        .filter(|throw| !throw.is_empty())
    {
        let Some(throw) = Throw::parse(&typed) else {
            // `1 25` or `0 0` could be taken for a bull or a miss.
            let is_plainly_bad = matches!(
                Throw::parse_unchecked(&typed),
                Some(
                    Throw::Sector {
                        multiplier: 4..=9,
                        sector: 4..=20
                    } | Throw::Sector {
                        multiplier: 1..=3,
                        sector: 21..=24
                    }
                )
            );
            end_with_bad_throw(&mut throws, if is_plainly_bad { &typed } else { "hola" });
            break;
        };
        throws.push(throw.to_string());
    }
    Ok(Inputs::default()
        .with("players", players)
        .with("throws", throws))
}
