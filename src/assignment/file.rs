//! The assignment file.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use arbitro_games::{Text, text};
use schemars::JsonSchema;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Assignment;
use crate::problem::{Excerpt, Problem, suggest};
use crate::run::{LanguageSpec, Limits};
use crate::scenario::{Step, locate};
use crate::settings::{self, is_key};
use crate::{encoding, yaml};

const FORMAT: u32 = 1;
const MOST_GENERATED: u32 = 1000;

/// What a teacher decides about grading one game. Only `game` is required.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "arbitro assignment")]
pub struct AssignmentFile {
    /// The format number of this file.
    format: Option<u32>,
    /// The game's id.
    game: String,
    /// The heading of the reports.
    title: Option<String>,
    /// Rule options. One that is set here is the only reading accepted.
    #[schemars(with = "Option<BTreeMap<String, serde_json::Value>>")]
    rules: Option<Entries<String>>,
    /// The weight of each criterion. Those left out keep their default.
    #[schemars(with = "Option<BTreeMap<String, f64>>")]
    criteria: Option<Entries<Decimal>>,
    /// The highest mark.
    #[schemars(with = "Option<f64>")]
    max_score: Option<Decimal>,
    /// The seed of the generated games and of the programs' randomness.
    seed: Option<u64>,
    /// How many generated games are added to the fixed ones.
    generated: Option<u32>,
    /// Files or folders of scenarios that students may be shown, relative to this file.
    fixtures: Option<Vec<String>>,
    /// Files or folders of scenarios that students are never shown.
    hidden_fixtures: Option<Vec<String>>,
    /// What a program may use.
    limits: Option<Limits>,
    /// More words for the reader, by kind of label.
    #[schemars(with = "Option<BTreeMap<String, Vec<String>>>")]
    labels: Option<Entries<Vec<String>>>,
    /// Languages to add or change, by id.
    #[schemars(with = "Option<BTreeMap<String, LanguageSpec>>")]
    languages: Option<Entries<LanguageSpec>>,
    /// Settings for single students, by id.
    #[schemars(with = "Option<BTreeMap<String, Student>>")]
    students: Option<Entries<Student>>,
}

/// Settings for one student.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Student {
    /// The file to run, where the judge picks the wrong one.
    pub entry: Option<String>,
    /// The lines to type before the game, where the judge cannot get past the program's questions.
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    pub opening: Option<Vec<String>>,
    /// A mark that replaces the judge's.
    #[schemars(with = "Option<f64>")]
    pub score: Option<Decimal>,
    /// Words for the student.
    pub comment: Option<String>,
}

/// A number that is not negative, with a decimal point or a decimal comma.
#[derive(Clone, Copy, Debug)]
pub struct Decimal(pub f64);

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Decimal, D::Error> {
        struct Number;
        impl Visitor<'_> for Number {
            type Value = Decimal;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a number, 0 or more")
            }

            fn visit_str<E: Error>(self, written: &str) -> Result<Decimal, E> {
                let number = written
                    .trim()
                    .replace(',', ".")
                    .parse::<f64>()
                    .ok()
                    .filter(|number| (0.0..1e9).contains(number));
                number
                    .map(Decimal)
                    .ok_or_else(|| E::invalid_value(serde::de::Unexpected::Str(written), &self))
            }
        }
        deserializer.deserialize_str(Number)
    }
}

/// A mapping in its written order, in which no key may repeat.
struct Entries<T>(Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Mapping<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Mapping<T> {
            type Value = Entries<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("keys with their values")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries<T>, A::Error> {
                let (mut entries, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
                while let Some((key, value)) = map.next_entry::<String, T>()? {
                    if !seen.insert(key.clone()) {
                        return Err(A::Error::custom(format!("duplicate field `{key}`")));
                    }
                    entries.push((key, value));
                }
                Ok(Entries(entries))
            }
        }
        deserializer.deserialize_map(Mapping(PhantomData))
    }
}

fn entries<T>(section: Option<Entries<T>>) -> Vec<(String, T)> {
    section.map(|entries| entries.0).unwrap_or_default()
}

/// The assignment, and the paths of its fixtures with whether each is hidden.
pub(super) fn load(path: &Path) -> Result<(Assignment, Vec<(PathBuf, bool)>), Problem> {
    let bytes = std::fs::read(path).map_err(|error| Problem::unreadable(path, &error))?;
    let text = with_plain_keys(&yaml::tidy(encoding::decode(&bytes)));
    let problem =
        |offset, message| Problem::at(path.display().to_string(), Excerpt::at(&text, offset, 1), message);
    let at = |steps: &[Step<'_>], message| problem(locate(&text, steps), message);
    yaml::check_expansion(&text).map_err(|message| problem(0, message))?;
    let file: AssignmentFile = yaml::load(&text, PhantomData).map_err(|failure| match failure.cause {
        yaml::Cause::Known(message) => problem(failure.offset, message),
        yaml::Cause::Shape(complaint) => problem(failure.offset, reword(&complaint)),
    })?;
    if file.format.is_some_and(|format| format > FORMAT) {
        return Err(at(
            &[Step::Key("format")],
            text!(
                "este archivo es de una versión más nueva; actualiza arbitro",
                "this file is from a newer version; upgrade arbitro"
            ),
        ));
    }
    let mut assignment =
        Assignment::new(settings::game(&file.game).map_err(|message| at(&[Step::Key("game")], message))?);
    let info = assignment.game.info();
    let in_section = |section, position, message| at(&[Step::Key(section), Step::KeyAt(position)], message);
    for (position, (key, value)) in entries(file.rules).iter().enumerate() {
        settings::set_rule(&mut assignment.options, info, key, value)
            .map_err(|message| in_section("rules", position, message))?;
    }
    settings::check_rules(assignment.game, &assignment.options)
        .map_err(|message| at(&[Step::Key("rules")], message))?;
    for (position, (id, weight)) in entries(file.criteria).iter().enumerate() {
        let unknown = || {
            text!("{} no tiene el criterio `{id}`;", "{} has no criterion `{id}`;", info.id)
                .then(&suggest(id, info.criteria.iter().map(|c| c.id)))
        };
        let known = assignment.weights.iter_mut().find(|(criterion, _)| is_key(id, criterion.id));
        known.ok_or_else(|| in_section("criteria", position, unknown()))?.1 = weight.0;
    }
    for (position, (kind, words)) in entries(file.labels).into_iter().enumerate() {
        let kind = settings::label_kind(&kind, &info.label_kinds().collect::<Vec<_>>())
            .map_err(|message| in_section("labels", position, message))?;
        assignment.labels.insert(kind.into(), words);
    }
    assignment.max_score = file.max_score.map_or(assignment.max_score, |max| max.0);
    assignment.generated = file.generated.unwrap_or(assignment.generated);
    let refusals = [
        (
            "criteria",
            assignment.weights.iter().all(|(_, weight)| *weight == 0.0),
            text!(
                "todos los pesos son 0; da peso a algún criterio",
                "every weight is 0; give some criterion a weight"
            ),
        ),
        (
            "max_score",
            assignment.max_score == 0.0,
            text!("la nota máxima es 0; escribe una como 10", "the highest mark is 0; write one such as 10"),
        ),
        (
            "generated",
            assignment.generated > MOST_GENERATED,
            text!(
                "son demasiadas partidas; el límite es {MOST_GENERATED}",
                "that is too many games; the limit is {MOST_GENERATED}"
            ),
        ),
    ];
    if let Some((key, _, message)) = refusals.into_iter().find(|(_, applies, _)| *applies) {
        return Err(at(&[Step::Key(key)], message));
    }
    for (position, (id, student)) in entries(file.students).into_iter().enumerate() {
        if student.score.is_some_and(|score| score.0 > assignment.max_score) {
            let message = text!(
                "esta nota pasa de la máxima, que es {}; bájala",
                "this mark is above the highest, which is {}; lower it",
                assignment.max_score
            );
            return Err(in_section("students", position, message));
        }
        assignment.students.insert(arbitro_games::normal_form(&id).into(), student);
    }
    assignment.title = file.title.map_or(assignment.title, |title| arbitro_games::normal_form(&title).into());
    assignment.seed = file.seed.unwrap_or_default();
    assignment.limits = file.limits.unwrap_or_default();
    assignment.languages =
        entries(file.languages).into_iter().map(|(id, language)| (id.to_lowercase(), language)).collect();
    let folder = path.parent().unwrap_or(Path::new(""));
    let listed = |paths: Option<Vec<String>>, hidden| {
        paths.into_iter().flatten().map(move |path| (folder.join(path.replace('\\', "/")), hidden))
    };
    let fixtures: Vec<_> = listed(file.fixtures, false).chain(listed(file.hidden_fixtures, true)).collect();
    if let Some((absent, hidden)) = fixtures.iter().find(|(path, _)| !path.exists()) {
        let message = text!(
            "`{}` no existe; las rutas parten de la carpeta de este archivo",
            "`{}` does not exist; paths start from this file's folder",
            absent.display()
        );
        return Err(at(&[Step::Key(if *hidden { "hidden_fixtures" } else { "fixtures" })], message));
    }
    Ok((assignment, fixtures))
}

/// The text with the file's own keys in lower case, however they were typed, and no closing `---`.
/// Nothing changes length, so positions hold.
fn with_plain_keys(text: &str) -> String {
    let schema = schemars::schema_for!(AssignmentFile).to_value();
    let keys_of = |object: &serde_json::Value| {
        object["properties"].as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect::<Vec<_>>()
    };
    let known: Vec<String> = keys_of(&schema)
        .into_iter()
        .chain(schema["$defs"].as_object().into_iter().flat_map(|types| types.values()).flat_map(keys_of))
        .collect();
    let text = text.trim_end().strip_suffix("\n---").unwrap_or(text);
    let plain = text.split_inclusive(['\n', '\r', '{', ',']).map(|piece| {
        let (indent, rest) = piece.split_at(piece.len() - piece.trim_start().len());
        let key = rest
            .split_once(':')
            .and_then(|(key, _)| known.iter().find(|known| known.len() == key.len() && is_key(key, known)));
        key.map_or_else(|| piece.into(), |key| [indent, key, &rest[key.len()..]].concat())
    });
    plain.collect()
}

/// The deserialiser's complaint, with a remedy and in both languages.
fn reword(complaint: &str) -> Text {
    let mut quoted = complaint.split('`').skip(1).step_by(2);
    let key = quoted.next().unwrap_or_default();
    if complaint.contains("unknown field") {
        text!("`{key}` no es una clave de una tarea;", "`{key}` is not a key of an assignment;")
            .then(&suggest(key, quoted))
    } else if complaint.contains("missing field") {
        text!("falta `{key}`; añade esa línea", "`{key}` is missing; add that line")
    } else if complaint.contains("duplicate field") {
        text!("`{key}` aparece dos veces; quita una", "`{key}` appears twice; take one out")
    } else if ["expected a number", "expected u", "expected f"]
        .iter()
        .any(|wanted| complaint.contains(wanted))
    {
        text!(
            "aquí va un número, 0 o mayor; escribe solo cifras",
            "a number goes here, 0 or more; write digits only"
        )
    } else if complaint.contains("expected a sequence") {
        text!(
            "aquí va una lista; escríbela entre corchetes: [a, b]",
            "a list goes here; write it in brackets: [a, b]"
        )
    } else {
        text!(
            "este valor no sirve ({complaint}); compáralo con el que escribe `arbitro init`",
            "this value will not do ({complaint}); compare it with what `arbitro init` writes"
        )
    }
}
