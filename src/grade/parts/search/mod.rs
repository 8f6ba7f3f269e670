//! Finding the file that answers each part.
//!
//! The files that look most like a part are run on a few of its inputs, and each file goes to the part
//! that it fits best. A part that no file does exactly is then sought in every free file. The class's
//! numbering tells sibling exercises apart, and what is still missing is sought inside other parts' files.

mod by_number;
mod finding;
mod inside;

use std::collections::HashMap;
use std::path::Path;

pub use self::finding::Finding;
use super::affinity::{self, Affinity, Naming};
use super::numbering::{Numbering, number_of};
use crate::assignment::Student;
use crate::grade::examiner::{Closeness, Entrant, Sitting};
use crate::grade::versions::Hearing;
use crate::play::Opening;
use crate::run::{Inventory, NotRunnable, Program, Source};

/// How many of the likeliest files each part tries at first.
const LIKELIEST: usize = 3;
/// How many free files are tried for the parts that are left over.
const MOST_FREE_FILES: usize = 80;
const MOST_BUILT: usize = 16;
/// A file with this much of a part's vocabulary may hold it, besides another program.
const AKIN: f64 = 0.45;
/// A lead of this weight is taken for the answer, even if it does not work. One below the next is not.
const CONVINCING: f64 = 1.2;
const POSSIBLE: f64 = 1.0;
/// Leads within this share of one another's weight cannot be told apart by it.
const NEARLY: f64 = 0.8;
/// Nor can files within this share of one another's affinity.
const SIMILAR: f64 = 0.6;

/// What was seen of one file as the answer to one part.
#[derive(Clone)]
struct Lead {
    part: usize,
    file: usize,
    opening: Opening,
    closeness: Closeness,
}

pub struct Search<'a> {
    hearings: &'a [Hearing<'a>],
    settings: &'a Student,
    inventory: &'a Inventory,
    folder: &'a Path,
    /// The class's.
    usual: &'a Numbering,
    affinities: Vec<Vec<Affinity>>,
    /// None for a file that gives no program.
    built: HashMap<usize, Option<(Source, Program)>>,
    leads: Vec<Lead>,
    /// By part.
    chosen: Vec<Option<Lead>>,
    /// By part, the file that fitted best and gave way to one with the part's number.
    displaced: Vec<Option<usize>>,
}

impl<'a> Search<'a> {
    pub fn new(
        hearings: &'a [Hearing<'a>],
        settings: &'a Student,
        inventory: &'a Inventory,
        folder: &'a Path,
        usual: &'a Numbering,
    ) -> Search<'a> {
        let tasks: Vec<_> = hearings.iter().map(|hearing| hearing.task).collect();
        let affinities = affinity::table(&tasks, &inventory.programs);
        let chosen = vec![None; hearings.len()];
        Search {
            hearings,
            settings,
            inventory,
            folder,
            usual,
            affinities,
            built: HashMap::new(),
            leads: Vec::new(),
            chosen,
            displaced: vec![None; hearings.len()],
        }
    }

    pub fn run(&mut self) -> Result<(), NotRunnable> {
        self.try_likeliest()?;
        let unsure = self.unsure_parts();
        for file in self.free_files().into_iter().take(MOST_FREE_FILES) {
            unsure
                .iter()
                .try_for_each(|part| self.try_plainly(*part, file).map(drop))?;
        }
        self.allot();
        self.follow_numbering()?;
        self.look_inside()
    }

    /// The numbers of the files that are quickly seen to do a part.
    pub fn own_numbering(mut self) -> Result<Numbering, NotRunnable> {
        self.try_likeliest()?;
        let number = |chosen: &Option<Lead>| {
            self.number(
                chosen
                    .as_ref()
                    .filter(|lead| lead.closeness.answers > 0.0)?
                    .file,
            )
        };
        Ok(self.chosen.iter().map(number).collect())
    }

    fn try_likeliest(&mut self) -> Result<(), NotRunnable> {
        for part in self.parts_where(|_| true) {
            for file in self.ranked(part).into_iter().take(LIKELIEST) {
                if self.try_plainly(part, file)?.is_exact
                    && self.affinities[part][file].naming > Naming::Unnamed
                {
                    break;
                }
            }
        }
        self.allot();
        Ok(())
    }

    fn number(&self, file: usize) -> Option<u64> {
        number_of(&self.inventory.programs[file].path)
    }

    fn is_short_of_files(&self) -> bool {
        self.inventory.programs.len() < self.hearings.len()
    }

    /// Those that no file has been seen to do exactly.
    fn unsure_parts(&self) -> Vec<usize> {
        self.parts_where(|chosen| chosen.is_none_or(|lead| !lead.closeness.is_exact))
    }

    /// Those whose file the teacher has not named.
    fn parts_where(&self, is_wanted: impl Fn(Option<&Lead>) -> bool) -> Vec<usize> {
        (0..self.hearings.len())
            .filter(|part| {
                self.named_entry(*part).is_none() && is_wanted(self.chosen[*part].as_ref())
            })
            .collect()
    }

    fn named_entry(&self, part: usize) -> Option<&'a str> {
        self.settings
            .parts
            .get(&self.hearings[part].blank.id)?
            .entry
            .as_deref()
    }

    fn plain_opening(&self, part: usize) -> Opening {
        let lines = self
            .settings
            .parts
            .get(&self.hearings[part].blank.id)
            .and_then(|given| given.opening.clone());
        Opening {
            lines: lines.unwrap_or_default(),
            entropy: None,
        }
    }

    /// The files, the likeliest for a part first.
    fn ranked(&self, part: usize) -> Vec<usize> {
        let mut files: Vec<usize> = (0..self.inventory.programs.len()).collect();
        files.sort_by(|a, b| {
            self.affinities[part][*b]
                .strength()
                .total_cmp(&self.affinities[part][*a].strength())
        });
        files
    }

    fn is_free(&self, file: usize) -> bool {
        let is_named = |part| {
            self.named_entry(part).is_some_and(|entry| {
                Path::new(&self.inventory.programs[file].path).ends_with(entry)
            })
        };
        self.chosen.iter().flatten().all(|lead| lead.file != file)
            && !(0..self.hearings.len()).any(is_named)
    }

    fn free_files(&self) -> Vec<usize> {
        (0..self.inventory.programs.len())
            .filter(|file| self.is_free(*file))
            .collect()
    }

    fn source(&self, part: usize, path: &str) -> Result<Source, NotRunnable> {
        self.hearings[part]
            .runner
            .identify(self.folder, Some(path), &[])
    }

    /// None if the file gives no program. Why not is told if it is graded.
    fn entrant(
        &mut self,
        part: usize,
        file: usize,
        opening: &Opening,
    ) -> Result<Option<Entrant>, NotRunnable> {
        let hearing = &self.hearings[part];
        hearing.watch.check()?;
        if !self.built.contains_key(&file) {
            // Each holds a copy of the submission, and perhaps a process.
            if self.built.values().flatten().count() >= MOST_BUILT {
                self.built.retain(|_, built| built.is_none());
            }
            let source = self.source(part, &self.inventory.programs[file].path).ok();
            let built = source
                .and_then(|source| Some((source.clone(), hearing.runner.build(source).ok()?)));
            self.built.insert(file, built);
        }
        let entrant = |(source, program): &(Source, Program)| Entrant {
            is_glanced_at: true,
            may_be_followed: true,
            ..hearing.entrant(source, program.clone(), opening)
        };
        Ok(self.built[&file].as_ref().map(entrant))
    }

    fn sit(
        &mut self,
        part: usize,
        file: usize,
        opening: &Opening,
    ) -> Result<Option<Box<dyn Sitting + 'a>>, NotRunnable> {
        let examiner = &self.hearings[part].task.examiner;
        self.entrant(part, file, opening)?
            .map(|entrant| examiner.begin(entrant))
            .transpose()
    }

    fn glance(&mut self, part: usize, file: usize, opening: Opening) -> Result<Lead, NotRunnable> {
        // A file that does not build has shown nothing against it.
        let unknown = Closeness {
            reading: 1.0,
            growth: 1.0,
            ..Closeness::default()
        };
        let closeness = self
            .sit(part, file, &opening)?
            .map_or(unknown, |sitting| sitting.closeness());

        Ok(Lead {
            part,
            file,
            opening,
            closeness,
        })
    }

    fn lead(&self, part: usize, file: usize) -> Option<&Lead> {
        self.leads
            .iter()
            .find(|lead| (lead.part, lead.file) == (part, file))
    }

    /// The closeness of a file that is taken to hold one program.
    fn try_plainly(&mut self, part: usize, file: usize) -> Result<Closeness, NotRunnable> {
        if self.lead(part, file).is_none() {
            let lead = self.glance(part, file, self.plain_opening(part))?;
            self.leads.push(lead);
        }
        Ok(self
            .lead(part, file)
            .map(|lead| lead.closeness)
            .unwrap_or_default())
    }

    fn affinity(&self, lead: &Lead) -> Affinity {
        self.affinities[lead.part][lead.file]
    }

    fn weight(&self, lead: &Lead) -> f64 {
        lead.closeness.weight() + self.affinity(lead).strength()
    }

    fn is_convincing(&self, lead: &Lead) -> bool {
        self.affinity(lead).naming > Naming::Unnamed
            || lead.closeness.is_exact
            || self.weight(lead) >= CONVINCING
    }

    fn is_possible(&self, lead: &Lead) -> bool {
        self.weight(lead) >= POSSIBLE
    }

    /// The free files that do a part no worse than its own, and look nearly as much like it.
    fn twins(&self, chosen: &Lead) -> impl Iterator<Item = &Lead> {
        self.leads.iter().filter(|lead| {
            let works_as_well = lead.closeness.answers > 0.0
                && lead.closeness.answers >= chosen.closeness.answers
                && lead.closeness.reading >= chosen.closeness.reading;
            let is_as_named = self.affinity(lead).naming >= self.affinity(chosen).naming;
            let looks_alike = is_as_named
                && self.affinity(lead).strength() >= SIMILAR * self.affinity(chosen).strength();
            let weighs_alike = self.weight(lead) >= NEARLY * self.weight(chosen);
            lead.part == chosen.part
                && self.is_free(lead.file)
                && works_as_well
                && looks_alike
                && weighs_alike
        })
    }

    /// Gives each part a file of its own, the best fits first.
    fn allot(&mut self) {
        let mut leads: Vec<Lead> = self
            .leads
            .iter()
            .filter(|lead| self.is_convincing(lead))
            .cloned()
            .collect();
        leads.sort_by(|a, b| self.weight(b).total_cmp(&self.weight(a)));
        self.chosen.fill(None);
        for lead in leads {
            if self.chosen[lead.part].is_none() && self.is_free(lead.file) {
                let part = lead.part;
                self.chosen[part] = Some(lead);
            }
        }
        // A sheet sets an exercise before its variations.
        for part in 0..self.chosen.len() {
            let Some(chosen) = self.chosen[part].clone() else {
                continue;
            };
            let place =
                |lead: &&Lead| affinity::sheet_order(&self.inventory.programs[lead.file].path);
            self.chosen[part] = self
                .twins(&chosen)
                .chain([&chosen])
                .min_by_key(place)
                .cloned();
        }
    }
}
