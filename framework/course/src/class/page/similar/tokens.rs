//! Cutting GLSL, or an expression of a plan, into tokens.

use std::sync::LazyLock;

use regex_lite::Regex;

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

/// Line ends are tokens too. Comments are not, and neither are the invisible characters and the
/// unusual spaces that come with pasted text.
pub(super) fn of(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |token: &str| token.starts_with("//") || token.starts_with("/*");
    let tokens = PATTERN.find_iter(text).map(|found| found.as_str());
    tokens.filter(move |token| !is_comment(token) && (token.is_ascii() || token.starts_with('"')))
}

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}
