//! The class of a folder: all who were graded into it, as a download adds to them and updates them.

use std::path::Path;

use serde::Serialize;
use vklab_files::FileError;
use vklab_lab::{Error, Result};
use vklab_roster::Class;

use super::grade::Subject;
use super::lookup::{LookupError, find_member};
use super::member::Member;
use super::pairing::{self, Pairing};
use super::record::Grades;
use super::request::Request;
use super::{folder, paths};

/// The students of a folder of grades.
#[derive(Default)]
pub(super) struct Members {
    pub present: Vec<Member>,
    /// These are remembered so that an entry for one of them in a staff's file is no error.
    pub removed: Vec<Member>,
    /// The last grading had these only from `overrides.yaml`.
    without_work: Vec<Member>,
}

/// Which students a run of `vklab grade` added, updated, kept or removed, compared with the run
/// before. Each is listed by key: a text that is unique in the class and safe as a file name.
#[derive(Default, Serialize)]
pub struct RosterChanges {
    pub added: Vec<String>,
    /// These have other work than before.
    pub updated: Vec<String>,
    /// These are not in the download, and were graded from their stored files.
    pub kept: Vec<String>,
    /// These have newer work in the folder than in the download, and keep it.
    pub older: Vec<String>,
    pub removed: Vec<String>,
}

impl Members {
    /// A student with no submission is in the class only while `overrides.yaml` says so.
    pub fn stored(earlier: Option<&Grades>) -> Self {
        let Some(earlier) = earlier else { return Self::default() };
        let (without_work, present) =
            earlier.grades.iter().map(Member::stored).partition(|it| it.hand_in.is_none());
        Self { present, removed: earlier.removed.clone(), without_work }
    }

    /// Gives the index among the present students, or `None` for a student who was removed.
    pub fn find(&self, wanted: &str) -> std::result::Result<Option<usize>, LookupError> {
        match find_member(wanted, &self.present) {
            Err(LookupError::Unknown { .. }) if find_member(wanted, &self.removed).is_ok() => {
                Ok(None)
            }
            found => found.map(Some),
        }
    }

    pub fn had_score_when_removed(&self, wanted: &str) -> bool {
        find_member(wanted, &self.removed)
            .is_ok_and(|at| self.removed[at].given.iter().any(|it| it.subject == Subject::Score))
    }

    /// Adds the download's students and work, and gives what the user should know.
    pub fn update(
        &mut self,
        class: Class,
        download: &Path,
        request: &Request,
        turnover: &mut RosterChanges,
    ) -> Result<Vec<String>> {
        let absolute = folder::absolute(download);
        let present = self.present.len();
        let mut all = std::mem::take(&mut self.present);
        all.append(&mut self.removed);
        let mut is_present = Vec::from_iter((0..all.len()).map(|at| at < present));
        let mut takes_older = Vec::new();
        for name in &request.take_older {
            match find_member(name, &all) {
                Ok(at) => takes_older.push(at),
                Err(_) if name == "all" => takes_older.extend(0..all.len()),
                Err(error) => return Err(refusal("--take-older", error)),
            }
        }

        let students = class.students.into_iter();
        let downloaded =
            Vec::from_iter(students.map(|it| Member::downloaded(it, class.system, &absolute)));
        let mut notes = Vec::new();
        for (paired, student) in pairing::pair(&downloaded, &all).into_iter().zip(downloaded) {
            if let Pairing::Ambiguous(several) = &paired {
                let keys =
                    Vec::from_iter(several.iter().map(|&at| all[at].key.as_str())).join(", ");
                let doubt = format!("`{}` could be any of {keys}", student.name);
                if class.system == vklab_roster::CourseSystem::FOLDERS {
                    let why = format!("{doubt}; give the folder one of those names");
                    return Err(FileError::new(download, why).into());
                }
                notes.push(format!("{doubt}, and so has a new row; --remove takes out an old one"));
            }
            let Pairing::Same(at) = paired else {
                let key = pairing::free_key(&student.key, all.iter());
                turnover.added.push(key.clone());
                all.push(student.with_key(key));
                is_present.push(true);
                continue;
            };
            let member = &mut all[at];
            if takes_older.contains(&at) {
                member.hand_in.forget_attempts();
            }
            if !is_present[at] {
                is_present[at] = true;
                turnover.added.push(member.key.clone());
            } else if student.hand_in.is_older_than(&member.hand_in) && !takes_older.contains(&at) {
                turnover.older.push(member.key.clone());
                continue;
            } else if !student.hand_in.is_same_work(&member.hand_in) {
                turnover.updated.push(member.key.clone());
            }
            let earlier = member.attachments.clone();
            member.take_work_of(student);
            notes.extend(member.lost_attachments(&earlier));
        }
        for (member, is_present) in all.into_iter().zip(is_present) {
            if is_present { &mut self.present } else { &mut self.removed }.push(member);
        }
        Ok(notes)
    }

    /// Takes the students of `--remove` out of the class, and gives what the user should know.
    pub fn remove(
        &mut self,
        names: &[String],
        turnover: &mut RosterChanges,
    ) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for name in names {
            let at = match self.find(name) {
                Ok(Some(at)) => at,
                Ok(None) => continue,
                Err(_) if find_member(name, &self.without_work).is_ok() => {
                    let why = format!(
                        "{name} has no submission; delete the entry in {}",
                        paths::OVERRIDES
                    );
                    return Err(refusal("--remove", why));
                }
                Err(error) => return Err(refusal("--remove", error)),
            };
            let member = self.present.remove(at);
            if member.downloaded.is_some() {
                notes.push(format!(
                    "this download has {}, and adds them again without --remove",
                    member.key
                ));
            }
            for keys in [&mut turnover.added, &mut turnover.updated, &mut turnover.older] {
                keys.retain(|key| *key != member.key);
            }
            turnover.removed.push(member.key.clone());
            self.removed.push(member);
        }
        Ok(notes)
    }
}

fn refusal(option: &str, why: impl std::fmt::Display) -> Error {
    Error::Usage(format!("{option}: {why}"))
}
