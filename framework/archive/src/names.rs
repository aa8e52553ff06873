//! Names from an untrusted source, made readable and checked.

use oem_cp::code_table::DECODING_TABLE_CP437;
use unicode_normalization::UnicodeNormalization;

use crate::limits;

/// Decodes a file's name. A zip's names are in code page 437 unless it says otherwise, but many
/// writers use UTF-8 without saying so. The result is composed, because macOS writes accents apart
/// from their letters.
pub fn decode(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.nfc().collect(),
        Err(_) => oem_cp::decode_string_complete_table(bytes, &DECODING_TABLE_CP437),
    }
}

/// Says whether a name is one step down a path, on Windows too.
pub fn is_safe(name: &str) -> bool {
    let is_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !is_drive
        && name.len() <= limits::NAME_BYTES
        && !name.trim_matches(['.', ' ']).is_empty()
        && !name.contains(|c: char| c == '/' || c == '\\' || c.is_control())
}

/// Gives a short form of a text that cannot steer a terminal.
pub fn printable(text: &str) -> String {
    text.chars().take(200).map(|c| if c.is_control() { '?' } else { c }).collect()
}

/// Says whether a file manager, an editor or version control left this name behind.
pub fn is_clutter(name: &str) -> bool {
    let known = ["__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__", "node_modules"];
    // Moodle begins a folder's name with the student's, and those with one name get `.` for the other.
    let is_hidden =
        name.starts_with("._") || name.starts_with('.') && !name.contains("_assignsubmission_");
    is_hidden || known.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Gives a name's extension in lower case. It is empty if there is none.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}
