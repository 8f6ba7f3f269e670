//! Work that is done once for a whole class, where each program would otherwise repeat it: C++'s
//! standard headers, precompiled, and Java's everyday classes, archived.
//!
//! Both are made in the sandbox from our own text, and kept where programs can read but not write.
//! If one cannot be made, programs only take longer.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::Runner;
use super::adapt::OUTPUT;
use super::builtin::{c_family, jvm};
use super::folder::Scratch;
use super::program::Recipe;
use crate::digest::short_digest;

/// Precompiling takes as long as three builds, so it waits until so many programs have had the same headers.
const WORTH_PRECOMPILING: usize = 3;
/// Each may take 100 MB.
const MOST_KEPT: usize = 6;

#[derive(Default)]
pub struct Prepared(Mutex<HashMap<String, Wish>>);

#[derive(Default)]
struct Wish {
    count: usize,
    /// Present once it has been wished for often enough.
    file: Option<Arc<OnceLock<Option<PathBuf>>>>,
}

impl Runner {
    /// The file that `commands` make of one `source`, from the time that it is asked for the `least` time.
    fn prepared(
        &self,
        recipe: &Recipe,
        source: (&str, &str),
        commands: &[Vec<String>],
        least: usize,
    ) -> Option<PathBuf> {
        let name = short_digest(&serde_json::json!([recipe.toolchain.describe(), source.1]));
        let file = {
            let mut wishes = self
                .prepared
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            let has_room = least == 1
                || wishes.values().filter(|wish| wish.file.is_some()).count() < MOST_KEPT;
            let wish = wishes.entry(name.clone()).or_default();
            wish.count += 1;
            if wish.count >= least && has_room {
                wish.file.get_or_insert_default();
            }
            wish.file.clone()?
        };
        let make = || {
            let folder = Scratch::new().ok()?;
            let output = folder.path().join(OUTPUT);
            fs::create_dir(&output)
                .and_then(|()| fs::write(output.join(source.0), source.1))
                .ok()?;
            let succeeds = |command: &Vec<String>| {
                matches!(self.run_build(recipe, command, &folder), Ok(None))
            };
            commands
                .iter()
                .all(succeeds)
                .then(|| self.sandbox.share(&output.join("made"), &name).ok())?
        };
        file.get_or_init(make).clone()
    }

    /// A precompiled header with none but the standard headers that `code` begins with.
    pub(super) fn precompiled_header(&self, recipe: &Recipe, code: &str) -> Option<PathBuf> {
        let headers = leading_headers(code);
        let precompiled = |headers: &BTreeSet<&str>| {
            let text: String = headers
                .iter()
                .map(|header| format!("#include <{header}>\n"))
                .collect();
            self.prepared(
                recipe,
                ("usual.h", &text),
                &[c_family::precompile()],
                WORTH_PRECOMPILING,
            )
        };
        // Nearly every program has this one, and it is the slowest of the usual ones.
        let common = BTreeSet::from(["iostream"]);
        if !headers.is_superset(&common) && !headers.contains("bits/stdc++.h") {
            return None;
        }
        precompiled(&headers).or_else(|| {
            (headers.len() > 1 && headers.is_superset(&common)).then(|| precompiled(&common))?
        })
    }

    /// Makes a Java program start from the archive.
    pub(super) fn use_class_archive(&self, recipe: &mut Recipe) {
        let source = ("WarmUp.java", include_str!("helpers/WarmUp.java"));
        if let Some(archive) = self.prepared(recipe, source, &jvm::archive_classes(), 1) {
            jvm::start_from(&mut Arc::make_mut(&mut recipe.language).run, &archive);
        }
    }
}

/// The system's headers that come before anything else, since a macro could change what they mean.
fn leading_headers(code: &str) -> BTreeSet<&str> {
    let lines = code.lines().map(str::trim).filter(|line| !line.is_empty());
    let named = lines.map_while(|line| {
        line.strip_prefix("#include")?
            .trim()
            .strip_prefix('<')?
            .strip_suffix('>')
    });
    named
        .filter(|name| {
            *name == "bits/stdc++.h"
                || name
                    .chars()
                    .all(|letter| letter.is_ascii_lowercase() || letter == '_')
        })
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_standard_headers_before_any_code_are_precompiled() {
        let code = "\n#include<vector>\n#include <conio.h>\n#include <iostream> \n#define NDEBUG\n#include <cassert>\n";
        assert_eq!(
            Vec::from_iter(super::leading_headers(code)),
            ["iostream", "vector"]
        );
    }
}
