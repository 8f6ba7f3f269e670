//! What a student may see of their result. Every student-facing view starts here.

use crate::results::{Proof, Submission, Verdict};

/// The submission with its hidden proofs emptied, and without what may quote them.
pub fn for_student(submission: &Submission) -> Submission {
    let mut shown = submission.clone();
    // A doubt is no mistake until the teacher says so, and may quote a hidden game.
    shown.doubts.clear();
    let mut hides_any = false;
    for mistake in &mut shown.mistakes {
        if let Some(proof) = mistake.proof.as_mut().filter(|proof| proof.hidden) {
            let finding = &proof.finding.en;
            if !finding.is_empty() && mistake.explanation.en.contains(finding) {
                mistake.explanation = submission.verdict.meaning().into();
            }
            let (typed, steps) = (Vec::new(), Vec::new());
            *proof = Proof {
                hidden: true,
                finding: Default::default(),
                preparation: None,
                typed,
                scenario: None,
                steps,
            };
            hides_any = true;
        }
    }
    if hides_any {
        shown.summary = shown.verdict.meaning().into();
        // A program can echo a hidden game in its last words. A compiler never saw one.
        shown.log = shown.log.filter(|_| submission.verdict == Verdict::Build);
    }
    shown
}
