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

/// Text without its colours, its other escape codes and its carriage returns.
pub fn without_escapes(printed: &str) -> String {
    anstream::adapter::strip_str(printed)
        .to_string()
        .replace('\r', "")
}

/// A line with what cannot be seen drawn: `·` for a space at either end, `→` for a tab, `°` for
/// any other blank, and `¶` for its line break.
pub fn visible(line: &str) -> String {
    let body = line.strip_suffix('\n').unwrap_or(line);
    let (start, end) = (body.len() - body.trim_start().len(), body.trim_end().len());
    let draw = |(at, c): (usize, char)| match c {
        ' ' if at < start || at >= end => '·',
        '\t' => '→',
        _ if is_other_blank(c) => '°',
        _ => c,
    };
    // An accent that is not joined to its letter looks just like the accented letter.
    let loose = |c: char| ('\u{300}'..='\u{36f}').contains(&c).then_some('◌');
    let drawn: String = body
        .char_indices()
        .flat_map(|found| loose(found.1).into_iter().chain([draw(found)]))
        .take(300)
        .collect();
    inert(&drawn) + if body.len() < line.len() { "¶" } else { "" }
}

fn is_other_blank(c: char) -> bool {
    let has_no_width =
        matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}');
    has_no_width || !c.is_ascii() && c.is_whitespace() && !c.is_control()
}
