//! Characters that come with text which was pasted from a web page or a word processor.

const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];
const ZERO_WIDTH_SPACES: [char; 2] = ['\u{200b}', '\u{feff}'];
/// The `copy` command of Windows appends this to a file.
pub(crate) const CTRL_Z: char = '\u{1a}';

/// Makes no-break spaces plain, and drops zero-width ones. All else stays, so this is safe for names
/// and prose in any script.
pub fn plain_spaces(text: &str) -> String {
    text.replace(NO_BREAK_SPACES, " ").replace(ZERO_WIDTH_SPACES, "")
}

/// Does what [`plain_spaces`] does, for source code. It also makes every other kind of space plain,
/// and drops the joiners, direction marks and soft hyphens that only prose needs.
pub fn plain_code(text: &str) -> String {
    plain_spaces(text)
        .replace(|c: char| c.is_whitespace() && !c.is_ascii(), " ")
        .replace(|c| matches!(c, '\u{200c}'..='\u{200f}' | '\u{2060}' | '\u{ad}'), "")
}

/// Takes every kind of space, and a Ctrl-Z, off both ends of a text.
pub fn trim_padding(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == CTRL_Z || ZERO_WIDTH_SPACES.contains(&c))
}

/// Names a character that came with pasted text, and says what to type in its place.
pub fn describe_character(character: char) -> String {
    let (name, plain) = match character {
        _ if NO_BREAK_SPACES.contains(&character) => ("a no-break space", "a space"),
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
