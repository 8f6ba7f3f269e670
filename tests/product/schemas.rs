//! The published JSON Schemas are the product's own, and real files fit them.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::*;

fn published(kind: &str) -> String {
    read(repo(&format!("docs/schemas/{kind}.schema.json")))
}

pub fn validator(kind: &str) -> jsonschema::Validator {
    jsonschema::validator_for(&serde_json::from_str(&published(kind)).unwrap()).unwrap()
}

#[track_caller]
pub fn assert_fits(validator: &jsonschema::Validator, document: &Value) {
    let errors = Vec::from_iter(
        validator
            .iter_errors(document)
            .map(|error| error.to_string()),
    );
    assert!(errors.is_empty(), "{errors:#?} in {document}");
}

#[test]
fn the_published_schemas_are_current() {
    for kind in ["assignment", "scenario", "results"] {
        assert_eq!(
            published(kind),
            run(&format!("schema {kind}")).exits(0).stdout,
            "run `arbitro schema {kind}`"
        );
    }
}

#[test]
fn fixtures_and_generated_games_fit_the_scenario_schema() {
    let validator = validator("scenario");
    let fixtures = crate::fixtures::scenario_files()
        .into_iter()
        .map(|file| read(repo(&format!("fixtures/{file}"))));
    for text in fixtures.chain(GAMES.map(|game| run(&format!("generate {game}")).exits(0).stdout)) {
        for document in serde_yaml::Deserializer::from_str(&text) {
            assert_fits(&validator, &Value::deserialize(document).unwrap());
        }
    }
    assert!(!validator.is_valid(&json!({"game": "mastermind", "secret": "1234", "gueses": []})));
    assert!(!validator.is_valid(&json!({"secret": "1234", "guesses": []})));
}

#[test]
fn what_init_writes_fits_the_assignment_schema() {
    let validator = validator("assignment");
    for game in GAMES {
        let desk = Desk::new();
        desk.run(&format!("init {game} kit")).exits(0);
        assert_fits(
            &validator,
            &serde_yaml::from_str(&desk.read("kit/tarea.yaml")).unwrap(),
        );
    }
    assert!(!validator.is_valid(&json!({"game": "dardos", "max_scor": 10})));
}
