//! Finding the file that answers each part.
//!
//! The files that look most like a part are run on a few of its inputs, and each file goes to the part
//! that it fits best. A part that no file does exactly is then sought in every free file, and last inside
//! the files of other parts: behind a menu, or after another program.

use std::collections::HashMap;
use std::path::Path;

use arbitro_base::text;

use super::affinity::{self, Affinity, Naming};
use crate::assignment::Student;
use crate::grade::examiner::{Closeness, Entrant, Sitting};
use crate::grade::versions::{Contender, Hearing, MOST_ALTERNATIVES};
use crate::play::{Opening, menu_choices};
use crate::run::{Inventory, NotRunnable, Program, Source};

/// How many of the likeliest files each part tries at first.
const LIKELIEST: usize = 3;
/// How many free files are tried for the parts that are left over.
const MOST_FREE_FILES: usize = 80;
const MOST_MENU_CHOICES: usize = 40;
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

pub enum Finding {
    /// A file that is named for the part, and any other that is.
    Named(Contender, Vec<Contender>),
    /// The file that fits best, and others that may do the part too.
    Likeliest(Contender, Vec<Contender>),
    Doubtful(Contender),
    Absent,
}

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
    affinities: Vec<Vec<Affinity>>,
    /// None for a file that gives no program.
    built: HashMap<usize, Option<(Source, Program)>>,
    leads: Vec<Lead>,
    /// By part.
    chosen: Vec<Option<Lead>>,
}

impl<'a> Search<'a> {
    pub fn new(
        hearings: &'a [Hearing<'a>],
        settings: &'a Student,
        inventory: &'a Inventory,
        folder: &'a Path,
    ) -> Search<'a> {
        let tasks: Vec<_> = hearings.iter().map(|hearing| hearing.task).collect();
        let affinities = affinity::table(&tasks, &inventory.programs);
        let chosen = vec![None; hearings.len()];
        Search {
            hearings,
            settings,
            inventory,
            folder,
            affinities,
            built: HashMap::new(),
            leads: Vec::new(),
            chosen,
        }
    }

    pub fn run(&mut self) -> Result<(), NotRunnable> {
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
        let unsure = self.parts_where(|chosen| chosen.is_none_or(|lead| !lead.closeness.is_exact));
        for file in self.free_files().into_iter().take(MOST_FREE_FILES) {
            unsure
                .iter()
                .try_for_each(|part| self.try_plainly(*part, file).map(drop))?;
        }
        self.allot();
        // Each program that is found in a file may lead to the next.
        let mut inside = Vec::new();
        while self.look_inside(&mut inside)? {}
        Ok(())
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

    /// Seeks the parts that no file plainly does in files that hold several programs. Returns whether one was
    /// found. `seen` has what has been tried.
    fn look_inside(&mut self, seen: &mut Vec<Lead>) -> Result<bool, NotRunnable> {
        let is_short_of_files = self.is_short_of_files();
        let unsure = self.parts_where(|chosen| chosen.is_none_or(|lead| !lead.closeness.is_exact));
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

    fn is_short_of_files(&self) -> bool {
        self.inventory.programs.len() < self.hearings.len()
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
            false => is_twin(*file) || is_right(*file),
        };
        let rivals: Vec<usize> = self
            .ranked(part)
            .into_iter()
            .filter(|file| self.is_free(*file))
            .filter(is_rival)
            .collect();
        let others = rivals
            .into_iter()
            .take(MOST_ALTERNATIVES)
            .flat_map(|file| self.contender(part, file, plain.clone()));
        let (likeliest, others) = (
            self.contender(part, chosen.file, chosen.opening.clone())?,
            others.collect(),
        );
        Ok(if is_named {
            Finding::Named(likeliest, others)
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
            .min_by_key(|file| !self.is_free(*file))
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
