//! The messages of serde and serde_yaml, in the words of someone who writes YAML.
//!
//! Those libraries tell the kind of an error only in its text, and no other module reads that text.
//! A message that is not recognized here is shown as it is.

use super::tree::TOO_MANY_VALUES;
use crate::unknown;

/// Rewords an error of the parser. Its position is left out, because the caller shows the line.
pub(super) fn syntax_error(error: &serde_yaml::Error) -> String {
    let mut message = error.to_string();
    if let Some(at) = error.location() {
        let position = format!(" at line {} column {}", at.line(), at.column());
        message = message.replacen(&position, "", 1);
    }
    message.replace("repetition limit exceeded", TOO_MANY_VALUES)
}

/// Rewords an error about a key, or about the type of a value.
pub(super) fn type_error(error: &serde_yaml::Error) -> String {
    let message = error.to_string();
    for (prefix, what) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        if let Some((name, known)) = message.strip_prefix(prefix).and_then(|m| m.split_once("`, "))
        {
            return unknown(what, name, known.split('`').skip(1).step_by(2));
        }
    }
    let message = message.replace("missing field", "missing key").replace("unit value", "nothing");
    let message = message.replace("invalid type: ", "found ").replace("sequence", "list");
    let Some((found, expected)) = message.rsplit_once("expected ") else { return message };
    let expected = match expected {
        "u64" | "usize" => "a whole number",
        "f64" => "a number",
        "a boolean" => "true or false",
        "path string" => "a path",
        _ if expected == "a map" || expected.starts_with("struct ") => "keys with values",
        _ => expected,
    };
    format!("{found}expected {expected}")
}
