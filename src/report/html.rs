//! What all pages share: their style, and the policy that lets nothing else load or run.

use arbitro_base::Lang;
use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use crate::terminal_text::inert;

/// The head and the foot of a page.
pub struct Frame {
    pub lang: Lang,
    pub title: String,
    pub provenance: String,
    pub style: String,
    pub script: Option<String>,
    /// Whether it comes from one of our servers, which it may then talk to.
    is_served: bool,
}

impl Frame {
    pub fn new(
        lang: Lang,
        title: String,
        provenance: String,
        style: &str,
        script: Option<&str>,
    ) -> Frame {
        // Browsers hash the text after turning CRLF into LF, and a checkout may have CRLF.
        let style = [include_str!("templates/base.css"), style]
            .concat()
            .replace('\r', "");
        Frame {
            lang,
            title,
            provenance,
            style,
            script: script.map(|script| script.replace('\r', "")),
            is_served: false,
        }
    }

    pub fn served(lang: Lang, title: String, style: &str, script: Option<&str>) -> Frame {
        let provenance = format!("arbitro {}", env!("CARGO_PKG_VERSION"));
        Frame {
            is_served: true,
            ..Frame::new(lang, title, provenance, style, script)
        }
    }

    pub fn policy(&self) -> String {
        let script = self
            .script
            .as_deref()
            .map_or("'none'".to_owned(), source_hash);
        let style = source_hash(&self.style);
        let server = if self.is_served {
            "'self'; connect-src 'self'"
        } else {
            "'none'"
        };
        format!(
            "default-src 'none'; base-uri 'none'; form-action {server}; style-src {style}; script-src {script}"
        )
    }
}

/// A message, with what it has between backticks set as code.
#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for part in parts %}{% if loop.index0 % 2 == 1 %}<code>{{ part }}</code>{% else %}{{ part }}{% endif %}{% endfor %}"
)]
pub struct Prose {
    parts: Vec<String>,
}

impl askama::filters::HtmlSafe for Prose {}

pub fn prose(message: &str) -> Prose {
    let is_paired = message.matches('`').count().is_multiple_of(2);
    Prose {
        parts: message
            .split(|c| is_paired && c == '`')
            .map(inert)
            .collect(),
    }
}

/// How a content security policy names one inline script or style.
fn source_hash(source: &str) -> String {
    format!("'sha256-{}'", STANDARD.encode(Sha256::digest(source)))
}

pub fn render(page: &impl Template) -> String {
    // The templates write strings and numbers to memory, which cannot fail.
    page.render().unwrap_or_default() + "\n"
}
