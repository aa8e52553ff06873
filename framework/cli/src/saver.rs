//! Saving a run in the folder of `--out`, while it goes on and when it has ended.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use vklab_files::{FileError, write_atomically};
use vklab_lab::{Error, Result};
use vklab_report::Named;
use vklab_results::{FILE_NAME, Run};

/// Up to this many cases, every one is saved as it ends.
const SHORT_RESULT: usize = 100;

/// Writes a run's JSON, CSV and report into one folder.
pub struct ResultSaver {
    folder: PathBuf,
    /// The next save of a long, unfinished run is due at this time.
    due: Cell<Instant>,
}

impl ResultSaver {
    /// Fails now, and not after the run, if the folder cannot be written.
    pub fn new(folder: PathBuf) -> Result<Self> {
        if folder.is_file() {
            return Err(FileError::new(&folder, "--out needs a folder, and this is a file").into());
        }
        let usable = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        usable.map_err(|error| FileError::io(&folder, "use it for --out", &error))?;
        Ok(Self { folder, due: Cell::new(Instant::now()) })
    }

    /// Saves the results for the last time, and the report beside them.
    pub fn finish(&self, run: &Run) -> Result<()> {
        self.save(run)?;
        if !run.cases.is_empty() {
            let page = vklab_report::report(&[Named { name: FILE_NAME, run }]).html();
            write_atomically(&self.folder.join("report.html"), page.as_bytes())?;
        }
        Ok(())
    }

    /// A run with no finished case does not replace an earlier result.
    fn save(&self, run: &Run) -> Result<()> {
        if run.cases.is_empty() {
            return Ok(());
        }
        let unwritable = |error: &dyn std::error::Error| {
            Error::Machine(format!("cannot write the results: {error}"))
        };
        let json = serde_json::to_string_pretty(run).map_err(|error| unwritable(&error))? + "\n";
        write_atomically(&self.folder.join(FILE_NAME), json.as_bytes())?;
        Ok(write_atomically(
            &self.folder.join("result.csv"),
            &vklab_report::csv(run).map_err(|error| unwritable(&error))?,
        )?)
    }

    /// Saves between cases, so that even a killed run leaves results. A long result is saved less
    /// often, to take at most a twentieth of the run's time.
    pub fn checkpoint(&self, run: &Run) {
        let started = Instant::now();
        if run.cases.len() <= SHORT_RESULT || started >= self.due.get() {
            if let Err(error) = self.save(run) {
                tracing::warn!("{error}");
            }
            self.due.set(started + (started.elapsed() * 20).min(Duration::from_secs(10)));
        }
    }
}
