//! Profiles as YAML, in which each value comes with its source.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use vklab_files::yaml::{Document, Value};
use vklab_files::{FileError, unknown};

use super::Profile;
use super::keys::KEYS;

macro_rules! shipped {
    ($($name:literal)*) => {
        pub const SHIPPED_NAMES: [&str; 7] = [$($name),*];
        const SHIPPED: [(&str, &str); 7] =
            [$(($name, include_str!(concat!("../../profiles/", $name, ".yaml")))),*];
    };
}
shipped!("mi50" "polaris10" "rx7600" "radeon8060s" "b580" "h100" "rtx4090");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    title: Option<String>,
    /// A shipped profile that gives every value that this one does not.
    base: Option<String>,
    #[serde(default)]
    names: Vec<String>,
    radv_family: Option<String>,
    values: BTreeMap<String, Value>,
}

/// Reads a number with its unit. The runner's reader is passed in, so that all files agree.
pub type ReadNumber = fn(&str) -> Result<u64, String>;

impl Profile {
    /// `text` is a shipped name or a YAML file, then any number of `:key=value`.
    pub fn find(text: &str, number: ReadNumber) -> Result<Self, String> {
        let parts: Vec<_> = text.split(':').collect();
        let named = parts.iter().rposition(|part| !part.contains('=')).map_or(1, |last| last + 1);
        let (name, overrides) = (parts[..named].join(":"), &parts[named..]);
        let path = Path::new(&name);
        let mut profile = match Self::shipped(&name, number) {
            Err(_) if path.is_file() || name.contains(['/', '.']) => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                Document::load(path)
                    .and_then(|document| Self::read(&stem, &document, number))
                    .map_err(|error| error.to_string())?
            }
            shipped => shipped?,
        };
        for (key, value) in overrides.iter().filter_map(|setting| setting.split_once('=')) {
            profile.set(key, value, number)?;
            profile.name += &format!(":{key}={value}");
        }
        Ok(profile)
    }

    fn shipped(name: &str, number: ReadNumber) -> Result<Self, String> {
        let found = SHIPPED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (name, text) = found.ok_or_else(|| unknown("GPU profile", name, SHIPPED_NAMES))?;
        Document::from_text(Path::new(name), text)
            .and_then(|document| Self::read(name, &document, number))
            .map_err(|error| error.to_string())
    }

    fn read(name: &str, document: &Document, number: ReadNumber) -> Result<Self, FileError> {
        let file: File = document.parse()?;
        if file.format != 1 {
            return Err(document.error(&["format"], "this vklab reads format 1"));
        }
        let base = file
            .base
            .as_ref()
            .map(|base| Self::shipped(base, number))
            .transpose()
            .map_err(|why| document.error(&["base"], &why))?;
        let title = file.title.unwrap_or(name.into());
        let base = base.unwrap_or_default();
        let radv_family = file.radv_family.or(base.radv_family.clone());
        let mut profile = Self { name: name.into(), title, names: file.names, radv_family, ..base };
        for (key, entry) in &file.values {
            let error = |why: String| document.error(&["values", key], &why);
            let mut extra = entry
                .as_mapping()
                .into_iter()
                .flat_map(|entry| entry.keys())
                .map(|key| key.as_str().unwrap_or_default());
            if let Some(extra) = extra.find(|key| !["value", "source", "unconfirmed"].contains(key))
            {
                return Err(error(unknown("key", extra, ["value", "source", "unconfirmed"])));
            }
            let value = vklab_files::yaml::scalar_text(entry.get("value").unwrap_or(entry))
                .map_err(|why| error(why.to_string()))?;
            profile.set(key, &value, number).map_err(error)?;
            profile.unconfirmed.extend(
                (entry.get("unconfirmed") == Some(&Value::Bool(true))).then(|| key.clone()),
            );
        }
        match KEYS.iter().find(|key| file.base.is_none() && !file.values.contains_key(**key)) {
            Some(key) => Err(document.error(
                &["values"],
                &format!("missing key `{key}`; give it, or name a shipped profile as `base`"),
            )),
            None => Ok(profile),
        }
    }
}
