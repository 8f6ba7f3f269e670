//! Writing a scenario, so that it loads back the same here and in other YAML readers.

use std::borrow::Cow;

use arbitro_games::{Field, Shape};
use serde_json::{Map, Value};

use super::Scenario;
use crate::settings::written_rules;

fn fields<'s>(
    scenario: &'s Scenario<'_>,
) -> impl Iterator<Item = (&'static Field, &'s [Cow<'s, str>])> {
    let present = scenario
        .game
        .info()
        .fields
        .iter()
        .filter(|field| scenario.inputs.keys().any(|key| key == field.key));
    present.map(|field| (field, scenario.inputs.list(field.key)))
}

/// A value in quotes, unless every YAML reader would take it as that very text.
pub fn yaml_scalar(value: &str) -> Cow<'_, str> {
    const KEYWORDS: [&str; 9] = ["null", "y", "n", "yes", "no", "on", "off", "true", "false"];
    let is_words = value.split(' ').all(|word| {
        word.starts_with(char::is_alphanumeric)
            && word.chars().all(|c| c.is_alphanumeric() || c == '-')
    });
    let is_number = value.starts_with(|c: char| c.is_ascii_digit()) && !value.contains(' ');
    if is_words
        && !is_number
        && !KEYWORDS
            .iter()
            .any(|keyword| keyword.eq_ignore_ascii_case(value))
    {
        return value.into();
    }
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control()
            || c.is_whitespace() && c != ' '
            || matches!(c, '\u{feff}' | '\u{200b}' | '\u{fffe}' | '\u{ffff}') =>
        {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.into(),
    };
    format!("\"{}\"", value.chars().map(escaped).collect::<String>()).into()
}

/// One YAML document, without a `---` line.
pub fn to_yaml(scenario: &Scenario<'_>) -> String {
    let mut yaml = format!("game: {}\n", scenario.game.info().id);
    if let Some(name) = &scenario.name {
        yaml.extend(["name: ", &yaml_scalar(name), "\n"]);
    }
    let rules = written_rules(scenario.game.info(), &scenario.options);
    if !rules.is_empty() {
        let rules: Vec<String> = rules
            .iter()
            .map(|(key, value)| format!("{key}: {value}"))
            .collect();
        yaml.extend(["rules: {", &rules.join(", "), "}\n"]);
    }
    for (field, values) in fields(scenario) {
        let values = values
            .iter()
            .map(|value| yaml_scalar(value))
            .collect::<Vec<_>>()
            .join(", ");
        let (open, close) = if field.shape == Shape::Many {
            (": [", "]\n")
        } else {
            (": ", "\n")
        };
        yaml.extend([field.key, open, &values, close]);
    }
    if let Some(outcome) = scenario.expect.outcome {
        yaml.extend(["expect: {outcome: ", outcome.id(), "}\n"]);
    }
    yaml
}

/// One line of JSON, with its line break.
pub fn to_json(scenario: &Scenario<'_>) -> String {
    let mut object = Map::new();
    object.insert("game".into(), scenario.game.info().id.into());
    object.extend(
        scenario
            .name
            .as_deref()
            .map(|name| ("name".into(), name.into())),
    );
    let rules: Map<String, Value> = written_rules(scenario.game.info(), &scenario.options)
        .into_iter()
        .map(|(key, value)| (key.into(), value.into()))
        .collect();
    object.extend((!rules.is_empty()).then(|| ("rules".into(), rules.into())));
    for (field, values) in fields(scenario) {
        let value = match (field.shape, values) {
            (Shape::One, [value]) => Value::from(&**value),
            _ => values.iter().map(|value| &**value).collect(),
        };
        object.insert(field.key.into(), value);
    }
    object.extend(
        scenario
            .expect
            .outcome
            .map(|outcome| ("expect".into(), serde_json::json!({ "outcome": outcome }))),
    );
    Value::Object(object).to_string() + "\n"
}
