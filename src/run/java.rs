//! The names that Java cares about, which need not match those of a student's files.

use super::code::{SourceFile, declares_main};
use super::lexer::tokens;

#[derive(Default)]
pub struct Outline {
    /// The top-level types.
    pub types: Vec<String>,
    /// The one that the file must be named after.
    pub public_type: Option<String>,
    /// As `java` wants it: with its package, and `$` before a nested class.
    pub main_class: Option<String>,
}

impl Outline {
    pub fn of(file: &SourceFile) -> Outline {
        let tokens: Vec<_> = tokens(&file.code).collect();
        let package = match tokens.split_first() {
            Some((&"package", rest)) => rest
                .iter()
                .copied()
                .take_while(|&token| token != ";")
                .chain(["."])
                .collect(),
            _ => String::new(),
        };
        let mut outline = Outline::default();
        // For each open brace, the type that it begins, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        for (at, &token) in tokens.iter().enumerate() {
            match token {
                "public" => is_public = true,
                "class" | "interface" | "enum" | "record" if declared.is_none() => {
                    declared = tokens
                        .get(at + 1)
                        .copied()
                        .filter(|name| name.starts_with(char::is_alphabetic));
                    if let Some(name) = declared.filter(|_| scopes.is_empty()) {
                        outline.types.push(name.into());
                        outline.public_type =
                            outline.public_type.or(is_public.then(|| name.into()));
                    }
                }
                "{" => scopes.push(declared.take()),
                "}" | ";" => {
                    scopes.truncate(scopes.len().saturating_sub(usize::from(token == "}")));
                    (declared, is_public) = (None, false);
                }
                "main" if declares_main(&tokens, at) && !scopes.is_empty() => {
                    let names: Vec<_> = scopes.iter().flatten().copied().collect();
                    if outline.main_class.is_none()
                        || outline.public_type.as_deref() == names.last().copied()
                    {
                        outline.main_class = Some(package.clone() + &names.join("$"));
                    }
                }
                _ => {}
            }
        }
        outline
    }
}
