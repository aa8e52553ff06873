//! Decoding text as editors save it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::FileError;

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |error| FileError::io(path, "read it", &error);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a device or a pipe" };
        return Err(FileError::new(path, format!("this is {what}, not a file")));
    }
    let size = metadata.len();
    if size > limit {
        return Err(FileError::new(path, format!("it has {size} bytes; the limit is {limit}")));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    Ok(bytes)
}

/// Reads UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark and with any line ends.
/// The text has only `\n`, and no NUL.
pub fn read_text(path: &Path, limit: u64) -> Result<String, FileError> {
    let text = decode(&read_bytes(path, limit)?);
    let Some(at) = text.find('\0') else { return Ok(text) };
    let line = text[..at].matches('\n').count() + 1;
    Err(FileError::new(path, "a NUL character (U+0000); is this a text file?").at(Some(line)))
}

/// The encoding of a text, and the length of its byte-order mark.
pub fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0))
}

/// Decodes as [`read_text`] does, but lets a NUL through.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = encoding_of(bytes);
    let text = encoding.decode_without_bom_handling(&bytes[mark..]).0;
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16, code is mostly ASCII with a zero in every other byte.
    let zeros = |first| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0) * 4 > bytes.len(), zeros(1) * 4 > bytes.len()) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// Names a character that came with pasted text, and says what to type in its place.
pub fn describe_character(character: char) -> String {
    let (name, plain) = match character {
        '\u{a0}' | '\u{202f}' => ("a no-break space", "a space"),
        '\u{2018}' | '\u{2019}' => ("a curly quote", "'"),
        '\u{201c}'..='\u{201e}' => ("a curly quote", "\""),
        '\u{2010}'..='\u{2015}' => ("a typographic dash", "-"),
        '\u{2212}' => ("a typographic minus", "-"),
        '\u{d7}' | '\u{2217}' => ("a multiplication sign", "*"),
        '\u{2264}' => ("a less-or-equal sign", "<="),
        '\u{2265}' => ("a greater-or-equal sign", ">="),
        '\u{37e}' | '\u{ff1b}' => ("a character like a semicolon", ";"),
        _ => ("the character", "plain ASCII"),
    };
    format!("{name} `{character}` (U+{:04X}); type {plain} in its place", u32::from(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "// café\nvoid main() {}\n";
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        let marked = format!("\u{feff}{text}");
        let forms = [
            marked.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            WINDOWS_1252.encode(text).0.into_owned(),
        ];
        for form in forms {
            assert_eq!(decode(&form), text, "{form:?}");
        }
    }
}
