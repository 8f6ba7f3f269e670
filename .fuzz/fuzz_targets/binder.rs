//! Splices text into a valid transcript, so that the game is still recognised and the binder is reached.
//!
//! An input's first byte chooses the game. Each line after it is an edit: a byte for the transcript's
//! line, a byte for the kind of edit, a byte for the column, then the text.
#![no_main]

use std::sync::LazyLock;

const SAMPLES: [&str; 4] = [
    include_str!("../../fixtures/mastermind/sample.yaml"),
    include_str!("../../fixtures/numbers/sample.yaml"),
    include_str!("../../fixtures/ahorcado/sample.yaml"),
    include_str!("../../fixtures/dardos/sample.yaml"),
];

static TRANSCRIPTS: LazyLock<[Vec<String>; 4]> = LazyLock::new(|| {
    SAMPLES.map(|sample| {
        let games = arbitro::replay(sample).expect("the sample is valid");
        games[0]
            .text(arbitro::View::Screen)
            .lines()
            .map(String::from)
            .collect()
    })
});

fn splice(lines: &mut Vec<String>, edit: &[u8]) {
    let [row, kind, column, text @ ..] = edit else {
        return;
    };
    let text = String::from_utf8_lossy(text);
    let row = usize::from(*row) % lines.len();
    let line = &mut lines[row];
    let column = line.floor_char_boundary(usize::from(*column) % (line.len() + 1));
    match kind % 5 {
        0 => line.insert_str(column, &text),
        1 => line.replace_range(column.., &text),
        2 => line.replace_range(..column, &text),
        3 => *line = text.into(),
        _ => lines.insert(row, text.into()),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [game, edits @ ..] = bytes else { return };
    let mut lines = TRANSCRIPTS[usize::from(*game) % SAMPLES.len()].clone();
    for edit in edits.split(|&byte| byte == b'\n') {
        splice(&mut lines, edit);
    }
    assert!(!arbitro::check(lines.join("\n") + "\n").is_empty());
});
