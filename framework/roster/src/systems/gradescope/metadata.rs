//! Reading the submitters and the time from Gradescope's `submission_metadata.yml`.
//!
//! The file also has the autograder's output for every attempt, which is far over the limits of
//! vklab's YAML loader. So serde_yaml reads it directly, and skips every key that is not named here.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_yaml::Value;
use vklab_archive::printable;
use vklab_files::{FileError, plain_spaces, refuse_nul};

use crate::roster::Person;

/// What Gradescope's metadata file says of one submission: who handed it in, and when. Ruby writes
/// its keys with a colon in front.
#[derive(Deserialize)]
pub struct Record {
    #[serde(alias = ":submitters")]
    submitters: Option<Vec<Submitter>>,
    /// This may have any type, so that the submitters still count if it is no time.
    #[serde(alias = ":created_at")]
    created_at: Option<Value>,
}

/// Each value is the text as written, so the id `1.10` does not become a number.
#[derive(Deserialize)]
struct Submitter {
    #[serde(alias = ":name")]
    name: Option<String>,
    #[serde(alias = ":sid")]
    sid: Option<String>,
    #[serde(alias = ":email")]
    email: Option<String>,
}

/// Gives the records by the names of their folders.
pub fn parse(path: &Path, text: &str) -> Result<BTreeMap<String, Record>, FileError> {
    refuse_nul(path, text)?;
    let records = serde_yaml::Deserializer::from_str(&plain_spaces(text))
        .deserialize_map(RecordsByFolder)
        .map_err(|error| FileError::new(path, printable(&error.to_string())))?;
    if records.values().all(|record| record.people().is_none()) {
        return Err(FileError::new(path, "it names no submitter"));
    }
    Ok(records)
}

impl Record {
    /// Gives the submitters, if there are any and each has a name, an id or an email address.
    pub fn people(&self) -> Option<Vec<Person>> {
        let submitters = self.submitters.as_ref().filter(|submitters| !submitters.is_empty())?;
        submitters.iter().map(Submitter::person).collect()
    }

    /// Gives the time of the submission as it is written.
    pub fn created_at(&self) -> Option<String> {
        self.created_at.as_ref().map(|time| printable(time.as_str().unwrap_or(":created_at:")))
    }
}

impl Submitter {
    fn person(&self) -> Option<Person> {
        let [name, id, email] = [&self.name, &self.sid, &self.email]
            .map(|text| printable(text.as_deref().unwrap_or_default().trim()));
        let name = [&name, &email, &id].into_iter().find(|text| !text.is_empty())?.clone();
        Some(Person { name, id, email, ..Person::default() })
    }
}

/// A plain map would keep the later of two records for one folder, and lose a student in silence.
struct RecordsByFolder;

impl<'de> Visitor<'de> for RecordsByFolder {
    type Value = BTreeMap<String, Record>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key for each submission")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut records = BTreeMap::new();
        while let Some((folder, record)) = access.next_entry::<String, Record>()? {
            if records.insert(printable(&folder), record).is_some() {
                return Err(de::Error::custom(format!("`{folder}` is listed twice")));
            }
        }
        Ok(records)
    }
}
