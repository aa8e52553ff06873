//! A lab as students get it: one folder, with its plug-in built, and with nothing that gives it away.

use std::path::{Path, PathBuf};

use serde_yaml::Value;
use vklab_files::FileError;
use vklab_lab::{Error, Lab, LabFile, MANIFEST, QUICK, Result, Secrecy};
use vklab_runner::run::EXPECTED;
use vklab_runner::trial::GradingContext;
use vklab_worker::Progress;

pub use crate::disk::Files;
use crate::key::AnswerKey;
use crate::{disk, golden, markers, student};

/// Text of fewer characters is too common to give anything away.
const TELLING: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Students,
    /// It keeps everything, and can be graded and handed out.
    Staff,
    /// It keeps the hidden cases, and has no need of a manual or of goldens.
    Autograder,
}

/// Writes a course of these labs into a folder that has none of them yet. Gives each lab's folder.
pub fn write(labs: &[Lab], out: &Path, progress: &dyn Progress) -> Result<Vec<PathBuf>> {
    let folders =
        Vec::from_iter(labs.iter().map(|lab| out.join("experiments").join(&lab.manifest.name)));
    let mut all = Vec::new();
    for (lab, folder) in labs.iter().zip(&folders) {
        let files = files(lab, Audience::Students, progress)?;
        // The same again changes nothing, so each week's labs can be added to one folder.
        let is_same = files
            .iter()
            .all(|(name, bytes)| disk::read(&folder.join(name)).is_ok_and(|old| old == *bytes));
        if folder.exists() && !is_same {
            return Err(FileError::new(
                folder,
                "this has other contents already; move it away, or give another --out",
            )
            .into());
        }
        all.push(files);
    }
    folders.iter().zip(&all).try_for_each(|(folder, files)| disk::write_all(folder, files))?;
    Ok(folders)
}

fn set(manifest: &mut Value, keys: &[String], value: Value) {
    *keys.iter().fold(manifest, |within, key| &mut within[key.as_str()]) = value;
}

/// By their paths within the lab's folder.
pub fn files(lab: &Lab, audience: Audience, progress: &dyn Progress) -> Result<Files> {
    if lab.manifest.handout {
        return Err(Error::Usage(format!("the lab `{}` is a hand-out already", lab.manifest.name)));
    }
    let (mut manifest, mut files) = (lab.document.tree().clone(), Files::new());
    let is_cut = audience != Audience::Staff;
    let starters = if is_cut { student::cut_files(lab, false)? } else { Files::new() };
    let (secret, open): (Vec<LabFile>, Vec<LabFile>) =
        lab.files().into_iter().partition(|file| is_cut && file.secrecy == Secrecy::Secret);
    let includes = Vec::from_iter(
        lab.manifest.include.iter().flat_map(|folder| lab.folder.join(folder).canonicalize()),
    );

    // Shaders include by relative paths, so the files keep their places below the folder that has them all.
    let paths = || {
        open.iter()
            .filter_map(|file| file.path.parent())
            .chain(includes.iter().map(PathBuf::as_path))
    };
    let root = paths().next().and_then(|first| {
        first.ancestors().find(|root| paths().all(|path| path.starts_with(root)))
    });
    let place = |path: &Path| {
        Path::new("files")
            .join(root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path))
            .to_string_lossy()
            .into_owned()
    };
    for file in &open {
        let starter = file
            .path
            .file_name()
            .and_then(|name| starters.get(name.to_str()?))
            .filter(|_| file.secrecy == Secrecy::Solution);
        files.insert(
            place(&file.path),
            starter.cloned().map_or_else(|| disk::read(&file.path), Ok)?,
        );
        if !file.keys.is_empty() {
            set(&mut manifest, &file.keys, place(&file.path).into());
        }
    }
    secret
        .iter()
        .filter(|file| !file.keys.is_empty())
        .for_each(|file| set(&mut manifest, &file.keys, Value::Null));
    let has_files = |folder: &&PathBuf| open.iter().any(|file| file.path.starts_with(folder));
    manifest["include"] = includes.iter().filter(has_files).map(|folder| place(folder)).collect();
    manifest["handout"] = is_cut.into();

    if let Some(library) = vklab_runner::library(lab, &mut |text| progress.status(text))? {
        let name = vklab_system::library::file_name(&lab.manifest.name);
        manifest["plugin"] = name.as_str().into();
        files.insert(name, disk::read(&library)?);
    }
    if let Some(manual) = &lab.manifest.manual {
        manifest["manual"] = "manual.md".into();
        files.insert("manual.md".into(), disk::read(&lab.folder.join(manual))?);
    }
    if lab.grading.is_some() {
        add_grading(&GradingContext::new(lab, progress)?, audience, &mut manifest, &mut files)?;
    }
    // Written anew, so that no comment of the staff's comes along.
    files.insert(
        MANIFEST.into(),
        serde_yaml::to_string(&manifest).map_err(|error| Error::Usage(error.to_string()))?.into(),
    );
    if is_cut {
        check_for_leaks(lab, &starters, &files)?;
    } else if let Ok(bytes) = disk::read(&golden::path(lab, QUICK)) {
        files.insert(format!("golden/{QUICK}.snap"), bytes);
    }
    Ok(files)
}

fn add_grading(
    context: &GradingContext,
    audience: Audience,
    manifest: &mut Value,
    files: &mut Files,
) -> Result<()> {
    let (lab, grading, scratch) = (context.lab, &mut manifest["grading"], disk::temporary()?);
    if lab.folder.join(&context.grading.gpu).is_file() {
        grading["gpu"] = "gpu.yaml".into();
        files.insert("gpu.yaml".into(), disk::read(&lab.folder.join(&context.grading.gpu))?);
    }
    if audience == Audience::Autograder {
        return Ok(());
    }
    let golden = golden::current(context, &AnswerKey::make(context, None, scratch.path())?)?;
    let gpu = |name: &str| {
        serde_yaml::to_string(&std::collections::BTreeMap::from([("gpu", name)]))
            .unwrap_or_default()
    };
    let text = String::from_utf8_lossy(&disk::read(&golden.path)?)
        .replace(&gpu(&context.grading.gpu), &gpu(grading["gpu"].as_str().unwrap_or_default()));
    files.insert(format!("golden/{}.snap", golden::GRADING), text.into());
    if audience == Audience::Staff {
        return Ok(());
    }
    files.extend(
        disk::read_all(scratch.path())?
            .into_iter()
            .map(|(name, bytes)| (format!("{EXPECTED}/{name}"), bytes)),
    );

    let hidden = Vec::from_iter(
        context
            .grading
            .cases
            .iter()
            .filter(|case| case.is_hidden)
            .map(|case| Value::from(case.name.as_str())),
    );
    grading.as_mapping_mut().map(|keys| keys.shift_remove("hidden"));
    grading["withheld"] = hidden.len().into();
    for cases in grading["rubric"]
        .as_sequence_mut()
        .into_iter()
        .flatten()
        .filter_map(|criterion| criterion.get_mut("cases")?.as_sequence_mut())
    {
        cases.retain(|name| !hidden.contains(name));
    }
    Ok(())
}

fn squeezed(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).split_whitespace().collect()
}

/// A manual may quote the solution, a plug-in may embed it, and so does SPIR-V with debug information.
fn check_for_leaks(lab: &Lab, starters: &Files, files: &Files) -> Result<()> {
    let (public, private): (Vec<LabFile>, Vec<LabFile>) =
        lab.files().into_iter().partition(|file| file.secrecy == Secrecy::Public);
    for file in public {
        let text = vklab_files::decode(&disk::read(&file.path)?);
        if let Some(index) = text.lines().position(|line| line.contains("BEGIN SOLUTION")) {
            let why = "this file is handed out whole, with its solution; mark it `student: true` in the manifest";
            return Err(FileError::new(&file.path, why).at(Some(index + 1)).into());
        }
    }
    let starters = String::from_iter(starters.values().map(|starter| squeezed(starter)));
    let open = Vec::from_iter(files.iter().map(|(name, bytes)| (name, squeezed(bytes))));
    for file in private {
        let secrets = match file.secrecy {
            Secrecy::Solution => {
                markers::read(&file.path)?.secrets.into_iter().map(String::into_bytes).collect()
            }
            _ => vec![disk::read(&file.path)?],
        };
        for secret in secrets
            .iter()
            .map(|secret| squeezed(secret))
            .filter(|it| it.len() >= TELLING && !starters.contains(it))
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
