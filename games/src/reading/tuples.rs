//! Lines that Python prints as a tuple, as it does for `print("Tienes", 2, "aciertos")` in version 2.

use crate::prelude::*;

/// If `text` is a tuple, the same bytes with its brackets, quotes and commas blanked, so that it reads
/// as the sentence that was meant.
pub(super) fn as_sentence(text: &str) -> Option<String> {
    let items = text.trim_end().strip_prefix('(')?.strip_suffix(')')?;
    if !items.contains("', ") && !items.contains(", '") {
        return None;
    }
    let (mut sentence, mut quote) = (String::from(" "), None);
    let mut characters = items.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', Some(_)) => match characters.next().filter(char::is_ascii)? {
                // A byte of an accented letter, whose digits are no number.
                'x' => {
                    characters.next().zip(characters.next()).filter(|(a, b)| a.is_ascii() && b.is_ascii())?;
                    sentence.push_str("xxxx");
                }
                _ => sentence.push_str("  "),
            },
            ('\'' | '"', None) => {
                quote = Some(character);
                sentence.push(' ');
            }
            (_, Some(open)) if character == open => {
                quote = None;
                sentence.push(' ');
            }
            (',', None) => sentence.push(' '),
            _ => sentence.push(character),
        }
    }
    quote.is_none().then_some(sentence)
}
