//! `arbitro schema`.

use arbitro_base::Outcome as GameOutcome;
use arbitro_games::{GAMES, Info, OptionKind, Shape};
use serde_json::{Map, Value, json};

use super::console::{Console, Exit, Outcome};
use crate::assignment::AssignmentFile;
use crate::report::Document;
use crate::scenario::Expect;
use crate::settings::settable;

/// Print the JSON Schema of a kind of file, for editors and validators
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arbitro schema scenario > scenario.schema.json")]
pub struct Schema {
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    Assignment,
    Scenario,
    Results,
}

impl Schema {
    pub fn run(&self, console: &Console) -> Outcome {
        console.write(schema(self.kind)).map(|()| Exit::Done)
    }
}

pub fn schema(kind: Kind) -> String {
    let schema = match kind {
        Kind::Assignment => schemars::schema_for!(AssignmentFile).to_value(),
        Kind::Results => schemars::schema_for!(Document<'_>).to_value(),
        Kind::Scenario => json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": "arbitro scenario",
            "oneOf": GAMES.iter().map(|game| scenario_schema(game.info())).chain([script_schema()]).collect::<Vec<_>>(),
        }),
    };
    format!("{schema:#}\n")
}

/// Values are read as text, whatever type another YAML reader would give them.
fn scenario_schema(info: &Info) -> Value {
    let text = json!(["string", "number", "boolean", "null"]);
    let closed = |properties: Map<String, Value>| json!({ "type": ["object", "null"], "additionalProperties": false, "properties": properties });
    let rules = settable(info).map(|spec| {
        let mut rule = match spec.kind {
            OptionKind::Choice(choices) => {
                json!({ "enum": choices.iter().map(|choice| choice.0).collect::<Vec<_>>() })
            }
            OptionKind::Number { min, max, .. } => {
                json!({ "type": ["integer", "string"], "minimum": min, "maximum": max })
            }
            OptionKind::Limit { .. } | OptionKind::Digits(_) | OptionKind::Inferred => {
                json!({ "type": ["string", "integer"] })
            }
        };
        rule["description"] = spec.about.1.into();
        (spec.key.into(), rule)
    });
    let expectations = [
        json!({ "enum": GameOutcome::ALL }),
        json!({ "type": ["string", "integer", "null"] }),
        json!({ "type": "array", "items": { "type": "integer" } }),
        json!({ "type": "integer" }),
        json!({ "type": "integer" }),
    ];
    let expect = Expect::KEYS.into_iter().map(String::from).zip(expectations);
    let mut properties = json!({
        "game": { "enum": info.names().collect::<Vec<_>>() },
        "name": { "type": text },
        "rules": closed(rules.collect()),
        "expect": closed(expect.collect()),
    });
    for field in info.fields {
        properties[field.key] = match field.shape {
            Shape::One => json!({ "description": field.about, "type": text }),
            Shape::Many => {
                json!({ "description": field.about, "type": ["array", "null"], "items": { "type": text } })
            }
        };
    }
    let required: Vec<&str> = ["game"]
        .into_iter()
        .chain(
            info.fields
                .iter()
                .filter(|field| field.required)
                .map(|field| field.key),
        )
        .collect();
    json!({ "title": info.title, "type": "object", "additionalProperties": false, "required": required, "properties": properties })
}

fn script_schema() -> Value {
    let text = json!(["string", "number", "boolean", "null"]);
    let properties = json!({
        "solution": { "description": "The solution's file, from this file's folder or one above it.", "type": "string" },
        "name": { "type": text },
        "input": { "description": "The lines to type.", "type": "array", "items": { "type": text } },
    });
    json!({ "title": "Exercise", "type": "object", "additionalProperties": false, "required": ["input"], "properties": properties })
}
