//! Finding values that stand together in a line, with nothing but a separator between them.

use super::{Kind, Row, Token};

/// They part a heading from its list, or a sum from its result.
const STRONG: [char; 12] = [':', '=', '>', '→', '(', ')', '[', ']', '"', '\'', '«', '»'];

/// The lists of a line, each as the positions of its tokens. A lone value is a list of one.
pub fn in_row(row: &Row, text: &str, is_value: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let tokens = &row.tokens;
    let values: Vec<usize> = (0..tokens.len()).filter(|at| is_value(*at)).collect();
    let gap =
        |one: usize, next: usize| text[tokens[one].bytes.end..tokens[next].bytes.start].trim();
    let is_link =
        |token: &Token| token.is_sign() || matches!(token.kind, Kind::Letter('y' | 'e' | 'x'));
    let linked = values.chunk_by(|one, next| tokens[one + 1..*next].iter().all(is_link));
    let mut lists = Vec::new();
    for list in linked {
        let gaps: Vec<&str> = list.windows(2).map(|pair| gap(pair[0], pair[1])).collect();
        // Any sign that parts several items alike is their separator.
        let is_separator = |between: &str| {
            !between.contains(STRONG)
                || between.contains(',') && !between.contains([':', '='])
                || gaps.iter().filter(|other| **other == between).count() > 1
        };
        lists.extend(
            list.chunk_by(|one, next| is_separator(gap(*one, *next)))
                .map(<[usize]>::to_vec),
        );
    }
    lists
}

#[cfg(test)]
mod tests {
    use crate::read::{Notation, Reader};

    fn lists(text: &str) -> Vec<String> {
        let row = Reader::default()
            .in_notation(Notation::Point)
            .line(text, &Default::default());
        let lists = super::in_row(&row, text, |at| row.tokens[at].amount.is_some());
        let written = |list: Vec<usize>| {
            Vec::from_iter(list.iter().map(|at| &text[row.tokens[*at].bytes.clone()]))
        };
        lists
            .into_iter()
            .map(|list| written(list).join(" "))
            .collect()
    }

    #[test]
    fn a_heading_and_a_result_are_no_part_of_a_list() {
        assert_eq!(
            lists("Impares de 1 a 7 : 1, 3, 5 y 7."),
            ["1", "7", "1 3 5 7"]
        );
        assert_eq!(lists("3 + 5 + 9 = 17"), ["3 5 9", "17"]);
        assert_eq!(lists("5: 5 -> 16 -> 8"), ["5", "5 16 8"]);
    }
}
