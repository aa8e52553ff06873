//! Comparing names and headers however they are spelled.

use unicode_normalization::UnicodeNormalization;

/// Splits a text into words in lower case, without punctuation and without the accents of Latin
/// letters.
pub fn words(text: &str) -> Vec<String> {
    let plain = text.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc();
    let plain: String = plain.flat_map(char::to_lowercase).collect();
    plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// Joins the [`words`] of a text with nothing between them.
pub fn squash(text: &str) -> String {
    words(text).concat()
}

/// Gives a name squashed in both orders, since the family name may come first or last. Without a
/// comma, the family name is taken to be the last word.
pub fn name_forms(name: &str) -> Vec<String> {
    let turned = name.split_once(',').or_else(|| name.rsplit_once(' '));
    let turned = turned.map(|(front, back)| squash(back) + &squash(front));
    [squash(name)].into_iter().chain(turned).collect()
}

/// Says whether two names differ only in their order, letter case, accents and punctuation.
pub fn is_same_name(one: &str, other: &str) -> bool {
    // Punctuation is all that tells `1.1` from `11`.
    one.contains(char::is_alphabetic)
        && name_forms(one).iter().any(|form| name_forms(other).contains(form))
}
