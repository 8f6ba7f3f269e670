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

/// A recording whose games are yet to be read.
pub struct Recording<'j> {
    pub page: Page,
    judges: &'j Judges,
    /// The one game of a dialogue that arbitro saved, which needs no cutting.
    saved: Option<Recorded<'j>>,
}

impl<'j> Recording<'j> {
    /// Gives each game to `visit`, with its number if there are several. A game takes far more memory than
    /// its text, so they are not kept.
    pub fn for_each_game(
        self,
        mut visit: impl FnMut(&Page, Option<usize>, Result<Recorded<'j>, Unreadable>),
    ) {
        let page = &self.page;
        if let Some(saved) = self.saved {
            return visit(page, None, Ok(saved));
        }
        let mut games = sections::games(page, self.judges).peekable();
        let first = games
            .next()
            .unwrap_or_else(|| Err(sections::unrecognised(page, 0..page.len())));
        visit(page, games.peek().map(|_| 1), first);
        games
            .zip(2..)
            .for_each(|(game, number)| visit(page, Some(number), game));
    }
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
    Ok(Recording {
        page,
        judges,
        saved: None,
    })
}
