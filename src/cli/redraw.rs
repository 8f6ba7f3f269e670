//! `arbitro report` and `arbitro merge`, which draw reports without running any program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use arbitro_base::text;

use super::console::{Console, Exit, Failure, Outcome, is_same_file};
use super::reports::{Publication, ReportOptions, tell_of_absentees};
use crate::assignment::read_rulings;
use crate::grade::{Marker, Scheme};
use crate::results::{Results, Verdict};
use crate::store::{self, RESULTS, Store, Topic};

/// Draw the reports of a graded class again, from its results.json
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro report notas/ --lang es
  arbitro report notas/ --worksheet hoja.csv
  arbitro report notas/ --sources codigo/
  arbitro report results.json --format csv")]
pub struct Report {
    /// An output folder of `grade`, whose pages are drawn again, or a results.json
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// Write the reports into this folder instead
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Remove from the output folder the students who are not in these results
    #[arg(long)]
    prune: bool,
    /// Also copy the students' code into this new folder, laid out for JPlag and Dolos
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportOptions,
}

impl Report {
    pub fn run(&self, console: &Console) -> Outcome {
        let results = store::load(&self.results)?;
        let folder = self
            .out
            .as_deref()
            .or(store::holds_results(&self.results).then_some(&self.results));
        if let Some(sources) = &self.sources {
            store::Folder(&self.results).export_sources(&results, sources)?;
            console.say(&text!(
                "Código de los alumnos: {}",
                "The students' code: {}",
                sources.display()
            ));
        }
        let ids = results.submissions.ids().map(String::from).collect();
        publish(
            results,
            &[(&self.results, ids)],
            folder,
            self.prune,
            &self.reports,
            console,
        )?;
        Ok(Exit::Done)
    }
}

/// Join the shards of a class into the results of one run
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro merge partes/* --out notas/
  arbitro merge partes/* --out notas/ --worksheet hoja.csv")]
pub struct Merge {
    /// The output folders of `grade --shard`, one for each shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Write the results, pages and dialogues here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Remove from the output folder the students who are not in these results
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    reports: ReportOptions,
}

impl Merge {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut sources = Vec::new();
        let results = store::merge(self.shards.iter().map(|path| {
            let results = store::load(path)?;
            sources.push((
                &**path,
                results.submissions.ids().map(String::from).collect(),
            ));
            Ok((path.clone(), results))
        }))?;
        let has_failed = results
            .submissions
            .entries()
            .iter()
            .any(|entry| entry.verdict == Verdict::Error);
        publish(
            results,
            &sources,
            self.out.as_deref(),
            self.prune,
            &self.reports,
            console,
        )?;
        Ok(if has_failed {
            Exit::JudgeFailed
        } else {
            Exit::Done
        })
    }
}

/// `sources` are where the results came from, each with its students.
fn publish(
    mut results: Results,
    sources: &[(&Path, Vec<String>)],
    folder: Option<&Path>,
    prunes: bool,
    options: &ReportOptions,
    console: &Console,
) -> Result<(), Failure> {
    options.check_size(results.submissions.len())?;
    let (sheet, only) = (
        options.sheet.order(folder)?,
        results.submissions.entries().first().cloned(),
    );
    let store = folder.map(Store::open).transpose()?;
    let is_own = |source: &Path| {
        folder.is_some_and(|folder| {
            is_same_file(source, folder) || is_same_file(source, &folder.join(RESULTS))
        })
    };
    let mut is_redrawn = sources.iter().any(|(source, _)| is_own(source));
    if let (Some(store), Some((first, _))) = (&store, sources.first()) {
        // A shard is never given up for the merge that reads it.
        store.dedicate(&Topic::of(&results, first), prunes && !is_redrawn)?;
        for (source, ids) in sources.iter().filter(|_| !is_redrawn) {
            store
                .adopt(source, ids.iter().map(String::as_str))
                .map_err(Failure::of_the_judge)?;
        }
        let present: HashSet<&str> = sources
            .iter()
            .flat_map(|(_, ids)| ids)
            .map(String::as_str)
            .collect();
        let reported = store
            .earlier()
            .into_iter()
            .flat_map(|earlier| earlier.submissions.entries());
        let absent: Vec<_> = reported
            .filter(|entry| !prunes && !present.contains(&*entry.id))
            .collect();
        tell_of_absentees(absent.iter().map(|entry| &*entry.id), console);
        absent
            .into_iter()
            .for_each(|entry| results.submissions.adopt(entry.clone()));
        results.submissions.sort_by_id();
        let home = if first.is_file() {
            first.with_file_name("")
        } else {
            first.to_path_buf()
        };
        if let Some(remarked) = remark(&results, store::Folder(&home), store, console)? {
            (results, is_redrawn) = (remarked, false);
        }
    }
    let only = only.and_then(|only| results.submissions.find(&only.id).cloned());
    let publication = Publication {
        results: &results,
        only: only.as_ref(),
        store: store.as_ref(),
        is_redrawn,
        sheet,
    };
    options.publish(&publication, console)
}

/// The results under the desk's decisions, if there are any. The store takes over the scheme of the
/// folder that they come from, and its decisions if it has none of its own.
fn remark(
    results: &Results,
    source: store::Folder<'_>,
    store: &Store,
    console: &Console,
) -> Result<Option<Results>, Failure> {
    let Some(scheme) = source.scheme::<Scheme>() else {
        return Ok(None);
    };
    let (mut marker, own) = (
        Marker::new(scheme, Some(store))?,
        store.folder().decisions_path(),
    );
    if !own.exists() && source.decisions_path().exists() {
        marker
            .decide(read_rulings(&source.decisions_path())?)
            .map_err(Failure::of_the_judge)?;
    }
    marker
        .install()
        .map_err(Failure::of_the_judge)?
        .into_iter()
        .for_each(|notice| console.warn(notice));
    own.exists()
        .then(|| marker.remark(results).map_err(Failure::of_the_judge))
        .transpose()
}
