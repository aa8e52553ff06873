//! Numbers as the sheet spells them.

/// Says whether the numbers among `cells` have a decimal comma. Where none has decimals, a semicolon
/// tells: a spreadsheet separates with it because the comma is taken.
pub fn has_decimal_comma<'a>(cells: impl Iterator<Item = &'a str>, separator: u8) -> bool {
    let mark = cells.filter(|text| is_number(text)).find_map(|text| {
        let (whole, decimals) = text.rsplit_once(['.', ','])?;
        // Three digits could be thousands.
        (decimals.len() != 3).then(|| text[whole.len()..].starts_with(','))
    });
    mark.unwrap_or(separator == b';')
}

pub fn is_number(text: &str) -> bool {
    parse(text, false).is_some() || parse(text, true).is_some()
}

/// Reads a number that may have its thousands grouped. `comma` says that the decimal mark is one.
pub fn parse(text: &str, comma: bool) -> Option<f64> {
    let point = if comma { ',' } else { '.' };
    let thousands = if comma { '.' } else { ',' };
    let mut digits: String = text.chars().filter(|c| !c.is_whitespace()).collect();
    let whole = digits.split_once(point).map_or(digits.as_str(), |(whole, _)| whole);
    if whole.split(thousands).skip(1).all(|group| group.len() == 3) {
        digits.retain(|c| c != thousands);
    }
    digits.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
}

/// Writes at most two decimals, as course systems do. Three could be read as thousands.
pub fn format(score: f64, comma: bool) -> String {
    // Adding zero turns -0 into 0.
    let text = ((score * 100.0).round() / 100.0 + 0.0).to_string();
    if comma { text.replace('.', ",") } else { text }
}
