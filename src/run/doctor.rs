//! What this machine can do, as plain data.

use std::path::PathBuf;
use std::thread;

use arbitro_base::Text;
use serde::Serialize;

use super::languages::Language;
use super::platform::Sandbox;
use super::toolchain::Toolchain;
use super::{Fallback, Languages, Limits, Runner};

#[derive(Clone, Debug, Serialize)]
pub struct Doctor {
    pub toolchains: Vec<ToolchainStatus>,
    /// Why no program can be run at all, if so.
    pub unavailable: Option<Text>,
    /// Whether the layers are enough to grade without `--no-sandbox`.
    pub confined: bool,
    pub layers: Vec<Layer>,
    pub waiting: Option<Waiting>,
    /// Whether programs' entropy and clocks can be derived from a seed.
    pub seeded_entropy: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct ToolchainStatus {
    pub language: String,
    pub path: Option<PathBuf>,
    pub version: Option<String>,
    /// The command that was not found.
    pub missing: Option<String>,
    /// How to get it.
    pub install: Option<&'static str>,
    /// Why a tiny correct program does not work, though the commands are there.
    pub fault: Option<Text>,
}

/// One means of isolation.
#[derive(Clone, Debug, Serialize)]
pub struct Layer {
    pub name: &'static str,
    pub on: bool,
    /// What it does, or why it is off.
    pub reason: Text,
}

/// How the judge learns that a program waits for input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Waiting {
    /// The kernel shows it blocked on its terminal.
    Exact,
    /// It has been idle and silent for a moment.
    QuietPeriod,
}

impl Doctor {
    /// Whether programs can be run, and a correct one works in every language that is installed.
    pub fn is_sound(&self) -> bool {
        self.unavailable.is_none()
            && self
                .toolchains
                .iter()
                .all(|toolchain| toolchain.fault.is_none())
    }
}

pub fn doctor(languages: &Languages, limits: Limits) -> Doctor {
    // Only our own samples are run.
    let runner = Runner::new(languages.clone(), limits, Fallback::Unconfined);
    let toolchains = thread::scope(|scope| {
        let search = |language| status(language, runner.as_ref().ok());
        let searches: Vec<_> = languages
            .iter()
            .map(|language| scope.spawn(move || search(language)))
            .collect();
        searches
            .into_iter()
            .filter_map(|search| search.join().ok())
            .collect()
    });
    let sandbox = runner.as_ref().ok().map(|runner| &*runner.sandbox);
    Doctor {
        toolchains,
        confined: sandbox.is_some_and(Sandbox::is_confining),
        layers: sandbox.map(Sandbox::layers).unwrap_or_default(),
        waiting: sandbox.map(Sandbox::waiting),
        seeded_entropy: sandbox.is_some_and(Sandbox::seeds_entropy),
        unavailable: runner.err(),
    }
}

fn status(language: &Language, runner: Option<&Runner>) -> ToolchainStatus {
    let (tool, missing) = match Toolchain::resolve(language) {
        Ok(toolchain) => (toolchain.main, None),
        Err(name) => (None, Some(name)),
    };
    let (path, version) = tool.map(|tool| (tool.path, tool.version)).unzip();
    let fault = runner
        .filter(|_| missing.is_none())
        .and_then(|runner| runner.trial(language).err());
    let install = Some(language.how_to_install).filter(|how| missing.is_some() && !how.is_empty());
    ToolchainStatus {
        language: language.id.clone(),
        path,
        version,
        missing,
        install,
        fault,
    }
}
