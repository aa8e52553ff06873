//! Names from an untrusted source, made readable and checked.

use unicode_normalization::UnicodeNormalization;

use crate::limits;

pub const UNSAFE: &str = "its name is not a safe relative path";

/// The upper half of code page 437, which a zip uses unless it says otherwise.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                     └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// Tries UTF-8 first, since many writers use it without saying so. The result is composed, because
/// macOS writes accents apart from their letters.
pub fn decode(bytes: &[u8]) -> String {
    let legacy = |&byte: &u8| match byte.checked_sub(128) {
        Some(upper) => CP437.chars().nth(upper.into()).unwrap_or('?'),
        None => byte.into(),
    };
    match std::str::from_utf8(bytes) {
        Ok(text) => text.nfc().collect(),
        Err(_) => bytes.iter().map(legacy).collect(),
    }
}

/// Whether this is one step down a path, on Windows too.
pub fn is_safe(name: &str) -> bool {
    let is_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !is_drive
        && name.len() <= limits::NAME_BYTES
        && !name.trim_matches(['.', ' ']).is_empty()
        && !name.contains(|c: char| c == '/' || c == '\\' || c.is_control())
}

/// A short form that cannot steer a terminal.
pub fn printable(text: &str) -> String {
    text.chars().take(200).map(|c| if c.is_control() { '?' } else { c }).collect()
}

/// What file managers, editors and version control leave behind.
pub fn is_clutter(name: &str) -> bool {
    let known = ["__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__", "node_modules"];
    // Moodle begins a folder's name with the student's, and those with one name get `.` for the other.
    let is_hidden =
        name.starts_with("._") || name.starts_with('.') && !name.contains("_assignsubmission_");
    is_hidden || known.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// In lower case; empty if there is none.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}
