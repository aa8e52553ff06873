//! Reading the submitters from Gradescope's `submission_metadata.yml`.
//!
//! The file also has the autograder's output for every attempt. That is far over the YAML loader's
//! limits, and students have a say in it. So each submission's list of submitters is cut out by its
//! indentation and loaded alone, and a fault in one costs no other.

use std::collections::BTreeMap;
use std::path::Path;

use vklab_files::FileError;
use vklab_files::yaml::{Document, Value, scalar_text};

use super::Person;
use crate::download::printable;

/// For each folder, its submitters or why they are unknown.
type Listed = BTreeMap<String, Result<Vec<Person>, String>>;

/// The flow style of JSON cannot be cut by lines, and is loaded whole up to this size.
const WHOLE_BYTES: usize = 1 << 20;

pub fn submitters(name: &str, text: &str) -> Result<Listed, String> {
    let path = Path::new(name);
    let text = &text.replace(['\u{a0}', '\u{202f}'], " ");
    let lines: Vec<&str> = text.lines().collect();
    let margin = lines.iter().find(|line| folder(line).is_some()).map_or(0, |line| indent(line));
    let heading = |(at, line): (usize, &&'_ str)| {
        Some((at, printable(folder(line).filter(|_| indent(line) == margin)?)))
    };
    let headings: Vec<(usize, String)> = lines.iter().enumerate().filter_map(heading).collect();

    let mut listed = Listed::new();
    for (index, (at, folder)) in headings.iter().enumerate() {
        let end = headings.get(index + 1).map_or(lines.len(), |(next, _)| *next);
        let people = load_block(path, &lines[..end], at + 1).map_err(|error| error.to_string());
        if listed.insert(folder.clone(), people).is_some() {
            listed.insert(folder.clone(), Err(format!("{name} lists it twice")));
        }
    }
    if !listed.values().any(Result::is_ok) && text.len() <= WHOLE_BYTES {
        let document = Document::from_text(path, text).map_err(|error| error.to_string())?;
        let entry = |(key, value)| Some((printable(&scalar_text(key).ok()?), people(value)));
        let entries = document.tree().as_mapping().into_iter().flatten();
        listed = entries.filter_map(entry).collect();
    }
    if listed.values().any(Result::is_ok) {
        return Ok(listed);
    }
    Err(format!("{name} names no submitter"))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// The key of a line that has no value.
fn folder(line: &str) -> Option<&str> {
    let key = line.split(" #").next()?.trim().strip_suffix(':')?.trim().trim_matches(['"', '\'']);
    key.starts_with(char::is_alphanumeric).then_some(key)
}

/// Loads the submitters of the submission whose keys begin at line `first`, counted from 0.
fn load_block(path: &Path, lines: &[&str], first: usize) -> Result<Vec<Person>, FileError> {
    let depth = lines[first..].iter().find(|line| !is_blank(line)).map_or(0, |line| indent(line));
    let is_key = |line: &str| {
        indent(line) == depth
            && line.trim_start_matches([' ', '\t', '"', '\'', ':']).starts_with("submitters")
    };
    let Some(start) = (first..lines.len()).find(|&at| is_key(lines[at])) else {
        return Err(FileError::new(path, NO_SUBMITTERS).at(Some(first)));
    };
    let is_inside = |line: &&&str| {
        let is_item = indent(line) == depth && line.trim_start().starts_with('-');
        is_blank(line) || indent(line) > depth || is_item
    };
    let length = 1 + lines[start + 1..].iter().take_while(is_inside).count();
    let document = Document::from_text(path, &lines[start..start + length].join("\n"));
    let document = document.map_err(|error| {
        let line = start + error.line.unwrap_or(1);
        error.at(Some(line))
    })?;
    people(document.tree()).map_err(|reason| FileError::new(path, reason).at(Some(start + 1)))
}

const NO_SUBMITTERS: &str = "no `:submitters:` with a `:name:`, an `:sid:` or an `:email:`";

fn people(submission: &Value) -> Result<Vec<Person>, String> {
    // Ruby writes its symbols with a colon in front.
    fn field<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
        value.get(format!(":{key}")).or_else(|| value.get(key))
    }
    let person = |submitter: &Value| {
        let [name, id, email] = ["name", "sid", "email"].map(|key| {
            let text = field(submitter, key).and_then(|value| scalar_text(value).ok());
            printable(text.unwrap_or_default().trim())
        });
        let name = [&name, &email, &id].into_iter().find(|text| !text.is_empty())?.clone();
        Some(Person { name, id, email })
    };
    let submitters = field(submission, "submitters").and_then(Value::as_sequence);
    let people: Option<Vec<Person>> = submitters.into_iter().flatten().map(person).collect();
    people.filter(|people| !people.is_empty()).ok_or_else(|| NO_SUBMITTERS.into())
}
