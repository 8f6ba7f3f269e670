//! Parsing a document into keys and text values.
//!
//! YAML would read `0963` as a number and `NULL` as nothing, so every value is asked for as text.
//! That needs each key's shape beforehand, which the games' declared fields give.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;

use arbitro_base::{Text, text};
use arbitro_games::{GAMES, Shape};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::problem::suggest;
use crate::settings::is_key;

/// The text that one document may come to once its aliases are expanded.
const LARGEST_EXPANSION: usize = 2 * 1024 * 1024;

pub const COMMON_KEYS: [&str; 4] = ["game", "name", "rules", "expect"];

pub type Entries<'a> = Vec<(Cow<'a, str>, Node<'a>)>;

#[derive(Debug, PartialEq)]
pub enum Node<'a> {
    Absent,
    One(Cow<'a, str>),
    Many(Vec<Cow<'a, str>>),
    Map(Entries<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    Text,
    /// Text, or null for none.
    Optional,
    List,
    Section,
    Scenario,
}

impl Want {
    /// What the value of `key` is, in a scenario or in one of its sections. None for an unknown key.
    pub fn of(key: &str, within: Want) -> Option<Want> {
        if within == Want::Section {
            return Some(if is_key(key, "scores") {
                Want::List
            } else {
                Want::Optional
            });
        }
        let fields = || GAMES.iter().flat_map(|game| game.info().fields);
        match COMMON_KEYS.iter().position(|common| is_key(key, common)) {
            Some(0 | 1) => Some(Want::Optional),
            Some(_) => Some(Want::Section),
            None if is_key(key, "solution") => Some(Want::Optional),
            None if is_key(key, "input") => Some(Want::List),
            None => fields().find(|field| is_key(key, field.key)).map(|field| {
                if field.shape == Shape::Many {
                    Want::List
                } else {
                    Want::Text
                }
            }),
        }
    }

    pub fn remedy(self) -> Text {
        match self {
            Want::Text | Want::Optional => text!(
                "aquí va un solo valor; si es un signo o lleva `:`, ponlo entre comillas",
                "a single value goes here; if it is a sign or holds a `:`, put it in quotes"
            ),
            Want::List => text!(
                "aquí va una lista; escríbela entre corchetes: [a, b]",
                "a list goes here; write it in brackets: [a, b]"
            ),
            Want::Section => text!(
                "aquí van claves con sus valores, como {{clave: valor}}",
                "keys with their values go here, such as {{key: value}}"
            ),
            Want::Scenario => text!(
                "un escenario son claves con sus valores, empezando por `game:`; separa varios con una línea `---`",
                "a scenario is keys with their values, starting with `game:`; part several with a `---` line"
            ),
        }
    }
}

/// What the parts of one parse share.
pub struct Parse<'a> {
    text: &'a str,
    is_json: bool,
    expanded: Cell<usize>,
    /// What was last asked for, which words the parser's own complaint if it comes next.
    pub wanted: Cell<Want>,
    pub refusal: RefCell<Option<Text>>,
}

impl<'a> Parse<'a> {
    pub fn new(text: &'a str, is_json: bool) -> Parse<'a> {
        Parse {
            text,
            is_json,
            expanded: Cell::new(0),
            wanted: Cell::new(Want::Scenario),
            refusal: RefCell::new(None),
        }
    }

    pub fn seed<'p>(&'p self, want: Want) -> Value<'p, 'a> {
        Value { parse: self, want }
    }

    /// Failing inside a visitor is what gives an error the right position.
    #[cold]
    fn refuse<E: de::Error>(&self, message: Text) -> E {
        self.refusal.replace(Some(message));
        E::custom("refused")
    }

    #[inline]
    fn charge<E: de::Error>(&self, text: Cow<'a, str>) -> Result<Cow<'a, str>, E> {
        self.expanded.set(self.expanded.get() + text.len() + 1);
        if self.expanded.get() <= LARGEST_EXPANSION {
            return Ok(text);
        }
        Err(self.refuse(text!(
            "con sus alias, este documento pasa del límite de 2 MB; usa menos alias",
            "with its aliases, this document is over the limit of 2 MB; use fewer aliases"
        )))
    }

    /// Whether an empty value was written as `""`, and is not a `#` or `!` that YAML swallowed.
    fn is_quoted(&self, value: &str) -> bool {
        let offset = value
            .as_ptr()
            .addr()
            .wrapping_sub(self.text.as_ptr().addr());
        offset
            .checked_sub(1)
            .and_then(|before| self.text.as_bytes().get(before))
            .is_some_and(|quote| matches!(quote, b'"' | b'\''))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Key(Want),
    Item,
    Value,
}

#[derive(Clone, Copy)]
struct Scalar<'p, 'a> {
    parse: &'p Parse<'a>,
    role: Role,
    /// Whether it may be typed to a game, unlike a name.
    is_typed: bool,
}

impl<'a> DeserializeSeed<'a> for Scalar<'_, 'a> {
    type Value = Cow<'a, str>;

    #[inline]
    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        self.parse.wanted.set(Want::Text);
        if self.parse.is_json {
            deserializer.deserialize_any(self)
        } else {
            deserializer.deserialize_str(self)
        }
    }
}

impl<'a> Scalar<'_, 'a> {
    #[inline]
    fn accept<E: de::Error>(self, text: Cow<'a, str>) -> Result<Cow<'a, str>, E> {
        match self.role {
            Role::Item if text.is_empty() && !self.parse.is_quoted(&text) => Err(self.parse.refuse(text!(
                "este elemento está vacío; si es un signo como # o !, ponlo entre comillas, y para una línea vacía escribe \"\"",
                "this item is empty; if it is a sign such as # or !, put it in quotes, and for an empty line write \"\""
            ))),
            _ if self.is_typed && text.bytes().any(|byte| byte < b' ' && byte != b'\t' || byte == 0x7f) => Err(self.parse.refuse(text!(
                "un valor es una sola línea, sin saltos ni caracteres de control; quítalos",
                "a value is one line, without line breaks or control characters; take them out"
            ))),
            Role::Key(within) if Want::of(&text, within).is_none() => {
                let mut known: Vec<&str> = GAMES.iter().flat_map(|game| game.info().fields).map(|field| field.key).chain(COMMON_KEYS).chain(super::script::KEYS).collect();
                known.sort_unstable();
                known.dedup();
                let unknown = text!("`{text}` no es una clave de un escenario;", "`{text}` is not a key of a scenario;");
                Err(self.parse.refuse(unknown.then(&suggest(&text, known.into_iter()))))
            }
            _ => self.parse.charge(text),
        }
    }
}

impl<'a> Visitor<'a> for Scalar<'_, 'a> {
    type Value = Cow<'a, str>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text")
    }

    #[inline]
    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<Self::Value, E> {
        self.accept(text.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        self.accept(text.to_owned().into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        self.accept(number.to_string().into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        self.accept(number.to_string().into())
    }

    /// Spreadsheets and data frames write 1234 as 1234.0.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        self.accept(number.to_string().into())
    }
}

#[derive(Clone, Copy)]
pub struct Value<'p, 'a> {
    parse: &'p Parse<'a>,
    want: Want,
}

impl<'a> DeserializeSeed<'a> for Value<'_, 'a> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        match self.want {
            // In YAML, `null` is also a word that someone may have to guess.
            Want::Text if !self.parse.is_json => self.visit_some(deserializer),
            _ => deserializer.deserialize_option(self),
        }
    }
}

impl<'a> Visitor<'a> for Value<'_, 'a> {
    type Value = Node<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_none<E: de::Error>(self) -> Result<Node<'a>, E> {
        Ok(if self.want == Want::List {
            Node::Many(Vec::new())
        } else {
            Node::Absent
        })
    }

    fn visit_some<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        self.parse.wanted.set(self.want);
        match self.want {
            Want::List => deserializer.deserialize_seq(self),
            Want::Section | Want::Scenario => deserializer.deserialize_map(self),
            Want::Text | Want::Optional => {
                let text = Scalar {
                    parse: self.parse,
                    role: Role::Value,
                    is_typed: self.want == Want::Text,
                }
                .deserialize(deserializer)?;
                Ok(if text.is_empty() {
                    Node::Absent
                } else {
                    Node::One(text)
                })
            }
        }
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Node<'a>, A::Error> {
        let mut items = Vec::with_capacity(40);
        while let Some(item) = list.next_element_seed(Scalar {
            parse: self.parse,
            role: Role::Item,
            is_typed: true,
        })? {
            items.push(item);
        }
        Ok(Node::Many(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Node<'a>, A::Error> {
        let mut entries = Entries::new();
        while let Some(key) = map.next_key_seed(Scalar {
            parse: self.parse,
            role: Role::Key(self.want),
            is_typed: false,
        })? {
            let want = Want::of(&key, self.want).unwrap_or(Want::Optional);
            entries.push((key, map.next_value_seed(self.parse.seed(want))?));
        }
        Ok(Node::Map(entries))
    }
}
