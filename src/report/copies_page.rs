//! The teacher's page of likely copies, side by side.

use std::io;

use arbitro_base::Lang;
use askama::Template;

use super::code::{self, Code};
use super::html::{Frame, render};
use super::words::COPIES_CAVEAT;
use crate::results::{Results, Similar, shared_stretches};
use crate::run::Listing;
use crate::terminal_text::inert_line;

pub const COPIES_PAGE: &str = "copies.html";
const MOST_PAIRS: usize = 100;
const STYLE: &str = ".sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 1rem; }
.sides > * { min-width: 0; } body { max-width: 90rem; } h1 { margin-bottom: .5rem; }";

#[derive(Template)]
#[template(path = "copies.html")]
struct CopiesPage {
    frame: Frame,
    lang: Lang,
    pairs: Vec<(String, [Side; 2])>,
    left_out: usize,
}

struct Side {
    student: String,
    files: Vec<(String, Code)>,
}

impl Similar {
    pub(super) fn caption(&self, results: &Results) -> String {
        let [one, other] = self.submissions.each_ref().map(|id| results.label_of(id));
        let part = results
            .part_title(self.part.as_deref())
            .map(|title| format!(" · {}", inert_line(title)));
        format!(
            "{one} — {other}{} · {:.0}%",
            part.unwrap_or_default(),
            self.share * 100.0
        )
    }
}

/// None if there are no likely copies. `sources` gives a student's files by their id.
pub fn copies_page(
    results: &Results,
    sources: &dyn Fn(&str) -> Vec<Listing>,
    lang: Lang,
) -> io::Result<Option<String>> {
    let (similar, mut pairs) = (results.similar()?, Vec::new());
    for pair in similar.iter().take(MOST_PAIRS) {
        let compared = |id: &str| -> io::Result<Vec<Listing>> {
            let submission = results
                .submissions
                .find(id)
                .map(|entry| entry.read())
                .transpose()?
                .unwrap_or_default();
            let program = submission
                .programs()
                .iter()
                .find(|program| pair.part.as_ref().is_none_or(|part| *part == program.id));
            let files = program
                .and_then(|program| program.shape.as_ref())
                .map_or(&[][..], |shape| &shape.files);
            Ok(sources(id)
                .into_iter()
                .filter(|listing| files.contains(&listing.path))
                .collect())
        };
        let [one, other] = &pair.submissions;
        let (ones, others) = (compared(one)?, compared(other)?);
        pairs.push((
            pair.caption(results),
            [
                side(results, one, &ones, &others),
                side(results, other, &others, &ones),
            ],
        ));
    }
    let title = format!(
        "{} · {}",
        lang.pick("Posibles copias", "Likely copies"),
        inert_line(results.heading())
    );
    let frame = Frame::new(
        lang,
        title,
        results.provenance(lang),
        &[code::STYLE, STYLE].concat(),
        None,
    );
    let left_out = similar.len() - pairs.len();
    Ok((!pairs.is_empty()).then(|| {
        render(&CopiesPage {
            frame,
            lang,
            pairs,
            left_out,
        })
    }))
}

fn side(results: &Results, id: &str, own: &[Listing], other: &[Listing]) -> Side {
    let theirs: Vec<&str> = other
        .iter()
        .flat_map(Listing::skeleton)
        .map(|(token, _)| token)
        .collect();
    let file = |listing: &Listing| {
        let (tokens, ranges): (Vec<&str>, Vec<_>) = listing.skeleton().unzip();
        let shared = ranges
            .into_iter()
            .zip(shared_stretches(&tokens, &theirs))
            .filter(|(_, is_shared)| *is_shared);
        (
            inert_line(&listing.path),
            Code::new(
                listing,
                &shared.map(|(range, _)| range.clone()).collect::<Vec<_>>(),
            ),
        )
    };
    Side {
        student: results.label_of(id),
        files: own.iter().map(file).collect(),
    }
}
