//! Uploads that a platform keeps in a folder for each date, as VPL does.

use super::node::Node;

/// The figures of a name that holds a date as year, month and day, and the rest of it. Those sort by time.
fn stamp(name: &str) -> Option<(Vec<u64>, String)> {
    let runs: Vec<&str> = name
        .split(|letter: char| !letter.is_ascii_digit())
        .filter(|run| !run.is_empty())
        .collect();
    let figures = runs.concat();
    let number = |range: std::ops::Range<usize>| figures.get(range)?.parse::<u32>().ok();
    let is_date = (2000..2100).contains(&number(0..4)?)
        && (1..=12).contains(&number(4..6)?)
        && (1..=31).contains(&number(6..8)?);
    let rest = name.replace(|letter: char| letter.is_ascii_digit(), "");
    (is_date && runs[0].len() >= 4)
        .then(|| (runs.iter().flat_map(|run| run.parse()).collect(), rest))
}

/// The latest upload, if `entries` are nothing but a folder or an archive for each.
pub fn latest_upload(entries: &[Node]) -> Option<&Node> {
    // VPL keeps what its evaluator printed beside each one.
    let uploads = entries.iter().filter(|entry| !entry.name.ends_with(".ceg"));
    let dated = |entry| {
        Some((stamp(Node::stem(entry))?, entry))
            .filter(|_| entry.is_folder() || super::archive::is_archive(entry))
    };
    let dated: Vec<_> = uploads.map(dated).collect::<Option<_>>()?;
    let ((_, form), latest) = dated.iter().max_by_key(|((time, _), _)| time)?;
    dated
        .iter()
        .all(|((_, other), _)| other == form)
        .then_some(latest)
}
