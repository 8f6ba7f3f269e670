//! Which programs are started once and forked for each game, and how. Starting a sandbox and an
//! interpreter takes longer than a game does. A program that could tell the difference is left out.

use std::collections::BTreeMap;

use super::builtin;
use super::code::SourceFile;
use super::languages::{Dialect, Language};

/// Makes `preload.c` serve games: at once if set from the start, or else at the next `fork`.
const SERVE: &str = "ARBITRO_SERVE";

/// Forked games share their addresses and Python's hash seed, have another parent, and end without
/// running destructors.
const TELLING_WORDS: &[&str] = &["hash", "id", "getppid", "killpg", "__del__", "fdopen"];

/// What starts the process that games are forked from.
#[derive(Clone, Debug)]
pub struct WarmStart {
    pub run: Vec<String>,
    pub environment: BTreeMap<String, String>,
}

impl WarmStart {
    /// `standard` is the language as it was before being adjusted to these files.
    pub fn of(standard: &Language, language: &Language, files: &[SourceFile]) -> Option<WarmStart> {
        let has_built_in_commands = builtin::languages()
            .iter()
            .any(|built_in| built_in.run == standard.run && built_in.builds == standard.builds);
        let mut start = WarmStart {
            run: language.run.clone(),
            environment: language.environment.clone(),
        };
        match language.dialect {
            _ if !has_built_in_commands => return None,
            Dialect::C | Dialect::Rust => _ = start.environment.insert(SERVE.into(), "1".into()),
            Dialect::Python if !files.iter().any(|file| file.calls_any(TELLING_WORDS)) => {
                let imports: Option<Vec<_>> = files
                    .iter()
                    .map(|file| file.standard_imports(files))
                    .collect();
                let entry = start.run.pop()?;
                start
                    .run
                    .extend(["-c".into(), include_str!("warm_start.py").into(), entry]);
                start
                    .run
                    .extend(imports?.concat().into_iter().map(String::from));
            }
            _ => return None,
        }
        Some(start)
    }
}
