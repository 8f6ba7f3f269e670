//! Holding the screens of a dialogue against the rules.
//!
//! The mask, the misses, the list and the gallows are followed apart. Each is reported the first
//! time that it is wrong and then left alone, so that one mistake is one finding.

use super::faults::{Faulty, GALLOWS_ORDER, SECRET_SHOWN};
use super::picture::Picture;
use super::read::{Reading, Screen, UNKNOWN};
use super::rules::{Board, Cost, Laws, Listed, MISS_LIMIT, Move, PARTS, Rules, is_vowel};
use super::{GALLOWS, LIMIT, LIST, MASK, MISSES, NO_VOWELS, REPEATS, SECRECY, SOLVING, SYMBOLS, wording};
use crate::prelude::*;
use crate::{
    Criterion, Ending, Facts, Hypothesis, Inputs, Outcome, Place, Reconstruction, Setup, Trial, normal_form,
};

impl Facts for Reading<'_> {
    fn test(&self, hypothesis: &Hypothesis, trial: &mut Trial) {
        let dialogue = self.dialogue;
        let is_live = dialogue.ending != Ending::Unknown;
        if self.screens.is_empty() || self.lead_turns == 0 && is_live {
            let is_unread =
                dialogue.turns.len() > self.lead_turns || self.lead_turns == 0 && !self.screens.is_empty();
            if !is_unread || dialogue.ending == Ending::Died {
                return trial.must_go_on(&MASK, dialogue);
            }
            return trial.cannot_read(dialogue.start(), || match self.screens.is_empty() {
                true => text!(
                    "No se encuentra la palabra oculta en ninguna pantalla.",
                    "The masked word cannot be found on any screen."
                ),
                false => text!(
                    "El programa no pide la palabra secreta.",
                    "The program does not ask for the secret word."
                ),
            });
        }
        let laws = Faulty::new(hypothesis);
        if let Some(first_move) = dialogue.turns.get(self.lead_turns) {
            match first_move.typed.previous_on_screen {
                Some(true) if !laws.faults.has(&SECRET_SHOWN) => trial.breach(&SECRECY, first_move.typed.place, || {
                    text!("La palabra secreta todavía se ve en pantalla al pedir la primera letra.", "The secret word can still be seen on the screen when the first letter is asked for.")
                }),
                Some(_) => trial.reach(&SECRECY),
                None => {}
            }
        }
        Judge {
            reading: self,
            laws: &laws,
            board: Board::new(self.secret.clone()),
            broken: [false; 4],
            typed: Vec::new(),
            drawn: None,
        }
        .run(trial);
    }

    fn reconstruct(&self, hypothesis: &Hypothesis) -> Option<Reconstruction> {
        let rules = Rules::new(&hypothesis.options);
        let mut board = Board::new(Some(self.secret.clone()).filter(|secret| !secret.0.is_empty())?);
        let guesses = self.dialogue.moves_from(self.lead_turns).map(normal_form).take_while(|guess| {
            let was_over = board.is_over();
            if !was_over {
                board.enter(&rules, guess);
            }
            !was_over
        });
        let inputs = Inputs::default().with("secret", [&self.secret]).with("guesses", guesses);
        // A letter that nobody types, so that the screens come out as they would with the real word.
        let secret = self.secret.to_string().replace(UNKNOWN, "ʔ");
        let inputs = match self.secret.0.contains(&UNKNOWN) {
            true => Err(text!(
                "la grabación no muestra la palabra secreta; añádela a mano a un escenario",
                "the recording does not show the secret word; write the scenario by hand"
            )),
            false => Ok(inputs),
        };
        let (secrets, lead) =
            if self.lead_turns == 0 { (vec![secret], Vec::new()) } else { (Vec::new(), vec![secret]) };
        Some(Reconstruction {
            setup: Setup { secrets, ..Setup::default() },
            lead,
            lead_turns: self.lead_turns,
            inputs,
        })
    }

    fn words_as_well(&self, expected: &str, printed: &str) -> bool {
        // Which letters are listed, and in what order, is not wording; the label is.
        const LIST_LABEL: &str = "Letras utilizadas :";
        let is_spaced_list =
            |line: &str| line.strip_prefix(LIST_LABEL).is_some_and(|list| !list.contains([',', '[']));
        let has_all =
            || expected.split_whitespace().all(|item| printed.split_whitespace().any(|other| other == item));
        wording::is_same_art(expected, printed)
            || is_spaced_list(expected) && is_spaced_list(printed) && has_all()
    }
}

/// The four things that a screen shows.
#[derive(Clone, Copy)]
enum Strand {
    Mask,
    Misses,
    List,
    Gallows,
}

#[derive(Clone)]
struct Judge<'a> {
    reading: &'a Reading<'a>,
    laws: &'a Faulty,
    board: Board,
    /// Which strands have been found wrong.
    broken: [bool; 4],
    /// Every single character typed so far.
    typed: Vec<char>,
    /// The last drawing seen, and the misses that it stood for.
    drawn: Option<(&'a Picture, u32)>,
}

/// One move and the screen that answers it.
#[derive(Clone, Copy)]
struct Scene<'a> {
    index: usize,
    screen: &'a Screen,
    typed: &'a str,
    place: Place,
    kind: Option<Move>,
    cost: Cost,
}

fn criterion_of(kind: Option<Move>) -> &'static Criterion {
    match kind {
        None | Some(Move::Hit | Move::Absent) => &MISSES,
        Some(Move::Repeat) => &REPEATS,
        Some(Move::Vowel) => &NO_VOWELS,
        Some(Move::Symbol) => &SYMBOLS,
        Some(Move::AskToSolve | Move::WrongWord | Move::RightWord) => &SOLVING,
    }
}

impl<'a> Judge<'a> {
    fn run(mut self, trial: &mut Trial) {
        let Reading { dialogue, lead_turns, screens, .. } = self.reading;
        let place =
            lead_turns.checked_sub(1).map_or(dialogue.start(), |turn| dialogue.turns[turn].typed.place);
        let mut last =
            Scene { index: 0, screen: &screens[0], typed: "", place, kind: None, cost: Cost::Free };
        self.check(&last, trial);
        for ((index, screen), turn) in screens.iter().enumerate().skip(1).zip(&dialogue.turns[*lead_turns..])
        {
            last = self.play(
                Scene {
                    index,
                    screen,
                    typed: turn.typed.text.as_deref().unwrap_or_default(),
                    place: turn.typed.place,
                    ..last
                },
                trial,
            );
            if self.board.is_over() {
                return self.check_ending(&last, trial);
            }
        }
        self.check_going_on(&last, trial);
    }

    /// Plays a move and checks its screen. Where the text does not say what a move does, any sensible outcome is taken.
    fn play(&mut self, scene: Scene<'a>, trial: &mut Trial) -> Scene<'a> {
        let (typed, laws) = (normal_form(scene.typed), self.laws);
        let is_plain = |text: &str| text.is_ascii() && !text.contains(|c: char| c.is_ascii_uppercase());
        let is_open = !is_plain(scene.typed)
            || !self.board.is_solving && scene.typed.len() != 1
            || !self.board.secret.0.iter().all(char::is_ascii);
        self.typed.extend(
            super::rules::Word::new(&typed)
                .0
                .into_iter()
                .take(8)
                .filter(|c| !self.typed.contains(c))
                .collect::<Vec<_>>(),
        );
        let before = is_open.then(|| self.clone());
        let (kind, cost) = self.board.enter(laws, &typed);
        let played = Scene { kind: Some(kind), cost, ..scene };
        let mut as_ruled = trial.fork();
        self.check(&played, &mut as_ruled);
        let disagrees =
            !as_ruled.findings.is_empty() || self.board.is_over() && scene.screen.closing.asks_letter;
        for cost in [Cost::Free, Cost::Miss] {
            let Some(mut other) = before.clone().filter(|_| disagrees) else { break };
            other.board.is_solving = false;
            other.board.pay(laws, cost);
            let (otherwise, mut fork) = (Scene { cost, ..played }, trial.fork());
            other.check(&otherwise, &mut fork);
            if fork.findings.is_empty() {
                trial.note(scene.place, || {
                    text!(
                        "El enunciado no dice qué hacer con esta entrada.",
                        "The assignment does not say what to do with this line."
                    )
                });
                *self = other;
                return otherwise;
            }
        }
        trial.absorb(as_ruled);
        played
    }

    fn is_broken(&self, strand: Strand) -> bool {
        self.broken[strand as usize]
    }

    fn breach(
        &mut self,
        strand: Strand,
        criterion: &'static Criterion,
        place: Place,
        trial: &mut Trial,
        message: impl FnOnce(&Board) -> Text,
    ) {
        if core::mem::replace(&mut self.broken[strand as usize], true) {
            trial.repeats += 1;
        } else {
            trial.breach(criterion, place, || message(&self.board));
            trial.may_follow_from(match strand {
                Strand::Mask => &MASK,
                Strand::Misses => &MISSES,
                Strand::List | Strand::Gallows => criterion,
            });
        }
    }

    /// Whether a screen that lacks something should have it: because it has `changed`, or because
    /// the screen is otherwise whole and others like it have it.
    fn lacks(&self, scene: &Scene<'_>, changed: bool, has: impl Fn(&Screen) -> bool) -> bool {
        let count = |screen: &Screen| {
            [screen.mask.is_some(), screen.misses.is_some(), screen.used.is_some(), screen.picture.is_some()]
                .iter()
                .filter(|has| **has)
                .count()
        };
        let others = self
            .reading
            .screens
            .iter()
            .take(64)
            .enumerate()
            .filter(|(index, other)| *index != scene.index && count(other) >= 3);
        let is_sole_gap = || {
            scene.index > 0
                && count(scene.screen) == 3
                && others.clone().count() >= 2
                && others.clone().all(|(_, other)| has(other))
        };
        !self.board.is_over() && (changed || is_sole_gap())
    }

    fn check(&mut self, scene: &Scene<'a>, trial: &mut Trial) {
        if scene.kind == Some(Move::AskToSolve) {
            return;
        }
        let before = trial.findings.len();
        if !self.is_broken(Strand::Mask) {
            self.check_mask(scene, trial);
        }
        // A program may show a game lost by a wrong word as fully hanged.
        if scene.cost != Cost::Game {
            self.check_misses(scene, trial);
            // A gallows that follows a wrong count is no mistake of its own.
            let was_broken = self.is_broken(Strand::Gallows);
            let only_follows = self.is_broken(Strand::Misses) && !self.is_misshapen(scene);
            self.broken[Strand::Gallows as usize] |= only_follows;
            self.check_gallows(scene, trial);
            self.broken[Strand::Gallows as usize] &= was_broken || !only_follows;
        }
        if trial.findings.len() > before && scene.kind == Some(Move::Vowel) {
            self.broken = [true; 4];
        }
        if !self.is_broken(Strand::List) {
            self.check_list(scene, trial);
        }
        if trial.findings.len() == before
            && !self.is_broken(Strand::Misses)
            && !matches!(scene.kind, None | Some(Move::Hit | Move::WrongWord | Move::RightWord))
        {
            trial.reach(criterion_of(scene.kind));
        }
    }

    fn check_mask(&mut self, scene: &Scene<'_>, trial: &mut Trial) {
        let written = |board: &Board| board.mask().map(|letter| letter.unwrap_or('*')).collect::<String>();
        let Some(mask) = &scene.screen.mask else {
            // With no letter left hidden, a mask cannot be told from any other word.
            let has_hidden = self.board.revealed.contains(&false);
            if has_hidden
                && self.lacks(scene, matches!(scene.kind, None | Some(Move::Hit)), |screen| {
                    screen.mask.is_some()
                })
            {
                self.breach(Strand::Mask, &MASK, scene.place, trial, |board| {
                    text!("Falta la palabra oculta: {}.", "The masked word is missing: {}.", written(board))
                });
            }
            return;
        };
        let is_whole = self.board.is_over()
            && mask.cells.iter().copied().eq(self.board.secret.0.iter().copied().map(Some));
        if is_whole || mask.cells.iter().copied().eq(self.board.mask()) {
            if scene.kind == Some(Move::Hit) {
                trial.reach(&MASK);
            }
            return;
        }
        let is_vowel = scene.kind == Some(Move::Vowel);
        self.breach(Strand::Mask, if is_vowel { &NO_VOWELS } else { &MASK }, mask.place, trial, |board| {
            let why = match is_vowel {
                true => text!("Las vocales nunca se destapan.", "Vowels are never revealed."),
                false => text!(
                    "Se ven las consonantes acertadas, en todos sus lugares, y nada más.",
                    "The consonants guessed show, in all their places, and nothing else does."
                ),
            };
            text!("La palabra debe verse como {}.", "The word must show as {}.", written(board)).then(&why)
        });
    }

    fn check_misses(&mut self, scene: &Scene<'_>, trial: &mut Trial) {
        let right = self.board.misses;
        match &scene.screen.misses {
            Some(shown) if !shown.values.contains(&right.into()) => {
                let value = shown.values.first().copied().unwrap_or_default();
                self.breach(Strand::Misses, criterion_of(scene.kind), shown.place, trial, |_| {
                    text!("Los fallos son {right}, no {value}.", "The misses are {right}, not {value}.")
                        .then(&reason(scene))
                });
            }
            None if self.reading.counts_misses
                && right > 0
                && self.lacks(scene, scene.cost == Cost::Miss, |screen| screen.misses.is_some()) =>
            {
                let has_counter = self.reading.screens.iter().any(|screen| screen.misses.is_some());
                self.breach(
                    Strand::Misses,
                    if has_counter { criterion_of(scene.kind) } else { &MISSES },
                    scene.place,
                    trial,
                    |_| {
                        text!(
                            "Falta el número de fallos, que es {right}.",
                            "The number of misses is missing: it is {right}."
                        )
                        .then(&reason(scene))
                    },
                );
            }
            _ => {}
        }
    }

    /// Whether the drawing is one that no number of misses gives.
    fn is_misshapen(&self, scene: &Scene<'_>) -> bool {
        let pictures = scene.screen.picture.as_ref().zip(self.reading.screens[0].picture.as_ref());
        let parts = pictures.and_then(|(picture, empty)| picture.parts(empty)).unwrap_or_default();
        !self.laws.faults.has(&GALLOWS_ORDER)
            && parts.iter().any(|(part, _)| !PARTS[..parts.len()].contains(part))
    }

    fn check_gallows(&mut self, scene: &Scene<'a>, trial: &mut Trial) {
        let misses = self.board.misses;
        // Without a counter, the drawing is the only count of misses.
        let criterion = if self.reading.counts_misses || scene.kind == Some(Move::Absent) {
            &GALLOWS
        } else {
            criterion_of(scene.kind)
        };
        if misses > MISS_LIMIT || self.board.is_over() && self.laws.miss_limit() != MISS_LIMIT {
            return;
        }
        let Some(picture) = &scene.screen.picture else {
            if scene.cost == Cost::Miss && !self.board.is_over() {
                self.breach(Strand::Gallows, criterion, scene.place, trial, |_| {
                    text!(
                        "Falta la horca, con una parte más por este fallo.",
                        "The gallows is missing, with one more part for this miss."
                    )
                });
            }
            return;
        };
        let empty = self.reading.screens[0].picture.as_ref();
        let right = &PARTS[..misses as usize];
        let wrong = match empty.and_then(|empty| picture.parts(empty)) {
            Some(parts) if self.laws.faults.has(&GALLOWS_ORDER) => {
                (parts.len() != right.len()).then_some(picture.place)
            }
            Some(parts) => {
                let extra = parts.iter().find(|(part, _)| !right.contains(part)).map(|(_, place)| *place);
                extra.or(right
                    .iter()
                    .find(|part| parts.iter().all(|(drawn, _)| drawn != *part))
                    .map(|part| picture.row_of(*part)))
            }
            None => self
                .drawn
                .is_some_and(|(before, then)| then != misses && before.ink == picture.ink)
                .then_some(picture.place),
        };
        self.drawn = Some((picture, misses));
        match wrong {
            None if misses > 0 => trial.reach(&GALLOWS),
            None => {}
            Some(place) => self.breach(Strand::Gallows, criterion, place, trial, |_| {
                const NAMES: Phrase = Phrase(
                    "cabeza, tronco, brazo izquierdo, brazo derecho, pierna izquierda, pierna derecha",
                    "head, trunk, left arm, right arm, left leg, right leg",
                );
                let drawn = Text::build(|lang| {
                    NAMES.get(lang).split(", ").take(right.len()).collect::<Vec<_>>().join(", ")
                });
                match misses {
                    0 => text!("Sin fallos, la horca está vacía.", "With no misses, the gallows is empty."),
                    _ => Text {
                        es: format!("Fallos: {misses}. La horca debe mostrar: {}.", drawn.es),
                        en: format!("Misses: {misses}. The gallows must show: {}.", drawn.en),
                    },
                }
            }),
        }
    }

    fn check_list(&mut self, scene: &Scene<'_>, trial: &mut Trial) {
        let listed = self.laws.rules().listed;
        let mut needed: Vec<char> = self
            .board
            .listed
            .iter()
            .copied()
            .filter(|c| c.is_alphabetic() && (listed != Listed::Everything || !is_vowel(*c)))
            .collect();
        needed.sort_unstable();
        let written = |board: &Board| board.listed.iter().map(char::to_string).collect::<Vec<_>>().join(" ");
        let may_be_listed = |letter: &char| {
            needed.contains(letter) || listed == Listed::Everything && self.typed.contains(letter)
        };
        let is_right = |letters: &Vec<char>| {
            needed.iter().all(|letter| letters.contains(letter)) && letters.iter().all(may_be_listed)
        };
        let unlabelled = scene.screen.letter_stretches.iter().filter(|_| !needed.is_empty());
        if scene.screen.used.iter().map(|used| &used.letters).chain(unlabelled).any(is_right) {
            if !needed.is_empty() {
                trial.reach(&LIST);
            }
            return;
        }
        let Some(used) = &scene.screen.used else {
            let changed =
                scene.kind == Some(Move::Hit) || scene.kind == Some(Move::Absent) && listed != Listed::Hits;
            if !needed.is_empty() && self.lacks(scene, changed, |screen| screen.used.is_some()) {
                self.breach(Strand::List, &LIST, scene.place, trial, |board| {
                    text!(
                        "Falta la lista de letras utilizadas: {}.",
                        "The list of used letters is missing: {}.",
                        written(board)
                    )
                });
            }
            return;
        };
        self.breach(Strand::List, &LIST, used.place, trial, |board| match board.listed.is_empty() {
            true => text!("Todavía no hay letras utilizadas.", "No letters have been used yet."),
            false => text!("Las letras utilizadas son: {}.", "The used letters are: {}.", written(board)),
        });
    }

    /// Judges the screen of a move that ends the game.
    fn check_ending(&self, scene: &Scene<'_>, trial: &mut Trial) {
        let (closing, outcome) = (&scene.screen.closing, self.board.outcome);
        let ending = self.reading.dialogue.ending_after(self.reading.lead_turns + scene.index - 1);
        let criterion = if outcome == Outcome::Lost && scene.cost != Cost::Game { &LIMIT } else { &SOLVING };
        let has_ended = match (closing.says, ending) {
            (Some(_), Ending::Waiting) => !closing.asks_letter,
            (Some(_), _) | (None, Ending::Exited) => true,
            (None, Ending::Died) => false,
            (None, _) => !closing.asks_letter && scene.screen.has_news,
        };
        trial.outcome = if has_ended { outcome } else { Outcome::Unfinished };
        let contradicts = closing.says.filter(|(said, _)| *said != outcome).map(|(_, place)| place);
        if self.is_broken(Strand::Misses)
            && ending != Ending::Died
            && (outcome == Outcome::Lost || !has_ended)
        {
            return;
        }
        if !has_ended || contradicts.is_some() {
            trial.breach(criterion, contradicts.unwrap_or(scene.place), || match outcome {
                Outcome::Won => text!(
                    "Esa es la palabra: la partida termina aquí, ganada.",
                    "That is the word: the game ends here, won."
                ),
                _ if scene.cost == Cost::Game => text!(
                    "Esa no es la palabra: la partida termina aquí, perdida.",
                    "That is not the word: the game ends here, lost."
                ),
                _ => text!(
                    "Es el fallo número {MISS_LIMIT}: la partida termina aquí, perdida.",
                    "This is miss number {MISS_LIMIT}: the game ends here, lost."
                ),
            });
            return trial.may_follow_from(criterion_of(scene.kind));
        }
        match &closing.reveals {
            Some((word, place))
                if *word != self.board.secret
                    && word.0.iter().chain(&self.board.secret.0).all(char::is_ascii_alphabetic) =>
            {
                trial.breach(criterion, *place, || {
                    text!("La palabra secreta es {}.", "The secret word is {}.", self.board.secret)
                });
            }
            _ => trial.reach(criterion),
        }
    }

    /// Judges the last screen of a dialogue whose game is not over.
    fn check_going_on(&self, scene: &Scene<'_>, trial: &mut Trial) {
        let (dialogue, closing) = (self.reading.dialogue, &scene.screen.closing);
        let declared = closing.says.filter(|_| !closing.asks_letter && scene.kind != Some(Move::AskToSolve));
        let criterion = match (scene.kind, declared) {
            (_, Some((Outcome::Won, _))) | (Some(Move::WrongWord), _) => &SOLVING,
            (Some(Move::Hit), None) if dialogue.ending == Ending::Exited => &SOLVING,
            _ if scene.cost == Cost::Miss && dialogue.ending != Ending::Died => &LIMIT,
            (kind, _) => criterion_of(kind),
        };
        if self.is_broken(Strand::Misses) && dialogue.ending != Ending::Died {
            return;
        }
        let Some((outcome, place)) = declared else { return trial.must_go_on(criterion, dialogue) };
        trial.outcome = outcome;
        trial.breach(criterion, place, || match outcome {
            Outcome::Won => text!(
                "Se da por ganada la partida, pero solo se gana con * y la palabra secreta.",
                "The game is given as won, but only * and the secret word win it."
            ),
            _ => text!(
                "Se da por perdida la partida, pero los fallos son {} y se pierde con {MISS_LIMIT}.",
                "The game is given as lost, but the misses are {} and it takes {MISS_LIMIT}.",
                self.board.misses
            ),
        });
        trial.may_follow_from(criterion_of(scene.kind));
    }
}

/// Why a move is or is not a miss.
fn reason(scene: &Scene<'_>) -> Text {
    let typed = scene.typed.trim();
    match (scene.kind, scene.cost) {
        (None, _) => text!("Todavía no se ha jugado.", "Nothing has been played yet."),
        (Some(Move::Hit), _) => text!("La {typed} está en la palabra.", "{typed} is in the word."),
        (Some(Move::Absent), _) => text!("La {typed} no está en la palabra.", "{typed} is not in the word."),
        (Some(Move::Repeat), _) => text!(
            "La {typed} ya se usó, y repetir es siempre un fallo.",
            "{typed} was already used, and a repeat is always a miss."
        ),
        (Some(Move::Symbol), _) => text!(
            "«{typed}» no es una letra, y eso es un fallo.",
            "\"{typed}\" is not a letter, and that is a miss."
        ),
        (Some(Move::Vowel), Cost::Free) => {
            text!("Una vocal se rechaza sin coste.", "A vowel is refused at no cost.")
        }
        (Some(Move::Vowel), _) => text!("Una vocal cuenta como fallo.", "A vowel counts as a miss."),
        (Some(Move::WrongWord), Cost::Miss) => {
            text!("Resolver mal cuenta como un fallo.", "A wrong word counts as one miss.")
        }
        (Some(_), _) => text!("Resolver no añade fallos.", "Solving adds no misses."),
    }
}
