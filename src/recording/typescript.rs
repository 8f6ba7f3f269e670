//! The header and footer that `script` puts around a session.

/// The text between them, and the line on which it begins. Any other text is returned whole.
pub fn body(text: &str) -> (&str, u32) {
    let Some((_, rest)) = text.split_once('\n').filter(|(first, _)| is_frame(first)) else {
        return (text, 1);
    };
    let without_footer = rest
        .trim_end()
        .rsplit_once('\n')
        .filter(|(_, last)| is_frame(last));
    (without_footer.map_or(rest, |(body, _)| body), 2)
}

/// The wording is translated, so a line is known by its time and its bracketed fields.
fn is_frame(line: &str) -> bool {
    let line = line.trim();
    let has_time = line
        .as_bytes()
        .windows(8)
        .any(|time| matches!(time, [b'0'..=b'9', _, b':', _, _, b':', _, b'0'..=b'9']));
    has_time && (line.ends_with(']') || line.starts_with("Script "))
}
