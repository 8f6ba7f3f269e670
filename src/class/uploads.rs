//! Gathers the entries that an LMS made for one student.

use arbitro_base::text;

use super::lms::{self, LmsName};
use super::node::{Node, split_extension};
use super::{Student, quoted};
use crate::encoding;

/// The student who made these uploads, with the files named as they were before uploading.
pub fn student(mut uploads: Vec<(LmsName, Node)>) -> Option<Student> {
    uploads.sort_by_key(|(name, _)| std::cmp::Reverse(name.attachment));
    let (first, _) = uploads.first()?;
    let mut student = Student::new(first.id.clone(), first.student.clone(), Vec::new());
    if first.attempt.is_some() {
        let latest = uploads
            .iter()
            .filter_map(|(name, _)| name.attempt.clone())
            .max();
        uploads.retain(|(name, _)| name.attempt == latest);
        let receipts: Vec<_> = uploads
            .extract_if(.., |(name, _)| name.file == lms::RECEIPT)
            .collect();
        let named = receipts
            .iter()
            .find_map(|(_, receipt)| name_and_user(receipt));
        (student.name, student.id) =
            named.unwrap_or_else(|| (student.name.clone(), student.name.clone()));
    }
    student.download_name = uploads
        .iter()
        .find_map(|(name, node)| lms::feedback_prefix(name, &node.name));
    student.late = uploads.iter().any(|(name, _)| name.late);
    if student.late {
        student.remarks.push(text!(
            "Canvas marca la entrega como tardía.",
            "Canvas marks the submission as late."
        ));
    }
    for (name, node) in &uploads {
        let file = original_name(name, &uploads).unwrap_or_else(|| name.file.clone());
        if name.attachment.is_some() && student.files.iter().any(|newer| newer.name == file) {
            let file = quoted(&file);
            student.remarks.push(text!(
                "{file} se subió más de una vez; se corrige la última.",
                "{file} was uploaded more than once; the latest is graded."
            ));
        } else if file.is_empty() {
            student.files.extend(
                node.children()
                    .ok()
                    .filter(|_| node.is_folder())
                    .unwrap_or_else(|| vec![node.clone()]),
            );
        } else {
            student.files.push(Node {
                name: file,
                body: node.body.clone(),
            });
        }
    }
    student.files.shrink_to_fit();
    Some(student)
}

/// What an upload was called, if Canvas has renamed it. A student's own name may end in a number too.
fn original_name(name: &LmsName, uploads: &[(LmsName, Node)]) -> Option<String> {
    let original = |name: &LmsName| {
        name.attachment
            .and_then(|_| lms::without_resubmission_suffix(&name.file))
    };
    let (restored, stem) = (original(name)?, split_extension(&name.file).0);
    if lms::without_uuid(stem).is_some() {
        return Some(restored);
    }
    let others = || {
        uploads
            .iter()
            .filter(|(other, _)| other.attachment != name.attachment)
    };
    let texts: Vec<Vec<u8>> = others()
        .filter_map(|(_, node)| node.blob()?.head(1 << 20).ok())
        .collect();
    let is_named = |file: &str| {
        texts
            .iter()
            .any(|text| memchr::memmem::find(text, file.as_bytes()).is_some())
    };
    // `parte-1.py` and `parte-2.py`, with no `parte.py`, are numbered by the student.
    let is_one_of_a_series = others().any(|(other, _)| original(other).as_ref() == Some(&restored))
        && !others().any(|(other, _)| other.file == restored)
        && !is_named(&restored);
    (!is_named(&name.file) && !is_one_of_a_series).then_some(restored)
}

/// From the first line of Blackboard's receipt, `Name: Ana Gil (agil)`.
fn name_and_user(receipt: &Node) -> Option<(String, String)> {
    let head = receipt.blob()?.head(1024).ok()?;
    let text = encoding::decode(&head);
    let (name, user) = text
        .lines()
        .next()?
        .split_once(':')?
        .1
        .trim()
        .strip_suffix(')')?
        .rsplit_once('(')?;
    Some((name.trim().into(), user.into()))
        .filter(|_| receipt.name.contains(user) && !user.is_empty())
}
