//! Numbers as a worksheet writes them, with either decimal mark.

/// A cell's number, and how it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub decimal_mark: Option<char>,
    pub decimals: usize,
}

impl Number {
    /// A lone mark is a decimal one: Moodle never groups thousands, and Canvas adds decimals.
    pub fn parse(cell: &str) -> Option<Number> {
        let cell: String = cell
            .trim_start_matches(['\'', '+'])
            .chars()
            .filter(|c| !c.is_whitespace())
            .collect();
        if let Some((mantissa, exponent)) = cell.split_once(['e', 'E']) {
            let mantissa = Number::parse(mantissa)?;
            let value = mantissa.value * 10_f64.powi(exponent.parse::<i8>().ok()?.into());
            return Some(Number {
                value,
                decimals: mantissa.decimals.min(2),
                ..mantissa
            });
        }
        let decimal_mark = cell.chars().rfind(|c| matches!(c, '.' | ','));
        let (whole, fraction) = decimal_mark
            .and_then(|mark| cell.split_once(mark))
            .unwrap_or((&cell, ""));
        let whole = whole.replace(['.', ',', '\''], "");
        let value = format!("{whole}.{fraction}").parse().ok()?;
        let is_plain = whole
            .chars()
            .chain(fraction.chars())
            .all(|c| c.is_ascii_digit());
        is_plain.then_some(Number {
            value,
            decimal_mark,
            decimals: fraction.len(),
        })
    }
}

/// A whole number's digits, even after a spreadsheet has grouped them or given them decimals.
pub fn whole_number(cell: &str) -> Option<String> {
    let cell = cell.trim_matches(['\'', '=', '"']);
    let cell = [".0", ",0", ".00", ",00"]
        .iter()
        .find_map(|zeros| cell.strip_suffix(zeros))
        .unwrap_or(cell);
    let mut groups = cell.split(|c: char| matches!(c, '.' | ',' | '\'') || c.is_whitespace());
    let first = groups.next().filter(|first| !first.is_empty())?;
    let digits = groups.try_fold(first.to_owned(), |digits, group| {
        (group.len() == 3).then(|| digits + group)
    })?;
    digits
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        .then_some(digits)
}
