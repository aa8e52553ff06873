//! Turning a file's bytes into text, and back.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::characters::CTRL_Z;

/// The encoding in which a file was saved: UTF-8, UTF-16 or Windows-1252.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_byte_order_mark: bool,
}

/// A file's text with its line ends as they are, for a caller that writes the file back.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
    /// Some bytes do not fit the encoding that the byte-order mark names, and became U+FFFD.
    pub is_lossy: bool,
}

impl<'a> Decoded<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        // A byte-order mark overrides this choice. With no mark, editors save UTF-8 and Excel saves
        // Windows-1252, and to assume either for both would damage the `é` of `José`.
        let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let (text, charset, is_lossy) = unmarked.decode(bytes);
        let has_byte_order_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
        Self { text, encoding: Encoding { charset, has_byte_order_mark }, is_lossy }
    }
}

impl Encoding {
    /// Encodes text that was decoded from this encoding, and to which only ASCII was added.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.has_byte_order_mark { "\u{feff}" } else { "" };
        let text = format!("{mark}{text}");
        // encoding_rs reads UTF-16, but does not write it.
        if self.charset == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.charset == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.charset.encode(&text).0.into_owned()
        }
    }
}

/// Decodes a file, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let text = Decoded::new(bytes).text;
    // Converting a file twice doubles its byte-order mark or its `\r`.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(CTRL_Z);
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text_and_is_written_back_as_it_was() {
        let text = "// café\nvoid main() {}\n";
        let marked = format!("\u{feff}{text}");
        let forms = [
            marked.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            WINDOWS_1252.encode(text).0.into_owned(),
        ];
        for form in forms {
            assert_eq!(decode(&form), text, "{form:?}");
            let decoded = Decoded::new(&form);
            assert_eq!(decoded.encoding.encode(&decoded.text), form);
        }
    }

    #[test]
    fn another_legacy_encoding_is_written_back_as_it_was() {
        let bytes = Vec::from_iter(0..=u8::MAX);
        let decoded = Decoded::new(&bytes);
        assert_eq!(decoded.encoding.encode(&decoded.text), bytes);
    }
}
