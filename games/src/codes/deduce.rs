//! Judging the answers about one secret, whether or not it is known.

use core::ops::ControlFlow;

use super::answer::Answer;
use super::claim::Claim;
use super::code::{Code, Counts, Space};
use crate::prelude::*;
use crate::{Criterion, Detail, OptionKind, OptionSpec, Place, Trial};

/// With labels that are not known, either order of the counts is accepted if it never changes.
pub(crate) static MISPLACED_FIRST: OptionSpec =
    OptionSpec { key: "misplaced_first", kind: OptionKind::Inferred, about: Phrase("", "") };

/// A guess and what the program made of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clue {
    pub guess: Code,
    pub claim: Option<Claim>,
    pub won: Option<Place>,
    /// A reply that cannot be read. It rules out no secret, and passes only where nothing matches.
    pub unclear: Option<Place>,
}

impl Clue {
    pub fn new(guess: Code, answer: &Answer, misplaced_first: bool) -> Clue {
        let claim = answer.claim.map(|claim| claim.ordered(misplaced_first));
        Clue { guess, claim, won: answer.won, unclear: answer.unclear }
    }

    #[inline]
    fn agrees(&self, (counts, wins): (Counts, bool)) -> bool {
        self.unclear.is_some()
            || wins == self.won.is_some() && self.claim.as_ref().is_none_or(|claim| claim.allows(counts))
    }

    fn place(&self) -> Place {
        self.won.or(self.claim.map(|claim| claim.line)).unwrap_or_default()
    }
}

/// How one game names the counts, and which criteria they fall under.
pub(crate) struct Terms {
    pub say: fn(Counts) -> String,
    pub counts: &'static Criterion,
    pub win: &'static Criterion,
}

/// The clues about one secret, and the rules that should have answered them.
pub(crate) struct Case<'a, F> {
    pub space: Space,
    pub clues: &'a [Clue],
    /// From the secret, a guess and the counts given before: the counts, and whether the guess wins.
    pub answer: F,
}

/// What searching every secret found.
#[derive(Clone)]
pub(crate) struct Survey {
    /// How many secrets there are, then how many are left after each clue, up to the first that leaves none.
    pub left: Vec<usize>,
    /// The first of the secrets that explain the most clues.
    pub best: Code,
    /// How many clues that one explains.
    pub explained: usize,
}

impl<F: Fn(Code, Code, Counts) -> (Counts, bool)> Case<'_, F> {
    /// The right answer to each clue.
    fn answers(&self, secret: Code) -> impl Iterator<Item = (&Clue, (Counts, bool))> {
        self.clues.iter().scan(Counts::default(), move |before, clue| {
            let answer = (self.answer)(secret, clue.guess, *before);
            *before = answer.0;
            Some((clue, answer))
        })
    }

    /// How many of the first clues `secret` explains.
    #[inline]
    fn explained_by(&self, secret: Code) -> usize {
        self.answers(secret).take_while(|(clue, answer)| clue.agrees(*answer)).count()
    }

    /// How many clues `secret` does not explain.
    pub fn misfits(&self, secret: Code) -> usize {
        self.answers(secret).filter(|(clue, answer)| !clue.agrees(*answer)).count()
    }

    pub fn survey(&self) -> Survey {
        let mut stopping_at = vec![0; self.clues.len() + 1];
        let (mut best, mut explained) = (None, 0);
        self.space.each(&mut |secret| {
            let reach = self.explained_by(secret);
            stopping_at[reach] += 1;
            if best.is_none() || reach > explained {
                (best, explained) = (Some(secret), reach);
            }
            ControlFlow::Continue(())
        });
        let mut remaining: usize = stopping_at.iter().sum();
        let mut left = vec![remaining];
        for stopped in stopping_at.iter().take(self.clues.len().min(explained + 1)) {
            remaining -= stopped;
            left.push(remaining);
        }
        Survey { left, best: best.unwrap_or_default(), explained }
    }

    /// Every secret that explains all the clues.
    pub fn candidates(&self) -> Vec<Code> {
        let mut found = Vec::new();
        self.space.each(&mut |secret| {
            found.extend((self.explained_by(secret) == self.clues.len()).then_some(secret));
            ControlFlow::Continue(())
        });
        found
    }

    /// Holds every clue against a known secret.
    pub fn check(&self, secret: Code, terms: &Terms, trial: &mut Trial) {
        for (clue, (counts, wins)) in self.answers(secret) {
            let guess = clue.guess;
            if let Some(place) = clue.unclear {
                if counts != Counts::default() {
                    unreadable(guess, place, trial);
                }
                continue;
            }
            match (clue.won, clue.claim) {
                (Some(place), _) if !wins => trial.breach(terms.win, place, || {
                    let right = (terms.say)(counts);
                    text!(
                        "Se da por ganada la partida con {guess}, pero el secreto es {secret}: la respuesta es {right}.",
                        "The game is given as won with {guess}, but the secret is {secret}: the answer is {right}."
                    )
                }),
                (None, _) if wins => trial.breach(terms.win, clue.place(), || {
                    text!(
                        "{guess} es el secreto, así que la partida debe terminar aquí con una victoria.",
                        "{guess} is the secret, so the game must end here with a win."
                    )
                }),
                (_, Some(claim)) if !claim.allows(counts) => {
                    trial.breach(terms.counts, claim.wrong_place(counts), || explain(secret, guess, counts, &claim, terms));
                    trial.may_be_misread(claim.is_one_of_several() && claim.numbers.include(counts));
                }
                (None, _) => trial.reach(terms.counts),
                (Some(_), _) => trial.reach(terms.win),
            }
        }
    }

    /// Blames the first clue that no secret of the `survey` explains.
    pub fn check_unknown(&self, survey: Survey, terms: &Terms, trial: &mut Trial) -> Survey {
        let Some(clue) = self.clues.get(survey.explained) else {
            self.check(survey.best, terms, trial);
            return survey;
        };
        for earlier in &self.clues[..survey.explained] {
            earlier.unclear.inspect(|place| unreadable(earlier.guess, *place, trial));
        }
        let conflicts = if trial.detail == Detail::Bare { Vec::new() } else { self.conflicts(&survey) };
        let only = (survey.left.get(survey.explained) == Some(&1)).then_some(survey.best);
        let criterion = if clue.won.is_some() || only == Some(clue.guess) { terms.win } else { terms.counts };
        trial.breach(criterion, clue.place(), || contradiction(clue, &conflicts, only, terms));
        trial.may_follow_from(terms.counts);
        let mut claims = self.clues[..=survey.explained].iter().flat_map(|clue| clue.claim);
        trial.may_be_misread(claims.any(|claim| claim.is_one_of_several()));
        if let Some(finding) = trial.findings.last_mut() {
            finding.conflicts = conflicts.iter().map(Clue::place).collect();
        }
        survey
    }

    /// Earlier clues that together rule out the failing one, none of them needless.
    fn conflicts(&self, survey: &Survey) -> Vec<Clue> {
        let narrowing = self.clues.iter().zip(survey.left.windows(2)).take(survey.explained);
        let mut needed: Vec<Clue> =
            narrowing.filter(|(_, left)| left[1] < left[0]).map(|(clue, _)| *clue).collect();
        for index in (0..needed.len()).rev() {
            let dropped = needed.remove(index);
            let clues: Vec<Clue> = needed.iter().chain(self.clues.get(survey.explained)).copied().collect();
            let without = Case { space: self.space, clues: &clues, answer: &self.answer };
            if without.survey().explained == clues.len() {
                needed.insert(index, dropped);
            }
        }
        needed
    }
}

fn claimed(claim: &Claim, terms: &Terms) -> String {
    let said = (terms.say)(Counts { exact: claim.exact.value, misplaced: claim.misplaced.value });
    let mut signs = [claim.exact.is_negative, claim.misplaced.is_negative].into_iter();
    let signed = said.split(' ').map(|word| {
        match word.starts_with(|c: char| c.is_ascii_digit()) && signs.next() == Some(true) {
            true => format!("-{word}"),
            false => word.into(),
        }
    });
    signed.collect::<Vec<_>>().join(" ")
}

fn explain(secret: Code, guess: Code, counts: Counts, claim: &Claim, terms: &Terms) -> Text {
    let digits = |in_place: bool| {
        let pairs = guess.digits().zip(secret.digits());
        let found = pairs.filter(|(typed, held)| secret.holds(*typed) && (typed == held) == in_place);
        let list = found.map(|(typed, _)| typed.to_string()).collect::<Vec<_>>().join(", ");
        Text::build(|lang| if list.is_empty() { lang.pick("ninguna", "none").into() } else { list.clone() })
    };
    let (right, shown, in_place, elsewhere) =
        ((terms.say)(counts), claimed(claim, terms), digits(true), digits(false));
    Text {
        es: format!(
            "{guess} contra el secreto {secret} da {right}, no {shown}. Cifras en su lugar: {}. En otro lugar: {}.",
            in_place.es, elsewhere.es
        ),
        en: format!(
            "{guess} against the secret {secret} gives {right}, not {shown}. Digits in their place: {}. In another place: {}.",
            in_place.en, elsewhere.en
        ),
    }
}

fn contradiction(clue: &Clue, conflicts: &[Clue], only: Option<Code>, terms: &Terms) -> Text {
    let guess = clue.guess;
    let said = match clue.claim.filter(|_| clue.won.is_none()) {
        Some(claim) => {
            let shown = claimed(&claim, terms);
            text!("Ningún secreto responde {shown} a {guess}", "No secret answers {shown} to {guess}")
        }
        None => text!("{guess} no puede ser el secreto", "{guess} cannot be the secret"),
    };
    let earlier = conflicts
        .iter()
        .filter_map(|clue| Some(format!("{} → {}", clue.guess, claimed(&clue.claim?, terms))));
    let earlier = earlier.collect::<Vec<_>>().join("; ");
    let after = if earlier.is_empty() {
        text!(".", ".")
    } else {
        text!(" después de estas respuestas: {earlier}.", " after these answers: {earlier}.")
    };
    let left = only.map(|only| text!(" Solo quedaba {only}.", " Only {only} was left.")).unwrap_or_default();
    Text::build(|lang| format!("{}{}{}", said.get(lang), after.get(lang), left.get(lang)))
}

fn unreadable(guess: Code, place: Place, trial: &mut Trial) {
    trial.cannot_read(place, || {
        text!(
            "No se entiende esta respuesta a {guess}: no da dos cantidades ni anuncia una victoria.",
            "This answer to {guess} cannot be read: it neither gives two counts nor announces a win."
        )
    });
}

/// Records why a valid guess that got no score breaks the rules or cannot be read.
pub(crate) fn unanswered(guess: Code, typed: Place, answer: &Answer, terms: &Terms, trial: &mut Trial) {
    match (answer.refused, answer.unclear) {
        (Some(place), _) => trial.breach(terms.counts, place, || {
            text!(
                "{guess} es una propuesta válida, pero se rechaza.",
                "{guess} is a valid guess, but it is refused."
            )
        }),
        (None, Some(place)) => unreadable(guess, place, trial),
        (None, None) => trial.breach(terms.counts, typed, || {
            text!(
                "Falta la respuesta a {guess}: las dos cantidades, o la victoria.",
                "The answer to {guess} is missing: the two counts, or the win."
            )
        }),
    }
}
