//! `run --arrays`: a folder for each case, and its share of the limit on size.

use std::fs;
use std::path::Path;

use vklab_files::FileError;
use vklab_lab::Result;
use vklab_results::{ArrayRole, ParamValue, Params};
use vklab_worker::{ArrayFolder, plain_name};

const FOLDER: &str = "arrays";
const MAX_CASE_BYTES: u64 = 256 << 20;
const MAX_RUN_BYTES: u64 = 2 << 30;

/// Gives the folder of one of a run's cases. Its name has the case's number, from 1, and the
/// parameters in which the cases differ.
pub(super) fn of_case(out: &Path, cases: &[&Params], index: usize) -> ArrayFolder {
    let differs = |&(name, value): &(&String, &ParamValue)| {
        cases.iter().any(|it| it.get(name) != Some(value))
    };
    let params =
        cases[index].iter().filter(differs).map(|(name, value)| format!("-{name}={value}"));
    let digits = cases.len().to_string().len();
    let name = format!("{:0digits$}{}", index + 1, String::from_iter(params));
    ArrayFolder {
        out: out.into(),
        folder: format!("{FOLDER}/{}", plain_name(&name)),
        limit: MAX_CASE_BYTES.min(MAX_RUN_BYTES / cases.len() as u64),
    }
}

/// Removes the arrays of an earlier run, which could pass for this one's. Other files stay.
pub(super) fn clear(out: &Path) -> Result<()> {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let is_folder = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
    for folder in entries(&out.join(FOLDER)).filter(is_folder).map(|entry| entry.path()) {
        for path in entries(&folder).map(|entry| entry.path()) {
            let has_role = |role: ArrayRole| {
                path.to_string_lossy().ends_with(&format!(".{}.npy", role.name()))
            };
            if ArrayRole::ALL.into_iter().any(has_role) {
                fs::remove_file(&path)
                    .map_err(|error| FileError::io(&path, "remove it", &error))?;
            }
        }
        // This fails if the folder holds anything else.
        fs::remove_dir(&folder).ok();
    }
    Ok(())
}
