//! All of an assignment that it takes to give marks. The output folder keeps it, so the desk needs no other file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use arbitro_base::{Text, text};
use serde::{Deserialize, Serialize};

use crate::assignment::{Assignment, Penalty, Rulings};
use crate::problem::{Problem, suggest};
use crate::results::{Criterion, PartName, rounded};
use crate::run::{LanguageSpec, Limits};

#[derive(Clone, Serialize, Deserialize)]
pub struct Scheme {
    pub max_score: f64,
    /// Their points are not rounded.
    pub criteria: Vec<Criterion>,
    pub late_penalty: Option<Penalty>,
    /// Those of the assignment file.
    pub rulings: Rulings,
    pub assignment: Option<PathBuf>,
    /// These two are for playing a program by hand.
    pub limits: Limits,
    pub languages: BTreeMap<String, LanguageSpec>,
}

/// The id of a part's criterion, which no other part has.
pub fn qualified(part: Option<&str>, criterion: &str) -> String {
    part.map_or_else(|| criterion.into(), |part| format!("{part}.{criterion}"))
}

impl Scheme {
    /// Exercises must have been learnt, since their criteria come from their solutions.
    pub fn of(assignment: &Assignment) -> Result<Scheme, Problem> {
        let mut criteria = Vec::new();
        for (part, program) in assignment.programs() {
            criteria.extend(program.weights.iter().map(|(criterion, weight)| Criterion {
                id: qualified(part.map(|part| &*part.id), criterion.id),
                title: criterion.title.into(),
                max_points: program.points(*weight),
                part: part.map(|part| PartName {
                    id: part.id.clone(),
                    title: program.title.clone(),
                }),
                by_hand: false,
            }));
        }
        criteria.extend(assignment.by_hand.iter().map(|(id, points)| {
            let mut letters = id.chars();
            let title: String = letters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(letters)
                .collect();
            Criterion {
                id: id.clone(),
                title: Text::build(|_| title.clone()),
                max_points: *points,
                part: None,
                by_hand: true,
            }
        }));
        let absolute = assignment.path.iter().flat_map(std::path::absolute).next();
        let scheme = Scheme {
            max_score: assignment.max_score,
            criteria,
            late_penalty: assignment.late_penalty,
            rulings: assignment.rulings.clone(),
            assignment: absolute.filter(|path| path.to_str().is_some()),
            limits: assignment.limits.clone(),
            languages: assignment.languages.clone(),
        };
        let file = assignment
            .path
            .as_ref()
            .map(|path| path.display().to_string())
            .unwrap_or_default();
        scheme
            .check()
            .map_err(|message| Problem::in_file(file, message))?;
        Ok(scheme)
    }

    fn check(&self) -> Result<(), Text> {
        let is_judged = |id: &str| {
            self.criteria
                .iter()
                .any(|known| known.id == id && !known.by_hand)
        };
        if let Some(Criterion { id, .. }) = self
            .criteria
            .iter()
            .find(|own| own.by_hand && is_judged(&own.id))
        {
            return Err(text!(
                "`{id}`, en `by_hand`, ya es un criterio del juez; llámalo de otra forma",
                "`{id}`, under `by_hand`, is already one of the judge's criteria; give it another name"
            ));
        }
        for (student, ruling) in &self.rulings.students {
            let whose = text!(
                "en `students`, para `{student}`,",
                "under `students`, for `{student}`,"
            );
            for (id, points) in &ruling.criteria {
                self.check_points(id, points.0)
                    .map_err(|cause| whose.then(&cause))?;
            }
            let parts = self
                .criteria
                .iter()
                .filter_map(|criterion| Some(&*criterion.part.as_ref()?.id));
            if let Some(id) = ruling
                .parts
                .keys()
                .find(|id| !parts.clone().any(|part| part == *id))
            {
                let unknown = text!(
                    "la tarea no tiene la parte `{id}`;",
                    "the assignment has no part `{id}`;"
                );
                return Err(whose.then(&unknown).then(&suggest(id, parts)));
            }
            if parts.count() > 0 && (ruling.entry.is_some() || ruling.opening.is_some()) {
                return Err(whose.then(&text!(
                    "`entry` y `opening` son de una parte; escribe `parts: {{ID: {{entry: ARCHIVO}}}}`",
                    "`entry` and `opening` belong to one part; write `parts: {{ID: {{entry: FILE}}}}`"
                )));
            }
        }
        Ok(())
    }

    /// Fails unless a teacher may give a criterion these points.
    pub fn check_points(&self, id: &str, points: f64) -> Result<(), Text> {
        let unknown = || {
            text!(
                "la tarea no tiene el criterio `{id}`;",
                "the assignment has no criterion `{id}`;"
            )
            .then(&suggest(
                id,
                self.criteria.iter().map(|criterion| &*criterion.id),
            ))
        };
        let most = rounded(
            self.criteria
                .iter()
                .find(|criterion| criterion.id == id)
                .ok_or_else(unknown)?
                .max_points,
        );
        if points <= most {
            return Ok(());
        }
        Err(text!(
            "`{id}` vale {most} como mucho, y tiene {points}; bájalo",
            "`{id}` is worth {most} at most, and has {points}; lower it"
        ))
    }

    /// As results show them.
    pub fn rounded_criteria(&self) -> Vec<Criterion> {
        let shown = |criterion: &Criterion| Criterion {
            max_points: rounded(criterion.max_points),
            ..criterion.clone()
        };
        self.criteria.iter().map(shown).collect()
    }
}
