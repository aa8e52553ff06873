//! A penalty or an adjustment as staff write it: `5`, `10%` or `10% of score`.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Amount {
    Points(f64),
    PercentOfMaximum(f64),
    PercentOfScore(f64),
}

impl Amount {
    /// The amount may have a sign, and may be no more than all of `max_score`.
    pub fn parse(text: &str, max_score: f64) -> Result<Self, String> {
        let packed = text.to_lowercase().replace(' ', "");
        let (number, amount, most): (_, fn(f64) -> Self, _) = match packed.split_once('%') {
            Some((number, "")) => (number, Self::PercentOfMaximum, 100.0),
            Some((number, "ofscore")) => (number, Self::PercentOfScore, 100.0),
            _ => (
                packed.trim_end_matches("points").trim_end_matches("point"),
                Self::Points,
                max_score,
            ),
        };
        match number.parse::<f64>() {
            Ok(number) if number.abs() <= most => Ok(amount(number)),
            Ok(_) => Err(format!("expected at most {max_score} points or 100%, found `{text}`")),
            Err(_) => Err(format!(
                "expected points, a percentage of the maximum or one of the score, as in `2.5`, \
                 `10%` and `10% of score`, found `{text}`"
            )),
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
