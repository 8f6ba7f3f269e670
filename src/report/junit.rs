//! JUnit XML, for continuous integration.

use std::io::{self, Write};

use arbitro_base::Lang;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::disclosure::Disclosed;
use super::feedback::Feedback;
use super::words::{file_line, headline, mark_text};
use crate::results::{Results, Submission, Verdict};
use crate::terminal_text::inert;

/// One test of a suite.
pub struct Case {
    /// What was tested.
    pub name: String,
    /// The group that readers list it under.
    pub classname: String,
    /// Why it did not pass, if it did not.
    pub problem: Option<Problem>,
}

/// Why a [`Case`] did not pass.
pub struct Problem {
    /// Whether the test could not be decided, as opposed to failing.
    pub is_error: bool,
    /// One line.
    pub message: String,
    /// Any number of lines.
    pub detail: String,
}

/// A document of one suite.
pub fn junit_cases(suite: &str, cases: impl Iterator<Item = Case>) -> String {
    document(TestSuite::new(xml_text(suite)), cases.map(test_case))
}

/// A case for each student. Students may read a CI log, so hidden games are left out.
///
/// The library writes only whole documents. So the frame is a document with no cases, and each
/// case is cut out of a document of its own. Text is escaped, and cannot be taken for a tag.
pub fn junit(results: &Results, lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    const CASE_START: &str = "        <testcase ";
    const SUITE_END: &str = "    </testsuite>";
    let find = |xml: &str, tag| xml.find(tag).ok_or(io::ErrorKind::InvalidData);
    let frame = document(class_suite(results), std::iter::empty());
    let (head, foot) = frame.split_at(find(&frame, SUITE_END)?);
    out.write_all(head.as_bytes())?;
    for submission in results.submissions.read() {
        let alone = document(
            TestSuite::new(""),
            std::iter::once(student_case(results, &submission?, lang)),
        );
        out.write_all(&alone.as_bytes()[find(&alone, CASE_START)?..find(&alone, SUITE_END)?])?;
    }
    out.write_all(foot.as_bytes())
}

/// With the counts of the whole class, and none of its cases.
fn class_suite(results: &Results) -> TestSuite {
    let mut suite = TestSuite::new(xml_text(results.heading()));
    suite.add_property(("isolation", xml_text(&results.isolation).as_str()));
    let verdicts = || {
        results
            .submissions
            .entries()
            .iter()
            .map(|entry| entry.verdict)
    };
    suite.tests = results.submissions.len();
    suite.errors = verdicts().filter(|&verdict| is_undecided(verdict)).count();
    suite.failures = verdicts()
        .filter(|&verdict| verdict != Verdict::Pass)
        .count()
        - suite.errors;
    suite
}

fn is_undecided(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Review | Verdict::Error)
}

fn student_case(results: &Results, submission: &Submission, lang: Lang) -> TestCase {
    let submission = Disclosed::new(results, submission, lang);
    let problem = (submission.verdict != Verdict::Pass).then(|| Problem {
        is_error: is_undecided(submission.verdict),
        message: format!(
            "{}: {}",
            submission.verdict.label().get(lang),
            headline(&submission.mistakes, &submission.summary, lang)
        ),
        detail: Feedback::whole(&submission, lang).text(),
    });
    let mut case = test_case(Case {
        name: submission.label,
        classname: results.game.clone(),
        problem,
    });
    case.status.set_type(submission.verdict.id());
    let mark = [mark_text(submission.score, submission.max_score, lang)]
        .into_iter()
        .chain(submission.entry.map(|entry| file_line(entry, lang)))
        .chain(submission.teacher_notice);
    case.set_system_out(mark.collect::<Vec<_>>().join("\n"));
    case
}

fn test_case(
    Case {
        name,
        classname,
        problem,
    }: Case,
) -> TestCase {
    let status = problem.map_or_else(
        TestCaseStatus::success,
        |Problem {
             is_error,
             message,
             detail,
         }| {
            let kind = if is_error {
                NonSuccessKind::Error
            } else {
                NonSuccessKind::Failure
            };
            let mut status = TestCaseStatus::non_success(kind);
            status
                .set_message(xml_text(&message))
                .set_description(xml_text(&detail));
            status
        },
    );
    let mut case = TestCase::new(xml_text(&name), status);
    case.set_classname(xml_text(&classname));
    case
}

fn document(mut suite: TestSuite, cases: impl Iterator<Item = TestCase>) -> String {
    let mut report = Report::new(suite.name.clone());
    suite.add_test_cases(cases);
    report.add_test_suite(suite);
    // Serialising strings to memory cannot fail.
    report.to_string().unwrap_or_default()
}

/// XML has no way to write control characters, and the writer drops tabs.
fn xml_text(text: &str) -> String {
    inert(text)
        .replace('\t', "→")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
