//! What this machine can do, as plain data.

use std::path::PathBuf;
use std::thread;

use arbitro_base::Text;
use serde::Serialize;

use super::Languages;
use super::languages::Language;
use super::platform::Sandbox;
use super::toolchain::Toolchain;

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

pub fn doctor(languages: &Languages) -> Doctor {
    let toolchains = thread::scope(|scope| {
        let searches: Vec<_> = languages.iter().map(|language| scope.spawn(|| status(language))).collect();
        searches.into_iter().filter_map(|search| search.join().ok()).collect()
    });
    let sandbox = Sandbox::new();
    Doctor {
        toolchains,
        confined: sandbox.as_ref().is_ok_and(Sandbox::is_confining),
        layers: sandbox.as_ref().map(Sandbox::layers).unwrap_or_default(),
        waiting: sandbox.as_ref().ok().map(Sandbox::waiting),
        seeded_entropy: sandbox.as_ref().is_ok_and(Sandbox::seeds_entropy),
        unavailable: sandbox.err(),
    }
}

fn status(language: &Language) -> ToolchainStatus {
    let (tool, missing) = match Toolchain::resolve(language) {
        Ok(toolchain) => (toolchain.main, None),
        Err(name) => (None, Some(name)),
    };
    let (path, version) = tool.map(|tool| (tool.path, tool.version)).unzip();
    ToolchainStatus { language: language.id.clone(), path, version, missing }
}
