//! Compiling a submission, or checking its syntax, inside the sandbox.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use arbitro_base::text;

use super::adapt::{self, windows};
use super::blame::{self, OwnNames};
use super::companions::source_sets;
use super::folder::{self, Scratch};
use super::java::Outline;
use super::languages::Dialect;
use super::launch::{Event, Launch};
use super::program::Recipe;
use super::source::Survey;
use super::{Limits, NotRunnable, Program, Runner, Source, Stop, ending};

const LONGEST_LOG: usize = 16 << 10;

impl Runner {
    pub(super) fn build_untried(&self, source: Source) -> Result<Program, NotRunnable> {
        let Source { tools, survey, .. } = source;
        let entry = &survey.entry;
        let main_class = (entry.language.dialect == Dialect::Java)
            .then(|| Outline::of(entry).main_class)
            .flatten();
        let mut recipe = Recipe {
            language: Arc::clone(&entry.language),
            toolchain: tools,
            entry: adapt::build_path(entry),
            entry_folder: entry.folder().to_owned(),
            sources: vec![adapt::build_path(entry)],
            name: main_class.unwrap_or_else(|| entry.stem()),
            directory: survey.working_directory(),
            warm_start: survey.warm_start.clone(),
            own_names: OwnNames::of(&survey.files),
        };
        let (copy, failure) = match entry.language.dialect {
            Dialect::C => self.build_c(&mut recipe, &survey)?,
            _ => {
                let copy = adapt::copy(&survey)?;
                self.try_builds(&mut recipe, &survey, &copy)
                    .map(|failure| (copy, failure))?
            }
        };
        match failure {
            Some(failure) => Err(explain(failure, &survey, &self.limits().for_builds())),
            None => {
                if entry.language.dialect == Dialect::Java && !entry.language.has_own_commands {
                    self.use_class_archive(&mut recipe);
                }
                if entry.language.dialect.is_python()
                    && let Some(root) = survey.import_root()
                {
                    recipe.import_from(root);
                }
                Ok(Program::new(
                    Arc::clone(&self.sandbox),
                    self.limits().clone(),
                    recipe,
                    copy,
                ))
            }
        }
    }

    /// Builds with what compilers on Windows would give, and mends what only this machine's headers refuse.
    fn build_c(
        &self,
        recipe: &mut Recipe,
        survey: &Survey,
    ) -> io::Result<(Scratch, Option<Failure>)> {
        let headers = adapt::headers(survey)?;
        let files = || {
            survey
                .files
                .iter()
                .chain(&headers)
                .filter(|file| file.language.dialect == Dialect::C)
        };
        let (code, text): (String, String) = files()
            .map(|file| (file.code.clone() + "\n;", file.text.clone() + "\n"))
            .unzip();
        let (copy, mut prelude) = (adapt::copy(survey)?, windows::prelude(&code));
        if prelude.is_empty() && self.builds_with_precompiled_header(recipe, survey, &copy)? {
            return Ok((copy, None));
        }
        let mut attempt = |copy: &Scratch, prelude: &str| {
            adapt::set_prelude(copy, prelude)?;
            self.try_builds(recipe, survey, copy)
        };
        let mut failure = attempt(&copy, &prelude)?;
        let clashes: BTreeSet<String> = failure
            .iter()
            .flat_map(|failure| windows::clashing_names(&failure.log))
            .collect();
        if !clashes.is_empty() {
            prelude += &windows::renaming(&text, &clashes);
            failure = attempt(&copy, &prelude)?;
        }
        let Some(failure) = failure else {
            return Ok((copy, None));
        };
        let is_mended = failure.limit.is_none()
            && (!prelude.is_empty() && attempt(&copy, "")?.is_none()
                || adapt::restore_single_bytes(survey, copy.path())?
                    && attempt(&copy, &prelude)?.is_none());
        Ok((copy, Some(failure).filter(|_| !is_mended)))
    }

    /// A failure is left for the ordinary build to repeat, so that its messages never depend on this.
    fn builds_with_precompiled_header(
        &self,
        recipe: &Recipe,
        survey: &Survey,
        copy: &Scratch,
    ) -> io::Result<bool> {
        let language = &survey.entry.language;
        let is_alone = source_sets(&survey.entry, &survey.files)
            .first()
            .is_some_and(|set| set.len() == 1);
        let is_plain = language.id == "cpp" && !language.has_own_commands && is_alone;
        let Some(header) = is_plain
            .then(|| self.precompiled_header(recipe, &survey.entry.code))
            .flatten()
        else {
            return Ok(false);
        };
        // The compiler takes it in place of the prelude. A link, since it is too large to copy for each student.
        let link = copy.path().join(adapt::OUTPUT).join("prelude.h.gch");
        adapt::set_prelude(copy, "")?;
        if super::platform::link(&header, &link).is_err() {
            return Ok(false);
        }
        let failure = self.run_build(recipe, &language.builds[0], copy)?;
        std::fs::remove_file(link)?;
        Ok(failure.is_none())
    }

    /// Tries each command on each set of files. If none succeeds, returns the first failure that got to the code.
    fn try_builds(
        &self,
        recipe: &mut Recipe,
        survey: &Survey,
        copy: &Scratch,
    ) -> io::Result<Option<Failure>> {
        let mut failures = Vec::new();
        let sets = source_sets(&survey.entry, &survey.files);
        for (template, set) in survey
            .entry
            .language
            .builds
            .iter()
            .flat_map(|build| sets.iter().map(move |set| (build, set)))
        {
            recipe.sources = set.iter().copied().map(adapt::build_path).collect();
            let Some(failure) = self.run_build(recipe, template, copy)? else {
                return Ok(None);
            };
            if failures.push_mut(failure).limit.is_some() {
                break;
            }
        }
        let refused_options =
            |log: &str| log.contains("unrecognized command") || log.contains("unknown argument");
        Ok(failures
            .into_iter()
            .min_by_key(|failure| refused_options(&failure.log)))
    }

    pub(super) fn run_build(
        &self,
        recipe: &Recipe,
        template: &[String],
        copy: &Scratch,
    ) -> io::Result<Option<Failure>> {
        let limits = self.limits().for_builds();
        let mut process = self.sandbox.spawn(&Launch {
            command: &recipe.command(template, copy.path(), &limits, 0),
            environment: &recipe.language.environment,
            tool_folders: &recipe.toolchain.folders,
            grants: &recipe.toolchain.grants,
            folder: copy.path(),
            folder_bytes: folder::bytes(copy.path()),
            directory: copy.path(),
            limits: &limits,
            entropy: None,
            endless_timer: None,
        })??;
        let mut output = Vec::new();
        let mut questions = 0;
        let limit = loop {
            match process.wait(&mut output)? {
                Event::Exited(0)
                    if !ending::hides_error(&ending::plain(&output), &recipe.language) =>
                {
                    return Ok(None);
                }
                Event::Exited(_) | Event::Signalled(_) => break None,
                Event::Stopped(stop) => break Some(stop),
                Event::Input if questions > 100 => break Some(Stop::Sleeping),
                Event::Input => process.end_input()?,
            }
            questions += 1;
        };
        copy.hide_in(&mut output);
        output.truncate(LONGEST_LOG);
        let log = ending::plain(&output)
            .replace(&format!("{}/", adapt::OUTPUT), "")
            .replace(windows::SUFFIX, "");
        copy.rule_out_full_disk(&log)?;
        Ok(Some(Failure { log, limit }))
    }
}

pub(super) struct Failure {
    log: String,
    limit: Option<Stop>,
}

/// The verdict on a build that failed.
fn explain(Failure { log, limit }: Failure, survey: &Survey, limits: &Limits) -> NotRunnable {
    match (blame::in_build(&log, &survey.entry, &survey.files), limit) {
        (Some(line), _) => NotRunnable::Review {
            reason: ending::lack(&line),
            log: Some(log),
        },
        (None, None | Some(Stop::Flood)) => NotRunnable::Build {
            reason: text!("El programa no compila.", "The program does not compile."),
            log,
        },
        (None, Some(Stop::Looping | Stop::Sleeping)) => {
            let seconds = limits.build_seconds;
            let reason = text!(
                "La compilación tardó más de {seconds} s.",
                "The build took more than {seconds} s."
            );
            NotRunnable::Build { reason, log }
        }
        (None, Some(stop)) => {
            let reason = text!(
                "La compilación pasó un límite.",
                "The build passed a limit."
            );
            NotRunnable::Build {
                reason: reason.then(&stop.describe(limits)),
                log,
            }
        }
    }
}
