//! Rule options: the points on which a teacher, or an ambiguous text, allows more than one rule.

use crate::prelude::*;

const NO_LIMIT: &str = "none";
const HIGHEST_LIMIT: u32 = 200;

/// One key under `rules:`.
#[derive(Debug, PartialEq, Eq)]
pub struct OptionSpec {
    /// The key.
    pub key: &'static str,
    /// The values it takes.
    pub kind: OptionKind,
    /// What it decides.
    pub about: Phrase,
}

/// The values of an option.
#[derive(Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// One of some words. The first is the default.
    Choice(&'static [(&'static str, Standing)]),
    /// A whole number.
    Number {
        /// The value when none is given.
        default: u32,
        /// The lowest value.
        min: u32,
        /// The highest value.
        max: u32,
    },
    /// A limit, where 0 is none and is the default. Unless it is set, a program may have one of its own.
    Limit {
        /// The lowest limit that a program may have of its own.
        least_own: u32,
    },
    /// A set of digits, held as a bit for each. The field is the default.
    Digits(u16),
    /// A yes or no that the judge works out for each program. It cannot be set.
    Inferred,
}

/// Whether a program may follow a value that the teacher did not choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// A fair reading of the text.
    Reading,
    /// A fair reading of the written rule that prints something else than the text's sample.
    AgainstSample,
    /// Only if the teacher chooses it.
    Variant,
}

impl OptionSpec {
    /// Reads a value as a person writes it.
    pub fn parse(&self, written: &str) -> Option<u32> {
        let written = written.trim();
        match self.kind {
            OptionKind::Choice(choices) => {
                let word = written.replace(['_', ' '], "-");
                (0..)
                    .zip(choices)
                    .find(|(_, (name, _))| name.eq_ignore_ascii_case(&word))
                    .map(|(at, _)| at)
            }
            OptionKind::Number { min, max, .. } => {
                written.parse().ok().filter(|n| (min..=max).contains(n))
            }
            OptionKind::Limit { .. } if written.eq_ignore_ascii_case(NO_LIMIT) => Some(0),
            OptionKind::Limit { .. } => written
                .parse()
                .ok()
                .filter(|n| (1..=HIGHEST_LIMIT).contains(n)),
            OptionKind::Digits(_) => written
                .chars()
                .try_fold(0, |set, c| {
                    c.to_digit(10)
                        .map(|d| 1 << d)
                        .filter(|bit| set & bit == 0)
                        .map(|bit| set | bit)
                })
                .filter(|set| *set != 0),
            OptionKind::Inferred => None,
        }
    }

    /// Writes a value so that [`OptionSpec::parse`] reads it back.
    pub fn show(&self, value: u32) -> String {
        match self.kind {
            OptionKind::Choice(choices) => choices
                .get(value as usize)
                .map_or("", |choice| choice.0)
                .into(),
            OptionKind::Digits(_) => ('0'..='9')
                .zip(0..)
                .filter(|(_, d)| value >> d & 1 == 1)
                .map(|(c, _)| c)
                .collect(),
            OptionKind::Limit { .. } if value == 0 => NO_LIMIT.into(),
            OptionKind::Number { .. } | OptionKind::Limit { .. } | OptionKind::Inferred => {
                value.to_string()
            }
        }
    }

    /// The values that it takes, in words.
    pub fn allowed(&self) -> Text {
        match self.kind {
            OptionKind::Choice(choices) => Text::build(|_| {
                choices
                    .iter()
                    .map(|choice| choice.0)
                    .collect::<Vec<_>>()
                    .join(", ")
            }),
            OptionKind::Number { min, max, .. } => {
                text!(
                    "un número del {min} al {max}",
                    "a number from {min} to {max}"
                )
            }
            OptionKind::Limit { .. } => text!(
                "un número del 1 al {HIGHEST_LIMIT}, o {NO_LIMIT}",
                "a number from 1 to {HIGHEST_LIMIT}, or {NO_LIMIT}"
            ),
            OptionKind::Digits(_) => {
                text!(
                    "cifras distintas, como 123456",
                    "distinct digits, such as 123456"
                )
            }
            OptionKind::Inferred => Text::default(),
        }
    }

    /// Whether a teacher can set it.
    pub fn is_settable(&self) -> bool {
        self.kind != OptionKind::Inferred
    }

    fn default_value(&self) -> u32 {
        match self.kind {
            OptionKind::Choice(_) | OptionKind::Limit { .. } | OptionKind::Inferred => 0,
            OptionKind::Number { default, .. } => default,
            OptionKind::Digits(default) => default.into(),
        }
    }

    /// The accepted values other than the default.
    pub fn other_readings(&self) -> Vec<u32> {
        match self.kind {
            OptionKind::Choice(choices) => (0..)
                .zip(choices)
                .skip(1)
                .filter(|(_, choice)| choice.1 != Standing::Variant)
                .map(|(at, _)| at)
                .collect(),
            OptionKind::Inferred => vec![1],
            OptionKind::Number { .. } | OptionKind::Limit { .. } | OptionKind::Digits(_) => {
                Vec::new()
            }
        }
    }
}

/// The options that have been set. The rest have their defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(Vec<Setting>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Setting {
    spec: &'static OptionSpec,
    value: u32,
    /// Whether a person set it, as against the judge trying a reading.
    is_chosen: bool,
}

impl Options {
    /// The value in force.
    pub fn get(&self, spec: &'static OptionSpec) -> u32 {
        self.pinned(spec).unwrap_or_else(|| spec.default_value())
    }

    fn setting(&self, spec: &'static OptionSpec) -> Option<&Setting> {
        self.0
            .iter()
            .find(|setting| core::ptr::eq(setting.spec, spec))
    }

    /// The value, if one was set.
    pub fn pinned(&self, spec: &'static OptionSpec) -> Option<u32> {
        self.setting(spec).map(|setting| setting.value)
    }

    pub(crate) fn is_chosen(&self, spec: &'static OptionSpec) -> bool {
        self.setting(spec).is_some_and(|setting| setting.is_chosen)
    }

    /// Sets or replaces a value, as a person's choice.
    pub fn set(&mut self, spec: &'static OptionSpec, value: u32) {
        self.0.retain(|setting| !core::ptr::eq(setting.spec, spec));
        self.0.push(Setting {
            spec,
            value,
            is_chosen: true,
        });
    }

    /// These options with one value tried as a reading.
    #[must_use]
    pub fn with(&self, spec: &'static OptionSpec, value: u32) -> Options {
        let others = self
            .0
            .iter()
            .copied()
            .filter(|setting| !core::ptr::eq(setting.spec, spec));
        Options(
            others
                .chain([Setting {
                    spec,
                    value,
                    is_chosen: false,
                }])
                .collect(),
        )
    }

    /// The options that were set and that a teacher could have set.
    pub fn iter(&self) -> impl Iterator<Item = (&'static OptionSpec, u32)> {
        self.0
            .iter()
            .filter(|setting| setting.spec.is_settable())
            .map(|setting| (setting.spec, setting.value))
    }

    /// The value of a choice as one of `values`, which lists them in the order of the option's words.
    pub(crate) fn choice<T: Copy, const N: usize>(
        &self,
        spec: &'static OptionSpec,
        values: [T; N],
    ) -> T {
        values[(self.get(spec) as usize).min(N - 1)]
    }

    /// Every accepted way to settle the options that are not set, those nearest the defaults first.
    pub fn readings(&self, specs: &[&'static OptionSpec]) -> Vec<Options> {
        let mut readings = vec![self.clone()];
        for spec in specs.iter().filter(|spec| self.pinned(spec).is_none()) {
            let settled = readings.clone();
            for value in spec.other_readings() {
                readings.extend(settled.iter().map(|reading| reading.with(spec, value)));
            }
        }
        readings.sort_by_key(|reading| reading.0.len());
        readings
    }

    /// This reading as the text's sample would print it, except where a person chose otherwise.
    #[must_use]
    pub fn as_the_sample_prints(&self) -> Options {
        let follows_sample = |setting: &Setting| match setting.spec.kind {
            OptionKind::Choice(choices) if !setting.is_chosen => choices
                .get(setting.value as usize)
                .is_none_or(|choice| choice.1 != Standing::AgainstSample),
            _ => true,
        };
        Options(self.0.iter().copied().filter(follows_sample).collect())
    }
}
