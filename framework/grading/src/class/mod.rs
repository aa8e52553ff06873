//! `vklab grade`: a whole class, into one folder that can be graded into again.

mod exports;
mod folder;
mod junit;
mod overrides;
mod page;
mod parallel;
mod record;
mod regrade;
mod replay;
mod slurm;

use std::path::PathBuf;

use serde::Serialize;
use vklab_roster::{Mark, Student};
use vklab_runner::Result;
use vklab_runner::lab::Lab;
use vklab_runner::run::Observer;
use vklab_runner::trial::Stand;

use self::folder::Folder;
pub(crate) use self::folder::secret_seed;
use self::overrides::Overrides;
use self::parallel::judge_all;
use self::record::{Grade, Grades};
pub use self::regrade::Change;
pub use self::replay::{Difference, Replayed, replay};
pub use self::slurm::{TASK_SUBCOMMAND, task};
use crate::evidence::Extras;
use crate::key::Key;
use crate::score::{Occasion, score};
use crate::{Verdict, disk, golden, student};

pub struct Request {
    pub submissions: PathBuf,
    pub out: PathBuf,
    pub jobs: usize,
    /// In place of the one that is made.
    pub seed: Option<u64>,
    pub cross_check: bool,
    pub devices: Vec<String>,
    pub gradebook: Option<PathBuf>,
    pub column: Option<String>,
    /// Options for `sbatch`, if the work goes to a cluster.
    pub slurm: Option<Vec<String>>,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub lab: String,
    /// Where the download is from.
    pub system: String,
    pub students: usize,
    /// Distinct submissions that had to run; the others' runs were kept from before.
    pub ran: usize,
    pub needs_review: usize,
    /// Students with no usable file.
    pub missing: usize,
    /// Students of whose files something was ambiguous or left out.
    pub with_notes: usize,
    pub disagreements: usize,
    pub mean: Option<f64>,
    pub max_score: f64,
    /// Since the last grading into this folder.
    pub changes: Vec<Change>,
    /// Where that one is kept now.
    pub earlier: Option<PathBuf>,
    pub notes: Vec<String>,
}

/// Hears how many of the distinct submissions are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub fn grade(
    lab: &Lab,
    request: &Request,
    observer: &dyn Observer,
    progress: Progress,
) -> Result<Summary> {
    // All that can be wrong with the request is found before any work.
    let stand = Stand::new(lab, observer)?;
    let class = vklab_roster::read_class(&request.submissions, &student::wanted(lab))?;
    let folder = Folder::open(lab, &request.out, &request.submissions)?;
    let earlier = Grades::read(&folder, lab)?;
    let overrides = Overrides::read(&folder.overrides(), &class.students, stand.grading)?;
    let max_score = stand.grading.rubric.iter().map(|criterion| criterion.points).sum();
    let unmarked = class.students.iter().map(|student| Mark {
        name: student.name.clone(),
        id: student.id.clone(),
        score: None,
    });
    exports::gradebook(request, lab, max_score, &Vec::from_iter(unmarked))?;
    let seed = folder.seed(request.seed)?;
    let key = Key::make(&stand, Some(seed), &folder.expected())?;
    golden::current(&stand, &key)?;

    let measures = stand.grading.measured().next().is_some();
    let extras =
        Extras { cross_check: request.cross_check, measures, devices: request.devices.clone() };
    let examiner = folder.examiner(&stand, &key, extras)?;
    let mut summary = Summary {
        lab: lab.manifest.name.clone(),
        system: class.system.name().into(),
        notes: class.notes,
        max_score,
        ..Summary::default()
    };
    summary.notes.extend(
        folder
            .warning(lab)
            .into_iter()
            .chain(vklab_runner::worker::unprotected().map(String::from)),
    );

    let mut queue = Vec::new();
    for Student { handed_in, .. } in &class.students {
        let hash = folder.stage(&handed_in.files)?;
        queue.extend(handed_in.missing.is_empty().then_some(hash));
    }
    queue.sort();
    queue.dedup();
    if let Some(options) = &request.slurm {
        summary.notes.extend(slurm::spread(&examiner, &folder, &queue, options, observer)?);
    }
    let (verdicts, ran) = judge_all(&examiner, &folder, &queue, request.jobs, progress)?;

    let grade = |student: &Student| {
        let Student { name, id, key: student_key, late, handed_in, .. } = student;
        let submission = disk::hash_files(&handed_in.files);
        let verdict = match student::missing(handed_in) {
            Some(evidence) => score(&stand, &key, &evidence, Occasion::Grading),
            None => verdicts[&submission].clone(),
        };
        let findings = record::findings(&verdict);
        let mut verdict = Verdict { cases: Vec::new(), ..student::with_files(verdict, handed_in) };
        overrides.apply(student_key, &mut verdict);
        Grade {
            student: name.clone(),
            id: id.clone(),
            key: student_key.clone(),
            late: *late,
            submission,
            missing: handed_in.missing.clone(),
            findings,
            attachments: Vec::new(),
            verdict,
        }
    };
    let grades =
        Grades::new(lab, seed, examiner.hashes.clone(), class.students.iter().map(grade).collect());
    summary.with_notes =
        class.students.iter().filter(|student| !student.handed_in.notes.is_empty()).count();
    summary.ran = ran;
    if let Some(earlier) = earlier {
        regrade::compare(&folder, &earlier, &grades, &mut summary)?;
    }
    exports::write(lab, &folder, &grades, &class.students, request, &mut summary)?;
    Ok(summary)
}
