//! Learning how a class numbers its files, from a few of its students.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arbitro_base::Text;
use serde_json::json;

use super::search::Search;
use super::{Numbering, is_numbered};
use crate::class::Student;
use crate::digest::{build_identity, digest};
use crate::grade::Grader;
use crate::run::{Cores, Scratch};
use crate::store::Store;
use crate::{assignment, parallel};

const SAMPLE: usize = 16;

/// Students' own numberings, each under a digest of all that it depends on.
type Survey = BTreeMap<String, Numbering>;

impl Grader<'_> {
    /// Takes the whole class, so that all its shards learn the same. Fails only if that cannot be saved.
    pub fn survey<'s>(
        &mut self,
        class: impl Iterator<Item = &'s Student>,
        jobs: usize,
    ) -> Result<(), Text> {
        if self.tasks[0].part.is_none() {
            return Ok(());
        }
        // In this order, the sample hardly changes as students are added.
        let mut sample: Vec<&Student> = class.collect();
        sample.sort_by_cached_key(|student| digest(&student.id.as_str().into()));
        sample.truncate(SAMPLE);

        let earlier: Survey = self.store.and_then(Store::survey).unwrap_or_default();
        let (jobs, mut surveyed) = (jobs.min(sample.len()), Vec::new());
        let cores = Cores::shared_by(jobs);
        let work = |student| cores.on_one(|| self.own_numbering(student, &earlier));
        parallel::in_order(sample.into_iter(), jobs, SAMPLE, work, |own| {
            surveyed.extend(own);
            ControlFlow::Continue(())
        });
        let numberings: Vec<&Numbering> = surveyed.iter().map(|(_, own)| own).collect();
        self.numbering = Numbering::usual(&numberings, self.tasks.len());
        self.store.map_or(Ok(()), |store| {
            store.save_survey(&Survey::from_iter(surveyed))
        })
    }

    /// An entry of the survey. Whatever goes wrong here is told when the student is graded.
    fn own_numbering(&self, student: &Student, earlier: &Survey) -> Option<(String, Numbering)> {
        let scratch = Scratch::new().ok()?;
        let files = student.unpack(scratch.path()).ok()?.digest;
        self.withhold_solutions(scratch.path()).ok()?;
        let inventory = self
            .runner
            .inventory(scratch.path())
            .ok()
            .filter(is_numbered)?;
        let key = digest(&json!([
            files,
            self.digest,
            self.assignment.seed,
            inventory.toolchains,
            build_identity()
        ]));
        let search = || {
            let (watch, settings) = (Arc::default(), assignment::Student::default());
            let hearings = self.hearings_of_parts(&watch);
            Search::new(
                &hearings,
                &settings,
                &inventory,
                scratch.path(),
                &Numbering::default(),
            )
            .own_numbering()
        };
        let own = match earlier.get(&key) {
            Some(own) => own.clone(),
            None => catch_unwind(AssertUnwindSafe(search)).ok()?.ok()?,
        };
        Some((key, own))
    }
}
