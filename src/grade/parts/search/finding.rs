//! What a search concludes about each part.

use arbitro_base::text;

use super::{AKIN, Search};
use crate::grade::parts::affinity::{self, Naming};
use crate::grade::versions::{Contender, MOST_ALTERNATIVES};
use crate::play::Opening;
use crate::run::NotRunnable;

pub enum Finding {
    /// A file that is named for the part, and any other that is.
    Named(Contender, Vec<Contender>),
    /// The file that fits best, and others that may do the part too.
    Likeliest(Contender, Vec<Contender>),
    Doubtful(Contender),
    Absent,
}

impl Search<'_> {
    fn contender(
        &self,
        part: usize,
        file: usize,
        opening: Opening,
    ) -> Result<Contender, NotRunnable> {
        let (source, built) = match self.built.get(&file).cloned().flatten() {
            Some((source, program)) => (source, Some(program)),
            None => (
                self.source(part, &self.inventory.programs[file].path)?,
                None,
            ),
        };
        Ok(Contender {
            source,
            built,
            opening,
            is_shared: self.is_shared(part, file),
        })
    }

    /// Whether a file may hold another part besides this one.
    fn is_shared(&self, part: usize, file: usize) -> bool {
        let is_there = |other: usize| {
            self.chosen[other]
                .as_ref()
                .is_some_and(|lead| lead.file == file)
        };
        self.is_short_of_files()
            || (0..self.hearings.len()).any(|other| other != part && is_there(other))
    }

    /// Fails if the part's file cannot be run here.
    pub fn finding(&self, part: usize) -> Result<Finding, NotRunnable> {
        let plain = self.plain_opening(part);
        if let Some(entry) = self.named_entry(part) {
            let likeliest = Contender {
                source: self.source(part, entry)?,
                built: None,
                opening: plain,
                is_shared: true,
            };
            return Ok(Finding::Named(likeliest, Vec::new()));
        }
        let Some(chosen) = &self.chosen[part] else {
            return match self.nearest(part) {
                Some(file) => Ok(Finding::Doubtful(self.contender(part, file, plain)?)),
                None => self.unrunnable(part).map_or(Ok(Finding::Absent), Err),
            };
        };
        // Files named for the part are versions of one answer. Any other may be a neighbouring exercise.
        let is_named = self.affinity(chosen).naming > Naming::Unnamed;
        let is_twin = |file: usize| self.twins(chosen).any(|twin| twin.file == file);
        let is_right = |file: usize| {
            self.lead(part, file)
                .is_some_and(|lead| lead.closeness.is_exact && self.is_possible(lead))
        };
        let is_rival = |file: &usize| match is_named {
            true => self.affinities[part][*file].naming > Naming::Unnamed,
            false => self.displaced[part] == Some(*file) || is_twin(*file) || is_right(*file),
        };
        let mut rivals: Vec<usize> = self
            .ranked(part)
            .into_iter()
            .filter(|file| self.is_free(*file))
            .filter(is_rival)
            .collect();
        // Only a few are tried, and the file that fitted best must be among them.
        rivals.sort_by_key(|file| self.displaced[part] != Some(*file));
        let others = rivals
            .into_iter()
            .take(MOST_ALTERNATIVES)
            .flat_map(|file| self.contender(part, file, plain.clone()));
        let others: Vec<Contender> = others.collect();
        let likeliest = self.contender(part, chosen.file, chosen.opening.clone())?;
        Ok(if is_named {
            Finding::Named(likeliest, others)
        } else if others.is_empty() && !likeliest.is_shared && self.is_stray(chosen) {
            Finding::Doubtful(likeliest)
        } else {
            Finding::Likeliest(likeliest, others)
        })
    }

    /// A file that may be meant for a part which has none.
    fn nearest(&self, part: usize) -> Option<usize> {
        // Where a student has no file to spare, each is likely to be one of the answers.
        let has_no_spares =
            self.free_files().len() <= self.parts_where(|chosen| chosen.is_none()).len();
        let is_possible = |file: &usize| match self.is_free(*file) {
            true => {
                has_no_spares
                    || self
                        .lead(part, *file)
                        .is_some_and(|lead| self.is_possible(lead))
            }
            false => self.is_short_of_files() && self.affinities[part][*file].words >= AKIN,
        };
        self.ranked(part)
            .into_iter()
            .filter(is_possible)
            .min_by_key(|file| {
                (
                    !self.is_free(*file),
                    !self.usual.is_of(part, self.number(*file)),
                )
            })
    }

    /// Why a person must look, if something that is no program of ours is named for the part.
    fn unrunnable(&self, part: usize) -> Option<NotRunnable> {
        let task = self.hearings[part].task;
        let path = self
            .inventory
            .others
            .iter()
            .find(|path| affinity::naming(task, path) == Naming::Exact)?;
        let reason = text!(
            "`{path}` parece ser de esta parte, pero está en blanco o no es un programa que se pueda ejecutar aquí.",
            "`{path}` seems to be for this part, but it is blank or is not a program that can be run here."
        );
        Some(NotRunnable::Review { reason, log: None })
    }
}
