//! The folder in which a case saves its arrays, and the names of its files.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use vklab_files::FileError;
use vklab_lab::data::Array;
use vklab_results::{ArrayRole, Case, SavedArray};

const MAX_NAME_CHARACTERS: usize = 100;

/// Where one case saves its arrays, and how much.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ArrayFolder {
    /// This is the folder of the run's result.
    pub out: PathBuf,
    /// This is the case's own folder, within `out`.
    pub folder: String,
    /// All of the case's arrays together may have so many bytes.
    pub limit: u64,
}

/// Makes any text into a part of a file's name, which can name no other folder and is no option.
pub fn plain_name(text: &str) -> String {
    let plain = |it: char| if it.is_ascii_alphanumeric() || "=-".contains(it) { it } else { '_' };
    text.trim_start_matches('-').chars().take(MAX_NAME_CHARACTERS).map(plain).collect()
}

impl ArrayFolder {
    /// Writes an array under a name that the case has not used yet, and lists it there.
    pub fn save(
        &self,
        case: &mut Case,
        name: &str,
        role: ArrayRole,
        array: &Array,
    ) -> Result<(), FileError> {
        let stem = Some(plain_name(name)).filter(|stem| !stem.is_empty()).unwrap_or("_".into());
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let stems = std::iter::once(stem.clone()).chain(numbered);
        let file = stems
            .map(|stem| format!("{}/{stem}.{}.npy", self.folder, role.name()))
            .find(|file| case.arrays.iter().all(|saved| !saved.file.eq_ignore_ascii_case(file)))
            .expect("the numbers do not end");
        let folder = self.out.join(&self.folder);
        std::fs::create_dir_all(&folder)
            .map_err(|error| FileError::io(&folder, "make it", &error))?;
        array.save(&self.out.join(&file))?;
        case.arrays.push(SavedArray { name: name.into(), role, file });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_its_folder() {
        assert_eq!(plain_name("../../a b\n"), "______a_b_");
        assert_eq!(plain_name("--/x"), "_x");
        assert_eq!(plain_name(&"é".repeat(999)).len(), MAX_NAME_CHARACTERS);
    }
}
