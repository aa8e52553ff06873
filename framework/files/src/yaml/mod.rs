//! The one YAML loader. Every error has the file, the line and the key.
//!
//! serde_yaml keeps the last of two equal keys, ignores merge keys, and loses positions once it has
//! built a tree. This module makes up for all three.

mod hints;
mod locate;
mod reword;
mod tree;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
pub use serde_yaml::Value;

pub use self::tree::AsWritten;
use self::tree::ParseError;
use crate::{FileError, describe_character, plain_spaces, read_text};

const MAX_BYTES: u64 = 256 << 10;
/// The scanner's time grows with the square of the nesting, so it must not see a deep file at all.
const MAX_BRACKETS: usize = 4096;

/// A parsed YAML file that can still say on which line a key stands.
pub struct Document {
    path: PathBuf,
    text: String,
    tree: Value,
    /// These keys lead from the top of the text to the tree. Only a [`part`](Self::part) has any.
    root: Vec<String>,
}

impl Document {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::load_as(path, AsWritten::default())
    }

    pub fn load_as(path: &Path, as_written: AsWritten) -> Result<Self, FileError> {
        Self::from_text_as(path, &read_text(path, MAX_BYTES)?, as_written)
    }

    pub fn from_text(path: &Path, text: &str) -> Result<Self, FileError> {
        Self::from_text_as(path, text, AsWritten::default())
    }

    pub fn from_text_as(path: &Path, text: &str, as_written: AsWritten) -> Result<Self, FileError> {
        let text = plain_spaces(text);
        if text.matches(['[', '{']).count() > MAX_BRACKETS {
            let message = format!("more than {MAX_BRACKETS} opening brackets, which is the limit");
            return Err(FileError::new(path, message));
        }
        let mut document = Self { path: path.into(), text, tree: Value::Null, root: Vec::new() };
        document.tree = tree::parse(&document.text, as_written).map_err(|error| match error {
            ParseError::Syntax(error) => document.syntax_error(&error),
            ParseError::SecondDocument => document.second_document_error(),
        })?;
        Ok(document)
    }

    /// Keeps only the `wanted` keys of the map under `keys`. Errors still name their place in the
    /// whole file.
    pub fn part(mut self, keys: &[String], wanted: &[&str]) -> Self {
        let map = keys.iter().fold(&self.tree, |within, key| &within[key.as_str()]);
        let entries = wanted.iter().filter_map(|&key| Some((key.into(), map.get(key)?.clone())));
        self.tree = Value::Mapping(entries.collect());
        self.root.extend_from_slice(keys);
        self
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tree(&self) -> &Value {
        &self.tree
    }

    /// Lets a caller spell out shorthands before [`parse`](Self::parse).
    pub fn tree_mut(&mut self) -> &mut Value {
        &mut self.tree
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        serde_path_to_error::deserialize(self.tree.clone()).map_err(|error| {
            let step = |segment: &Segment| match segment {
                Segment::Seq { index } => Some(index.to_string()),
                Segment::Map { key } | Segment::Enum { variant: key } => Some(key.clone()),
                Segment::Unknown => None,
            };
            let keys: Vec<String> = error.path().iter().filter_map(step).collect();
            let mut error = self.error(&keys, &reword::type_error(error.inner()));
            error.message.extend(error.line.and_then(|line| hints::likely_slip(self.line(line))));
            error
        })
    }

    /// Makes an error about the value at a path of keys and list indices.
    pub fn error<S: AsRef<str>>(&self, keys: &[S], message: &str) -> FileError {
        let root = self.root.iter().map(String::as_str);
        let keys = Vec::from_iter(root.chain(keys.iter().map(AsRef::as_ref)));
        // A key that came through a merge is not in the text; its parent is.
        let line = (1..=keys.len()).rev().find_map(|len| locate::line(&self.text, &keys[..len]));
        // A file of one line with no space after its colon is one word, and has no keys.
        let first = || self.text.lines().position(|line| Some(line.trim()) == self.tree.as_str());
        let line = line.or_else(|| Some(first()? + 1));
        // In a file that is one list, the line says which entry is meant.
        let keys = &keys[usize::from(self.tree.is_sequence() && line.is_some()).min(keys.len())..];
        let place = if keys.is_empty() { String::new() } else { keys.join(".") + ": " };
        self.on_line(line, place + message)
    }

    fn syntax_error(&self, error: &serde_yaml::Error) -> FileError {
        let line = error.location().map(|at| at.line());
        if let Some(line) = line {
            // A tab often trips the scanner on the line before it.
            let has_tab = |line: &usize| hints::is_indented_with_tab(self.line(*line));
            if let Some(line) = [line, line + 1].into_iter().find(has_tab) {
                let message = "a tab (U+0009) in the indentation; YAML takes only spaces there";
                return FileError::new(&self.path, message).at(Some(line));
            }
            if self.line(line).starts_with("```") {
                let message = "a Markdown fence (```), which is not YAML; delete this line";
                return FileError::new(&self.path, message).at(Some(line));
            }
        }
        self.on_line(line, reword::syntax_error(error))
    }

    fn second_document_error(&self) -> FileError {
        let is_blank = |line: &str| line.trim().is_empty() || line.starts_with(['#', '%']);
        let lines = (1..).zip(self.text.lines()).filter(|(_, line)| !is_blank(line));
        let marker = lines.skip(1).find(|(_, line)| line.starts_with("---"));
        let message = "`---` begins a second document; delete this line";
        self.on_line(marker.map(|(number, _)| number), message.into())
    }

    /// Makes an error, which also names a pasted character on its line as the likely cause.
    fn on_line(&self, line: Option<usize>, mut message: String) -> FileError {
        let pasted = line.and_then(|line| hints::pasted_character(self.line(line)));
        if let Some(description) = pasted.map(describe_character)
            && !message.contains(&description)
        {
            message += &format!(" (this line has {description})");
        }
        FileError::new(&self.path, message).at(line)
    }

    /// Gives the text of a line, counted from 1. It is empty past the end of the file.
    pub fn line(&self, number: usize) -> &str {
        self.text.lines().nth(number.saturating_sub(1)).unwrap_or_default()
    }
}

/// What stands in YAML where one value was expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotAScalar {
    #[error("expected a value, found nothing")]
    Null,
    #[error("expected one value, found a list or keys")]
    Collection,
}

/// Gives a scalar as a command line would have it, so that both are read by the same code.
pub fn scalar_text(value: &Value) -> Result<String, NotAScalar> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        Value::Bool(flag) => Ok(flag.to_string()),
        Value::Null => Err(NotAScalar::Null),
        _ => Err(NotAScalar::Collection),
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Shape {
        width: u32,
        #[serde(default)]
        parts: Vec<Shape>,
    }

    fn parse(text: &str) -> Result<Shape, String> {
        let document = Document::from_text(Path::new("a.yaml"), text);
        document.and_then(|document| document.parse()).map_err(|error| error.to_string())
    }

    #[test]
    fn errors_name_the_line_and_the_key() {
        let expectations = [
            (
                "width: 1\nparts:\n  - widht: 2\n",
                "a.yaml:3: parts.0.widht: unknown key `widht`; did you mean `width`?",
            ),
            ("width: 1\nparts: []\nwidth: 2\n", "a.yaml:3: the key `width` is given twice"),
            ("width: 1\nparts:\n\t- width: 2\n", "a.yaml:3: a tab (U+0009) in the indentation"),
            ("parts:\n  - width: 1\n\twidth: 2\n", "a.yaml:3: a tab (U+0009) in the indentation"),
            ("parts: []\nwidth: “1”\n", "a curly quote `“` (U+201C)"),
            (
                "# mine\nwidth:1\n",
                "a.yaml:2: found string \"width:1\", expected keys with values (a colon needs",
            ),
            ("parts: [{width: 1,5}]", "within braces a comma ends a value"),
            ("parts: []\n", "a.yaml: missing key `width`"),
            ("---\nwidth: 1\n---\nwidth: 2\n", "a.yaml:3: `---` begins a second document"),
            ("```yaml\nwidth: 1\n```\n", "a.yaml:1: a Markdown fence"),
        ];
        for (text, expected) in expectations {
            let message = parse(text).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn merge_keys_and_no_break_spaces_work() {
        let shape = parse("width:\u{a0}1\nparts:\n  - &a {width: 2}\n  - {<<: *a}\n").unwrap();
        assert_eq!((shape.width, shape.parts[1].width), (1, 2));
    }

    #[test]
    fn the_value_of_a_text_key_stays_as_it_is_written() {
        for id in ["1.10", "007", "1e3", "0x10", "no", "null", "123456789012345678901234567890"] {
            let text = format!("- &first {{id: {id}, size: 1.10}}\n- {{<<: *first}}\n");
            let as_written = AsWritten { values: &["id"], keys_under: &[] };
            let document = Document::from_text_as(Path::new("a.yaml"), &text, as_written).unwrap();
            assert_eq!(document.tree()[1]["id"], id);
            assert_eq!(document.tree()[1]["size"], 1.1);
        }
    }

    #[test]
    fn nesting_and_aliases_are_bounded() {
        assert!(parse(&"[".repeat(100_000)).unwrap_err().contains("4096 opening brackets"));
        let deep = "[".repeat(40) + &"]".repeat(40);
        assert!(parse(&deep).unwrap_err().contains("nested more than 32 deep"));

        let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9));
        let laughs = format!("k0: &k0 [x]\n{}", (1..12).map(level).collect::<String>());
        assert!(parse(&laughs).unwrap_err().contains("aliases"));
        let wide = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(30_000));
        assert!(parse(&wide).unwrap_err().contains("aliases"));
    }
}
