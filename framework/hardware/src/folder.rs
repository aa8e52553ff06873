//! The folder to attach to a bug report.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;
use vklab_device::DeviceInfo;
use vklab_files::{FileError, write_atomically};
use vklab_lab::{Error, Result};
use vklab_results::Run;
use vklab_runner::doctor::Diagnosis;

use crate::outcome::Outcome;
use crate::{page, privacy, summary};

const USUAL_NAME: &str = "vklab-hardware";
const RESULTS: &str = "results";

/// Writes each file in one step, and without what would identify the user.
pub(crate) struct Folder {
    pub path: PathBuf,
    devices: Vec<DeviceInfo>,
}

impl Folder {
    /// The folder must be new or empty, so that nothing else is attached along with it.
    pub fn create(asked: Option<&Path>, devices: &[DeviceInfo]) -> Result<Self> {
        let numbered = (2..).map(|number| PathBuf::from(format!("{USUAL_NAME}-{number}")));
        let mut free = [USUAL_NAME.into()].into_iter().chain(numbered).filter(|it| !it.exists());
        let path =
            asked.map(PathBuf::from).or_else(|| free.next()).expect("the numbers do not end");
        if fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(FileError::new(&path, "--out needs a new or an empty folder").into());
        }
        fs::create_dir_all(path.join(RESULTS)).map_err(|error| {
            FileError::io(&path, "make the folder; name another with --out", &error)
        })?;
        Ok(Self { path, devices: devices.into() })
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let text = privacy::conceal(text, &self.devices);
        write_atomically(&self.path.join(name), text.as_bytes())
            .map_err(|error| Error::Machine(error.to_string()))
    }

    fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(value)
            .map_err(|error| Error::Machine(format!("cannot write {name}: {error}")))?;
        self.write(name, &(json + "\n"))
    }

    pub fn write_machine(&self, diagnoses: &[Diagnosis]) -> Result<()> {
        self.write_json("devices.json", &json!({"devices": self.devices}))?;
        self.write("devices.txt", &vklab_report::devices(&self.devices))?;
        self.write_json("doctor.json", &json!({"checks": diagnoses}))
    }

    pub fn write_result(&self, run: &Run) -> Result<()> {
        self.write_json(&format!("{RESULTS}/{}.json", run.experiment), run)
    }

    pub fn write_outcome(&self, outcome: &Outcome, runs: &[&Run]) -> Result<()> {
        let text = summary::summary(outcome) + &summary::listing(outcome);
        self.write("summary.txt", &vklab_report::printable(&text))?;
        self.write("report.html", &page::page(outcome, runs))?;
        self.write_json("checks.json", outcome)
    }
}
