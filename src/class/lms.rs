//! The names that Moodle, VPL, Canvas and Blackboard give to downloaded submissions.

use std::collections::{HashMap, HashSet};

use super::dated::latest_upload;
use super::node::{Node, split_extension};

/// What an entry's name says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LmsName {
    pub id: String,
    pub student: String,
    /// The name that the student gave the file. Empty for a folder that holds their files.
    pub file: String,
    /// Canvas's number for the upload, which grows with time.
    pub attachment: Option<u64>,
    /// Blackboard's time of the attempt.
    pub attempt: Option<String>,
    pub late: bool,
}

/// The name given to text or a link typed into the LMS, whatever the LMS called it.
pub const TYPED_TEXT: &str = "onlinetext.html";

/// In place of the name of the note that Blackboard writes for each attempt. No file can have it.
pub const RECEIPT: &str = "/receipt";

/// Reads `<student>_<id>_assignsubmission_<plugin>[_<file>]`.
pub fn moodle(name: &str) -> Option<LmsName> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = match owner.rsplit_once('_') {
        Some((student, id)) if is_number(id) => (student, id),
        // The default team has no number.
        _ => (owner, owner.trim_end_matches('_')),
    };
    let after_plugin = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let file = match after_plugin.strip_prefix('_') {
        Some(file) => file,
        None if after_plugin.starts_with('.') => rest,
        None => "",
    };
    let student = student.replace('_', " ").trim().to_owned();
    let student = if student.is_empty() {
        id.to_owned()
    } else {
        student
    };
    (!id.is_empty()).then(|| LmsName {
        id: id.to_owned(),
        student,
        file: file.to_owned(),
        ..LmsName::default()
    })
}

/// How a file for the student must be named, up to its own name, given an `entry` of the download.
pub fn feedback_prefix(name: &LmsName, entry: &str) -> Option<String> {
    match entry.split_once("_assignsubmission_") {
        Some(_) if name.file.is_empty() => Some(format!("{entry}/")),
        Some((owner, rest)) => {
            let plugin: String = rest
                .chars()
                .take_while(char::is_ascii_alphanumeric)
                .collect();
            Some(format!("{owner}_assignsubmission_{plugin}/"))
        }
        None => name
            .attachment
            .and(entry.strip_suffix(&name.file))
            .map(String::from),
    }
}

/// Reads `<student>[_LATE]_<id>_<attachment>_<file>`, and its anonymous and typed-text forms.
pub fn canvas(name: &str) -> Option<LmsName> {
    canvas_pattern(name).filter(|name| !may_be_ordinary(name))
}

fn canvas_pattern(name: &str) -> Option<LmsName> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_late = |part: &str| part.eq_ignore_ascii_case("late");
    let late_first = parts.first().is_some_and(|part| is_late(part));
    if let ["anon", id, rest @ ..] = &parts[usize::from(late_first)..]
        && !id.is_empty()
        && let Some((attachment, file)) = upload(rest)
    {
        let (id, student) = ((*id).to_owned(), format!("anon {id}"));
        return Some(LmsName {
            id,
            student,
            file,
            attachment,
            late: late_first,
            attempt: None,
        });
    }
    // A team's name may end in a small number, so a long one is the likelier id.
    let fits = |&at: &usize| is_serial(parts[at]) && upload(&parts[at + 1..]).is_some();
    let at = (1..parts.len())
        .filter(fits)
        .min_by_key(|&at| parts[at].len() < 3)?;
    let (attachment, file) = upload(&parts[at + 1..])?;
    let late = at > 1 && is_late(parts[at - 1]);
    let student = parts[..at - usize::from(late)].join("_");
    is_canvas_student(&student).then(|| LmsName {
        id: parts[at].to_owned(),
        student,
        file,
        attachment,
        late,
        attempt: None,
    })
}

fn upload(parts: &[&str]) -> Option<(Option<u64>, String)> {
    match parts {
        ["text.html" | "link.html"] => Some((None, TYPED_TEXT.to_owned())),
        [attachment, file @ ..]
            if attachment.len() > 1 && is_serial(attachment) && !file.is_empty() =>
        {
            Some((Some(attachment.parse().ok()?), file.join("_")))
        }
        _ => None,
    }
}

fn is_canvas_student(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|c| (c.is_alphanumeric() && !c.is_ascii_uppercase()) || c == '_' || c == '-')
}

/// Whether it reads like `tarea_1_1234_ana.py`: a piece of coursework, with a number that a person would
/// give it. A group may be called so too, but Canvas's own numbers are seldom small or a year.
fn may_be_ordinary(name: &LmsName) -> bool {
    const COURSEWORK: &str =
        "tarea practica práctica ejercicio entrega proyecto tp lab hw assignment";
    let is_everyday = |number: u64| number < 100 || (2000..2100).contains(&number);
    let word = name.student.trim_end_matches(|c: char| c.is_ascii_digit());
    COURSEWORK.split(' ').any(|known| known == word)
        && (name.id.parse().is_ok_and(is_everyday) || name.attachment.is_some_and(is_everyday))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_serial(text: &str) -> bool {
    is_number(text) && !text.starts_with('0')
}

/// Reads `<assignment>_<user>_attempt_<time>[_<file>]`, whatever the word for an attempt. Both names may
/// have underscores, so the id is all that comes before it, until the attempt's receipt gives the user's.
pub fn blackboard(name: &str) -> Option<LmsName> {
    const TIME: &str = "0000-00-00-00-00-00";
    let is_time = |text: &str| {
        text.bytes()
            .zip(TIME.bytes())
            .all(|(found, form)| found == form || form == b'0' && found.is_ascii_digit())
    };
    let start = name
        .match_indices('_')
        .map(|(at, _)| at + 1)
        .find(|&at| name.get(at..at + TIME.len()).is_some_and(is_time))?;
    let (owner, word) = name[..start - 1].rsplit_once('_')?;
    let (time, rest) = name[start..].split_at(TIME.len());
    let file = if rest == ".txt" {
        RECEIPT
    } else {
        rest.strip_prefix('_')?
    };
    let (_, user) = owner
        .rsplit_once('_')
        .filter(|_| word.chars().all(char::is_alphabetic))?;
    Some(LmsName {
        id: owner.into(),
        student: user.into(),
        file: file.into(),
        attempt: Some(time.into()),
        ..LmsName::default()
    })
}

/// Reads VPL's folder `<name> <user id> <user name>`, which holds one for each upload.
fn vpl(entry: &Node) -> Option<LmsName> {
    let mut words = entry.name.rsplitn(3, ' ').skip(1);
    let (id, student) = words.next().filter(|id| is_number(id)).zip(words.next())?;
    latest_upload(&entry.children().ok()?)?;
    Some(LmsName {
        id: id.into(),
        student: student.into(),
        ..LmsName::default()
    })
}

pub fn is_lms_name(name: &str) -> bool {
    moodle(name).is_some() || blackboard(name).is_some() || canvas(name).is_some()
}

/// Whether a file holds what a student typed into the LMS.
pub fn is_typed_text(name: &str) -> bool {
    name == TYPED_TEXT
        || moodle(name)
            .or_else(|| canvas(name))
            .is_some_and(|name| name.file == TYPED_TEXT)
}

pub fn is_receipt(name: &str) -> bool {
    blackboard(name).is_some_and(|name| name.file == RECEIPT)
}

/// The LMS name of each of a folder's entries, where it has one.
///
/// Ordinary names such as `ana_2025_10_final.py` fit Canvas's pattern too. They give themselves
/// away together: in a real download an id has one name, and an attachment is one file.
pub fn names(entries: &[Node]) -> Vec<Option<LmsName>> {
    let is_download = entries.iter().any(|entry| canvas(&entry.name).is_some());
    let candidates: Vec<_> = entries
        .iter()
        .map(|entry| canvas_pattern(&entry.name).filter(|_| is_download))
        .collect();
    let mut owners = HashMap::new();
    let mut uploads = HashMap::new();
    let mut impostors = HashSet::new();
    for (entry, name) in entries.iter().zip(&candidates) {
        let Some(name) = name else { continue };
        let shares_id = *owners.entry(&name.id).or_insert(&name.student) != &name.student;
        let shares_upload = name.attachment.is_some_and(|attachment| {
            *uploads
                .entry((&name.id, attachment))
                .or_insert(entry.stem())
                != entry.stem()
        });
        if shares_id || shares_upload {
            impostors.insert(name.id.clone());
        }
    }
    let genuine = candidates
        .into_iter()
        .map(|name| name.filter(|name| !impostors.contains(&name.id)));
    entries
        .iter()
        .zip(genuine)
        .map(|(entry, canvas)| {
            moodle(&entry.name)
                .or_else(|| blackboard(&entry.name))
                .or(canvas)
                .or_else(|| vpl(entry))
        })
        .collect()
}

/// `Main.java` for `Main-1.java` or `Main-<uuid>.java`, as Canvas renames a file that is uploaded again.
pub fn without_resubmission_suffix(file: &str) -> Option<String> {
    let (stem, extension) = split_extension(file);
    let counted = || {
        stem.rsplit_once('-')
            .filter(|(_, count)| count.len() <= 2 && is_serial(count))
    };
    let original = without_uuid(stem).or_else(|| Some(counted()?.0))?;
    (!original.is_empty()).then(|| format!("{original}{extension}"))
}

pub fn without_uuid(stem: &str) -> Option<&str> {
    [12, 4, 4, 4, 8].into_iter().try_fold(stem, |rest, length| {
        let (before, group) = rest.rsplit_once('-')?;
        (group.len() == length && group.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .then_some(before)
    })
}
