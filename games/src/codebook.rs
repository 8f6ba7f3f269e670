//! What the engine needs to work out a secret code from the answers to its guesses.

use crate::prelude::*;
use crate::{Code, Counts, Space};

/// How a game of guessing a code scores, under one hypothesis.
pub trait Codebook {
    /// The codes that can be a secret.
    fn space(&self) -> Space;

    /// The facts of an answer: the digits in place, and those in another place.
    fn facts(&self) -> [&'static FactSpec; 2];

    /// The counts for a guess and whether it wins. `before` is the answer to the guess before it.
    fn answer(&self, secret: Code, guess: Code, before: Counts) -> (Counts, bool);

    /// Whether a correct program may refuse this guess and give no counts.
    fn may_refuse(&self, guess: Code) -> bool {
        guess.has_repeats()
    }
}

/// One of the two counts, as a fact.
pub(crate) const fn count(
    is_exact: bool,
    title: Phrase,
    criterion: &'static Criterion,
) -> FactSpec {
    let (labels, twin): (&[&str], _) = if is_exact {
        (&["exact"], "misplaced")
    } else {
        (&["misplaced"], "exact")
    };
    FactSpec {
        labels,
        twin: Some(twin),
        is_core: true,
        ..FactSpec::new(labels[0], title, criterion)
    }
}

/// The two counts of one answer.
pub(crate) fn counts(specs: [&'static FactSpec; 2], counts: Counts, why: &Text) -> [Fact; 2] {
    let fact = |spec: &'static FactSpec, count: u32| {
        let stake = if count > 0 {
            Stake::tests(spec.criterion)
        } else {
            Stake::risks(spec.criterion)
        };
        Fact::new(spec, Value::Number(count.into()), stake, why.clone())
    };
    [
        fact(specs[0], counts.exact),
        fact(specs[1], counts.misplaced),
    ]
}
