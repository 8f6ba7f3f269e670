//! What a program may use.

use std::time::Duration;

use arbitro_base::{Text, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a student's program may use in each game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Seconds of processor time in one game.
    pub cpu_seconds: f64,
    /// Seconds idle in one turn, besides pauses that are skipped. Pauses under a quarter of a second count a fifth.
    pub wait_seconds: f64,
    /// Megabytes of memory in use, all processes together.
    pub memory_mb: u64,
    /// Kilobytes printed in one game.
    pub output_kb: u64,
    /// Megabytes written to files in one game.
    pub file_mb: u64,
    /// Processes and threads at one time. Java needs about 20.
    pub processes: u64,
    /// Seconds of processor time for a build command.
    pub build_seconds: f64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            cpu_seconds: 3.0,
            wait_seconds: 12.0,
            memory_mb: 512,
            output_kb: 512,
            file_mb: 16,
            processes: 64,
            build_seconds: 30.0,
        }
    }
}

impl Limits {
    pub(super) fn validate(&self) -> Result<(), Text> {
        const MOST: f64 = 1e6;
        let values = [
            ("cpu_seconds", self.cpu_seconds),
            ("wait_seconds", self.wait_seconds),
            ("memory_mb", self.memory_mb as f64),
            ("output_kb", self.output_kb as f64),
            ("file_mb", self.file_mb as f64),
            ("processes", self.processes as f64),
            ("build_seconds", self.build_seconds),
        ];
        match values
            .into_iter()
            .find(|&(_, value)| !(value > 0.0 && value <= MOST))
        {
            Some((name, value)) => Err(text!(
                "El límite `{name}` es {value}; debe ser mayor que 0 y como mucho {MOST}.",
                "The limit `{name}` is {value}; it must be above 0 and at most {MOST}."
            )),
            None => Ok(()),
        }
    }

    /// Compilers need more room than the programs that they make.
    pub(super) fn for_builds(&self) -> Limits {
        Limits {
            cpu_seconds: self.build_seconds,
            wait_seconds: self.build_seconds,
            memory_mb: self.memory_mb.max(2048),
            output_kb: 1024,
            file_mb: self.file_mb.max(256),
            processes: self.processes.max(256),
            build_seconds: self.build_seconds,
        }
    }

    pub(super) fn wait(&self) -> Duration {
        Duration::from_secs_f64(self.wait_seconds)
    }

    /// Wall time for one turn, so far above the other limits that load does not reach it.
    pub(super) fn backstop(&self) -> Duration {
        Duration::from_secs_f64(60.0 + 50.0 * self.cpu_seconds + 5.0 * self.wait_seconds)
    }

    pub(super) fn memory_bytes(&self) -> u64 {
        self.memory_mb << 20
    }

    pub(super) fn output_bytes(&self) -> u64 {
        self.output_kb << 10
    }

    pub(super) fn file_bytes(&self) -> u64 {
        self.file_mb << 20
    }
}
