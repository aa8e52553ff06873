//! `vklab grade`: a whole class, into one folder that can be graded into again.
//!
//! A grading has four steps:
//!
//! 1. The `members` of the class come from the last grading's `record`, and are updated from the
//!    download.
//! 2. The staff's files, `overrides`, `marks` and `lateness`, give each `member` its `rulings`.
//! 3. Each distinct submission runs, in `parallel` or through `slurm`, and each member gets a `grade`.
//! 4. `publish` makes the `exports` and each `page`, and `written` puts them into the `folder`. Whatever
//!    a person had changed there goes into the `history` first.

mod amount;
mod attachments;
mod exports;
mod folder;
mod format_1;
mod grade;
mod hand_in;
mod history;
mod junit;
mod lateness;
mod lookup;
mod marks;
mod member;
mod members;
mod overrides;
mod page;
mod pairing;
mod parallel;
mod paths;
mod publish;
mod reconstruct;
mod record;
mod regrade;
mod replay;
mod request;
mod rulings;
mod seed;
mod slurm;
mod summary;
mod tables;
mod times;
mod written;

use std::path::PathBuf;

use vklab_grading::grader::VulkanChecks;
use vklab_grading::key::AnswerKey;
use vklab_grading::score::{CriteriaScope, score};
use vklab_grading::{golden, student};
use vklab_lab::{Error, Lab, Result};
use vklab_roster::{Class, StudentScore};
use vklab_runner::trial::GradingContext;
use vklab_worker::Progress;

use self::folder::GradesFolder;
use self::lateness::LatenessPolicy;
use self::marks::Marks;
use self::member::Member;
use self::members::Members;
pub use self::members::RosterChanges;
use self::parallel::{Judged, judge_all};
use self::record::Grades;
pub use self::regrade::Change;
pub use self::replay::{Difference, Replayed, replay};
pub use self::request::Request;
use self::seed::Seed;
pub(crate) use self::seed::secret_seed;
pub use self::slurm::{TASK_SUBCOMMAND, task};
pub use self::summary::Summary;
pub use self::written::Edited;
use self::written::WrittenFiles;

/// A callback that is told how many of the distinct submissions are done, and how many there are.
pub type OnGraded<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Grades a class into its folder.
pub fn grade(
    lab: &Lab,
    request: &Request,
    progress: &dyn Progress,
    on_graded: OnGraded,
) -> Result<Summary> {
    // All that can be wrong with the request is found before any work, and before a file changes.
    let context = GradingContext::new(lab, progress)?;
    let read = |path: &PathBuf| vklab_roster::read_class(path, &student::wanted(lab));
    let class = request.submissions.as_ref().map(read).transpose()?;
    let folder = GradesFolder::open(lab, &request.out, request.submissions.as_deref())?;
    let earlier = Grades::read(&folder, lab)?;
    let seed = Seed::choose(&folder, earlier.as_ref().map(|earlier| earlier.seed), request.seed)?;
    let max_score = context.grading.rubric.iter().map(|criterion| criterion.points).sum();
    let mut summary = Summary { lab: lab.manifest.name.clone(), max_score, ..Summary::default() };
    let mut members = gather(lab, &folder, earlier.as_ref(), class, request, &mut summary)?;
    let policy = LatenessPolicy::read(&folder, max_score)?;
    overrides::read(&folder, context.grading, policy.as_ref(), &mut members)?;
    let marks = Marks::read(&folder, context.grading, &mut members)?;
    members.present.sort_by(|one, other| one.key.cmp(&other.key));
    let unmarked = members.present.iter().map(|member| StudentScore {
        name: member.name.clone(),
        id: member.id.clone(),
        is_typed: member.hand_in.is_none(),
        score: None,
    });
    exports::gradebook(request, lab, max_score, &Vec::from_iter(unmarked))?;
    let mut written = match (WrittenFiles::read(&folder), &earlier) {
        (Some(written), _) => written,
        (None, Some(earlier)) => reconstruct::written(&folder, earlier)?,
        (None, None) => WrittenFiles::default(),
    };

    seed.write()?;
    let key = AnswerKey::make(&context, Some(seed.value), &folder.expected())?;
    golden::current(&context, &key)?;
    let measures = context.grading.measured().next().is_some();
    let extras = VulkanChecks {
        cross_check: request.cross_check,
        measures,
        devices: request.devices.clone(),
    };
    let grader = folder.grader(&context, &key, extras)?;
    summary.notes.extend(folder.warning(lab));
    summary.notes.extend(vklab_system::confine::unprotected().map(String::from));

    publish::submissions(&folder, &members.present, &mut written)?;
    let runnable = members.present.iter().filter(|member| member.cannot_run().is_none());
    let mut queue = Vec::from_iter(runnable.map(|member| member.submission.clone()));
    queue.sort();
    queue.dedup();
    if let Some(options) = &request.slurm {
        summary.notes.extend(slurm::spread(&grader, &folder, &queue, options, progress)?);
    }
    let Judged { verdicts, ran } = judge_all(&grader, &folder, &queue, request.jobs, on_graded)?;

    let grade = |member: &Member| {
        let mut grade = member.grade(match member.cannot_run() {
            Some(evidence) => score(&context, &key, &evidence, CriteriaScope::Grading),
            None => verdicts[&member.submission].clone(),
        });
        member.rulings.apply(policy.as_ref(), &mut grade);
        grade
    };
    let grades = members.present.iter().map(grade).collect();
    let now = Grades::new(lab, seed.value, grader.hashes.clone(), grades, members.removed);
    summary.ran = ran;
    summary.count(&now.grades, request.cross_check);
    let outcome = publish::Outcome { earlier, now, members: members.present, marks };
    outcome.publish(lab, &folder, written, request, &mut summary)?;
    Ok(summary)
}

/// Gives the folder's students, with those of the download and without those of `--remove`.
fn gather(
    lab: &Lab,
    folder: &GradesFolder,
    earlier: Option<&Grades>,
    class: Option<Class>,
    request: &Request,
    summary: &mut Summary,
) -> Result<Members> {
    let mut members = Members::stored(earlier);
    let Summary { system, turnover, notes, .. } = summary;
    *system = class.as_ref().map_or("the stored files", |class| class.system.name()).into();
    if let Some((mut class, download)) = class.zip(request.submissions.as_ref()) {
        notes.append(&mut class.notes);
        notes.extend(members.update(class, download, request, turnover)?);
    }
    notes.extend(members.remove(&request.remove, turnover)?);
    if members.present.is_empty() {
        return Err(Error::Usage("no student is left to grade".into()));
    }
    for member in members.present.iter_mut().filter(|member| member.downloaded.is_none()) {
        member.check_stored(folder, &lab.student_files())?;
        if !turnover.older.contains(&member.key) {
            turnover.kept.push(member.key.clone());
        }
    }
    Ok(members)
}
