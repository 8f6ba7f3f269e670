//! The one place where bytes become text. People save it as UTF-8 or UTF-16, with or without a mark, or Windows-1252.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

/// UTF-16, if that is what a file beginning with `start` is in.
pub fn wide_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match (Encoding::for_bom(start), start) {
        (Some((encoding, _)), _) => {
            Some(encoding).filter(|encoding| !encoding.is_ascii_compatible())
        }
        // `iconv` writes no mark.
        (None, [1..=255, 0, 1..=255, 0, ..]) => Some(UTF_16LE),
        (None, [0, 1..=255, 0, 1..=255, ..]) => Some(UTF_16BE),
        _ => None,
    }
}

/// The text of a whole file.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match wide_encoding(bytes) {
        Some(encoding) => encoding.decode(bytes).0,
        None => decode_lines(bytes),
    }
}

/// Likewise, with Unix line ends.
pub fn decode_source(bytes: &[u8]) -> String {
    decode(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// UTF-8 where it is valid, and Windows-1252 for each word that is not. A terminal shows both at
/// once when a Latin-1 program answers a UTF-8 keyboard.
pub fn decode_lines(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes);
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let words = bytes.split_inclusive(u8::is_ascii_whitespace);
    words
        .map(|word| {
            str::from_utf8(word).map_or_else(
                |_| WINDOWS_1252.decode_without_bom_handling(word).0,
                Cow::Borrowed,
            )
        })
        .collect::<String>()
        .into()
}

/// The bytes of `start` and then `rest`, with UTF-16 turned into UTF-8 as they are read.
pub fn narrowed<'a>(start: Vec<u8>, rest: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
    let encoding = wide_encoding(&start);
    let mut whole = std::io::Cursor::new(start);
    if whole.get_ref().starts_with(UTF8_MARK) {
        whole.set_position(UTF8_MARK.len() as u64);
    }
    match encoding {
        Some(_) => Box::new(
            DecodeReaderBytesBuilder::new()
                .encoding(encoding)
                .strip_bom(true)
                .build(whole.chain(rest)),
        ),
        None => Box::new(whole.chain(rest)),
    }
}
