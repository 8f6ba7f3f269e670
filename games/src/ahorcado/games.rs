//! Games of Ahorcado to play: generated ones, the built-in suite, and a teacher's own made fair.

use super::rules::{Board, Rules, Word, is_vowel};
use crate::prelude::*;
use crate::{Inputs, Plan};

const CONSONANTS: &str = "bcdfghjklmnpqrstvwxyz";
const SYMBOLS: [char; 8] = ['0', '1', '5', '9', '?', '.', ',', '!'];

/// Words without accents, most with a repeated consonant, that no program prints of its own accord.
const WORDS: [&str; 16] = [
    "murcielago",
    "cocodrilo",
    "zanahoria",
    "banana",
    "ferrocarril",
    "mariposa",
    "kilometro",
    "yuxtapuesto",
    "pantalones",
    "girasoles",
    "chocolate",
    "helicoptero",
    "biblioteca",
    "jirafa",
    "tortuga",
    "queso",
];

/// A scenario with as many of `guesses` as the game lasts.
fn scenario(
    rules: &Rules,
    secret: &str,
    guesses: impl IntoIterator<Item = String>,
) -> Inputs<'static> {
    let mut board = Board::new(Word::new(secret));
    let guesses = guesses.into_iter().take_while(|guess| {
        let goes_on = !board.is_over();
        if goes_on {
            board.enter(rules, guess);
        }
        goes_on
    });
    Inputs::default()
        .with("secret", [secret])
        .with("guesses", guesses)
}

pub(super) fn generate(rng: &mut Rng, rules: &Rules) -> Inputs<'static> {
    let secret = rng.pick(&WORDS);
    let mut pools: [Vec<char>; 4] = [
        CONSONANTS
            .chars()
            .filter(|letter| secret.contains(*letter))
            .collect(),
        CONSONANTS
            .chars()
            .filter(|letter| !secret.contains(*letter))
            .collect(),
        "aeiou".chars().collect(),
        SYMBOLS.into(),
    ];
    pools.iter_mut().for_each(|pool| rng.shuffle(pool));
    let (mut guesses, mut consonants): (Vec<String>, Vec<char>) = (Vec::new(), Vec::new());
    for _ in 0..1 + rng.below(14) {
        match rng.pick(&[0, 0, 0, 0, 0, 1, 1, 2, 3, 4, 5]) {
            4 => guesses.extend((!consonants.is_empty()).then(|| rng.pick(&consonants).into())),
            5 => guesses.extend(["*".into(), secret.chars().rev().collect()]),
            pool => {
                let typed = pools[pool].pop();
                consonants.extend(typed.filter(|_| pool < 2));
                guesses.extend(typed.map(String::from));
            }
        }
    }
    scenario(
        rules,
        secret,
        guesses.into_iter().chain(["*".into(), secret.into()]),
    )
}

pub(super) fn suite(rules: &Rules) -> Vec<Plan> {
    let games = [
        ("sample", "yuxtapuesto", "y n m p t b * yuxtapuesto"),
        ("solved-at-once", "queso", "* queso"),
        ("six-misses", "banana", "z x w k j q"),
        ("hits-and-six-misses", "tortuga", "t z x r w k j g q"),
        (
            "letter-in-several-places",
            "ferrocarril",
            "r c l * ferrocarril",
        ),
        ("repeated-hit", "cocodrilo", "d d l * cocodrilo"),
        ("repeated-miss", "jirafa", "z j z f * jirafa"),
        (
            "vowels-in-the-word",
            "murcielago",
            "a m e i o u * murcielago",
        ),
        ("vowel-not-in-the-word", "banana", "b u * banana"),
        ("digits", "mariposa", "1 m 0 * mariposa"),
        ("signs", "mariposa", "? p . * mariposa"),
        ("wrong-word", "chocolate", "h * tomate t * chocolate"),
        (
            "nearly-the-word",
            "girasoles",
            "* girasol * girasolesa * girasolas * sirasoleg * girasoles",
        ),
        ("every-consonant", "kilometro", "k l m t r z * kilometro"),
        ("word-without-vowels", "psst", "p s t z * psst"),
        (
            "five-misses-and-solved",
            "zanahoria",
            "b c d f g h * zanahoria",
        ),
        ("sixth-miss-is-a-repeat", "queso", "q b c d f g q"),
        ("sixth-miss-is-a-sign", "queso", "b c d f g 7"),
        ("sixth-miss-is-a-vowel", "queso", "b c d f g a"),
        ("sixth-miss-is-a-wrong-word", "queso", "b c d f g * hueso"),
        ("rare-letters", "kiwivexz", "w v x z k * kiwivexz"),
        (
            "long-word",
            "electroencefalografista",
            "l c t r n f g s * electroencefalografista",
        ),
    ];
    games
        .into_iter()
        .map(|(name, secret, guesses)| {
            // These are written for six misses. Under a higher limit, they begin that many later.
            let reaches_limit = name.contains("six") || name.starts_with("five");
            let extra = if reaches_limit {
                (rules.misses as usize).saturating_sub(6)
            } else {
                0
            };
            let guesses: Vec<&str> = guesses.split(' ').collect();
            let misses = absent(secret, &guesses).cycle().take(extra);
            Plan::new(
                name,
                scenario(
                    rules,
                    secret,
                    misses.chain(guesses.iter().map(|guess| guess.to_string())),
                ),
            )
        })
        .collect()
}

/// The consonants that are neither in the word nor among the guesses.
fn absent<'a>(secret: &'a str, guesses: &'a [&str]) -> impl Iterator<Item = String> + Clone + 'a {
    let absent = CONSONANTS
        .chars()
        .filter(|letter| !secret.contains(*letter))
        .map(String::from);
    absent.filter(|letter| !guesses.contains(&&**letter))
}

/// The word and the guesses. A game that is not solved may outlast them, by another reading or by a
/// wrong limit, so some more misses follow.
pub(super) fn lines(inputs: &Inputs<'_>) -> Vec<String> {
    let secret = inputs.one("secret").unwrap_or_default();
    let guesses: Vec<&str> = inputs
        .list("guesses")
        .iter()
        .map(|guess| &**guess)
        .collect();
    let is_solved = guesses
        .last()
        .is_some_and(|last| *last == secret || *last == "*");
    let more = absent(secret, &guesses).take(if is_solved { 0 } else { 5 });
    [secret]
        .iter()
        .chain(&guesses)
        .map(|line| line.to_string())
        .chain(more)
        .collect()
}

/// The text says nothing of case, accents, or empty or long lines.
pub(super) fn fair(inputs: &Inputs<'_>) -> Result<Inputs<'static>, Text> {
    let secret = Word::new(&normal_form(inputs.one("secret").unwrap_or_default())).to_string();
    if !secret.is_ascii() {
        return Err(text!(
            "el enunciado no dice qué hacer con acentos ni con la ñ",
            "the assignment does not say what to do with accents or ñ"
        ));
    }
    let mut guesses: Vec<String> = Vec::new();
    let mut is_solving = false;
    for guess in inputs
        .list("guesses")
        .iter()
        .map(|guess| Word::new(&normal_form(guess)).to_string())
    {
        let is_vowel_again =
            guess.len() == 1 && guess.chars().all(is_vowel) && guesses.contains(&guess);
        if is_solving {
            let is_word = !guess.is_empty() && guess.bytes().all(|byte| byte.is_ascii_lowercase());
            guesses.push(if is_word { guess } else { format!("{secret}s") });
            is_solving = false;
        } else if guess.len() == 1 && !is_vowel_again {
            is_solving = guess == "*";
            guesses.push(guess);
        }
    }
    Ok(Inputs::default()
        .with("secret", [secret])
        .with("guesses", guesses))
}
