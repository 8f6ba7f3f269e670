//! The two counts as a program gave them.

use super::code::Counts;
use super::figures::Numbers;
use crate::Place;

/// One count as a program gave it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Count {
    pub value: u32,
    /// Whether it has a minus sign, which no count can have.
    pub is_negative: bool,
    /// A bit for each value that it may have instead, where no label settles which number it is.
    pub otherwise: u16,
    /// None for a zero that goes without saying.
    pub place: Option<Place>,
}

impl Count {
    pub fn allows(self, value: u32) -> bool {
        self.value == value && (!self.is_negative || value == 0) || self.otherwise & bit(value) != 0
    }
}

pub(super) fn bit(value: u32) -> u16 {
    1u16.checked_shl(value).unwrap_or(0)
}

/// The two counts as a program gave them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Claim {
    /// The digits in place, or the first count if the labels are unknown.
    pub exact: Count,
    pub misplaced: Count,
    pub labelled: bool,
    /// The line that gives them.
    pub line: Place,
    /// Every small number of the reply, whatever it was taken for.
    pub numbers: Numbers,
}

impl Claim {
    /// Whether neither count goes without saying.
    pub fn gives_both(&self) -> bool {
        self.exact.place.and(self.misplaced.place).is_some()
    }

    /// Whether the reply has numbers besides these counts, so that the wrong ones may have been picked.
    pub fn is_one_of_several(&self) -> bool {
        self.numbers.count() > [self.exact, self.misplaced].iter().flat_map(|count| count.place).count()
    }

    /// With unknown labels, `misplaced_first` says in which order the program gives its counts.
    pub fn ordered(self, misplaced_first: bool) -> Claim {
        if misplaced_first && !self.labelled {
            Claim { exact: self.misplaced, misplaced: self.exact, ..self }
        } else {
            self
        }
    }

    #[inline]
    pub fn allows(&self, counts: Counts) -> bool {
        self.exact.allows(counts.exact) && self.misplaced.allows(counts.misplaced)
    }

    /// The first count that is not as in `counts`.
    pub fn wrong_place(&self, counts: Counts) -> Place {
        let wrong = [(self.exact, counts.exact), (self.misplaced, counts.misplaced)];
        wrong
            .iter()
            .filter(|(count, value)| !count.allows(*value))
            .filter_map(|(count, _)| count.place)
            .min()
            .unwrap_or(self.line)
    }
}
