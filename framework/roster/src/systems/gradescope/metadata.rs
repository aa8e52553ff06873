//! Reading the submitters and the time from Gradescope's `submission_metadata.yml`.
//!
//! The file also has the autograder's output for every attempt. That is far over the YAML loader's
//! limits, and students have a say in it. So each submission's list of submitters is cut out by its
//! indentation and loaded alone, and a fault in one costs no other.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use vklab_files::FileError;
use vklab_files::yaml::Document;

use crate::class::Person;
use crate::download::printable;

/// What the metadata says of one submission.
pub struct Record {
    pub people: Vec<Person>,
    pub created_at: Option<String>,
}

/// For each folder, its record or why it has none.
type Listed = BTreeMap<String, Result<Record, String>>;

/// Ruby writes its symbols with a colon in front.
#[derive(Deserialize)]
struct Fields {
    #[serde(alias = ":submitters")]
    submitters: Option<Vec<Submitter>>,
    #[serde(alias = ":created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(alias = ":name")]
    name: Option<String>,
    #[serde(alias = ":sid")]
    sid: Option<String>,
    #[serde(alias = ":email")]
    email: Option<String>,
}

/// The flow style of JSON cannot be cut by lines, and is loaded whole up to this size.
const WHOLE_BYTES: usize = 1 << 20;

pub fn records(name: &str, text: &str) -> Result<Listed, String> {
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
        let record = load_record(path, &lines[..end], at + 1).map_err(|error| error.to_string());
        if listed.insert(folder.clone(), record).is_some() {
            listed.insert(folder.clone(), Err(format!("{name} lists it twice")));
        }
    }
    if !listed.values().any(Result::is_ok) && text.len() <= WHOLE_BYTES {
        let document = Document::from_text(path, text).map_err(|error| error.to_string())?;
        let all = as_written::<BTreeMap<String, Fields>>(&document).into_iter().flatten();
        listed = all.map(|(folder, fields)| (printable(&folder), record(fields))).collect();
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

/// Loads the submission whose keys begin at line `first`, counted from 0.
fn load_record(path: &Path, lines: &[&str], first: usize) -> Result<Record, FileError> {
    let Some(block) = block_of("submitters", lines, first) else {
        return Err(FileError::new(path, NO_SUBMITTERS).at(Some(first)));
    };
    let mut fields = load(path, lines, block.clone())?;
    // A time that cannot be loaded is passed on as its line, so that the submitters still count.
    fields.created_at = block_of("created_at", lines, first).map(|block| {
        let line = lines[block.start].trim();
        load(path, lines, block).ok().and_then(|it| it.created_at).unwrap_or_else(|| line.into())
    });
    record(fields).map_err(|reason| FileError::new(path, reason).at(Some(block.start + 1)))
}

/// The lines of one key and its value.
fn block_of(key: &str, lines: &[&str], first: usize) -> Option<Range<usize>> {
    let depth = indent(lines[first..].iter().find(|line| !is_blank(line))?);
    let is_key = |line: &str| {
        indent(line) == depth
            && line.trim_start_matches([' ', '\t', '"', '\'', ':']).starts_with(key)
    };
    let start = (first..lines.len()).find(|&at| is_key(lines[at]))?;
    let is_inside = |line: &&&str| {
        let is_item = indent(line) == depth && line.trim_start().starts_with('-');
        is_blank(line) || indent(line) > depth || is_item
    };
    Some(start..start + 1 + lines[start + 1..].iter().take_while(is_inside).count())
}

fn load(path: &Path, lines: &[&str], block: Range<usize>) -> Result<Fields, FileError> {
    let document = Document::from_text(path, &lines[block.clone()].join("\n"));
    let document = document.map_err(|error| {
        let line = block.start + error.line.unwrap_or(1);
        error.at(Some(line))
    })?;
    as_written(&document)
        .ok_or_else(|| FileError::new(path, NO_SUBMITTERS).at(Some(block.start + 1)))
}

/// The document's tree has made a number of the id `1.10`, so its text is read again. That the
/// document loaded shows that the text is within the loader's limits.
fn as_written<T: DeserializeOwned>(document: &Document) -> Option<T> {
    serde_yaml::from_str(document.text()).ok()
}

const NO_SUBMITTERS: &str = "no `:submitters:` with a `:name:`, an `:sid:` or an `:email:`";

fn record(fields: Fields) -> Result<Record, String> {
    let person = |Submitter { name, sid, email }| {
        let [name, id, email] =
            [name, sid, email].map(|text| printable(text.as_deref().unwrap_or("").trim()));
        let name = [&name, &email, &id].into_iter().find(|text| !text.is_empty())?.clone();
        Some(Person { name, id, email, ..Person::default() })
    };
    let people: Option<Vec<Person>> = fields.submitters.into_iter().flatten().map(person).collect();
    let people = people.filter(|people| !people.is_empty()).ok_or(NO_SUBMITTERS)?;
    Ok(Record { people, created_at: fields.created_at.as_deref().map(printable) })
}
