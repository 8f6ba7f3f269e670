//! The ways in which a number with decimals is written.

use arbitro_base::Amount;

/// `1,3` is one number or two, so a program is read in one notation throughout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// 1170.5
    Point,
    /// 1,170.5
    Grouped,
    /// 1.170,5
    Comma,
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

impl Notation {
    pub const ALL: [Notation; 3] = [Self::Point, Self::Grouped, Self::Comma];

    /// The number that `rest` begins with, and its length in bytes. `before` is the start of its line.
    pub fn read(self, before: &str, rest: &str) -> Option<(Amount, usize)> {
        let is_negative = rest.starts_with('-')
            && !before.ends_with(|sign: char| sign.is_alphanumeric() || sign == '-');
        let start = usize::from(is_negative);
        let mut end = start + Some(digits(&rest[start..])).filter(|length| *length > 0)?;
        let (point, grouping) = match self {
            Notation::Point => ('.', None),
            Notation::Grouped => ('.', Some(',')),
            Notation::Comma => (',', Some('.')),
        };
        let following = |end: usize, mark: char| rest[end..].strip_prefix(mark).map_or(0, digits);
        let grouping = grouping.filter(|_| end - start <= 3);
        while grouping.is_some_and(|mark| following(end, mark) == 3) {
            end += 4;
        }
        let mut plain: String = rest[..end]
            .chars()
            .filter(|sign| Some(*sign) != grouping)
            .collect();
        // A point that groups nothing is a decimal one, in any notation.
        let decimals = following(end, point).max(following(end, '.'));
        if decimals > 0 {
            plain.extend([".", &rest[end + 1..=end + decimals]]);
            end += 1 + decimals;
        }
        let power = rest[end..]
            .strip_prefix(['e', 'E'])
            .filter(|_| decimals > 0 || rest[end..].starts_with("e-"));
        let unsigned = power.map(|power| power.strip_prefix(['+', '-']).unwrap_or(power));
        if let Some(unsigned) = unsigned.filter(|unsigned| digits(unsigned) > 0) {
            let after = rest.len() - unsigned.len() + digits(unsigned);
            plain.push_str(&rest[end..after]);
            return Some((
                Amount {
                    value: plain.parse().ok()?,
                    decimals: 6,
                },
                after,
            ));
        }
        Some((
            Amount {
                value: plain.parse().ok()?,
                decimals: decimals.min(20) as u8,
            },
            end,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::Notation::{self, *};

    #[test]
    fn each_notation_reads_its_own_marks() {
        let read = |notation: Notation, text| {
            notation
                .read("", text)
                .map(|(amount, end)| (amount.value, end))
        };
        assert_eq!(read(Point, "1,170.50"), Some((1.0, 1)));
        assert_eq!(read(Grouped, "1,170.50 €"), Some((1170.5, 8)));
        assert_eq!(read(Comma, "-1.170,5."), Some((-1170.5, 8)));
        assert_eq!(read(Comma, "78.50"), Some((78.5, 5)));
        assert_eq!(read(Point, "1.5E7"), Some((1.5e7, 5)));
        assert_eq!(read(Point, "2.5euros"), Some((2.5, 3)));
        assert_eq!(Point.read("1", "-3"), None);
    }
}
