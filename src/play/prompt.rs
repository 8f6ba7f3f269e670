//! What a program may be asking for: the answers worth trying at a prompt, the likeliest first.

use arbitro_base::Terms;

use super::bout::NAMES;
use super::route::Answer;
use crate::dialogue::Line;
use crate::judge::Judge;
use crate::read::{Key, Kind, Reader, Row, Token, join, key_of};

/// How far above its prompt a menu may begin.
const MENU_LINES: usize = 14;

#[derive(Clone, Debug)]
pub struct Prompt {
    /// The same whenever this is asked. 0 if nothing is.
    pub key: Key,
    /// Never empty.
    pub answers: Vec<Answer>,
    pub is_pause: bool,
    /// The answer that turns it down, if it seems to offer another game.
    pub refusal: Option<String>,
}

/// How the game stands.
pub struct Situation<'a> {
    pub terms: &'a Terms,
    pub has_begun: bool,
    /// Whether the next move is a count, and so the answer to "how many".
    pub counts_next: bool,
    /// The length of the game's codes, if it has any.
    pub length: Option<u8>,
}

struct Asked<'a> {
    row: Row,
    line: &'a Line,
}

/// One choice of a menu: what to type, and the words that describe it.
struct Item<'a> {
    key: &'a str,
    words: &'a [Token],
}

impl<'a> Asked<'a> {
    fn text(&self, token: &Token) -> &'a str {
        &self.line.text[token.bytes.clone()]
    }

    fn asks(&self) -> bool {
        self.line.is_prompt || self.line.text.trim_end().ends_with([':', '?', '>'])
    }

    fn items(&'a self) -> Vec<Item<'a>> {
        let tokens = &self.row.tokens;
        let is_key = |at: &usize| {
            let (token, after) = (&tokens[*at], &self.line.text[tokens[*at].bytes.end..]);
            let leads = tokens[..*at].iter().all(Token::is_sign);
            let is_marked = after
                .trim_start()
                .starts_with(['.', ')', '-', ':', ']', '=', '>', '/']);
            match token.kind {
                Kind::Number(0..=9) => leads || is_marked || self.asks(),
                Kind::Letter(_) => {
                    after.starts_with([')', ']'])
                        || leads && is_marked
                        || !leads && self.text(token).starts_with(char::is_uppercase)
                }
                _ => false,
            }
        };
        let keys: Vec<usize> = (0..tokens.len()).filter(is_key).collect();
        // Where the last key ends its line, each stands after its words.
        let trails = keys
            .last()
            .is_some_and(|last| tokens[last + 1..].iter().all(Token::is_sign));
        let item = |(position, at): (usize, &usize)| {
            let before = position
                .checked_sub(1)
                .map_or(0, |previous| keys[previous] + 1)..*at;
            let words = if trails {
                before
            } else {
                at + 1..keys.get(position + 1).copied().unwrap_or(tokens.len())
            };
            Item {
                key: self.text(&tokens[*at]),
                words: &tokens[words],
            }
        };
        keys.iter()
            .enumerate()
            .map(item)
            .filter(|item| {
                item.words
                    .iter()
                    .any(|word| matches!(word.kind, Kind::Word | Kind::Name(_)))
            })
            .collect()
    }

    /// The words for yes and for no, where it offers both.
    fn yes_and_no(&self) -> Option<[String; 2]> {
        let tokens = &self.row.tokens;
        let [yes, no] =
            ["yes", "no"].map(|cue| tokens.iter().rposition(|token| token.cue == Some(cue)));
        let (yes, no) = yes.zip(no).filter(|(yes, no)| yes.abs_diff(*no) <= 8)?;
        let words = [yes, no].map(|at| self.text(&tokens[at]).replace(['í', 'Í'], "i"));
        // `S/n` marks a default, and not a spelling.
        let is_upper = words.iter().all(|word| {
            word.starts_with(char::is_uppercase) && (word.len() == 1 || words[1] == "NO")
        });
        Some(words.map(|word| {
            if is_upper {
                word.to_uppercase()
            } else {
                word.to_lowercase()
            }
        }))
    }
}

/// Reads the lines printed since something was last typed.
pub fn read(judge: &Judge, lines: &[Line], situation: &Situation<'_>) -> Prompt {
    // A function that returns nothing prints `None` when its result is printed.
    let lines = lines
        .iter()
        .rev()
        .filter(|line| !line.is_blank() && line.text.trim() != "None")
        .take(MENU_LINES);
    let read: Vec<Asked<'_>> = lines
        .map(|line| Asked {
            row: judge.reader.line(&line.text, situation.terms),
            line,
        })
        .collect();
    let plain = |key, answers| Prompt {
        key,
        answers,
        is_pause: false,
        refusal: None,
    };
    let Some(last) = read.first() else {
        return plain(0, guesses(&[], situation));
    };
    if judge.house().prompts.contains(&last.row.shape) {
        return plain(last.row.shape, vec![Answer::Move]);
    }
    // Above a bare prompt or the last item of a menu, the question is on an earlier line.
    let is_item = |asked: &Asked<'_>| !asked.asks() && !asked.items().is_empty();
    let is_question = |asked: &&Asked<'_>| {
        asked.asks()
            || asked.line.text.contains('?')
            || ["wish", "pause", "name", "choice"]
                .iter()
                .any(|cue| asked.row.has_cue(cue))
            || asked.yes_and_no().is_some() && asked.row.words > 2
    };
    let above = read
        .iter()
        .skip(1)
        .find(|asked| !is_item(asked))
        .filter(|_| last.row.words <= 1 || is_item(last));
    let asked: Vec<&Asked<'_>> = above
        .into_iter()
        .chain([last])
        .filter(is_question)
        .collect();
    let items: Vec<Item<'_>> = read.iter().rev().flat_map(Asked::items).collect();
    let has = |cue: &str| asked.iter().any(|asked| asked.row.has_cue(cue));
    let says = |item: &Item<'_>, cue: &str| item.words.iter().any(|word| word.cue == Some(cue));
    let declines = has("decline") && !has("play");
    let (welcome, unwelcome) = if declines {
        ("no", "yes")
    } else {
        ("yes", "no")
    };

    let mut ranked: Vec<&Item<'_>> = items.iter().collect();
    let names_game = |word: &Token| {
        judge
            .game
            .info()
            .names()
            .any(|name| judge.reader.line(name, &Terms::default()).tokens[0].key == word.key)
    };
    ranked.sort_by_key(|item| {
        let is_our_size = item
            .words
            .iter()
            .any(|word| word.number() == situation.length.map(i64::from).or(Some(2)));
        (
            says(item, unwelcome) || says(item, "decline") && !says(item, welcome),
            !item.words.iter().any(names_game),
            !is_our_size,
            !says(item, "play") && !says(item, welcome),
        )
    });
    let keys: Vec<String> = ranked.iter().map(|item| item.key.into()).collect();
    let has_way_out = items
        .iter()
        .any(|item| says(item, "decline") && item.words.len() <= 8);
    let is_keyed_yes_or_no = ["yes", "no"].iter().all(|cue| {
        items
            .iter()
            .any(|item| says(item, cue) && item.words.len() <= 4)
    });
    let is_menu = items.len() >= 2
        && (has("choice")
            || has("amount")
            || is_keyed_yes_or_no
            || is_item(last) && above.is_some_and(Asked::asks)
            || has_way_out && (last.row.words <= 3 || !last.items().is_empty()));
    let offered = asked.iter().rev().find_map(|asked| asked.yes_and_no());
    let invites = has("wish") && (has("play") || declines)
        || has("again") && has("play")
        || (declines || has("play"))
            && asked
                .iter()
                .any(|asked| asked.line.text.contains('?') && asked.row.words <= 4);
    let [yes, no] = offered.clone().unwrap_or(["si".into(), "no".into()]);
    let words = read
        .iter()
        .take(5)
        .flat_map(|asked| asked.row.tokens.iter().map(move |token| (asked, token)));
    let is_set_apart = |asked: &Asked<'_>, token: &Token| {
        asked.line.text[..token.bytes.start].ends_with(['\'', '"', '«', '/', '('])
            || asked.row.has_cue("decline") && asked.row.words > 1
            || asked.text(token).chars().all(char::is_uppercase)
                && asked.line.text.contains(char::is_lowercase)
    };
    let commands: Vec<String> = words
        .filter(|(asked, token)| token.cue == Some("play") && is_set_apart(asked, token))
        .map(|(asked, token)| asked.text(token).into())
        .collect();

    let lines = |lines: &[String]| lines.iter().cloned().map(Answer::Line).collect::<Vec<_>>();
    let is_opening = !situation.has_begun;
    let is_pause = has("pause") && offered.is_none() && !is_menu;
    let likely = match () {
        () if is_keyed_yes_or_no => lines(&keys),
        () if offered.is_some() || invites && !is_menu && !is_pause && commands.is_empty() => {
            let mut both = vec![yes.clone(), no.clone()];
            both.rotate_left(declines.into());
            both.extend(
                offered
                    .is_none()
                    .then(|| if declines { "n" } else { "s" }.into()),
            );
            lines(&both)
        }
        () if is_pause => lines(&[String::new()]),
        () if is_menu && !(situation.counts_next && has("amount")) => lines(&keys),
        () if !commands.is_empty() && (is_opening || has("decline")) => lines(&commands),
        () if is_opening && has("repeat") => vec![Answer::Repeat],
        () if is_opening && has("name") && !judge.game.info().names_are_moves => {
            vec![Answer::Names(1), Answer::Names(2)]
        }
        () if is_opening && has("amount") && !situation.counts_next => {
            let length = situation
                .length
                .filter(|_| !has("attempts"))
                .map_or(20, u32::from);
            lines(&[length, 1, 2, 3, 20].map(|amount| amount.to_string()))
        }
        () => Vec::new(),
    };
    let is_offer = has("again") && (offered.is_some() || invites || is_keyed_yes_or_no);
    let refusal = is_offer.then(|| {
        items
            .iter()
            .find(|item| is_keyed_yes_or_no && says(item, "no"))
            .map_or(no, |item| item.key.into())
    });
    let key = match asked[..] {
        [] if likely.is_empty() => 0,
        [above, _] if !likely.is_empty() || above.asks() => join(above.row.shape, last.row.shape),
        _ => join(last.row.shape, if is_menu { key_of("menu") } else { 0 }),
    };
    let mut answers = likely;
    for answer in guesses(&[keys, commands].concat(), situation) {
        answers.extend((!answers.contains(&answer)).then_some(answer));
    }
    Prompt {
        key,
        answers,
        is_pause,
        refusal,
    }
}

/// The keys of the choices that some lines offer, if they offer several.
pub fn menu_keys(lines: &[Line]) -> Vec<String> {
    let read: Vec<Asked<'_>> = lines
        .iter()
        .map(|line| Asked {
            row: Reader::default().line(&line.text, &Terms::default()),
            line,
        })
        .collect();
    let keys_of = |asked: &Asked<'_>| {
        let number = asked
            .row
            .tokens
            .iter()
            .find(|token| !token.is_sign())
            .filter(|token| token.number().is_some());
        let items = asked.items().into_iter().map(|item| item.key);
        items
            .chain(number.map(|token| asked.text(token)))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let mut seen = std::collections::HashSet::new();
    let keys: Vec<String> = read
        .iter()
        .flat_map(keys_of)
        .filter(|key| seen.insert(key.clone()))
        .collect();
    if keys.len() > 1 { keys } else { Vec::new() }
}

/// If some lines end in what reads like an extra question: the answer that goes on, and the one that leaves.
pub fn aside_for(lines: &[Line]) -> Option<[String; 2]> {
    let read = lines.iter().rev().map(|line| Asked {
        row: Reader::default().line(&line.text, &Terms::default()),
        line,
    });
    let asked = read
        .take(3)
        .find(|asked| asked.row.words > 1 || asked.row.has_cue("name"))?;
    let has = |cue: &str| asked.row.has_cue(cue);
    let invites = asked.line.text.contains('?') && (has("wish") || has("again")) && !has("amount");
    let offered = asked
        .yes_and_no()
        .filter(|_| asked.line.text.contains(['/', '(', '[', '?']));
    match offered.or_else(|| invites.then(|| ["s".into(), "n".into()])) {
        Some([yes, no]) => Some(if has("decline") && !has("play") {
            [no, yes]
        } else {
            [yes, no]
        }),
        None if has("pause") || has("play") && !asked.line.text.trim_end().ends_with(':') => {
            Some(Default::default())
        }
        None => has("name").then(|| [NAMES[0]; 2].map(String::from)),
    }
}

/// What any prompt may want, whatever it says.
fn guesses(offered: &[String], situation: &Situation<'_>) -> Vec<Answer> {
    let usual = ["1", "", "s", "2", "n"]
        .into_iter()
        .map(String::from)
        .chain(situation.length.map(|length| length.to_string()));
    let lines = offered
        .iter()
        .take(4)
        .cloned()
        .chain(usual)
        .map(Answer::Line);
    [Answer::Move, Answer::Names(1)]
        .into_iter()
        .chain(lines)
        .chain([Answer::Repeat])
        .collect()
}
