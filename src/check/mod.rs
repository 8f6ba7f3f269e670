//! Holding recordings against the rules, and scenarios against their expectations.

mod diff;
mod recording;
mod scenario;
pub mod views;

use arbitro_base::Text;

pub use recording::{RecordingChecker, unreadable};
pub use scenario::check_scenario;

use crate::problem::{Excerpt, Problem};

/// What `check` makes of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It follows the rules.
    Pass,
    /// It breaks a rule.
    Wrong,
    /// It could not be read. That is never a pass.
    Unreadable,
}

/// The result for one game. Every output of `check` is a view of these.
#[derive(Clone, Debug)]
pub struct Checked {
    pub source: String,
    /// A scenario's name, or the game's number in a recording of several.
    pub name: Option<String>,
    pub game: Option<&'static str>,
    pub verdict: Verdict,
    /// Earliest first. For an unreadable game, where reading stopped.
    pub findings: Vec<Remark>,
    pub notes: Vec<Remark>,
    pub faults: Vec<&'static arbitro_games::FaultSpec>,
    /// How many secrets were possible at the start and after each answer, where that was counted.
    pub candidates: Vec<usize>,
}

/// Something to say about a line.
#[derive(Clone, Debug)]
pub struct Remark {
    pub message: Text,
    pub at: Excerpt,
    /// Earlier lines that it contradicts.
    pub conflicts: Vec<Excerpt>,
    /// The file that the line is in, if it is not the game's own.
    pub source: Option<String>,
}

impl Remark {
    fn new(at: Excerpt, message: Text) -> Remark {
        Remark {
            message,
            at,
            conflicts: Vec::new(),
            source: None,
        }
    }
}

impl Checked {
    fn new(
        source: String,
        game: Option<&'static str>,
        findings: Vec<Remark>,
        notes: Vec<Remark>,
    ) -> Checked {
        let verdict = if findings.is_empty() {
            Verdict::Pass
        } else {
            Verdict::Wrong
        };
        Checked {
            source,
            name: None,
            game,
            verdict,
            findings,
            notes,
            faults: Vec::new(),
            candidates: Vec::new(),
        }
    }
}

impl From<Problem> for Checked {
    fn from(problem: Problem) -> Checked {
        let at = problem.excerpt.map_or(
            Excerpt {
                line: 1,
                ..Excerpt::default()
            },
            |excerpt| *excerpt,
        );
        let findings = vec![Remark::new(at, problem.message)];
        Checked {
            verdict: Verdict::Unreadable,
            ..Checked::new(
                problem.source.unwrap_or_default(),
                None,
                findings,
                Vec::new(),
            )
        }
    }
}
