//! Proving that a hand-out holds no solution.

use vklab_files::FileError;
use vklab_lab::{Lab, LabFile, Result, Secrecy};

use crate::disk::{self, Files};
use crate::markers;

/// Text of fewer characters is too common to give anything away.
const SHORTEST_SECRET: usize = 60;

fn without_spaces(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).split_whitespace().collect()
}

/// Searches a hand-out's `files` for the text of each secret. A manual may quote the solution, a plug-in may embed it,
/// and so does SPIR-V with debug information.
pub(crate) fn check(lab: &Lab, starters: &Files, files: &Files) -> Result<()> {
    let (public, private): (Vec<LabFile>, Vec<LabFile>) =
        lab.files().into_iter().partition(|file| file.secrecy == Secrecy::Public);
    for file in public {
        let text = vklab_files::decode(&disk::read(&file.path)?);
        if let Some(index) = text.lines().position(|line| line.contains("BEGIN SOLUTION")) {
            let why = "this file is handed out whole, with its solution; mark it `student: true` in the manifest";
            return Err(FileError::new(&file.path, why).at(Some(index + 1)).into());
        }
    }
    let starters = String::from_iter(starters.values().map(|starter| without_spaces(starter)));
    let open = Vec::from_iter(files.iter().map(|(name, bytes)| (name, without_spaces(bytes))));
    for file in private {
        let secrets = match file.secrecy {
            Secrecy::Solution => {
                markers::read(&file.path)?.secrets.into_iter().map(String::into_bytes).collect()
            }
            _ => vec![disk::read(&file.path)?],
        };
        for secret in secrets
            .iter()
            .map(|secret| without_spaces(secret))
            .filter(|it| it.len() >= SHORTEST_SECRET && !starters.contains(it))
        {
            if let Some((name, _)) = open.iter().find(|(_, text)| text.contains(&secret)) {
                let why = format!(
                    "the hand-out's `{name}` would give this away; take it out there, or mark that shader `secret: true`"
                );
                return Err(FileError::new(&file.path, why).into());
            }
        }
    }
    Ok(())
}
