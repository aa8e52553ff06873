//! Putting a grading's files into its folder.

use std::collections::{BTreeMap, BTreeSet};

use vklab_grading::disk::{self, Files};
use vklab_lab::{Lab, Result};
use vklab_roster::{FilledGradebook, StudentScore};

use super::folder::GradesFolder;
use super::marks::Marks;
use super::member::Member;
use super::paths::{self, CHANGES, GRADEBOOK};
use super::record::Grades;
use super::request::Request;
use super::summary::Summary;
use super::written::{Update, WrittenFiles};
use super::{attachments, exports, page, regrade};

/// Stores the download's files under their hashes, where they are run.
pub(super) fn submissions(
    folder: &GradesFolder,
    members: &[Member],
    written: &mut WrittenFiles,
) -> Result<()> {
    let downloaded =
        || members.iter().filter_map(|it| Some((&it.submission, &it.downloaded.as_ref()?.files)));
    let mut edited = BTreeSet::new();
    for (hash, files) in downloaded() {
        for (name, bytes) in files {
            let path = format!("{}/{name}", paths::submission(hash));
            if disk::read_if_there(&folder.root.join(&path))?.is_some_and(|old| old != *bytes) {
                edited.insert(path);
            }
        }
    }
    written.keep_edited(folder, &Vec::from_iter(edited))?;
    downloaded().try_for_each(|(hash, files)| disk::write_all(&folder.submission(hash), files))
}

/// A finished grading whose files are still to be written.
pub(super) struct Outcome {
    pub earlier: Option<Grades>,
    pub now: Grades,
    pub members: Vec<Member>,
    pub marks: Marks,
}

impl Outcome {
    /// Every file is made before the first is written, so a failure to make one changes none.
    pub fn publish(
        mut self,
        lab: &Lab,
        folder: &GradesFolder,
        written: WrittenFiles,
        request: &Request,
        summary: &mut Summary,
    ) -> Result<()> {
        let recorded = disk::json(&self.now);
        let earlier = self.earlier.as_ref().filter(|earlier| disk::json(earlier) != recorded);
        let mut files = exports::of_grades(&self.now)?;
        files.insert(paths::GRADES.into(), recorded);
        if let Some(earlier) = earlier {
            let changed = earlier.hashes.changed(&self.now.hashes);
            if !changed.is_empty() {
                summary
                    .notes
                    .push(format!("changed since the last grading: {}", changed.join(", ")));
            }
            summary.changes = regrade::changes(earlier, &self.now);
            files.insert(CHANGES.into(), regrade::csv(&summary.changes));
        }
        files.extend(self.gradebook(lab, folder, request, summary)?);
        let pages = page::all(lab, folder, &self.now)?;
        files.extend(pages.files);
        summary.notes.extend(pages.notes);

        let mut attached = BTreeMap::new();
        let mut left = vec![CHANGES.into(), GRADEBOOK.into()];
        for (member, grade) in self.members.into_iter().zip(&self.now.grades) {
            let open = member.rulings.outdated.iter().map(|it| &it.question);
            let open = open.filter(|question| grade.verdict.open_questions.contains(question));
            summary.outdated.extend(open.map(|question| format!("{}: {question}", member.key)));
            match member.downloaded {
                Some(downloaded) => _ = attached.insert(member.key, downloaded.attached),
                None => left.extend(member.attachments),
            }
        }
        if summary.with_attachments > 0 {
            attachments::make_folder(&folder.root)?;
        }

        summary.has_marks = self.marks.is_used();
        let marks = self.marks.take_new_sheet(folder)?;
        summary.notes.append(&mut self.marks.notes);
        let update = Update { files, attached, left, marks, changes_grades: earlier.is_some() };
        let preserved = written.apply(folder, &update)?;
        summary.earlier = preserved.earlier;
        summary.edited = preserved.edited;
        Ok(())
    }

    fn gradebook(
        &self,
        lab: &Lab,
        folder: &GradesFolder,
        request: &Request,
        summary: &mut Summary,
    ) -> Result<Files> {
        let marks = self.now.grades.iter().map(|grade| StudentScore {
            name: grade.student.clone(),
            id: grade.id.clone(),
            is_typed: grade.hand_in.is_none(),
            score: grade.verdict.final_score(),
        });
        let filled = exports::gradebook(request, lab, summary.max_score, &Vec::from_iter(marks))?;
        let Some(FilledGradebook { bytes, column, notes }) = filled else {
            if folder.root.join(GRADEBOOK).exists() && !summary.changes.is_empty() {
                summary.notes.push(format!(
                    "{GRADEBOOK} has the earlier scores; give --gradebook to fill it in again"
                ));
            }
            return Ok(Files::new());
        };
        summary.notes.push(format!("{GRADEBOOK} has the scores in its column `{column}`"));
        summary.notes.extend(notes);
        Ok([(GRADEBOOK.into(), bytes)].into())
    }
}
