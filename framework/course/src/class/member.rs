//! A student of the class, with the work that is to be graded and what staff have said of it.

use std::path::Path;

use serde::{Deserialize, Serialize};
use vklab_files::FileError;
use vklab_grading::disk::{self, Files};
use vklab_grading::evidence::Evidence;
use vklab_grading::{Verdict, student};
use vklab_lab::Result;
use vklab_roster::{CourseSystem, HandedIn, Student, TakenFile};

use super::attachments::HashedAttachments;
use super::folder::GradesFolder;
use super::grade::{self, Grade, RecordedRuling, Subject};
use super::hand_in::HandIn;
use super::rulings::Rulings;

/// A student of the class who is about to be graded. `grades.json` stores removed students in this form.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Member {
    pub name: String,
    pub id: String,
    pub key: String,
    /// This is the hash of the files that are run.
    pub submission: String,
    /// Each pair is the name of one of the lab's files, and its path in the download.
    pub taken: Vec<(String, String)>,
    pub missing: Vec<String>,
    pub attachments: Vec<String>,
    pub hand_in: HandIn,
    /// The last grading recorded these rulings.
    pub given: Vec<RecordedRuling>,
    /// The last grading showed this work to the staff.
    pub last_work: Option<String>,
    /// The staff's files give these rulings now.
    #[serde(skip)]
    pub rulings: Rulings,
    /// This is `None` for work that comes from the folder, and not from this download.
    #[serde(skip)]
    pub downloaded: Option<Downloaded>,
}

/// The files of work that is in this download.
#[derive(Clone, Default)]
pub(super) struct Downloaded {
    pub files: Files,
    pub attached: HashedAttachments,
}

impl Member {
    pub fn stored(grade: &Grade) -> Self {
        Self {
            name: grade.student.clone(),
            id: grade.id.clone(),
            key: grade.key.clone(),
            submission: grade.submission.clone(),
            taken: grade.verdict.files.clone(),
            missing: grade.missing.clone(),
            attachments: grade.attachments.clone(),
            hand_in: grade.hand_in.clone(),
            given: grade.given.clone(),
            last_work: Some(grade.hand_in.version.work.clone()),
            ..Self::default()
        }
    }

    pub fn without_work(name: String, id: String, key: String) -> Self {
        let submission = disk::hash_files(&Files::new());
        let downloaded = Some(Downloaded::default());
        Self { name, id, key, submission, hand_in: HandIn::none(), downloaded, ..Self::default() }
    }

    /// The student is known only by the download so far, and has the key that the download gives.
    pub fn downloaded(student: Student, system: CourseSystem, download: &Path) -> Self {
        let attached = HashedAttachments::of(&student.handed_in.attachments);
        let hand_in = HandIn::of(&student, &attached, system, download);
        let HandedIn { files, taken, missing, .. } = student.handed_in;
        Self {
            name: student.name,
            id: student.id,
            key: student.key,
            submission: disk::hash_files(&files),
            taken: taken.into_iter().map(|file| (file.name, file.origin)).collect(),
            missing,
            hand_in,
            downloaded: Some(Downloaded { files, attached }),
            ..Self::default()
        }
    }

    /// Gives a student of the download the key that the folder knows them by.
    pub fn with_key(mut self, key: String) -> Self {
        let attached = self.downloaded.iter().flat_map(|it| it.attached.hashes(&key).into_keys());
        self.attachments = attached.collect();
        self.hand_in.version.name_for(&key);
        Self { key, ..self }
    }

    pub fn take_work_of(&mut self, downloaded: Self) {
        let mut new = downloaded.with_key(self.key.clone());
        let old = std::mem::take(self);
        // A folder that staff made for a student says less of who that is than a course system did.
        if new.id.is_empty() {
            new.name = old.name;
            new.id = old.id;
        }
        let hand_in = new.hand_in.after(&old.hand_in);
        *self = Self { hand_in, given: old.given, last_work: old.last_work, ..new };
    }

    /// Names the earlier attachments that nothing has replaced. A course system renames a file that
    /// is handed in again, so any file of the same type counts.
    pub fn lost_attachments(&self, earlier: &[String]) -> Option<String> {
        let is_gone = |old: &&Path| {
            self.attachments.iter().all(|new| Path::new(new).extension() != old.extension())
        };
        let gone = earlier.iter().map(Path::new).filter(is_gone);
        let names = Vec::from_iter(gone.filter_map(|path| path.file_name()?.to_str()));
        (!names.is_empty()).then(|| {
            format!("the new work of {} lacks what history/ keeps: {}", self.key, names.join(", "))
        })
    }

    pub fn work(&self) -> &str {
        &self.hand_in.version.work
    }

    /// Records a ruling, and says whether it is for the work that is graded now. `stated` is the work
    /// that staff named with it. Where they named none, or have changed the value since, they looked
    /// at the last grading, and not at a download that came after it.
    pub fn bind(
        &mut self,
        subject: Subject,
        value: &str,
        reason: &str,
        stated: Option<&str>,
    ) -> bool {
        let recorded = self.given.iter().find(|given| given.subject == subject);
        let last_seen = self.last_work.as_deref().unwrap_or(self.work());
        let work = match recorded {
            _ if stated.is_some_and(|work| work.eq_ignore_ascii_case(self.work())) => self.work(),
            Some(recorded) if recorded.value == value => &recorded.work,
            Some(_) => last_seen,
            None => stated.unwrap_or(last_seen),
        };
        let is_current = work == self.work();
        let given = RecordedRuling {
            subject,
            value: value.into(),
            reason: reason.into(),
            work: work.into(),
        };
        self.rulings.given.push(given);
        is_current
    }

    /// Gives the forms in which staff can name the student.
    pub fn names(&self) -> [&str; 3] {
        [&self.key, &self.id, &self.name]
    }

    /// Stored work can be graded again only if its files are as they came, and only if they were
    /// picked out of the download for the files that the lab asks for now.
    pub fn check_stored(&mut self, folder: &GradesFolder, required: &[String]) -> Result<()> {
        let stored = folder.submission(&self.submission);
        let read = |name: &String| Some((name.clone(), disk::read(&stored.join(name)).ok()?));
        let files = Files::from_iter(self.hand_in.files.iter().filter_map(read));
        if disk::hash_files(&files) != self.submission {
            let why = format!(
                "the stored files of {} were changed or deleted; put them back, grade a download \
                 that has them, or give --remove {}",
                self.name, self.key
            );
            return Err(FileError::new(&stored, why).into());
        }
        self.missing.retain(|name| required.contains(name));
        for name in required.iter().filter(|name| !files.contains_key(*name)) {
            if !self.missing.contains(name) {
                self.missing.push(name.clone());
                self.hand_in.unreadable.push(format!(
                    "the lab did not ask for `{name}` when this was read; grade its download again"
                ));
            }
        }
        Ok(())
    }

    fn handed_in(&self) -> HandedIn {
        // A student who hands in a forgotten report alone has not withdrawn the kernel.
        let had_more =
            !self.missing.is_empty() && self.hand_in.replaced.iter().any(|it| it.is_complete);
        let doubt = had_more.then(|| {
            format!(
                "this work lacks a file that earlier work had; grade a folder `{0}` that has all \
                 files, grade the earlier download with --take-older {0}, or set the whole score",
                self.key
            )
        });
        HandedIn {
            taken: self
                .taken
                .iter()
                .cloned()
                .map(|(name, origin)| TakenFile { name, origin })
                .collect(),
            missing: self.missing.clone(),
            notes: self.hand_in.notes.clone(),
            unreadable: self.hand_in.unreadable.iter().cloned().chain(doubt).collect(),
            ..HandedIn::default()
        }
    }

    /// Gives the evidence for work that cannot be run, such as work with a missing file.
    pub fn cannot_run(&self) -> Option<Evidence> {
        if self.hand_in.is_none() {
            return Some(Evidence {
                refusal: Some("no download has a submission".into()),
                ..Evidence::default()
            });
        }
        student::missing(&self.handed_in())
    }

    /// Makes a grade of the model's verdict, before any ruling of the staff.
    pub fn grade(&self, verdict: Verdict) -> Grade {
        Grade {
            student: self.name.clone(),
            id: self.id.clone(),
            key: self.key.clone(),
            late: self.hand_in.is_flagged_late == Some(true),
            submission: self.submission.clone(),
            missing: self.missing.clone(),
            findings: grade::findings(&verdict),
            attachments: self.attachments.clone(),
            hand_in: self.hand_in.clone(),
            given: self.rulings.given.clone(),
            verdict: Verdict {
                cases: Vec::new(),
                ..student::with_files(verdict, &self.handed_in())
            },
        }
    }
}
