//! Opening the folder of a class's grades.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use vklab_files::FileError;
use vklab_grading::disk;
use vklab_grading::grader::{Grader, VulkanChecks};
use vklab_grading::hashes::Hashes;
use vklab_grading::key::AnswerKey;
use vklab_lab::{Error, Lab, Result};
use vklab_runner::trial::GradingContext;

use super::paths;

/// The folder that `--out` names.
pub(super) struct GradesFolder {
    pub root: PathBuf,
    /// One grading holds this lock while it writes.
    _lock: Option<File>,
}

/// Makes a path absolute, and resolves the links in as much of it as exists.
pub(super) fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or(path.into());
    let real = |part: &Path| Some(part.canonicalize().ok()?.join(whole.strip_prefix(part).ok()?));
    whole.ancestors().find_map(real).unwrap_or(whole.clone()).components().collect()
}

impl GradesFolder {
    /// Makes or opens the folder for a grading, and locks it.
    pub fn open(lab: &Lab, out: &Path, submissions: Option<&Path>) -> Result<Self> {
        let root = absolute(out);
        let public = lab.manifest.include.iter().map(|folder| lab.folder.join(folder));
        let refuse_within = |other: &Path, what: &str| {
            let why = format!(
                "--out holds the secret seed and every grade, so it cannot lie within {what}"
            );
            if root.starts_with(absolute(other)) { Err(FileError::new(out, why)) } else { Ok(()) }
        };
        for shared in public.chain([lab.folder.clone()]) {
            refuse_within(&shared, "the lab")?;
        }
        if let Some(submissions) = submissions {
            refuse_within(submissions, "the submissions")?;
        }
        if root.is_file() {
            return Err(FileError::new(out, "--out needs a folder, and this is a file").into());
        }
        let has_grades = root.join(paths::GRADES).exists();
        if submissions.is_none() && !has_grades {
            let why = "nothing has been graded into this folder yet; name the submissions";
            return Err(FileError::new(out, why).into());
        }
        let unusable =
            |error| Error::Usage(FileError::io(out, "use it for --out", &error).to_string());
        if let Some(parent) = root.parent() {
            fs::create_dir_all(parent).map_err(unusable)?;
        }
        vklab_system::files::make_private_folder(&root).map_err(unusable)?;
        let folder = Self::at(&root);
        let is_ours = has_grades || root.join(paths::SEED).exists();
        if let Some(name) = [paths::SCORES, "feedback"]
            .into_iter()
            .find(|name| !is_ours && root.join(name).exists())
        {
            return Err(FileError::new(
                &out.join(name),
                "vklab did not write this, and would replace it; give another --out",
            )
            .into());
        }
        disk::make_folder(&folder.work())?;
        let lock = File::create(folder.work().join("lock")).map_err(unusable)?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(FileError::new(out, "another `vklab grade` is writing here").into());
        }
        Ok(Self { root, _lock: Some(lock) })
    }

    /// Names a folder without locking it, for a reader or for a task of the grading that has the lock.
    pub fn at(root: &Path) -> Self {
        Self { root: absolute(root), _lock: None }
    }

    /// Warns if the folder lies where it could be shared with the course.
    pub fn warning(&self, lab: &Lab) -> Option<String> {
        let course =
            lab.folder.parent().filter(|parent| parent.ends_with("experiments"))?.parent()?;
        let text = "the grades and the secret seed lie within the course's folder; keep them out of what you share";
        self.root.starts_with(absolute(course)).then(|| text.into())
    }

    pub fn submission(&self, hash: &str) -> PathBuf {
        self.root.join(paths::submission(hash))
    }

    /// Gives the path of a YAML file that staff write, if it is there. One that was saved under
    /// nearly its name must not go unread.
    pub fn staff_file(&self, name: &str) -> std::result::Result<Option<PathBuf>, FileError> {
        let path = self.root.join(name);
        if path.exists() {
            return Ok(Some(path));
        }
        let is_misnamed = |entry: &fs::DirEntry| {
            let found = entry.file_name().to_string_lossy().to_lowercase();
            let found = found.trim_end_matches(".txt").replace(".yml", ".yaml");
            found == name || found.replace(".yaml", "s.yaml") == name
        };
        match fs::read_dir(&self.root).into_iter().flatten().flatten().find(is_misnamed) {
            Some(other) => Err(FileError::new(&other.path(), format!("rename this to `{name}`"))),
            None => Ok(None),
        }
    }

    /// Gives the folder for what can be made again.
    pub fn work(&self) -> PathBuf {
        self.root.join("work")
    }

    /// Gives the file that caches the runs of one submission.
    pub fn runs(&self, hash: &str) -> PathBuf {
        self.work().join(format!("runs/{hash}.json"))
    }

    /// Makes a grader that finds its expected outputs in this folder.
    pub fn grader<'a>(
        &self,
        context: &'a GradingContext,
        key: &'a AnswerKey,
        extras: VulkanChecks,
    ) -> Result<Grader<'a>> {
        Ok(Grader { context, key, expected: self.expected(), extras, hashes: Hashes::of(context)? })
    }

    pub fn expected(&self) -> PathBuf {
        self.work().join("expected")
    }
}
