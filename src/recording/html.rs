//! A recording that was typed or pasted into an LMS, which keeps it as HTML.

use std::io;

/// The text of a page, a line for each paragraph.
pub fn text_of_html(html: &str) -> io::Result<String> {
    let text = html2text::config::with_decorator(html2text::render::TrivialDecorator::new())
        .string_from_read(html.as_bytes(), 10_000);
    Ok(text
        .map_err(io::Error::other)?
        .replace("\n\n", "\n")
        .replace('\u{a0}', " "))
}
