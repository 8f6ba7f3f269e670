//! Turns submissions into programs.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use arbitro_base::{Text, text};

use super::companions::source_sets;
use super::folder::{self, Scratch};
use super::java::Outline;
use super::languages::{Dialect, Language};
use super::launch::{Event, Launch};
use super::platform::Sandbox;
use super::program::Recipe;
use super::source::Survey;
use super::toolchain::Toolchain;
use super::{Languages, Limits, NotRunnable, Program, Source, Stop, ending, prepare, trial};

const LONGEST_LOG: usize = 16 << 10;

/// What to do where there is no Landlock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fallback {
    Refuse,
    /// Run each program as a user without privileges, which takes root. Else refuse.
    OtherUser,
    Unconfined,
}

/// Builds and runs the programs of a class, from any number of threads.
pub struct Runner {
    languages: Languages,
    limits: Limits,
    pub(super) sandbox: Arc<Sandbox>,
    /// By language, found when first needed. The error is the name of a missing tool.
    toolchains: BTreeMap<String, OnceLock<Result<Arc<Toolchain>, String>>>,
    /// By language, whether a correct program works here.
    trials: BTreeMap<String, OnceLock<Result<(), Text>>>,
}

impl Runner {
    /// Whatever isolation there is, is always used.
    pub fn new(languages: Languages, limits: Limits, fallback: Fallback) -> Result<Runner, Text> {
        limits.validate()?;
        let sandbox = Arc::new(Sandbox::new(fallback)?);
        if !sandbox.is_confining() && fallback != Fallback::Unconfined {
            return Err(text!(
                "Esta máquina no puede aislar los programas; `arbitro doctor` dice por qué. Con `--no-sandbox` se ejecutan igualmente, con acceso a tus archivos.",
                "This machine cannot isolate programs; `arbitro doctor` says why. With `--no-sandbox` they run anyway, with access to your files."
            ));
        }
        let toolchains = languages.iter().map(|language| (language.id.clone(), OnceLock::new())).collect();
        let trials = languages.iter().map(|language| (language.id.clone(), OnceLock::new())).collect();
        Ok(Runner { languages, limits, sandbox, toolchains, trials })
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The layers in force, joined by `+`, or `none` if they do not confine a program.
    pub fn isolation(&self) -> String {
        if !self.sandbox.is_confining() {
            return "none".into();
        }
        let layers = self.sandbox.layers();
        layers.iter().filter(|layer| layer.on).map(|layer| layer.name).collect::<Vec<_>>().join("+")
    }

    /// Finds the language and entry point of the files in `dir`, which must stay until they are
    /// built and are never changed. Files that mention one of the `hints` are preferred.
    pub fn identify(&self, dir: &Path, entry: Option<&str>, hints: &[&str]) -> Result<Source, NotRunnable> {
        let survey = Survey::of(dir, entry, hints, &self.languages)?;
        let tools = self.toolchain(&survey.entry.language)?;
        Ok(Source { language: survey.entry.language.id.clone(), toolchain: tools.describe(), tools, survey })
    }

    fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>, NotRunnable> {
        let id = &language.id;
        let resolve = || Toolchain::resolve(language).map(Arc::new);
        let found = self.toolchains.get(id).map_or_else(resolve, |found| found.get_or_init(resolve).clone());
        found.map_err(|tool| {
            NotRunnable::review(text!(
                "El programa está en {id}, y en esta máquina no está instalado `{tool}`.",
                "The program is in {id}, and `{tool}` is not installed on this machine."
            ))
        })
    }

    /// Why a correct program in a language does not work on this machine, if it does not.
    pub(super) fn trial(&self, language: &Language) -> Result<(), Text> {
        let try_out = || trial::try_out(self, language);
        self.trials.get(&language.id).map_or_else(try_out, |trial| trial.get_or_init(try_out).clone())
    }

    /// Compiles a submission, or checks its syntax, inside the sandbox.
    pub fn build(&self, source: Source) -> Result<Program, NotRunnable> {
        let language = Arc::clone(&source.survey.entry.language);
        match self.trial(&language) {
            Ok(()) => self.build_untried(source),
            // A teacher's own commands may ask for more than our sample has, such as a makefile.
            Err(fault) if language.has_own_commands => {
                self.build_untried(source).map_err(|cause| match cause {
                    NotRunnable::Build { reason, log } => {
                        NotRunnable::Review { reason: reason.then(&fault), log: Some(log) }
                    }
                    other => other,
                })
            }
            Err(fault) => Err(NotRunnable::Error(fault)),
        }
    }

    pub(super) fn build_untried(&self, source: Source) -> Result<Program, NotRunnable> {
        let Source { tools, survey, .. } = source;
        let entry = &survey.entry;
        let main_class =
            (entry.language.dialect == Dialect::Java).then(|| Outline::of(entry).main_class).flatten();
        let mut recipe = Recipe {
            language: Arc::clone(&entry.language),
            toolchain: tools,
            entry: prepare::build_path(entry),
            entry_folder: entry.folder().to_owned(),
            sources: vec![prepare::build_path(entry)],
            name: main_class.unwrap_or_else(|| entry.stem()),
            directory: survey.working_directory(),
            warm_start: survey.warm_start.clone(),
        };
        let mut copy = prepare::copy(&survey)?;
        let mut failures = self.try_builds(&mut recipe, &survey, &copy)?;
        if !failures.is_empty() && entry.language.dialect == Dialect::C {
            copy = prepare::copy(&survey)?;
            if prepare::restore_single_bytes(&survey, copy.path())?
                && self.try_builds(&mut recipe, &survey, &copy)?.is_empty()
            {
                failures.clear();
            }
        }
        match explain(failures, &recipe.language, &self.limits.for_builds()) {
            Some(failure) => Err(failure),
            None => Ok(Program::new(Arc::clone(&self.sandbox), self.limits.clone(), recipe, copy)),
        }
    }

    /// Tries each command on each set of files. Returns the failures, or none if one succeeded.
    fn try_builds(&self, recipe: &mut Recipe, survey: &Survey, copy: &Scratch) -> io::Result<Vec<Failure>> {
        let mut failures = Vec::new();
        let sets = source_sets(&survey.entry, &survey.files);
        for template in &survey.entry.language.builds {
            for set in &sets {
                recipe.sources = set.iter().copied().map(prepare::build_path).collect();
                let Some(failure) = self.run_build(recipe, template, copy)? else { return Ok(Vec::new()) };
                let passed_a_limit = failure.limit.is_some();
                failures.push(failure);
                if passed_a_limit {
                    return Ok(failures);
                }
            }
        }
        Ok(failures)
    }

    fn run_build(&self, recipe: &Recipe, template: &[String], copy: &Scratch) -> io::Result<Option<Failure>> {
        let limits = self.limits.for_builds();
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
                Event::Exited(0) => return Ok(None),
                Event::Exited(_) | Event::Signalled(_) => break None,
                Event::Stopped(stop) => break Some(stop),
                Event::Input if questions > 100 => break Some(Stop::Sleeping),
                Event::Input => process.end_input()?,
            }
            questions += 1;
        };
        copy.hide_in(&mut output);
        output.truncate(LONGEST_LOG);
        let log = ending::plain(&output).replace(&format!("{}/", prepare::OUTPUT), "");
        copy.rule_out_full_disk(&log)?;
        Ok(Some(Failure { log, limit }))
    }
}

struct Failure {
    log: String,
    limit: Option<Stop>,
}

/// The verdict on a build whose every attempt failed, from the first one that got to the code.
fn explain(failures: Vec<Failure>, language: &Language, limits: &Limits) -> Option<NotRunnable> {
    let refused_options =
        |log: &str| log.contains("unrecognized command") || log.contains("unknown argument");
    let Failure { log, limit } = failures.into_iter().min_by_key(|failure| refused_options(&failure.log))?;
    let lack = ending::marked_line(&log, &language.lack_markers).or_else(|| missing_system_header(&log));
    Some(match (lack, limit) {
        (Some(line), _) => NotRunnable::Review { reason: ending::lack(&line), log: Some(log) },
        (None, None | Some(Stop::Flood)) => NotRunnable::Build {
            reason: text!("El programa no compila.", "The program does not compile."),
            log,
        },
        (None, Some(Stop::Looping | Stop::Sleeping)) => {
            let seconds = limits.build_seconds;
            let reason =
                text!("La compilación tardó más de {seconds} s.", "The build took more than {seconds} s.");
            NotRunnable::Build { reason, log }
        }
        (None, Some(stop)) => {
            let reason = text!("La compilación pasó un límite.", "The build passed a limit.");
            NotRunnable::Build { reason: reason.then(&stop.describe(limits)), log }
        }
    })
}

/// A header in angle brackets belongs to a library; one in quotes was the student's to hand in.
fn missing_system_header(log: &str) -> Option<String> {
    log.lines().find_map(|line| {
        let complaint = line.split_once("fatal error: ")?.1;
        let name = complaint
            .strip_suffix(": No such file or directory")
            .or(complaint.strip_suffix(" file not found"))?;
        log.contains(&format!("<{}>", name.trim_matches('\''))).then(|| complaint.to_owned())
    })
}
