//! Cutting GLSL, or an expression of a plan, into tokens.

use std::sync::LazyLock;

use regex_lite::Regex;

/// A larger file is compared byte for byte, since its tokens could take a hundred times its size.
pub(super) const MAX_BYTES: usize = 256 << 10;

const TOKEN: &str = r#"(?x)
    //.* | /\*(?s:.*?)(?:\*/|\z)
    | "[^"\n]*"
    | \.?\d(?:[eE][+-]|[\w.])*
    | \w+
    | <<=? | >>=? | \+\+ | -- | && | \|\| | \^\^ | \#\# | [-+*/%&|^<>=!]=
    | \n | \S
"#;

static PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(TOKEN).expect("the pattern is a constant, and is tested"));

/// Cuts a text into tokens. Line ends are tokens too. Comments are not, and neither is a character
/// beyond ASCII, such as an unusual space in pasted text.
pub(super) fn of(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |token: &str| token.starts_with("//") || token.starts_with("/*");
    let tokens = PATTERN.find_iter(text).map(|found| found.as_str());
    tokens.filter(move |token| !is_comment(token) && (token.is_ascii() || token.starts_with('"')))
}

/// Gives the one token that stands for a file of more than [`MAX_BYTES`].
pub(super) fn as_one(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}
