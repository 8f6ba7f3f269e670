//! Recordings: plain transcripts, `script` typescripts and asciicasts, read into dialogues.

mod cast;
mod cuts;
mod html;
mod judges;
mod leads;
mod live;
mod page;
mod saved;
mod sections;
mod terminal;
mod typescript;

use arbitro_base::{Text, text};

pub use cast::is_cast;
pub use html::text_of_html;
pub use judges::Judges;
pub use live::{Exchange, Transcriber};
pub use page::Page;
pub use saved::Saved;

use crate::encoding;
use crate::judge::{Findings, Judge, Record};

/// The largest recording, in bytes.
pub const LARGEST: usize = 8 * 1024 * 1024;

/// Where reading had to stop: a line of the file, from 1, and why.
pub type Unreadable = (usize, Text);

/// A recording cut into games.
pub struct Recording<'j> {
    pub page: Page,
    pub games: Vec<Result<Recorded<'j>, Unreadable>>,
}

/// One game of a recording. Which lines were typed is settled by weighing them, so it comes weighed.
pub struct Recorded<'j> {
    pub judge: std::borrow::Cow<'j, Judge>,
    pub record: Record,
    pub findings: Findings,
    pub beginning: Beginning,
}

/// How much a recording shows of how its game began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beginning {
    Shown,
    /// Its lead is not shown, and was pieced together from what follows.
    Inferred,
    /// It opens in the middle of the game.
    Missing,
}

pub fn read<'j>(bytes: &[u8], judges: &'j Judges) -> Result<Recording<'j>, Unreadable> {
    if bytes.len() > LARGEST {
        let megabytes = LARGEST >> 20;
        return Err((
            1,
            text!(
                "La grabación pasa del límite de {megabytes} MB. Divídela en varias.",
                "The recording is over the limit of {megabytes} MB. Split it into several."
            ),
        ));
    }
    let text = encoding::decode(bytes);
    let page = if is_cast(&text) {
        let cast = cast::read(&text)?;
        if let Some(saved) = cast.saved() {
            return saved.replay(&cast, judges);
        }
        cast.page()
    } else {
        let (body, first_line) = typescript::body(&text);
        Page::from_text(body, first_line)
    };
    let games = sections::games(&page, judges);
    Ok(Recording { page, games })
}
