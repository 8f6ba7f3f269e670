//! `arbitro init`.

use std::path::{Path, PathBuf};

use arbitro_base::text;

use super::console::{Console, Exit, Outcome, write_file};
use super::rules::RuleOptions;
use super::schema::{Kind, schema};
use crate::problem::Problem;
use crate::{assignment, audit, kit, settings};

/// Start an assignment: a commented file, fixtures, a handout in Spanish and a Slurm script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro init GAME curso/
  arbitro init GAME curso/ --rule start=301 --lang es")]
pub struct Init {
    /// The game
    game: String,
    /// The folder to write to. Nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Init {
    pub fn run(&self, console: &Console) -> Outcome {
        let assignment = self.rules.assignment(Path::new(settings::game(&self.game)?.info().id), console)?;
        let (game, options) = (assignment.game, &assignment.options);
        let files = [
            (assignment::FILE_NAME, kit::assignment_file(&assignment, console.lang)),
            ("enunciado.md", kit::handout(&assignment)),
            ("fixtures/ejemplo.yaml", kit::documents(kit::sample(&assignment).as_slice())),
            ("fixtures-ocultas/fallos.yaml", kit::documents(&audit::cover(game, options, assignment.seed))),
            ("slurm.sh", kit::SLURM_SCRIPT.into()),
            (kit::SCHEMA, schema(Kind::Assignment)),
        ];
        if let Some(path) =
            files.iter().map(|(name, _)| self.folder.join(name)).find(|path| path.symlink_metadata().is_ok())
        {
            let message = text!(
                "ya existe, y no se ha escrito nada; elige otra carpeta",
                "it already exists, and nothing has been written; choose another folder"
            );
            return Err(Problem::in_file(path.display().to_string(), message).into());
        }
        for (name, contents) in &files {
            let path = self.folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(&self.folder))
                .map_err(|error| Problem::unwritable(&path, &error))?;
            write_file(&path, contents.as_bytes())?;
            console.write(format!("{}\n", path.display()))?;
        }
        let file = self.folder.join(assignment::FILE_NAME);
        console.say(&text!(
            "Para corregir: arbitro grade {} entregas.zip --out notas",
            "To grade: arbitro grade {} entregas.zip --out notas",
            file.display()
        ));
        Ok(Exit::Done)
    }
}
