//! Grading a submission of several programs: each part's file is found, and graded as if it were alone.

mod affinity;
mod numbering;
mod search;
mod survey;

use std::path::Path;

use arbitro_base::text;
use serde_json::json;

pub(super) use self::numbering::Numbering;
use self::search::{Finding, Search};
use super::marking::qualified;
use super::versions::{Choice, Contender, Hearing, Version};
use super::{Task, is_the_programs_own, marks};
use crate::assignment::Student;
use crate::digest::short_digest;
use crate::play::Opening;
use crate::results::{Mistake, Submission, Verdict};
use crate::run::{Inventory, Listing, NotRunnable};

/// A part's result before anything is found.
pub(super) fn blank(task: &Task<'_>) -> Submission {
    let id = task.part.map(|part| part.id.clone()).unwrap_or_default();
    Submission {
        id,
        name: task.assignment.title.clone(),
        ..Submission::default()
    }
}

/// Whether the class's numbering could tell any of a student's files from another.
pub(super) fn is_numbered(inventory: &Inventory) -> bool {
    let has_number = |file: &Listing| numbering::number_of(&file.path).is_some();
    inventory.programs.len() > 1 && inventory.programs.iter().any(has_number)
}

/// There is a hearing for each part. `whole` gets their results.
pub(super) fn examine(
    hearings: &[Hearing<'_>],
    settings: &Student,
    inventory: &Inventory,
    folder: &Path,
    usual: &Numbering,
    mut whole: Submission,
) -> Result<Version, NotRunnable> {
    let mut dialogues = Vec::new();
    let mut search = Search::new(hearings, settings, inventory, folder, usual);
    search.run()?;
    for (part, hearing) in hearings.iter().enumerate() {
        let examined = search.finding(part).and_then(|finding| match finding {
            Finding::Named(likeliest, versions) => hearing.examine(likeliest, versions.into_iter()),
            Finding::Likeliest(likeliest, neighbours) => {
                hearing.examine_beside(likeliest, neighbours)
            }
            Finding::Doubtful(contender) => ask_about(hearing, contender),
            Finding::Absent => Ok(Version::unplayed(absent(hearing))),
        });
        let version = examined.unwrap_or_else(|cause| {
            Version::unplayed(hearing.not_run(hearing.blank.clone(), cause))
        });
        let id = &hearing.blank.id;
        dialogues.extend(
            version
                .dialogues
                .into_iter()
                .map(|(name, bytes)| (format!("{id}-{name}"), bytes)),
        );
        whole.parts.push(within(id, version.submission));
    }
    hearings
        .iter()
        .try_for_each(|hearing| hearing.watch.check())?;
    let mut version = Version::unplayed(whole);
    version.dialogues = dialogues;
    Ok(version)
}

/// Whether a saved result still holds. What a part lacked may have been installed since, and trying
/// that part alone spares the others.
pub(super) fn still_holds(hearings: &[Hearing<'_>], saved: &Submission, folder: &Path) -> bool {
    let can_now_be_played = |hearing: &Hearing<'_>, entry: &str| {
        let examined = hearing
            .runner
            .identify(folder, Some(entry), &[])
            .and_then(|source| {
                let contender = Contender {
                    source,
                    built: None,
                    opening: Opening::default(),
                    is_shared: false,
                };
                hearing.examine(contender, std::iter::empty())
            });
        examined.is_ok_and(|version| is_the_programs_own(&version.submission))
    };
    let holds = |(hearing, part): (&Hearing<'_>, &Submission)| {
        is_the_programs_own(part)
            || part.verdict != Verdict::Error
                && part
                    .entry
                    .as_ref()
                    .is_none_or(|entry| !can_now_be_played(hearing, entry))
    };
    saved.parts.len() == hearings.len() && hearings.iter().zip(&saved.parts).all(holds)
}

fn absent(hearing: &Hearing<'_>) -> Submission {
    let title = text!("No se ha entregado", "Not handed in");
    let summary = text!(
        "No se ha entregado: ningún archivo hace esta parte.",
        "Not handed in: no file does this part."
    );
    let explanation = text!(
        "Ningún archivo de la entrega hace esta parte.",
        "No file in the submission does this part."
    );
    let mistakes = vec![Mistake::new(None, title, explanation)];
    marks::nothing_earned(
        hearing.task.assignment,
        Submission {
            verdict: Verdict::Wrong,
            summary,
            mistakes,
            ..hearing.blank.clone()
        },
    )
}

/// Grades a file that may or may not be meant for the part, and asks the teacher if that would matter.
fn ask_about(hearing: &Hearing<'_>, contender: Contender) -> Result<Version, NotRunnable> {
    let entry = contender.source.entry();
    let mut version = hearing.examine(contender, std::iter::empty())?;
    let choice = Choice {
        kind: "which file",
        subject: text!(
            "No está claro cuál es su archivo",
            "It is unclear which file is its"
        ),
        question: text!(
            "Ningún archivo hace claramente esta parte. ¿Se corrige el que más se le parece? Con `reject` queda como no entregada.",
            "No file plainly does this part. Grade the nearest one? With `reject` the part is not handed in."
        ),
        detail: entry.clone(),
    };
    version.submission = match version.submission.verdict {
        Verdict::Pass | Verdict::Build | Verdict::Error => return Ok(version),
        Verdict::Review => hearing.ask(choice, [version.submission, absent(hearing)]),
        _ if version.merit > 0.0 => hearing.ask(choice, [version.submission, absent(hearing)]),
        _ => {
            let note = text!(
                "Se probó `{entry}` como respuesta a esta parte, y no la hace.",
                "`{entry}` was tried as the answer to this part, and does not do it."
            );
            Submission {
                notes: vec![note],
                ..absent(hearing)
            }
        }
    };
    Ok(version)
}

/// A program's result with ids that no other part's can have.
fn within(part: &str, mut result: Submission) -> Submission {
    let criterion = |id: &mut String| *id = qualified(Some(part), id);
    let digest = |id: &mut String| *id = short_digest(&json!([part, id]));
    let mistake = |mistake: &mut Mistake| {
        mistake.criterion.iter_mut().for_each(criterion);
        mistake.group.iter_mut().for_each(digest);
    };
    result
        .criteria
        .iter_mut()
        .for_each(|mark| criterion(&mut mark.id));
    result.mistakes.iter_mut().for_each(mistake);
    for doubt in &mut result.doubts {
        digest(&mut doubt.id);
        criterion(&mut doubt.criterion);
        mistake(&mut doubt.mistake);
    }
    result.versions = result
        .versions
        .into_iter()
        .map(|version| within(part, version))
        .collect();
    result
}
