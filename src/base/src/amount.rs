//! Numbers as programs print them, and when two of them say the same.

/// Two decimals are enough, however many either side shows.
const ENOUGH_DECIMALS: u8 = 2;
/// What single-precision arithmetic loses.
const NOISE: f64 = 1e-6;
/// What a short pi, or rounding at every step, loses.
const NEAR: f64 = 2e-3;

/// A printed number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount {
    /// Its value.
    pub value: f64,
    /// How many decimals it shows.
    pub decimals: u8,
}

impl Amount {
    /// A whole number.
    pub fn whole(value: i64) -> Amount {
        Amount {
            value: value as f64,
            decimals: 0,
        }
    }

    /// Whether the two are the same to the precision shown.
    pub fn agrees_with(self, other: Amount) -> bool {
        let (coarse, fine) = if self.decimals <= other.decimals {
            (self, other)
        } else {
            (other, self)
        };
        let (gap, size) = ((coarse.value - fine.value).abs(), fine.value.abs());
        match coarse.decimals.min(ENOUGH_DECIMALS) {
            0 if fine.decimals == 0 => gap <= size * f64::EPSILON,
            // A half goes up or to the even side. Always going down is a division that drops the rest.
            0 => {
                gap < 0.5 || gap == 0.5 && (coarse.value.abs() > size || coarse.value % 2.0 == 0.0)
            }
            1 => gap <= 0.0501 + size * NOISE,
            _ => gap <= 0.0101 + size * NOISE,
        }
    }

    /// Whether the two differ by no more than another fair way of working it out could explain.
    pub fn is_near(self, other: Amount) -> bool {
        let gap = (self.value - other.value).abs();
        match self.decimals.min(other.decimals) {
            0 => false,
            1 if gap < 0.1 => true,
            _ => gap <= self.value.abs() * NEAR + 0.03,
        }
    }

    /// This many per cent, as a fraction.
    #[must_use]
    pub fn hundredth(self) -> Amount {
        Amount {
            value: self.value / 100.0,
            decimals: self.decimals.saturating_add(2),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Amount;

    fn agree(one: &str, other: &str) -> bool {
        let read = |text: &str| Amount {
            value: text.parse().unwrap(),
            decimals: text
                .split_once('.')
                .map_or(0, |(_, decimals)| decimals.len() as u8),
        };
        assert_eq!(
            read(one).agrees_with(read(other)),
            read(other).agrees_with(read(one))
        );
        read(one).agrees_with(read(other))
    }

    #[test]
    fn numbers_agree_to_the_precision_shown() {
        let same = [
            ("1157.62", "1157.625"),
            ("1157.62", "1157.63"),
            ("3.33", "3.3"),
            ("7.5", "8"),
            ("6.5", "6"),
        ];
        let different = [
            ("7.5", "7"),
            ("7.67", "7"),
            ("7.25", "7.0"),
            ("1.12", "1.15"),
            ("1000001", "1000000"),
        ];
        assert_eq!(same.map(|(one, other)| agree(one, other)), [true; 5]);
        assert_eq!(different.map(|(one, other)| agree(one, other)), [false; 5]);
    }
}
