//! Seeking a part inside a file that holds several programs: behind a menu, or after another part.

use super::{AKIN, LIKELIEST, Lead, Search};
use crate::play::{Opening, menu_choices};
use crate::run::NotRunnable;

const MOST_MENU_CHOICES: usize = 40;

impl Search<'_> {
    pub(super) fn look_inside(&mut self) -> Result<(), NotRunnable> {
        // Each program that is found in a file may lead to the next.
        let mut seen = Vec::new();
        while self.find_one_inside(&mut seen)? {}
        Ok(())
    }

    /// Returns whether a part was found. `seen` has what has been tried.
    fn find_one_inside(&mut self, seen: &mut Vec<Lead>) -> Result<bool, NotRunnable> {
        let is_short_of_files = self.is_short_of_files();
        let unsure = self.unsure_parts();
        for &part in &unsure {
            let is_likely =
                |file: &usize| is_short_of_files || self.affinities[part][*file].words >= AKIN;
            for file in self
                .ranked(part)
                .into_iter()
                .filter(is_likely)
                .take(LIKELIEST)
                .collect::<Vec<_>>()
            {
                for opening in self.openings(part, file)? {
                    if !seen
                        .iter()
                        .any(|lead| (lead.part, lead.file, &lead.opening) == (part, file, &opening))
                    {
                        let lead = seen.push_mut(self.glance(part, file, opening)?);
                        if lead.closeness.is_exact {
                            self.chosen[part] = Some(lead.clone());
                            return Ok(true);
                        }
                    }
                }
            }
        }
        let is_open = |lead: &&Lead| unsure.contains(&lead.part) && self.is_faulty_inside(lead);
        let Some(best) = seen
            .iter()
            .filter(is_open)
            .max_by(|a, b| self.weight(a).total_cmp(&self.weight(b)))
            .cloned()
        else {
            return Ok(false);
        };
        let part = best.part;
        self.chosen[part] = Some(best);
        Ok(true)
    }

    /// Whether a lead is to a program with mistakes, in a file that is known to hold another part too.
    fn is_faulty_inside(&self, lead: &Lead) -> bool {
        let mut others = self
            .chosen
            .iter()
            .flatten()
            .filter(|other| other.part != lead.part && other.file == lead.file);
        let is_shared = others.clone().next().is_some() || self.inventory.programs.len() == 1;
        let has_own_way_in =
            !lead.opening.lines.is_empty() && others.all(|other| other.opening != lead.opening);
        let is_answered = lead.closeness.reading == 1.0
            && (lead.closeness.answers > 0.0 || self.affinity(lead).words >= AKIN);
        // Where it has a file to itself, that is the answer.
        let is_better = self.chosen[lead.part].as_ref().is_none_or(|chosen| {
            chosen.file == lead.file
                && chosen.opening.lines.is_empty()
                && lead.closeness.weight() >= chosen.closeness.weight()
        });
        is_shared && has_own_way_in && is_answered && is_better
    }

    /// What might be typed to get to a part inside a file.
    fn openings(&mut self, part: usize, file: usize) -> Result<Vec<Opening>, NotRunnable> {
        let plain = self.plain_opening(part);
        let Some(entrant) = self.entrant(part, file, &plain)? else {
            return Ok(Vec::new());
        };
        let choices = menu_choices(&*entrant.program)?
            .into_iter()
            .take(MOST_MENU_CHOICES);
        let mut openings: Vec<Opening> = choices
            .map(|choice| Opening {
                lines: vec![choice],
                entropy: None,
            })
            .collect();
        let is_before =
            |lead: &&Lead| lead.file == file && lead.part != part && lead.closeness.reading == 1.0;
        for before in self
            .chosen
            .iter()
            .flatten()
            .filter(is_before)
            .cloned()
            .collect::<Vec<_>>()
        {
            let through = self
                .sit(before.part, file, &before.opening)?
                .map(|mut sitting| sitting.way_through())
                .transpose()?;
            let through = through.flatten().map(|through| Opening {
                entropy: before.opening.entropy.or(through.entropy),
                ..through
            });
            // Held to one run's randomness, a program would seem to draw the same secret every time.
            openings.extend(through.filter(|through| {
                through.entropy.is_none() || !self.hearings[part].task.examiner.draws_secret()
            }));
        }
        if !self.is_free(file)
            && self.chosen[part]
                .as_ref()
                .is_none_or(|lead| lead.file != file)
        {
            openings.insert(0, plain);
        }
        Ok(openings)
    }
}
