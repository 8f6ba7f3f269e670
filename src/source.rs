//! Where scenarios or a recording come from.

use std::path::{Path, PathBuf};

/// A file, or standard input.
#[derive(Clone, Debug)]
pub struct Source {
    /// None for standard input and for text given by a caller.
    pub path: Option<PathBuf>,
    /// Whether it was found in a folder, and so may be something else that merely lives there.
    pub is_found: bool,
}

impl Source {
    pub const UNNAMED: Source = Source {
        path: None,
        is_found: false,
    };

    pub fn label(&self) -> String {
        self.path
            .as_ref()
            .map_or("-".into(), |path| path.display().to_string())
    }

    pub fn stem(&self) -> String {
        self.path
            .as_deref()
            .and_then(Path::file_stem)
            .map_or("stdin".into(), |stem| stem.to_string_lossy().into())
    }

    pub fn extension(&self) -> String {
        self.path.as_deref().map(extension).unwrap_or_default()
    }
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
