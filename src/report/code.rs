//! Source code as coloured, numbered lines.

use std::ops::Range;

use askama::Template;

use crate::run::{Lexeme, Listing};
use crate::terminal_text::inert;

pub const STYLE: &str = include_str!("templates/code.css");
/// Beyond this a file is not a beginner's own work, and would only slow the page.
const MOST_LINES: usize = 3000;

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<pre class="code" tabindex="0"><code>{% for line in lines %}<span{% if line.is_marked %} class="shared"{% endif %}>
        {%- for (class, text) in line.pieces %}{% if class.is_empty() %}{{ text }}{% else %}<i class="{{ class }}">{{ text }}</i>{% endif %}{% endfor -%}
        </span>{% endfor %}{% if is_cut %}…{% endif %}</code></pre>"#
)]
pub struct Code {
    lines: Vec<Line>,
    is_cut: bool,
}

impl askama::filters::HtmlSafe for Code {}

#[derive(Default)]
struct Line {
    /// Each with its class, which may be empty.
    pieces: Vec<(&'static str, String)>,
    is_marked: bool,
}

impl Code {
    /// The lines that hold any of the `marked` lexemes, which are in order, stand out.
    pub fn new(listing: &Listing, marked: &[Range<usize>]) -> Code {
        let (mut lines, mut done) = (vec![Line::default()], 0);
        let mut write = |class: &'static str, text: &str, is_marked: bool| {
            for piece in text.split_inclusive('\n') {
                let last = lines.len() - 1;
                lines[last].is_marked |= is_marked;
                lines[last].pieces.push((class, inert(piece)));
                lines.extend(piece.ends_with('\n').then(Line::default));
            }
        };
        for (kind, range) in &listing.lexemes {
            let class = match kind {
                Lexeme::Comment => "c",
                Lexeme::Text => "s",
                Lexeme::Keyword => "k",
                Lexeme::Number => "n",
                Lexeme::Name | Lexeme::Sign => "",
            };
            write("", &listing.text[done..range.start], false);
            write(
                class,
                &listing.text[range.clone()],
                marked
                    .binary_search_by_key(&range.start, |mark| mark.start)
                    .is_ok(),
            );
            done = range.end;
        }
        let is_cut = lines.len() > MOST_LINES;
        lines.truncate(MOST_LINES);
        Code { lines, is_cut }
    }
}
