//! `written.json`: what vklab wrote into the folder, so that it can tell its own files from a person's.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use vklab_files::FileError;
use vklab_grading::disk::{self, Files};
use vklab_lab::Result;

use super::attachments::{self, HashedAttachments};
use super::folder::GradesFolder;
use super::{history, paths};

/// The hash of each file's contents, by its path.
type Hashes = BTreeMap<String, String>;

/// The files that vklab wrote. All paths begin at the folder of grades.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct WrittenFiles {
    /// Each file has the hash of what vklab wrote. It has two while it is being replaced, and none
    /// if its contents are not known.
    pub files: BTreeMap<String, Vec<String>>,
    /// A grading that has not ended kept the earlier one here.
    unfinished: Option<String>,
    /// The user has not been told of these edits yet. They outlast a grading that is killed.
    untold: Vec<Edited>,
}

/// A file that vklab replaced or removed, and that a person had changed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edited {
    pub file: String,
    /// This folder of the history has it.
    pub kept_in: String,
    /// This is false if nothing records what vklab wrote there.
    pub is_certain: bool,
}

/// What a grading does to the folder. Any other file that vklab wrote there is removed.
pub(super) struct Update {
    pub files: Files,
    /// These are the attachments of this download, by their students' keys.
    pub attached: BTreeMap<String, HashedAttachments>,
    /// These files stay as they are.
    pub left: Vec<String>,
    /// The sheet of marks is the staff's, so a change to it is not an edit of vklab's file.
    pub marks: Option<Vec<u8>>,
    /// The earlier grading is kept if this holds, and also if one of its files was edited.
    pub changes_grades: bool,
}

/// What a grading moved into the history.
pub(super) struct Preserved {
    /// This folder of the history has the earlier grading.
    pub earlier: Option<PathBuf>,
    pub edited: Vec<Edited>,
}

impl WrittenFiles {
    /// A damaged record counts as none, since the files can be compared without it.
    pub fn read(folder: &GradesFolder) -> Option<Self> {
        disk::read_json(&folder.root.join(paths::WRITTEN)).ok()
    }

    fn save(&self, folder: &GradesFolder) -> Result<()> {
        disk::write(&folder.root.join(paths::WRITTEN), disk::json(self))
    }

    /// Keeps files that a person changed in a folder of the history of their own.
    pub fn keep_edited(&mut self, folder: &GradesFolder, files: &[String]) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let kept_in = history::keep(folder, files)?;
        self.untold.extend(files.iter().map(|file| Edited {
            file: file.clone(),
            kept_in: kept_in.clone(),
            is_certain: true,
        }));
        self.save(folder)
    }

    /// Writes and removes the files. This can be cut short at any point: the history comes first, then
    /// the record of both versions of each file, and `grades.json` last,
    /// so that the next grading is compared with the same one again.
    pub fn apply(mut self, folder: &GradesFolder, update: &Update) -> Result<Preserved> {
        let mut new = Hashes::from_iter(
            update.files.iter().map(|(name, bytes)| (name.clone(), disk::hash(bytes))),
        );
        new.extend(update.attached.iter().flat_map(|(key, attached)| attached.hashes(key)));
        let is_stale = |name: &&String| !new.contains_key(*name) && !update.left.contains(name);
        let stale = Vec::from_iter(self.files.keys().filter(is_stale).cloned());
        let mut found = Hashes::new();
        for name in new.keys().chain(&stale) {
            if let Some(hash) = hash_of(folder, name)? {
                found.insert(name.clone(), hash);
            }
        }
        self.keep_earlier(folder, update, &found, &new)?;

        for (name, hash) in &new {
            self.files.entry(name.clone()).or_default().push(hash.clone());
        }
        self.save(folder)?;
        stale.iter().try_for_each(|name| remove(folder, name))?;
        for (key, attached) in &update.attached {
            if attached.hashes(key).iter().any(|(name, hash)| found.get(name) != Some(hash)) {
                disk::write_all(&folder.root, &attached.read(key)?)?;
            }
        }
        if let Some(sheet) = &update.marks {
            disk::write(&folder.root.join(paths::MARKS), sheet)?;
        }
        let mut files = Vec::from_iter(&update.files);
        files.sort_by_key(|(name, _)| *name == paths::GRADES);
        files.iter().try_for_each(|(name, bytes)| disk::write(&folder.root.join(name), bytes))?;

        let Self { mut files, unfinished, untold } = self;
        files.retain(|name, _| update.left.contains(name));
        files.extend(new.into_iter().map(|(name, hash)| (name, vec![hash])));
        Self { files, ..Self::default() }.save(folder)?;
        Ok(Preserved { earlier: unfinished.map(|kept| folder.root.join(kept)), edited: untold })
    }

    /// Copies the earlier grading into the history, if the update would lose anything of it. `found`
    /// is what the folder holds, and `new` what it will hold.
    fn keep_earlier(
        &mut self,
        folder: &GradesFolder,
        update: &Update,
        found: &Hashes,
        new: &Hashes,
    ) -> Result<()> {
        // A grading that was cut short may have kept a file already.
        let is_unkept = |name: &str| -> Result<bool> {
            let kept =
                self.unfinished.as_ref().map(|kept| hash_of(folder, &format!("{kept}/{name}")));
            let kept = kept.transpose()?.flatten();
            Ok(hash_of(folder, name)?.is_some_and(|hash| Some(hash) != kept))
        };
        let mut replaced = Vec::new();
        let mut edited = Vec::new();
        // A gradebook that is filled in from itself keeps an edit, but the next export would not.
        let changes = |(name, hash): &(&String, &String)| {
            new.get(*name) != Some(hash) || *name == paths::GRADEBOOK
        };
        for (name, hash) in found.iter().filter(changes) {
            replaced.push(name.clone());
            let ours = self.files.get(name);
            if !ours.is_some_and(|ours| ours.contains(hash)) && is_unkept(name)? {
                edited.push((name.clone(), ours.is_none_or(|ours| !ours.is_empty())));
            }
        }
        let replaces_marks = update.marks.is_some() && is_unkept(paths::MARKS)?;
        let replaces_grades = update.changes_grades && is_unkept(paths::GRADES)?;
        let replaces_attachment = replaced.iter().any(|name| attachments::is_attachment(name));
        if edited.is_empty() && !replaces_marks && !replaces_grades && !replaces_attachment {
            return Ok(());
        }

        // Attachments can be large, so only those that go away are copied.
        let grading = self.files.keys().filter(|name| !attachments::is_attachment(name)).cloned();
        let sheet = replaces_marks.then(|| paths::MARKS.into());
        let kept_in = history::keep(folder, &Vec::from_iter(grading.chain(replaced).chain(sheet)))?;
        self.untold.extend(edited.into_iter().map(|(file, is_certain)| Edited {
            file,
            kept_in: kept_in.clone(),
            is_certain,
        }));
        self.unfinished = Some(kept_in);
        Ok(())
    }
}

fn hash_of(folder: &GradesFolder, name: &str) -> Result<Option<String>> {
    Ok(disk::read_if_there(&folder.root.join(name))?.map(|bytes| disk::hash(&bytes)))
}

/// Removes a file, and the folders that this leaves empty.
fn remove(folder: &GradesFolder, name: &str) -> Result<()> {
    let path = folder.root.join(name);
    if path.is_file() {
        fs::remove_file(&path)
            .map_err(|error| disk::unwritable(FileError::io(&path, "remove it", &error)))?;
    }
    for parent in path.ancestors().skip(1).take_while(|parent| *parent != folder.root) {
        // This fails, as it should, on a folder that holds anything.
        fs::remove_dir(parent).ok();
    }
    Ok(())
}
