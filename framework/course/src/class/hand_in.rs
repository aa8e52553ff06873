//! What a student handed in, and whether one hand-in is older than another.

use std::path::{Path, PathBuf};

use jiff::fmt::temporal::Pieces;
use serde::{Deserialize, Serialize};
use vklab_grading::disk;
use vklab_roster::{CourseSystem, Student, Submitted};

use super::attachments::HashedAttachments;

/// This names the work of a student who is in no download.
pub(super) const NO_WORK: &str = "none";

/// What is known of a student's current work. With the stored files, it is enough to grade the
/// student with no download.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct HandIn {
    #[serde(flatten)]
    pub version: Version,
    /// Newer work has taken the place of these.
    pub replaced: Vec<Version>,
    /// This download first brought the work.
    pub download: PathBuf,
    /// The work was handed in at this time, in ISO 8601 and with an offset if the download gives one.
    pub time: Option<String>,
    /// This is `None` if the course system does not flag late work.
    pub is_flagged_late: Option<bool>,
    /// These are the names of the stored files.
    pub files: Vec<String>,
    pub notes: Vec<String>,
    pub unreadable: Vec<String>,
}

/// One state of a student's work.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Version {
    /// Staff name the work by this. It begins with a letter, so no spreadsheet takes it for a number.
    pub work: String,
    /// This is the hash of the files that are run.
    run: String,
    /// This is the hash of whatever else was handed in. Format 1 does not record it.
    rest: Option<String>,
    /// This is the name of the course system. Format 1 does not record it.
    pub system: Option<String>,
    /// This number grows with a student's hand-ins within one course system.
    pub attempt: Option<u64>,
    /// The work has every file that the lab asks for.
    #[serde(default)]
    pub is_complete: bool,
}

impl Version {
    pub fn new(key: &str, run: String, rest: Option<String>) -> Self {
        let mut version = Self { run, rest, ..Self::default() };
        version.name_for(key);
        version
    }

    /// Names the work. The name depends on the student too, so that it tells whose a row of marks is.
    pub fn name_for(&mut self, key: &str) {
        self.work = format!("w{}", &disk::hash_of(&(key, &self.run, &self.rest))[..8]);
    }

    fn is_same_work(&self, other: &Self) -> bool {
        self.run == other.run && self.rest.iter().zip(&other.rest).all(|(one, other)| one == other)
    }

    fn attempt_in(&self, system: &Option<String>) -> Option<u64> {
        self.attempt.filter(|_| self.system == *system)
    }
}

impl HandIn {
    pub fn of(
        student: &Student,
        attached: &HashedAttachments,
        system: CourseSystem,
        download: &Path,
    ) -> Self {
        let handed_in = &student.handed_in;
        // Of what cannot be opened, only the attempt tells whether it is new.
        let unopened = (!handed_in.unreadable.is_empty()).then_some(student.attempt);
        let rest = disk::hash_of(&(attached.contents(), unopened));
        Self {
            version: Version {
                system: Some(system.name().into()),
                attempt: student.attempt,
                is_complete: handed_in.missing.is_empty(),
                ..Version::new(&student.key, disk::hash_files(&handed_in.files), Some(rest))
            },
            replaced: Vec::new(),
            download: download.into(),
            time: student.submitted.map(|Submitted { time, offset }| {
                let pieces = Pieces::from(time);
                offset.map_or(pieces.clone(), |offset| pieces.with_offset(offset)).to_string()
            }),
            is_flagged_late: system.flags_lateness.then_some(student.late),
            files: handed_in.files.keys().cloned().collect(),
            notes: [&handed_in.notes[..], &attached.notes].concat(),
            unreadable: handed_in.unreadable.clone(),
        }
    }

    /// Stands for the work of a student who handed in nothing.
    pub fn none() -> Self {
        Self { version: Version { work: NO_WORK.into(), ..Version::default() }, ..Self::default() }
    }

    pub fn is_none(&self) -> bool {
        self.version.work == NO_WORK
    }

    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        std::iter::once(&self.version).chain(&self.replaced)
    }

    pub fn is_same_work(&self, other: &Self) -> bool {
        self.version.is_same_work(&other.version)
    }

    /// The attempts decide where the download has them. Otherwise work is older if other work has
    /// replaced it before, unless the very download that replaced it has changed back.
    pub fn is_older_than(&self, stored: &Self) -> bool {
        let Version { system, attempt, .. } = &self.version;
        if self.is_same_work(stored) {
            return attempt
                .zip(stored.version.attempt_in(system))
                .is_some_and(|(new, old)| new < old);
        }
        let newest = stored.versions().filter_map(|version| version.attempt_in(system)).max();
        match attempt.zip(newest) {
            Some((attempt, newest)) if attempt != newest => attempt < newest,
            _ => {
                self.download != stored.download
                    && stored.replaced.iter().any(|version| version.is_same_work(&self.version))
            }
        }
    }

    /// Staff have said that the attempts seen so far are not the newest, as after a wrong download.
    pub fn forget_attempts(&mut self) {
        self.version.attempt = None;
        self.replaced.iter_mut().for_each(|version| version.attempt = None);
    }

    /// Takes the place of `stored`. Work that was seen before keeps its name, and the same work
    /// keeps its time if this download has nothing to say of that.
    pub fn after(mut self, stored: &Self) -> Self {
        if let Some(seen) = stored.versions().find(|seen| seen.is_same_work(&self.version)) {
            self.version.work = seen.work.clone();
        }
        let others = stored.versions().filter(|seen| seen.work != self.version.work);
        self.replaced = others.cloned().collect();
        if self.is_same_work(stored) && stored.version.system.is_some() {
            self.download = stored.download.clone();
            if self.time.is_none() && self.is_flagged_late.is_none() {
                self.time = stored.time.clone();
                self.is_flagged_late = stored.is_flagged_late;
                self.version.system = stored.version.system.clone();
                self.version.attempt = stored.version.attempt;
            }
        }
        self
    }
}
