//! Finding the file that answers each part.
//!
//! The files that look most like a part are run on a few of its inputs, and each file goes to the part
//! that it fits best. A part that is left over is then sought in every free file, and last inside the
//! files of other parts: behind a menu, or after another program.

use std::collections::HashMap;
use std::path::Path;

use arbitro_base::text;

use super::affinity::{self, Affinity, Naming};
use crate::assignment::Student;
use crate::grade::examiner::{Entrant, Sitting};
use crate::grade::versions::{Contender, Hearing, MOST_ALTERNATIVES};
use crate::play::{Opening, menu_choices};
use crate::run::{Inventory, NotRunnable, Program, Source};

/// How many of the likeliest files each part tries at first.
const LIKELIEST: usize = 3;
/// How many free files are tried for the parts that are left over.
const MOST_FREE_FILES: usize = 80;
const MOST_MENU_CHOICES: usize = 40;
/// A file with this much of a part's vocabulary is taken for it, even if it does not work.
const AKIN: f64 = 0.45;
/// A file with less than this is not, unless it works.
const UNRELATED: f64 = 0.25;

pub enum Finding {
    /// If some of the `others` earn less, the teacher is asked only where `asks` says so.
    Found {
        likeliest: Contender,
        others: Vec<Contender>,
        asks: bool,
    },
    Doubtful(Contender),
    Absent,
}

/// What was seen of one file as the answer to one part.
#[derive(Clone)]
struct Lead {
    part: usize,
    file: usize,
    opening: Opening,
    closeness: f64,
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
                if self.try_plainly(part, file)? == 1.0 {
                    break;
                }
            }
            self.allot();
        }
        let missing = self.parts_where(|chosen| chosen.is_none());
        for file in self.free_files().into_iter().take(MOST_FREE_FILES) {
            missing.iter().try_for_each(|part| self.try_plainly(*part, file).map(drop))?;
            self.allot();
        }
        // Each program that is found in a file may lead to the next.
        let mut tried = Vec::new();
        while self.look_inside(&mut tried)? {}
        Ok(())
    }

    /// Those whose file the teacher has not named.
    fn parts_where(&self, is_wanted: impl Fn(Option<&Lead>) -> bool) -> Vec<usize> {
        (0..self.hearings.len())
            .filter(|part| self.named_entry(*part).is_none() && is_wanted(self.chosen[*part].as_ref()))
            .collect()
    }

    fn named_entry(&self, part: usize) -> Option<&'a str> {
        self.settings.parts.get(&self.hearings[part].blank.id)?.entry.as_deref()
    }

    fn plain_opening(&self, part: usize) -> Opening {
        let lines =
            self.settings.parts.get(&self.hearings[part].blank.id).and_then(|given| given.opening.clone());
        Opening { lines: lines.unwrap_or_default(), entropy: None }
    }

    /// The files, the likeliest for a part first.
    fn ranked(&self, part: usize) -> Vec<usize> {
        let mut files: Vec<usize> = (0..self.inventory.programs.len()).collect();
        files.sort_by(|a, b| {
            self.affinities[part][*b].strength().total_cmp(&self.affinities[part][*a].strength())
        });
        files
    }

    fn is_free(&self, file: usize) -> bool {
        let is_named = |part| {
            self.named_entry(part)
                .is_some_and(|entry| Path::new(&self.inventory.programs[file].path).ends_with(entry))
        };
        self.chosen.iter().flatten().all(|lead| lead.file != file) && !(0..self.hearings.len()).any(is_named)
    }

    fn free_files(&self) -> Vec<usize> {
        (0..self.inventory.programs.len()).filter(|file| self.is_free(*file)).collect()
    }

    fn source(&self, part: usize, path: &str) -> Result<Source, NotRunnable> {
        self.hearings[part].runner.identify(self.folder, Some(path), &[])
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
            let source = self.source(part, &self.inventory.programs[file].path).ok();
            let built = source.and_then(|source| Some((source.clone(), hearing.runner.build(source).ok()?)));
            self.built.insert(file, built);
        }
        let entrant = |(source, program): &(Source, Program)| Entrant {
            is_glanced_at: true,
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
        self.entrant(part, file, opening)?.map(|entrant| examiner.begin(entrant)).transpose()
    }

    fn glance(&mut self, part: usize, file: usize, opening: Opening) -> Result<Lead, NotRunnable> {
        let closeness = self.sit(part, file, &opening)?.map_or(0.0, |sitting| sitting.closeness());
        Ok(Lead { part, file, opening, closeness })
    }

    fn lead(&self, part: usize, file: usize) -> Option<&Lead> {
        self.leads.iter().find(|lead| (lead.part, lead.file) == (part, file))
    }

    /// The closeness of a file that is taken to hold one program.
    fn try_plainly(&mut self, part: usize, file: usize) -> Result<f64, NotRunnable> {
        if self.lead(part, file).is_none() {
            let lead = self.glance(part, file, self.plain_opening(part))?;
            self.leads.push(lead);
        }
        Ok(self.lead(part, file).map_or(0.0, |lead| lead.closeness))
    }

    fn affinity(&self, lead: &Lead) -> Affinity {
        self.affinities[lead.part][lead.file]
    }

    fn weight(&self, lead: &Lead) -> f64 {
        lead.closeness + self.affinity(lead).strength()
    }

    fn is_convincing(&self, lead: &Lead) -> bool {
        let Affinity { naming, words } = self.affinity(lead);
        naming > Naming::Unnamed
            || words >= AKIN
            || lead.closeness == 1.0
            || lead.closeness > 0.0 && words >= UNRELATED
    }

    /// Gives each part a file of its own, the best fits first. Programs that nobody needs are let go.
    fn allot(&mut self) {
        let mut leads: Vec<Lead> =
            self.leads.iter().filter(|lead| self.is_convincing(lead)).cloned().collect();
        leads.sort_by(|a, b| self.weight(b).total_cmp(&self.weight(a)));
        self.chosen.fill(None);
        for lead in leads {
            if self.chosen[lead.part].is_none() && self.is_free(lead.file) {
                let part = lead.part;
                self.chosen[part] = Some(lead);
            }
        }
        let chosen = &self.chosen;
        self.built
            .retain(|file, built| built.is_none() || chosen.iter().flatten().any(|lead| lead.file == *file));
    }

    /// Seeks the parts that no file plainly does in files that hold several programs. Returns whether one was found.
    fn look_inside(&mut self, tried: &mut Vec<(usize, usize, Opening)>) -> Result<bool, NotRunnable> {
        let mut has_found = false;
        for part in self.parts_where(|chosen| chosen.is_none_or(|lead| lead.closeness < 1.0)) {
            let is_likely = |file: &usize| {
                self.affinities[part][*file].words >= UNRELATED || self.inventory.programs.len() == 1
            };
            for file in self.ranked(part).into_iter().filter(is_likely).take(LIKELIEST).collect::<Vec<_>>() {
                for opening in self.openings(part, file)? {
                    let to_beat = self.chosen[part].as_ref().map_or(0.0, |lead| lead.closeness);
                    if to_beat == 1.0 || tried.contains(&(part, file, opening.clone())) {
                        continue;
                    }
                    tried.push((part, file, opening.clone()));
                    let lead = self.glance(part, file, opening)?;
                    // With nothing typed first, it is another part's own program, and must do this one exactly.
                    if lead.closeness > to_beat && (lead.closeness == 1.0 || !lead.opening.lines.is_empty()) {
                        (self.chosen[part], has_found) = (Some(lead), true);
                    }
                }
            }
        }
        Ok(has_found)
    }

    /// What might be typed to get to a part inside a file.
    fn openings(&mut self, part: usize, file: usize) -> Result<Vec<Opening>, NotRunnable> {
        let plain = self.plain_opening(part);
        let Some(entrant) = self.entrant(part, file, &plain)? else { return Ok(Vec::new()) };
        let choices = menu_choices(&*entrant.program)?.into_iter().take(MOST_MENU_CHOICES);
        let mut openings: Vec<Opening> =
            choices.map(|choice| Opening { lines: vec![choice], entropy: None }).collect();
        let is_before = |lead: &&Lead| lead.file == file && lead.part != part && lead.closeness > 0.0;
        for before in self.chosen.iter().flatten().filter(is_before).cloned().collect::<Vec<_>>() {
            let through = self
                .sit(before.part, file, &before.opening)?
                .map(|mut sitting| sitting.way_through())
                .transpose()?;
            let through = through
                .flatten()
                .map(|through| Opening { entropy: before.opening.entropy.or(through.entropy), ..through });
            // Held to one run's randomness, a program would seem to draw the same secret every time.
            openings.extend(through.filter(|through| {
                through.entropy.is_none() || !self.hearings[part].task.examiner.draws_secret()
            }));
        }
        if !self.is_free(file) && self.chosen[part].as_ref().is_none_or(|lead| lead.file != file) {
            openings.insert(0, plain);
        }
        Ok(openings)
    }

    fn contender(&self, part: usize, file: usize, opening: Opening) -> Result<Contender, NotRunnable> {
        Ok(match self.built.get(&file).cloned().flatten() {
            Some((source, program)) => Contender { source, built: Some(program), opening },
            None => Contender {
                source: self.source(part, &self.inventory.programs[file].path)?,
                built: None,
                opening,
            },
        })
    }

    /// Fails if the part's file cannot be run here.
    pub fn finding(&self, part: usize) -> Result<Finding, NotRunnable> {
        let plain = self.plain_opening(part);
        if let Some(entry) = self.named_entry(part) {
            let likeliest = Contender { source: self.source(part, entry)?, built: None, opening: plain };
            return Ok(Finding::Found { likeliest, others: Vec::new(), asks: false });
        }
        let Some(chosen) = &self.chosen[part] else {
            return match self.nearest(part) {
                Some(file) => Ok(Finding::Doubtful(self.contender(part, file, plain)?)),
                None => self.unrunnable(part).map_or(Ok(Finding::Absent), Err),
            };
        };
        // Files named for the part are versions of one answer. Any other may be a neighbouring exercise.
        let asks = self.affinity(chosen).naming > Naming::Unnamed;
        let is_rival = |file: &usize| match self.lead(part, *file) {
            _ if asks => self.affinities[part][*file].naming > Naming::Unnamed,
            Some(lead) => self.is_convincing(lead) && lead.closeness >= chosen.closeness,
            None => false,
        };
        let rivals = self.ranked(part).into_iter().filter(|file| self.is_free(*file)).filter(is_rival);
        let others =
            rivals.take(MOST_ALTERNATIVES).flat_map(|file| self.contender(part, file, plain.clone()));
        let others = others.collect();
        Ok(Finding::Found {
            likeliest: self.contender(part, chosen.file, chosen.opening.clone())?,
            others,
            asks,
        })
    }

    /// A file that may be meant for a part which has none.
    fn nearest(&self, part: usize) -> Option<usize> {
        // Where a student has no file to spare, each is likely to be one of the answers.
        let has_no_spares = self.free_files().len() <= self.parts_where(|chosen| chosen.is_none()).len();
        let is_possible = |file: &usize| {
            let (words, closeness) = (
                self.affinities[part][*file].words,
                self.lead(part, *file).map_or(0.0, |lead| lead.closeness),
            );
            if self.is_free(*file) {
                has_no_spares || words >= UNRELATED || closeness > 0.0
            } else {
                words >= AKIN
            }
        };
        self.ranked(part).into_iter().filter(is_possible).min_by_key(|file| !self.is_free(*file))
    }

    /// Why a person must look, if something that is no program of ours is named for the part.
    fn unrunnable(&self, part: usize) -> Option<NotRunnable> {
        let task = self.hearings[part].task;
        let path = self.inventory.others.iter().find(|path| affinity::naming(task, path) == Naming::Exact)?;
        let reason = text!(
            "`{path}` parece ser de esta parte, pero está en blanco o no es un programa que se pueda ejecutar aquí.",
            "`{path}` seems to be for this part, but it is blank or is not a program that can be run here."
        );
        Some(NotRunnable::Review { reason, log: None })
    }
}
