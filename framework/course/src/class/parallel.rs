//! Running many submissions at once on this machine.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use vklab_grading::Verdict;
use vklab_grading::grader::Grader;
use vklab_grading::score::{Mode, score};
use vklab_lab::{Error, Result};

use super::OnGraded;
use super::folder::Folder;

/// Calls `each` from so many threads, until one call fails.
pub(super) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    each: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (next, done) = (AtomicUsize::new(0), Mutex::new(BTreeMap::new()));
    let work = || loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let Some(item) = items.get(index) else { return };
        let result = if vklab_system::interrupt::is_interrupted() {
            Err(Error::Interrupted)
        } else {
            each(item)
        };
        if result.is_err() {
            next.fetch_max(items.len(), Ordering::Relaxed);
        }
        done.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).insert(index, result);
    };
    std::thread::scope(|scope| {
        (0..jobs.clamp(1, items.len().max(1))).for_each(|_| _ = scope.spawn(work))
    });
    done.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner()).into_values().collect()
}

/// The verdicts by the submissions' hashes, and how many of them had to run.
pub(super) fn judge_all(
    grader: &Grader,
    folder: &Folder,
    queue: &[String],
    jobs: usize,
    on_graded: OnGraded,
) -> Result<(BTreeMap<String, Verdict>, usize)> {
    let (done, ran) = (AtomicUsize::new(0), AtomicUsize::new(0));
    on_graded(0, queue.len());
    let verdicts = in_parallel(queue, jobs, |hash| {
        let (evidence, fresh) =
            grader.examine(&folder.submission(hash), Some(&folder.runs(hash)))?;
        ran.fetch_add(fresh.min(1), Ordering::Relaxed);
        on_graded(done.fetch_add(1, Ordering::Relaxed) + 1, queue.len());
        let mut verdict = score(grader.context, grader.key, &evidence, Mode::Grading);
        // Of the runs, a class needs only the findings.
        verdict.cases.retain(|run| !run.case.findings.is_empty());
        verdict
            .cases
            .iter_mut()
            .for_each(|run| (run.case.lines, run.case.metrics) = Default::default());
        Ok((hash.clone(), verdict))
    })?;
    Ok((verdicts.into_iter().collect(), ran.into_inner()))
}
