//! Messages for people. Each holds both languages, so a missing translation fails to compile
//! and a stored result can be redrawn in either.

use alloc::string::String;
use serde::{Deserialize, Serialize};

/// The language of messages. A game's own text is always Spanish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lang {
    /// Spanish.
    Es,
    /// English.
    #[default]
    En,
}

impl Lang {
    /// The one of two values that belongs to this language.
    pub fn pick<T>(self, es: T, en: T) -> T {
        match self {
            Lang::Es => es,
            Lang::En => en,
        }
    }
}

/// A message in Spanish and in English.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    /// The Spanish version.
    pub es: String,
    /// The English version.
    pub en: String,
}

impl Text {
    /// The version in `lang`.
    pub fn get(&self, lang: Lang) -> &str {
        lang.pick(&self.es, &self.en)
    }

    /// Builds both versions with one function, for messages that quote other messages.
    pub fn build(write: impl Fn(Lang) -> String) -> Text {
        Text {
            es: write(Lang::Es),
            en: write(Lang::En),
        }
    }

    /// This message and then another, as consecutive sentences.
    #[must_use]
    pub fn then(&self, next: &Text) -> Text {
        Text::build(|lang| alloc::format!("{} {}", self.get(lang), next.get(lang)))
    }
}

/// A fixed message in Spanish and in English, for tables of constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phrase(pub &'static str, pub &'static str);

impl Phrase {
    /// The version in `lang`.
    pub fn get(self, lang: Lang) -> &'static str {
        lang.pick(self.0, self.1)
    }
}

impl From<Phrase> for Text {
    fn from(phrase: Phrase) -> Text {
        Text::build(|lang| phrase.get(lang).into())
    }
}

/// Formats a [`Text`]: the Spanish format string, the English one, then their shared arguments.
#[macro_export]
macro_rules! text {
    ($es:literal, $en:literal $(, $($argument:tt)*)?) => {
        $crate::Text {
            es: $crate::__format!($es $(, $($argument)*)?),
            en: $crate::__format!($en $(, $($argument)*)?),
        }
    };
}
