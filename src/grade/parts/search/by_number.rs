//! Giving each part the file that bears its number in the class.
//!
//! A sheet often sets one exercise twice, with a twist, and neither words nor answers tell which file is
//! for which. Nor do they find a program that is badly wrong. The number does both.

use super::{Lead, Search};
use crate::grade::parts::affinity::Naming;
use crate::run::NotRunnable;

impl Search<'_> {
    pub(super) fn follow_numbering(&mut self) -> Result<(), NotRunnable> {
        for part in self.parts_where(|_| true) {
            if !self.lacks_its_number(part) {
                continue;
            }
            let mut leads = Vec::new();
            for file in 0..self.inventory.programs.len() {
                if self.usual.is_of(part, self.number(file)) {
                    self.try_plainly(part, file)?;
                    leads.extend(self.lead(part, file).cloned());
                }
            }
            // Each unit of a sheet may have an exercise with the number, so it proves nothing alone.
            let is_fit = |lead: &Lead| match self.chosen[part] {
                Some(_) => self.is_possible(lead),
                None => self.is_convincing(lead),
            };
            let best = leads
                .into_iter()
                .filter(|lead| is_fit(lead) && self.is_to_be_had(lead))
                .max_by(|a, b| self.weight(a).total_cmp(&self.weight(b)));
            if let Some(best) = best {
                for chosen in &mut self.chosen {
                    chosen.take_if(|lead| lead.file == best.file);
                }
                self.displaced[part] = self.chosen[part].replace(best).map(|lead| lead.file);
            }
        }
        Ok(())
    }

    /// Whether a part's file has neither its number nor its name, though the student's other parts have theirs.
    fn lacks_its_number(&self, part: usize) -> bool {
        let has_number = |lead: &&Lead| self.usual.is_of(lead.part, self.number(lead.file));
        let (alike, unlike): (Vec<&Lead>, Vec<&Lead>) = self
            .chosen
            .iter()
            .flatten()
            .filter(|lead| lead.part != part && self.usual.has(lead.part))
            .partition(has_number);
        let is_unmarked =
            |lead: &Lead| self.affinity(lead).naming == Naming::Unnamed && !has_number(&lead);
        self.usual.has(part)
            && alike.len() > unlike.len()
            && self.chosen[part].as_ref().is_none_or(is_unmarked)
    }

    /// Whether a part's file is probably another exercise: it lacks the number, and gives none of the answers.
    pub(super) fn is_stray(&self, chosen: &Lead) -> bool {
        chosen.closeness.answers == 0.0 && self.lacks_its_number(chosen.part)
    }

    /// A file is taken from another part only where neither part has a file that gives its answers.
    fn is_to_be_had(&self, wanted: &Lead) -> bool {
        let gives_way = |holder: &Lead| holder.file == wanted.file && self.is_stray(holder);
        let is_in_need = self.chosen[wanted.part]
            .as_ref()
            .is_none_or(|own| self.is_stray(own));
        self.is_free(wanted.file) || is_in_need && self.chosen.iter().flatten().any(gives_way)
    }
}
