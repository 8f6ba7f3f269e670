//! From what the judge found to final marks, by the weights and the teacher's decisions. Nothing here
//! runs a program, so a change of either is applied at once.
//!
//! Decisions come from two places: the assignment file, and `decisions.yaml` in the output folder,
//! which the desk writes. Where both speak, the later word holds.

mod points;
mod provenance;
mod scheme;

use arbitro_base::{Text, text};
use serde_json::Value;

pub use scheme::{Scheme, qualified};

use self::provenance::Provenance;
use crate::assignment::{Rulings, Student, read_rulings};
use crate::problem::Problem;
use crate::results::{Lapsed, Results, Submission, Submissions, Verdict};
use crate::store::{Folder, Store};
use crate::yaml;

/// How much of a digest of files a person is asked to type.
const SHOWN_DIGITS: usize = 8;

pub struct Marker<'a> {
    pub scheme: Scheme,
    /// Those of the desk.
    pub decisions: Rulings,
    provenance: Provenance<'a>,
    store: Option<&'a Store>,
}

impl<'a> Marker<'a> {
    pub fn new(scheme: Scheme, store: Option<&'a Store>) -> Result<Marker<'a>, Problem> {
        let decisions = store
            .map(|store| read_rulings(&store.folder().decisions_path()))
            .transpose()?;
        let provenance = Provenance::new(
            scheme.assignment.as_deref(),
            store.map(Store::folder),
            store.and_then(Store::earlier),
        );
        Ok(Marker {
            scheme,
            decisions: decisions.unwrap_or_default(),
            provenance,
            store,
        })
    }

    /// One that only tells what has been decided, and so needs no lock on the folder.
    pub fn looking_at(scheme: Scheme, folder: Folder<'_>) -> Result<Marker<'a>, Problem> {
        let provenance = Provenance::new(scheme.assignment.as_deref(), Some(folder), None);
        Ok(Marker {
            scheme,
            decisions: read_rulings(&folder.decisions_path())?,
            provenance,
            store: None,
        })
    }

    /// Makes its scheme the output folder's. Returns which of the desk's decisions the assignment file has since replaced.
    pub fn install(&mut self) -> Result<Vec<Text>, Text> {
        let Some(store) = self.store else {
            return Ok(Vec::new());
        };
        let earlier = store
            .folder()
            .scheme::<Scheme>()
            .map(|scheme| scheme.rulings)
            .unwrap_or_default();
        let [mut desk, before, now] = [&self.decisions, &earlier, &self.scheme.rulings]
            .map(|rulings| serde_json::json!(rulings));
        let replaced = give_way(&mut desk, &before, &now, "");
        if !replaced.is_empty() {
            self.decide(serde_json::from_value(desk).unwrap_or_else(|_| self.decisions.clone()))?;
        }
        store.save_scheme(&self.scheme)?;
        Ok(replaced)
    }

    /// Saves the desk's decisions in place of its earlier ones.
    pub fn decide(&mut self, decisions: Rulings) -> Result<(), Text> {
        const HEADING: &str = "# Written by `arbitro review`. After editing it, run `arbitro report` on this folder.\n";
        self.store
            .map(|store| store.save_decisions(&(HEADING.to_owned() + &yaml::write(&decisions))))
            .transpose()?;
        self.decisions = decisions;
        Ok(())
    }

    /// The results of the output folder, marked again from what the judge saved.
    pub fn remark(&self, results: &Results) -> Result<Results, Text> {
        let mut submissions = Submissions::default();
        for shown in results.submissions.read() {
            let shown = shown.map_err(|error| {
                text!(
                    "no se pueden releer los resultados: {error}",
                    "the results cannot be read back: {error}"
                )
            })?;
            let saved = self.store.and_then(|store| store.folder().judged(&shown));
            submissions.push(self.mark(saved.unwrap_or_else(|| shown.without_teacher())));
        }
        Ok(Results {
            submissions,
            ..results.clone()
        })
    }

    /// What has been decided about a student's present files, or else what was decided about earlier ones.
    pub fn ruling(&self, submission: &Submission) -> Result<Student, Box<Student>> {
        let written = self
            .scheme
            .rulings
            .students
            .get(&submission.id)
            .cloned()
            .unwrap_or_default();
        let made_on = self.provenance.made_on(&written, submission);
        let written = (written != Student::default()).then_some(Student {
            files: Some(made_on),
            ..written
        });
        let all = written
            .into_iter()
            .chain(self.decisions.students.get(&submission.id).cloned());
        let (current, mut stale): (Vec<Student>, Vec<Student>) = all.partition(|ruling| {
            submission.files.is_empty()
                || submission
                    .files
                    .starts_with(ruling.files.as_deref().unwrap_or_default())
        });
        match current.into_iter().reduce(Student::overlaid) {
            Some(ruling) => Ok(ruling),
            None => stale
                .pop()
                .map_or(Ok(Student::default()), |stale| Err(stale.into())),
        }
    }

    /// The judge's result with its points, as the teacher's decisions leave it.
    pub fn mark(&self, judged: Submission) -> Submission {
        let stale = match self.ruling(&judged) {
            Ok(own) => return self.points(&own, judged),
            Err(stale) => *stale,
        };
        let marked = self.points(&Student::default(), judged);
        if marked.verdict == Verdict::Error {
            return marked;
        }
        let lapsed = Lapsed {
            score: stale.score.map(|score| score.0),
            comment: stale.comment,
            files: stale.files.unwrap_or_default(),
            judge_verdict: marked.verdict,
            judge_score: marked.score,
        };
        let summary = lapse_notice(
            &lapsed,
            &marked.files,
            self.decisions.students.contains_key(&marked.id),
        );
        Submission {
            verdict: Verdict::Review,
            score: None,
            summary,
            lapsed: Some(lapsed),
            ..marked
        }
    }
}

/// Takes out of `desk` each value that the assignment file has changed from `before` to `now`, and says so.
fn give_way(desk: &mut Value, before: &Value, now: &Value, path: &str) -> Vec<Text> {
    let mut replaced = Vec::new();
    let Some(values) = desk.as_object_mut() else {
        return replaced;
    };
    values.retain(|key, value| {
        let (before, now, path) = (&before[key], &now[key], format!("{path}{key}"));
        if value.is_object() {
            replaced.extend(give_way(value, before, now, &format!("{path}.")));
            return true;
        }
        let is_replaced = !now.is_null() && now != before && now != value && key != "files";
        replaced.extend(is_replaced.then(|| {
            text!(
                "`{path}`: el archivo de la tarea dice ahora {now}, que sustituye al {value} de `arbitro review`.",
                "`{path}`: the assignment file now says {now}, which replaces the {value} from `arbitro review`."
            )
        }));
        !is_replaced
    });
    replaced
}

fn lapse_notice(lapsed: &Lapsed, files: &str, is_of_the_desk: bool) -> Text {
    let decided = lapsed
        .score
        .iter()
        .map(f64::to_string)
        .chain(lapsed.comment.iter().map(|said| format!("«{said}»")));
    let decided = decided
        .reduce(|all, next| format!("{all}, {next}"))
        .map(|all| format!(" ({all})"));
    let (decided, files) = (
        decided.unwrap_or_default(),
        &files[..SHOWN_DIGITS.min(files.len())],
    );
    let changed = text!(
        "La entrega ha cambiado después de tu decisión{decided}.",
        "The submission has changed since your decision{decided}."
    );
    let judged = lapsed.judge_score.map(|score| {
        text!(
            "El juez le da ahora un {score}.",
            "The judge now gives it {score}."
        )
    });
    let remedy = if is_of_the_desk {
        text!(
            "Decide de nuevo en `arbitro review`.",
            "Decide again in `arbitro review`."
        )
    } else {
        text!(
            "Quítala de `students`, cámbiala, o añádele `files: {files}` para mantenerla.",
            "Take it out of `students`, change it, or add `files: {files}` to it to keep it."
        )
    };
    judged
        .iter()
        .chain([&remedy])
        .fold(changed, |all, next| all.then(next))
}
