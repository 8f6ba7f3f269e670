//! Stands in for the sandbox on systems that have none, so that the other commands still build.

use std::io;
use std::path::PathBuf;

use arbitro_base::{Text, text};

use super::Fallback;
use super::doctor::{Layer, Waiting};
use super::launch::{Entropy, Event, Launch};

pub fn is_current_syntax(_: &str, _: super::languages::Dialect) -> bool {
    false
}

pub fn clear_up_on_signals() {}

pub use std::fs::hard_link as link;

pub struct Cores;

impl Cores {
    pub fn shared_by(_: usize) -> Cores {
        Cores
    }

    pub fn on_one<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

pub struct Grants;

impl Grants {
    pub fn reading(_: impl IntoIterator<Item = PathBuf>) -> Grants {
        Grants
    }
}

pub enum Sandbox {}

impl Sandbox {
    pub fn new(_: Fallback) -> Result<Sandbox, Text> {
        Err(text!(
            "Para ejecutar programas hace falta Linux en x86_64 o aarch64. Sirve WSL 2 o una máquina virtual.",
            "Running programs needs Linux on x86_64 or aarch64. WSL 2 or a virtual machine will do."
        ))
    }

    pub fn spawn(&self, _: &Launch) -> io::Result<io::Result<Process>> {
        match *self {}
    }

    pub fn serve(&self, _: &Launch) -> io::Result<Process> {
        match *self {}
    }

    pub fn share(&self, _: &std::path::Path, _: &str) -> io::Result<PathBuf> {
        match *self {}
    }

    pub fn is_confining(&self) -> bool {
        match *self {}
    }

    pub fn seeds_entropy(&self) -> bool {
        match *self {}
    }

    pub fn waiting(&self) -> Waiting {
        match *self {}
    }

    pub fn layers(&self) -> Vec<Layer> {
        match *self {}
    }
}

pub enum Process {}

impl Process {
    pub fn fork_game(&mut self, _: Entropy) -> io::Result<()> {
        match *self {}
    }

    pub fn was_refused(&self) -> bool {
        match *self {}
    }

    pub fn end_game(&mut self) -> bool {
        match *self {}
    }

    pub fn wait(&mut self, _: &mut Vec<u8>) -> io::Result<Event> {
        match *self {}
    }

    pub fn type_keys(&mut self, _: Vec<Vec<u8>>) -> io::Result<()> {
        match *self {}
    }

    pub fn end_input(&mut self) -> io::Result<()> {
        match *self {}
    }
}
