//! A GPU's rules, from YAML. Each value comes with its source.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use vklab_files::yaml::{Document, Value};
use vklab_files::{FileError, unknown};

pub(crate) const WAVE_SIZES: [u32; 5] = [4, 8, 16, 32, 64];

macro_rules! shipped {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../profiles/", $name, ".yaml")))),*] };
}
const SHIPPED: [(&str, &str); 7] =
    shipped!("mi50" "polaris10" "rx7600" "radeon8060s" "b580" "h100" "rtx4090");

const KEYS: [&str; 10] = [
    "wave",
    "sector",
    "banks",
    "bank_groups",
    "shared_bytes",
    "compute_units",
    "integrated",
    "memory",
    "bar",
    "gtt",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    pub title: String,
    pub wave: u32,
    pub(crate) sector: u32,
    pub(crate) banks: u32,
    pub(crate) bank_groups: BankGroups,
    pub(crate) shared_bytes: u32,
    pub(crate) compute_units: u32,
    pub(crate) integrated: bool,
    pub(crate) memory: u64,
    pub(crate) bar: u64,
    pub(crate) gtt: u64,
    /// The keys whose values no source confirms.
    pub unconfirmed: Vec<String>,
}

/// Which lanes LDS serves together in a read of more than 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum BankGroups {
    #[default]
    Consecutive,
    Amd,
    Nvidia,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    title: Option<String>,
    /// A shipped profile that gives every value that this one does not.
    base: Option<String>,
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

    /// The same GPU with waves of another size.
    pub fn with_wave(&self, wave: u32) -> Self {
        Self { wave, ..self.clone() }
    }

    fn shipped(name: &str, number: ReadNumber) -> Result<Self, String> {
        let found = SHIPPED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (name, text) =
            found.ok_or_else(|| unknown("GPU profile", name, SHIPPED.map(|(name, _)| name)))?;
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
        let mut profile = Self { name: name.into(), title, ..base.unwrap_or_default() };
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
                .map_err(error)?;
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

    fn set(&mut self, key: &str, text: &str, number: ReadNumber) -> Result<(), String> {
        let within = |least: u64, most: u64| match number(text)? {
            value if (least..=most).contains(&value) => Ok(value),
            _ => Err(format!("`{key}` must be from {least} to {most}, not {text}")),
        };
        let power_of_two = |least, most| match within(least, most)? {
            value if value.is_power_of_two() => Ok(value as u32),
            _ => Err(format!("`{key}` must be a power of two, not {text}")),
        };
        match key {
            "wave" => self.wave = power_of_two(4, 64)?,
            "sector" => self.sector = power_of_two(16, 256)?,
            "banks" => self.banks = power_of_two(4, 64)?,
            "shared_bytes" => self.shared_bytes = within(1 << 10, 1 << 20)? as u32,
            "compute_units" => self.compute_units = within(1, 1 << 16)? as u32,
            "memory" => self.memory = within(1 << 20, 1 << 50)?,
            "bar" => self.bar = within(1 << 20, 1 << 50)?,
            "gtt" => self.gtt = within(1 << 20, 1 << 50)?,
            "integrated" => {
                self.integrated =
                    text.parse().map_err(|_| format!("`{text}` is neither true nor false"))?
            }
            "bank_groups" => {
                let choices = [
                    ("consecutive", BankGroups::Consecutive),
                    ("amd", BankGroups::Amd),
                    ("nvidia", BankGroups::Nvidia),
                ];
                let found = choices.iter().find(|(name, _)| *name == text);
                self.bank_groups =
                    found.ok_or_else(|| unknown("value", text, choices.map(|(name, _)| name)))?.1;
            }
            _ => return Err(unknown("profile key", key, KEYS)),
        }
        self.unconfirmed.retain(|other| other != key);
        Ok(())
    }
}
