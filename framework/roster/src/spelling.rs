//! Comparing names and headers however they are spelled.

use unicode_normalization::UnicodeNormalization;

/// In lower case, without punctuation and without the accents of Latin letters.
pub fn words(text: &str) -> Vec<String> {
    let plain = text.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc();
    let plain: String = plain.flat_map(char::to_lowercase).collect();
    plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// The words with nothing between them.
pub fn squash(text: &str) -> String {
    words(text).concat()
}
