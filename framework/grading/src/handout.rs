//! A lab as students get it: one folder, with its plug-in built, and with nothing that gives it away.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_yaml::Value;
use vklab_files::FileError;
use vklab_lab::effects::EFFECTS;
use vklab_lab::{Error, Lab, LabFile, MANIFEST, QUICK, Result, Secrecy};
use vklab_runner::run::EXPECTED;
use vklab_runner::trial::GradingContext;
use vklab_worker::Progress;

pub use crate::disk::Files;
use crate::key::AnswerKey;
use crate::sources::{self, Sources};
use crate::{disk, golden, leaks, starter};

/// Who gets a copy of a lab, which decides what the copy leaves out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// The copy has starters in place of solutions, and no hidden case.
    Students,
    /// The copy keeps everything, and can be graded and handed out.
    Staff,
    /// The copy has no solution, but keeps the hidden cases. It needs no goldens.
    Autograder,
}

/// Writes a course of these labs into a folder that has none of them yet. Gives each lab's folder.
pub fn write(labs: &[Lab], out: &Path, progress: &dyn Progress) -> Result<Vec<PathBuf>> {
    let folders =
        Vec::from_iter(labs.iter().map(|lab| out.join("experiments").join(&lab.manifest.name)));
    let mut all = Vec::new();
    for (lab, folder) in labs.iter().zip(&folders) {
        let files = files(lab, Audience::Students, progress)?;
        // Writing the same lab again changes nothing, so each week's labs can be added to one folder.
        let is_same = files
            .iter()
            .all(|(name, bytes)| disk::read(&folder.join(name)).is_ok_and(|old| old == *bytes));
        if folder.exists() && !is_same {
            let why = "this has other contents already; move it away, or give another --out";
            return Err(FileError::new(folder, why).into());
        }
        all.push(files);
    }
    folders.iter().zip(&all).try_for_each(|(folder, files)| disk::write_all(folder, files))?;
    Ok(folders)
}

/// Gives the files of a copy of the lab, by their paths within its folder.
pub fn files(lab: &Lab, audience: Audience, progress: &dyn Progress) -> Result<Files> {
    if lab.manifest.handout {
        return Err(Error::Usage(format!("the lab `{}` is a hand-out already", lab.manifest.name)));
    }
    let hides_solution = audience != Audience::Staff;
    let starters = if hides_solution { starter::cut_files(lab, false)? } else { Files::new() };
    let mut copy = LabCopy { manifest: lab.document.tree().clone(), files: Files::new() };
    copy.add_sources(lab, hides_solution, &starters)?;
    copy.manifest["handout"] = hides_solution.into();
    if let Some(library) = vklab_runner::library(lab, &mut |text| progress.status(text))? {
        let name = vklab_system::library::file_name(&lab.manifest.name);
        let mut bytes = disk::read(&library)?;
        vklab_system::portable::bind_to_baseline(&mut bytes);
        copy.add(&["plugin"], &name, bytes);
    }
    if let Some(manual) = &lab.manifest.manual {
        copy.add(&["manual"], "manual.md", disk::read(&lab.folder.join(manual))?);
    }
    if lab.grading.is_some() {
        copy.add_grading(&GradingContext::new(lab, progress)?, audience)?;
    }

    // The manifest is written anew, so that no comment of the staff's comes along.
    let LabCopy { manifest, mut files } = copy;
    let text = serde_yaml::to_string(&manifest).map_err(|error| Error::Usage(error.to_string()))?;
    files.insert(MANIFEST.into(), text.into());
    if hides_solution {
        leaks::check(lab, &starters, &files)?;
    } else {
        for name in [format!("golden/{QUICK}.snap"), EFFECTS.into()] {
            files.extend(disk::read(&lab.folder.join(&name)).map(|bytes| (name, bytes)));
        }
    }
    Ok(files)
}

/// A copy of a lab that is being put together.
struct LabCopy {
    manifest: Value,
    files: Files,
}

impl LabCopy {
    /// Sets the manifest's value that these keys lead to. An included file has no keys, and sets none.
    fn set(&mut self, keys: &[impl AsRef<str>], value: Value) {
        if !keys.is_empty() {
            *keys.iter().fold(&mut self.manifest, |within, key| &mut within[key.as_ref()]) = value;
        }
    }

    /// Adds a file, and makes the manifest name it.
    fn add(&mut self, keys: &[impl AsRef<str>], name: &str, bytes: Vec<u8>) {
        self.set(keys, name.into());
        self.files.insert(name.into(), bytes);
    }

    /// Adds the shaders, plans and data.
    fn add_sources(&mut self, lab: &Lab, hides_solution: bool, starters: &Files) -> Result<()> {
        let (secret, open): (Vec<LabFile>, Vec<LabFile>) =
            lab.files().into_iter().partition(|it| hides_solution && it.secrecy == Secrecy::Secret);
        let includes = Vec::from_iter(
            lab.manifest.include.iter().flat_map(|folder| lab.folder.join(folder).canonicalize()),
        );
        // Shaders include by relative paths, so the files keep their paths below the folder that has
        // them all.
        let mut folders = Vec::from_iter(open.iter().filter_map(|file| file.path.parent()));
        folders.extend(includes.iter().map(PathBuf::as_path));
        let root = common_ancestor(&folders);
        let path_in_copy = |path: &Path| {
            let below_root = root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path);
            Path::new("files").join(below_root).to_string_lossy().into_owned()
        };
        for file in &open {
            let name = file.path.file_name().and_then(|name| name.to_str());
            let starter = name.and_then(|name| starters.get(name));
            let bytes = match starter.filter(|_| file.secrecy == Secrecy::Solution) {
                Some(starter) => starter.clone(),
                None => disk::read(&file.path)?,
            };
            self.add(&file.keys, &path_in_copy(&file.path), bytes);
        }
        for file in &secret {
            self.set(&file.keys, Value::Null);
        }
        let has_files = |folder: &&PathBuf| open.iter().any(|file| file.path.starts_with(folder));
        let includes = includes.iter().filter(has_files);
        self.manifest["include"] = includes.map(|folder| path_in_copy(folder)).collect();
        Ok(())
    }

    /// Adds the GPU's profile, the goldens, and the outputs of a plan's reference.
    fn add_grading(&mut self, context: &GradingContext, audience: Audience) -> Result<()> {
        let mut gpu = context.grading.gpu.as_str();
        let profile_file = context.lab.folder.join(gpu);
        if profile_file.is_file() {
            gpu = "gpu.yaml";
            self.add(&["grading", "gpu"], gpu, disk::read(&profile_file)?);
        }
        if audience == Audience::Autograder {
            return Ok(());
        }
        let expected = disk::temporary()?;
        let key = AnswerKey::make(context, None, expected.path())?;
        let golden = golden::current(context, &key)?;
        let gpu_line = |name: &str| {
            serde_yaml::to_string(&BTreeMap::from([("gpu", name)])).expect("any text is YAML")
        };
        let text = String::from_utf8_lossy(&disk::read(&golden.path)?)
            .replace(&gpu_line(&context.grading.gpu), &gpu_line(gpu));
        self.files.insert(format!("golden/{}.snap", golden::GRADING), text.into());
        let sources =
            Sources::for_copy(context, &key, expected.path(), audience == Audience::Students)?;
        self.files.extend(sources.map(|bytes| (sources::FILE.into(), bytes)));
        if audience == Audience::Students {
            for (name, bytes) in disk::read_all(expected.path())? {
                self.files.insert(format!("{EXPECTED}/{name}"), bytes);
            }
            self.withhold_hidden_cases(context);
        }
        Ok(())
    }

    fn withhold_hidden_cases(&mut self, context: &GradingContext) {
        let hidden = context.grading.cases.iter().filter(|case| case.is_hidden);
        let hidden = Vec::from_iter(hidden.map(|case| Value::from(case.name.as_str())));
        let grading = &mut self.manifest["grading"];
        grading.as_mapping_mut().expect("`grading` was read as a map").shift_remove("hidden");
        grading["withheld"] = hidden.len().into();
        for criterion in grading["rubric"].as_sequence_mut().expect("`rubric` was read as a list") {
            if let Some(cases) = criterion.get_mut("cases").and_then(Value::as_sequence_mut) {
                cases.retain(|name| !hidden.contains(name));
            }
        }
    }
}

fn common_ancestor<'p>(folders: &[&'p Path]) -> Option<&'p Path> {
    folders.first()?.ancestors().find(|root| folders.iter().all(|folder| folder.starts_with(root)))
}
