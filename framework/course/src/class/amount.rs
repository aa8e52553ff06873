//! A penalty or an adjustment as staff write it: `5`, `10%` or `10% of score`.

/// A number of points, or a percentage that becomes one once the score is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Amount {
    Points(f64),
    PercentOfMaximum(f64),
    PercentOfScore(f64),
}

/// Why a text is no amount.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum AmountError {
    #[error("expected at most {max_score} points or 100%, found `{text}`")]
    TooLarge { text: String, max_score: f64 },
    #[error(
        "expected points, a percentage of the maximum or one of the score, as in `2.5`, `10%` and \
         `10% of score`, found `{text}`"
    )]
    Unreadable { text: String },
}

impl Amount {
    /// The amount may have a sign, and may be no more than all of `max_score`.
    pub fn parse(text: &str, max_score: f64) -> Result<Self, AmountError> {
        let packed = text.to_lowercase().replace(' ', "");
        let within = |number: &str, most: f64| match number.parse::<f64>() {
            Ok(number) if number.abs() <= most => Ok(number),
            Ok(_) => Err(AmountError::TooLarge { text: text.into(), max_score }),
            Err(_) => Err(AmountError::Unreadable { text: text.into() }),
        };
        match packed.split_once('%') {
            Some((number, "")) => within(number, 100.0).map(Self::PercentOfMaximum),
            Some((number, "ofscore")) => within(number, 100.0).map(Self::PercentOfScore),
            _ => {
                let number = packed.trim_end_matches("points").trim_end_matches("point");
                within(number, max_score).map(Self::Points)
            }
        }
    }

    pub fn points(self, earned: f64, max_score: f64) -> f64 {
        match self {
            Self::Points(points) => points,
            Self::PercentOfMaximum(percent) => max_score * percent / 100.0,
            Self::PercentOfScore(percent) => earned * percent / 100.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Amount;

    #[test]
    fn a_percentage_is_of_the_maximum_unless_it_names_the_score() {
        let points = |text| Amount::parse(text, 50.0).map(|amount| amount.points(30.0, 50.0));
        for (text, expected) in
            [("+2.5", 2.5), ("-3 points", -3.0), ("10 %", 5.0), ("-10% of score", -3.0)]
        {
            assert_eq!(points(text), Ok(expected));
        }
        for text in ["51", "101%", "nan", "2,5", "10% a day", ""] {
            assert!(points(text).is_err(), "{text}");
        }
    }
}
