//! The secret seed of a folder of grades.

use std::path::PathBuf;

use vklab_files::{FileError, write_privately};
use vklab_grading::disk;
use vklab_lab::{Error, Result};

use super::folder::GradesFolder;
use super::paths;

/// The seed from which a folder's hidden inputs are made.
pub(super) struct Seed {
    pub value: u64,
    /// This is where the seed belongs, if it is not there yet.
    unwritten: Option<PathBuf>,
}

/// Makes a random seed that fits a JSON number in every language.
pub(crate) fn secret_seed() -> Result<u64> {
    getrandom::u64()
        .map(|seed| seed >> 11)
        .map_err(|error| Error::Machine(format!("the system gives no random seed: {error}")))
}

impl Seed {
    /// A seed whose file is gone or empty is the one `recorded` with the grades. The one `given` on
    /// the command line must agree with the folder's, or the grades so far would lose their seed.
    pub fn choose(
        folder: &GradesFolder,
        recorded: Option<u64>,
        given: Option<u64>,
    ) -> Result<Self> {
        let path = folder.root.join(paths::SEED);
        let text = vklab_files::decode(&disk::read_if_there(&path)?.unwrap_or_default());
        // A power cut can leave a file of the right length that holds only zero bytes.
        let stored = match text.trim_matches(|c: char| c.is_whitespace() || c == '\0') {
            "" => None,
            digits => Some(digits.parse().map_err(|_| {
                let why = "expected the secret seed, a whole number; delete this file to get \
                           back the seed that grades.json records";
                FileError::new(&path, why)
            })?),
        };
        let value = stored.or(recorded).or(given).map_or_else(secret_seed, Ok)?;
        if given.is_some_and(|given| given != value) {
            let why = "--seed differs from the one that these grades have; give another --out";
            return Err(FileError::new(&path, why).into());
        }
        Ok(Self { value, unwritten: stored.is_none().then_some(path) })
    }

    /// Writes the seed if the folder lacks it, with a `.gitignore` that keeps it out of a repository.
    pub fn write(&self) -> Result<()> {
        let Some(path) = &self.unwritten else { return Ok(()) };
        let ignored = path.with_file_name(".gitignore");
        if !ignored.exists() {
            disk::write(&ignored, "*\n")?;
        }
        write_privately(path, format!("{}\n", self.value).as_bytes()).map_err(disk::unwritable)
    }
}
