//! Other people's text, made fit for a terminal.

/// `text` with every control character but the line break drawn as a visible sign, so that it
/// cannot move the cursor, recolour or reorder what a terminal shows.
pub fn inert(text: &str) -> String {
    text.chars().map(inert_char).collect()
}

/// Like [`inert`], for a name or a cell that must stay on one line.
pub fn inert_line(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        text.into()
    } else {
        inert(text).replace('\n', "␊")
    }
}

fn inert_char(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\n' | '\t' => c,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or('�'),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '�',
        _ => c,
    }
}

/// What a program printed, without its colours, its other escape codes and its carriage returns.
pub fn without_escapes(printed: &str) -> String {
    anstream::adapter::strip_str(printed).to_string().replace('\r', "")
}
