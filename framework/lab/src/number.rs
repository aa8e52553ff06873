//! Numbers as people write them: `1e6`, `1_000`, `0x100`, `2^20`, `64 MiB`, `250ms`.

use std::time::Duration;

use vklab_device::Number;

/// Reads a number, with a unit of size if it has one.
pub fn parse(text: &str) -> Result<Number, String> {
    let plain: String =
        text.trim().replace('\u{2212}', "-").chars().filter(|c| *c != '_').collect();
    let not_a_number = || match plain.chars().find(|c| !c.is_ascii() && !c.is_whitespace()) {
        Some(pasted) => {
            format!("`{text}` is not a number: it has {}", vklab_files::describe_character(pasted))
        }
        None => format!("`{text}` is not a number; write one such as 1000, 1e6, 2^20 or 64MiB"),
    };
    let too_large = || format!("`{text}` is too large");
    if let Some(digits) = plain.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16)
            .map(|value| Number::Int(value.into()))
            .map_err(|_| not_a_number());
    }
    if let Some((base, power)) = plain.split_once('^') {
        let (Ok(base), Ok(power)) = (base.trim().parse::<u64>(), power.trim().parse()) else {
            return Err(not_a_number());
        };
        return base
            .checked_pow(power)
            .map(|value| Number::Int(value.into()))
            .ok_or_else(too_large);
    }

    let digits = plain.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (unit, digits) = (&plain[digits.len()..], digits.trim());
    let value: f64 = digits.parse().map_err(|_| not_a_number())?;
    if matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return Err(format!(
            "`{text}` starts with a zero; a comma separates values, so write 1000 or 1_000, not 1,000"
        ));
    }
    let scale = match scale(&unit.to_lowercase()) {
        Some(scale) => scale,
        None if ["k", "m", "g"].contains(&unit.to_lowercase().as_str()) => {
            let letter = unit.to_uppercase();
            return Err(format!(
                "`{text}` is ambiguous; write {digits}{letter}i for powers of 1024, or {digits}{letter}B for powers of 1000"
            ));
        }
        None => return Err(not_a_number()),
    };
    match digits.parse::<i128>() {
        Ok(whole) => whole.checked_mul(scale.into()).map(Number::Int).ok_or_else(too_large),
        Err(_) => Some(value * scale as f64)
            .filter(|value| value.is_finite())
            .map(Number::Float)
            .ok_or_else(too_large),
    }
}

fn scale(unit: &str) -> Option<u64> {
    let mut letters = unit.chars();
    let Some(prefix) = letters.next().filter(|_| unit != "b") else { return Some(1) };
    let power = "kmgt".find(prefix)? as u32 + 1;
    match letters.as_str() {
        "i" | "ib" => Some(1024u64.pow(power)),
        "b" => Some(1000u64.pow(power)),
        _ => None,
    }
}

/// Reads a whole number that fits `T`.
pub fn whole<T: TryFrom<i128>>(text: &str) -> Result<T, String> {
    let value = match parse(text)? {
        Number::Int(value) => value,
        // A decimal fraction times a unit can miss the whole number by a rounding.
        Number::Float(value) if (value - value.round()).abs() <= value.abs() * f64::EPSILON => {
            value.round() as i128
        }
        Number::Float(_) => return Err(format!("`{text}` is not a whole number")),
    };
    value.try_into().map_err(|_| format!("`{text}` is out of range"))
}

/// Reads seconds, or a time such as `250ms`, `2s` or `5min`.
pub fn duration(text: &str) -> Result<Duration, String> {
    let units = [("ms", 1e-3), ("min", 60.0), ("s", 1.0), ("", 1.0)];
    let seconds = units.iter().find_map(|(unit, scale)| {
        Some(text.trim().strip_suffix(unit)?.trim().replace('_', "").parse::<f64>().ok()? * scale)
    });
    let seconds = seconds.filter(|seconds| (0.0..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("`{text}` is not a time such as 250ms, 2s or 5min"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_mean_what_they_say() {
        let meanings: [(&str, i64); 11] = [
            ("1e6", 1_000_000),
            ("1_000", 1000),
            ("64 MiB", 64 << 20),
            ("64\u{a0}mib", 64 << 20),
            ("1.5GiB", 3 << 29),
            ("4Ki", 4096),
            ("1.1 MB", 1_100_000),
            ("2^20", 1 << 20),
            ("0x100", 256),
            ("−3", -3),
            ("0", 0),
        ];
        for (text, value) in meanings {
            assert_eq!(whole(text), Ok(value), "{text}");
        }
        assert_eq!(duration("250 ms"), Ok(Duration::from_millis(250)));
    }

    #[test]
    fn doubtful_numbers_are_refused_with_the_reason() {
        let reasons = [
            ("64M", "ambiguous"),
            ("000", "not 1,000"),
            ("1.5", "not a whole"),
            ("2^99", "too large"),
            ("1e30", "out of range"),
            ("inf", "not a number"),
            ("", "not a number"),
            ("“8”", "curly quote"),
        ];
        for (text, reason) in reasons {
            assert!(whole::<i64>(text).unwrap_err().contains(reason), "{text}");
        }
    }
}
