//! The scenario of an exercise: the lines to type, and the solution to type them to.

use std::path::{Path, PathBuf};

use arbitro_base::text;

use super::tree::{Entries, Node};
use super::{Document, Step, yaml_scalar};
use crate::problem::{Problem, suggest};
use crate::settings::is_key;

pub const KEYS: [&str; 3] = ["solution", "name", "input"];

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// As it is written. An assignment's own fixtures may leave it out.
    pub solution: Option<String>,
    pub name: String,
    pub input: Vec<String>,
}

impl Script {
    /// One YAML document, without a `---` line.
    pub fn to_yaml(&self) -> String {
        let solution = self
            .solution
            .as_deref()
            .map(|path| format!("solution: {}\n", yaml_scalar(path)));
        let input: Vec<_> = self.input.iter().map(|line| yaml_scalar(line)).collect();
        format!(
            "{}name: {}\ninput: [{}]\n",
            solution.unwrap_or_default(),
            yaml_scalar(&self.name),
            input.join(", ")
        )
    }

    /// One line of JSON, with its line break.
    pub fn to_json(&self) -> String {
        format!(
            "{}\n",
            serde_json::json!({ "solution": self.solution, "name": self.name, "input": self.input })
        )
    }
}

impl Document<'_> {
    pub(super) fn script(&self, entries: Entries<'_>) -> Result<Script, Problem> {
        let mut script = Script {
            name: self.default_name().into(),
            ..Script::default()
        };
        for (position, (key, value)) in entries.into_iter().enumerate() {
            match (KEYS.into_iter().find(|known| is_key(&key, known)), value) {
                (Some("solution"), Node::One(path)) => {
                    script.solution = Some(path.replace('\\', "/"))
                }
                (Some("name"), Node::One(name)) => script.name = name.into(),
                (Some(_), Node::Many(lines)) => {
                    script.input = lines.into_iter().map(String::from).collect()
                }
                (Some(_), _) => {}
                (None, _) => {
                    let foreign = text!(
                        "un ejercicio no usa la clave `{key}`;",
                        "an exercise does not use the key `{key}`;"
                    );
                    return Err(self.problem(
                        &[Step::KeyAt(position)],
                        foreign.then(&suggest(&key, KEYS.into_iter())),
                    ));
                }
            }
        }
        Ok(script)
    }

    /// The solution's file. Its path starts from the scenario's folder, one above it, or the current one.
    pub fn solution_of(&self, script: &Script) -> Result<PathBuf, Problem> {
        let Some(written) = &script.solution else {
            let message = text!(
                "falta `solution`; añade una línea `solution:` con el archivo de tu solución",
                "`solution` is missing; add a `solution:` line with your solution's file"
            );
            return Err(self.problem(&[Step::KeyAt(0)], message));
        };
        let file = self
            .source()
            .path
            .as_deref()
            .and_then(|path| std::path::absolute(path).ok());
        let folders = file
            .iter()
            .flat_map(|file| file.ancestors().skip(1))
            .chain([Path::new("")]);
        let found = folders
            .into_iter()
            .find_map(|folder| folder.join(written).canonicalize().ok());
        found.ok_or_else(|| {
            let message = text!(
                "`{written}` no existe; la ruta parte de la carpeta de este archivo o de una superior",
                "`{written}` does not exist; the path starts from this file's folder or one above it"
            );
            self.problem(&[Step::Key("solution")], message)
        })
    }
}
