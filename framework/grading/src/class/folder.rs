//! The folder of a class's grades, and what lies where in it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use vklab_files::{FileError, read_text};
use vklab_runner::lab::Lab;
use vklab_runner::trial::Stand;
use vklab_runner::{Error, Result};

use crate::disk::{self, Files};
use crate::evidence::{Examiner, Extras, Hashes};
use crate::key::Key;

pub(super) struct Folder {
    pub root: PathBuf,
    /// Held while one grading writes.
    _lock: Option<File>,
}

/// It fits a JSON number in every language.
pub(crate) fn secret_seed() -> Result<u64> {
    getrandom::u64()
        .map(|seed| seed >> 11)
        .map_err(|error| Error::Machine(format!("the system gives no random seed: {error}")))
}

fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or(path.into());
    let real = |part: &Path| Some(part.canonicalize().ok()?.join(whole.strip_prefix(part).ok()?));
    whole.ancestors().find_map(real).unwrap_or(whole.clone()).components().collect()
}

impl Folder {
    pub fn open(lab: &Lab, out: &Path, submissions: &Path) -> Result<Self> {
        let root = absolute(out);
        let public = lab.manifest.include.iter().map(|folder| lab.folder.join(folder));
        for (other, what) in public
            .chain([lab.folder.clone()])
            .map(|it| (it, "the lab"))
            .chain([(submissions.into(), "the submissions")])
        {
            if root.starts_with(absolute(&other)) {
                return Err(FileError::new(out, format!("--out holds the secret seed and every grade, so it cannot lie within {what}")).into());
            }
        }
        if root.is_file() {
            return Err(FileError::new(out, "--out needs a folder, and this is a file").into());
        }
        let unusable =
            |error| Error::Usage(FileError::io(out, "use it for --out", &error).to_string());
        root.parent().map(fs::create_dir_all).transpose().map_err(unusable)?;
        vklab_system::files::make_private_folder(&root).map_err(unusable)?;
        let folder = Self::at(&root);
        let is_ours = root.join("seed").exists();
        if let Some(name) =
            ["grades.csv", "feedback"].into_iter().find(|name| !is_ours && root.join(name).exists())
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

    /// For a reader, or for a task of a grading that holds the lock.
    pub fn at(root: &Path) -> Self {
        Self { root: absolute(root), _lock: None }
    }

    pub fn warning(&self, lab: &Lab) -> Option<String> {
        let course =
            lab.folder.parent().filter(|parent| parent.ends_with("experiments"))?.parent()?;
        let text = "the grades and the secret seed lie within the course's folder; keep them out of what you share";
        self.root.starts_with(absolute(course)).then(|| text.into())
    }

    /// Made once. `given` must agree with one that is there, or the grades so far would lose their seed.
    pub fn seed(&self, given: Option<u64>) -> Result<u64> {
        let path = self.root.join("seed");
        if !path.exists() {
            let seed = given.map_or_else(secret_seed, Ok)?;
            let file = vklab_system::files::create_private(&path);
            file.and_then(|mut file| writeln!(file, "{seed}"))
                .map_err(|error| FileError::io(&path, "write it", &error))?;
            if !self.root.join(".gitignore").exists() {
                disk::write(&self.root.join(".gitignore"), "*\n")?;
            }
        }
        let kept = read_text(&path, 100)?
            .trim()
            .parse()
            .map_err(|_| FileError::new(&path, "expected the secret seed, a whole number"))?;
        match given.filter(|&given| given != kept) {
            Some(_) => Err(FileError::new(
                &path,
                "--seed differs from the one that these grades have; give another --out",
            )
            .into()),
            None => Ok(kept),
        }
    }

    /// Gives the files' hash, under which they are kept.
    pub fn stage(&self, files: &Files) -> Result<String> {
        let hash = disk::hash_files(files);
        disk::write_all(&self.submission(&hash), files).map(|()| hash)
    }

    pub fn submission(&self, hash: &str) -> PathBuf {
        self.root.join("submissions").join(hash)
    }

    pub fn overrides(&self) -> PathBuf {
        self.root.join("overrides.yaml")
    }

    /// What can be made again.
    pub fn work(&self) -> PathBuf {
        self.root.join("work")
    }

    pub fn runs(&self, hash: &str) -> PathBuf {
        self.work().join(format!("runs/{hash}.json"))
    }

    /// One whose runs are kept here.
    pub fn examiner<'a>(
        &self,
        stand: &'a Stand,
        key: &'a Key,
        extras: Extras,
    ) -> Result<Examiner<'a>> {
        Ok(Examiner { stand, key, expected: self.expected(), extras, hashes: Hashes::of(stand)? })
    }

    pub fn expected(&self) -> PathBuf {
        self.work().join("expected")
    }
}
