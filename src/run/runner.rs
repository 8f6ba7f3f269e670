//! Turns submissions into programs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use arbitro_base::{Text, text};

use super::languages::Language;
use super::platform::Sandbox;
use super::prepared::Prepared;
use super::source::{Survey, is_program, read_sources};
use super::toolchain::Toolchain;
use super::{Inventory, Languages, Limits, Listing, NotRunnable, Program, Source, trial};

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
    known: BTreeMap<String, Known>,
    pub(super) prepared: Prepared,
}

/// What is learnt of a language when it is first needed.
#[derive(Default)]
struct Known {
    /// The error is the name of a missing tool.
    toolchain: OnceLock<Result<Arc<Toolchain>, String>>,
    newer: OnceLock<Option<Arc<Toolchain>>>,
    /// Whether a correct program works here.
    trial: OnceLock<Result<(), Text>>,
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
        let known = languages
            .iter()
            .map(|language| (language.id.clone(), Known::default()))
            .collect();
        Ok(Runner {
            languages,
            limits,
            sandbox,
            known,
            prepared: Prepared::default(),
        })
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
        layers
            .iter()
            .filter(|layer| layer.on)
            .map(|layer| layer.name)
            .collect::<Vec<_>>()
            .join("+")
    }

    /// Finds the language and entry point of the files in `dir`, which must stay until they are
    /// built and are never changed. Files that mention one of the `hints` are preferred.
    pub fn identify(
        &self,
        dir: &Path,
        entry: Option<&str>,
        hints: &[&str],
    ) -> Result<Source, NotRunnable> {
        let survey = Survey::of(dir, entry, hints, &self.languages)?;
        let tools = self.toolchain(&survey.entry.language)?;
        Ok(Source {
            language: survey.entry.language.id.clone(),
            toolchain: tools.describe(),
            tools,
            survey,
        })
    }

    pub fn inventory(&self, dir: &Path) -> std::io::Result<Inventory> {
        let (files, data) = read_sources(dir, &self.languages)?;
        let (programs, others): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| is_program(file, &files));
        let mut toolchains: Vec<String> = programs
            .iter()
            .flat_map(|file| self.toolchain(&file.language))
            .map(|tools| tools.describe())
            .collect();
        toolchains.dedup();
        let others = others.into_iter().map(|file| &file.path).chain(&data);
        Ok(Inventory {
            programs: programs.into_iter().map(Listing::of).collect(),
            others: others
                .map(|path| path.to_string_lossy().into_owned())
                .collect(),
            toolchains,
        })
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>, NotRunnable> {
        let id = &language.id;
        let resolve = || Toolchain::resolve(language).map(Arc::new);
        let found = self.known.get(id).map_or_else(resolve, |known| {
            known.toolchain.get_or_init(resolve).clone()
        });
        found.map_err(|tool| {
            NotRunnable::review(text!(
                "El programa está en {id}, y en esta máquina no está instalado `{tool}`.\n`arbitro doctor` dice cómo instalarlo.",
                "The program is in {id}, and `{tool}` is not installed on this machine.\n`arbitro doctor` says how to install it."
            ))
        })
    }

    /// Why a correct program in a language does not work on this machine, if it does not.
    pub(super) fn trial(&self, language: &Language) -> Result<(), Text> {
        let try_out = || trial::try_out(self, language);
        self.known
            .get(&language.id)
            .map_or_else(try_out, |known| known.trial.get_or_init(try_out).clone())
    }

    /// Compiles a submission, or checks its syntax, inside the sandbox.
    pub fn build(&self, source: Source) -> Result<Program, NotRunnable> {
        let language = Arc::clone(&source.survey.entry.language);
        match self.trial(&language) {
            Ok(()) => self.build_untried(source),
            // A teacher's own commands may ask for more than our sample has, such as a makefile.
            Err(fault) if language.has_own_commands => {
                self.build_untried(source).map_err(|cause| match cause {
                    NotRunnable::Build { reason, log } => NotRunnable::Review {
                        reason: reason.then(&fault),
                        log: Some(log),
                    },
                    other => other,
                })
            }
            Err(fault) => Err(NotRunnable::Error(fault)),
        }
    }

    /// The same program with the newest toolchain that is installed, if that is not its own.
    pub fn with_newer_tools(&self, source: &Source) -> Option<Source> {
        let language = &source.survey.entry.language;
        let tools = self
            .known
            .get(&language.id)?
            .newer
            .get_or_init(|| source.tools.newer(language).map(Arc::new))
            .clone()?;
        let mut newer = Source {
            toolchain: tools.describe(),
            tools,
            ..source.clone()
        };
        newer.survey.warm_start = None;
        Some(newer)
    }
}
