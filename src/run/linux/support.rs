//! Files that every program can read: the preloaded library, and stand-ins for the Windows
//! commands that students call through `system`.

use std::fs;
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use super::preload;
use crate::run::folder::Scratch;

const CLEAR: &str = r"printf '\033[H\033[2J'";

/// `pause` does not wait: no game depends on the key.
const COMMANDS: &[(&str, &str)] = &[
    ("clear", CLEAR),
    ("cls", CLEAR),
    ("cmd", r#"shift; [ $# -eq 0 ] || eval "$*""#),
    ("chcp", ""),
    ("color", ""),
    ("mode", ""),
    ("pause", ""),
    ("title", ""),
];

pub struct Support(Scratch);

impl Support {
    pub fn install() -> io::Result<Support> {
        let support = Support(Scratch::new()?);
        fs::write(support.library(), preload::LIBRARY)?;
        for (name, script) in COMMANDS {
            let path = support.path().join(name);
            fs::write(&path, format!("#!/bin/sh\n{script}\n"))?;
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
            let upper = name.to_uppercase();
            for spelling in [
                format!("{}{}", &upper[..1], &name[1..]),
                format!("{name}.exe"),
                upper,
            ] {
                symlink(name, support.path().join(spelling))?;
            }
        }
        Ok(support)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn library(&self) -> PathBuf {
        self.path().join("preload.so")
    }
}
