//! Gathers the entries that an LMS made for one student.

use arbitro_base::text;

use super::lms::{self, LmsName};
use super::node::Node;
use super::{Student, quoted};

/// The student who made these uploads, with the files named as they were before uploading.
pub fn student(mut uploads: Vec<(LmsName, Node)>) -> Option<Student> {
    uploads.sort_by_key(|(name, _)| std::cmp::Reverse(name.attachment));
    let original =
        |name: &LmsName| name.attachment.and_then(|_| lms::without_resubmission_suffix(&name.file));
    let (first, _) = uploads.first()?;
    let mut student =
        Student { id: first.id.clone(), name: first.student.clone(), files: Vec::new(), remarks: Vec::new() };
    if uploads.iter().any(|(name, _)| name.late) {
        student
            .remarks
            .push(text!("Canvas marca la entrega como tardía.", "Canvas marks the submission as late."));
    }
    for (name, node) in &uploads {
        // `parte-1.py` and `parte-2.py`, with no `parte.py`, are numbered by the student.
        let restored = original(name).filter(|restored| {
            uploads.iter().any(|(other, _)| other.file == *restored)
                || uploads.iter().filter(|(other, _)| original(other).as_ref() == Some(restored)).count() == 1
        });
        let file = restored.unwrap_or_else(|| name.file.clone());
        if name.attachment.is_some() && student.files.iter().any(|newer| newer.name == file) {
            let file = quoted(&file);
            student.remarks.push(text!(
                "{file} se subió más de una vez; se corrige la última.",
                "{file} was uploaded more than once; the latest is graded."
            ));
        } else if file.is_empty() {
            student.files.extend(
                node.children().ok().filter(|_| node.is_folder()).unwrap_or_else(|| vec![node.clone()]),
            );
        } else {
            student.files.push(Node { name: file, body: node.body.clone() });
        }
    }
    student.files.shrink_to_fit();
    Some(student)
}
