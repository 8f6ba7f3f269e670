//! Finds the strongest sandbox that works here by running a shell in it, since kernels,
//! containers and security modules each refuse different things.

use std::collections::BTreeMap;
use std::io;

use arbitro_base::{Phrase, Text, text};
use rustix::thread::{CapabilitySet, capabilities};

use super::files::{self, Grants};
use super::preload::shown_pid;
use super::stranger::open_to_strangers;
use super::support::Support;
use super::{Means, Sandbox};
use crate::run::doctor::{Layer, Waiting};
use crate::run::folder::Scratch;
use crate::run::launch::{Event, Launch};
use crate::run::stop::with_remedy;
use crate::run::{Entropy, Fallback, Limits};

const PID: libc::c_int = libc::CLONE_NEWPID;
const USER_AND_PID: libc::c_int = libc::CLONE_NEWUSER | libc::CLONE_NEWPID;

impl Sandbox {
    pub fn new(fallback: Fallback) -> Result<Sandbox, Text> {
        Sandbox::strongest(fallback).map_err(|error| {
            let failed = text!(
                "No se puede ejecutar ningún programa aquí: {error}.",
                "No program can be run here: {error}."
            );
            with_remedy(failed, &error)
        })
    }

    fn strongest(fallback: Fallback) -> io::Result<Sandbox> {
        let support = Support::install()?;
        let best = Means {
            landlock: files::landlock_version(),
            seccomp: true,
            namespaces: 0,
            spare_user: false,
            guards_by_user: false,
            preload: true,
            exact_waiting: true,
        };
        let mut sandbox = Sandbox {
            means: best,
            filter: None,
            system: Grants::system(support.path()),
            support,
        };
        let choices = [(PID, true), (0, true), (USER_AND_PID, false), (0, false)];
        let confined = choices
            .into_iter()
            .filter(|&(_, spare_user)| !spare_user || can_manage_spare_users())
            .map(|(namespaces, spare_user)| Means {
                namespaces,
                spare_user,
                ..best
            });
        let mut by_user = Vec::new();
        if best.landlock == 0 && fallback == Fallback::OtherUser && can_be_strangers() {
            open_to_strangers(sandbox.support.path())?;
            by_user.push(Means {
                spare_user: true,
                guards_by_user: true,
                ..best
            });
        }
        let partial = [
            Means {
                landlock: 0,
                ..best
            },
            Means {
                landlock: 0,
                seccomp: false,
                ..best
            },
        ];
        let mut failure = io::ErrorKind::Unsupported.into();
        for means in by_user.into_iter().chain(confined).chain(partial) {
            sandbox.adopt(means);
            match sandbox.try_out() {
                // Without the library to hide it, the pid would be the same in every game.
                Ok(found) if !found.preload && found.namespaces != 0 => {}
                Ok(found) => {
                    sandbox.adopt(found);
                    return Ok(sandbox);
                }
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    /// The means in use, less those that turn out to have no effect.
    fn try_out(&self) -> io::Result<Means> {
        const SEED: u64 = 1;
        let folder = Scratch::new()?;
        let mut process = self.spawn(&Launch {
            command: &["/bin/sh", "-c", "echo $$; read line"].map(Into::into),
            environment: &BTreeMap::new(),
            tool_folders: &[],
            grants: &Grants::reading([]),
            folder: folder.path(),
            folder_bytes: 0,
            directory: folder.path(),
            limits: &Limits {
                wait_seconds: 1.0,
                ..Limits::default()
            },
            entropy: Some(Entropy::Seeded(SEED)),
            endless_timer: None,
        })??;
        let mut output = Vec::new();
        let event = process.wait(&mut output)?;
        let output = String::from_utf8_lossy(&output);
        match event {
            Event::Input | Event::Stopped(_) => Ok(Means {
                preload: output.trim() == shown_pid(SEED).to_string(),
                exact_waiting: process.is_seen_reading(),
                ..self.means
            }),
            _ => Err(io::Error::other(format!(
                "/bin/sh: {}",
                output.trim().escape_debug()
            ))),
        }
    }

    /// Whether a program is kept from the judge's files, the network and other processes.
    pub fn is_confining(&self) -> bool {
        (self.means.landlock > 0 || self.means.guards_by_user) && self.means.seccomp
    }

    pub fn seeds_entropy(&self) -> bool {
        self.means.preload
    }

    pub fn waiting(&self) -> Waiting {
        if self.means.exact_waiting {
            Waiting::Exact
        } else {
            Waiting::QuietPeriod
        }
    }

    pub fn layers(&self) -> Vec<Layer> {
        let layer = |name, on: bool, when_on: Text, when_off: Phrase| Layer {
            name,
            on,
            reason: if on { when_on } else { when_off.into() },
        };
        let Means {
            landlock,
            seccomp,
            namespaces,
            spare_user,
            ..
        } = self.means;
        let caps_processes = spare_user || !rustix::process::getuid().is_root();
        let mut layers = vec![
            layer(
                "landlock",
                landlock > 0,
                text!(
                    "versión {landlock}; protege los archivos",
                    "version {landlock}; guards files"
                ),
                Phrase(
                    "hace falta Linux 5.13 o posterior con Landlock activado",
                    "needs Linux 5.13 or later with Landlock enabled",
                ),
            ),
            layer(
                "seccomp",
                seccomp,
                text!(
                    "cierra la red y otras llamadas al sistema",
                    "closes the network and other system calls"
                ),
                Phrase(
                    "el sistema no acepta filtros",
                    "the system accepts no filters",
                ),
            ),
            Layer {
                name: "rlimits",
                on: true,
                reason: if caps_processes {
                    text!(
                        "limita CPU, memoria, archivos y procesos",
                        "caps CPU, memory, files and processes"
                    )
                } else {
                    text!(
                        "limita CPU, memoria y archivos; los procesos de root solo se vigilan",
                        "caps CPU, memory and files; root's processes are only watched"
                    )
                },
            },
            layer(
                "namespaces",
                namespaces != 0,
                text!("oculta los demás procesos", "hides other processes"),
                Phrase(
                    "no están disponibles; son opcionales",
                    "not available; they are optional",
                ),
            ),
        ];
        let reason = text!(
            "los programas corren sin privilegios",
            "programs run without privileges"
        );
        layers.extend(self.means.guards_by_user.then_some(Layer {
            name: "user",
            on: true,
            reason,
        }));
        layers
    }
}

/// Whether this process may become another user, and then still kill that user's processes.
fn can_switch_user(more: CapabilitySet) -> bool {
    let needed = CapabilitySet::SETUID
        | CapabilitySet::SETGID
        | CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::KILL;
    capabilities(None).is_ok_and(|held| held.effective.contains(needed | more))
}

fn can_manage_spare_users() -> bool {
    can_switch_user(CapabilitySet::SETPCAP | CapabilitySet::SYS_PTRACE)
}

fn can_be_strangers() -> bool {
    can_switch_user(CapabilitySet::CHOWN | CapabilitySet::FOWNER)
}
