//! A hypothesis about a program: the right rules under one reading, perhaps with named faults.

use crate::Options;
use crate::prelude::*;

/// A mistake that has a name.
#[derive(Debug, PartialEq, Eq)]
pub struct FaultSpec {
    /// The same in every language.
    pub id: &'static str,
    /// The one criterion that it costs.
    pub criterion: &'static Criterion,
    /// How it shows.
    pub kind: FaultKind,
    /// How many forms it takes. A program has one of them.
    pub forms: u8,
    /// How many of the first forms a suite must expose to count as catching it.
    pub common_forms: u8,
    /// A few words.
    pub title: Phrase,
    /// What the program does, addressed to the student.
    pub explanation: Phrase,
    /// The rule to think about. It gives away no code.
    pub hint: Phrase,
}

/// How a fault shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// In what is printed, in any scenario that reaches it.
    Plain,
    /// Likewise, but its first form prints what a correct program may print in other words. Only the
    /// assignment's own words can prove that form.
    Lookalike,
    /// As the same game at another size: a [`Variant`](crate::Variant).
    Resized,
    /// In one game of a live program, never in a scenario.
    Live,
    /// As any wrong answer about the fact with this id, in a live program.
    Any(&'static str),
    /// As the strokes of a drawing in any other order.
    Misordered,
    /// Only in the secrets that a live program draws.
    Drawn,
}

impl FaultSpec {
    /// Whether a scenario can expose it.
    pub fn shows_in_scenarios(&self) -> bool {
        !matches!(
            self.kind,
            FaultKind::Live | FaultKind::Any(_) | FaultKind::Drawn
        )
    }
}

/// Some faults, each in one of its forms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Faults(Vec<(&'static FaultSpec, u8)>);

impl Faults {
    /// These and one more.
    #[must_use]
    pub fn with(&self, fault: &'static FaultSpec, form: u8) -> Faults {
        Faults(self.0.iter().copied().chain([(fault, form)]).collect())
    }

    /// These without `fault`.
    #[must_use]
    pub fn without(&self, fault: &'static FaultSpec) -> Faults {
        Faults(
            self.0
                .iter()
                .copied()
                .filter(|(held, _)| !core::ptr::eq(*held, fault))
                .collect(),
        )
    }

    /// The form that `fault` takes, if it is here.
    pub fn form(&self, fault: &'static FaultSpec) -> Option<u8> {
        self.0
            .iter()
            .find(|(held, _)| core::ptr::eq(*held, fault))
            .map(|(_, form)| *form)
    }

    /// Whether `fault` is here in any form.
    pub fn has(&self, fault: &'static FaultSpec) -> bool {
        self.form(fault).is_some()
    }

    /// The faults, without their forms.
    pub fn iter(&self) -> impl Iterator<Item = &'static FaultSpec> {
        self.0.iter().map(|(fault, _)| *fault)
    }

    /// Whether these are the right rules.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A set of rules that a program might be following.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hypothesis {
    /// The reading of the points left open.
    pub options: Options,
    /// The departures from the right rules.
    pub faults: Faults,
}

impl Hypothesis {
    /// The right rules under `options`.
    pub fn right(options: Options) -> Hypothesis {
        Hypothesis {
            options,
            faults: Faults::default(),
        }
    }
}

/// Declares a game's faults, each as a static, and `ALL`, which lists them. Each is the fields of a
/// [`FaultSpec`], written so:
///
/// ```text
/// NO_BOUNCE "no-bounce", Plain, BOUNCE, forms 3 common 2, title, explanation, hint;
/// ```
macro_rules! faults {
    ($(
        $name:ident $id:literal, $kind:expr, $criterion:ident, forms $forms:literal common $common:literal,
        $title:expr, $explanation:expr, $hint:expr;
    )*) => {
        $(pub(super) static $name: crate::FaultSpec = crate::FaultSpec {
            id: $id,
            criterion: &$criterion,
            kind: $kind,
            forms: $forms,
            common_forms: $common,
            title: $title,
            explanation: $explanation,
            hint: $hint,
        };)*

        pub(super) static ALL: &[&crate::FaultSpec] = &[$(&$name),*];
    };
}
pub(crate) use faults;
