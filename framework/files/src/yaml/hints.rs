//! Finding the likely cause of an error in the text of its line.

pub(super) fn is_indented_with_tab(line: &str) -> bool {
    line.chars().take_while(|c| c.is_whitespace()).any(|c| c == '\t')
}

/// Finds a curly quote, a typographic dash or the like.
pub(super) fn pasted_character(line: &str) -> Option<char> {
    without_comment(line).chars().find(|c| matches!(c, '\u{2010}'..='\u{2212}'))
}

/// Names a slip that is valid YAML, but means something other than was meant.
pub(super) fn likely_slip(line: &str) -> Option<&'static str> {
    let unquoted = String::from_iter(without_comment(line).split(['"', '\'']).step_by(2));
    let lacks_space = |word: &str| {
        // A range's step and a time of day have a colon too.
        let is_key = |key: &str| !key.contains("..") && !key.starts_with(char::is_numeric);
        word.split_once(':').is_some_and(|(key, rest)| !rest.is_empty() && is_key(key))
    };
    let lacks_key =
        |entry: &str| !entry.contains(':') && !entry.trim_matches([' ', '}']).is_empty();
    let within_braces = unquoted.split_once('{').filter(|(_, rest)| !rest.contains('['));
    match within_braces {
        _ if unquoted.split([' ', ',']).any(lacks_space) => {
            Some(" (a colon needs a space after it)")
        }
        Some((_, entries)) if entries.split(',').skip(1).any(lacks_key) => Some(
            " (within braces a comma ends a value: quote one that has a comma, and write 7.5 for 7,5)",
        ),
        _ => None,
    }
}

fn without_comment(line: &str) -> &str {
    line.split_once(" #").map_or(line, |(code, _)| code)
}
