//! The commands of a lab's author: `new`, `bless` and `verify`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use vklab_course::scaffold::{self, Language};
use vklab_grading::golden;
use vklab_grading::verify::{self, Verified};
use vklab_lab::{Course, Error, Lab, MANIFEST, Result};
use vklab_results::Status;
use vklab_runner::run::Options;

use crate::Exit;
use crate::arguments::{Common, one_of};
use crate::terminal::{self, Terminal, show};

#[derive(Args)]
pub struct NewArguments {
    /// The lab's folder, which names it. One in vklab's own experiments/ has its parts in the folders beside that
    dir: PathBuf,
    /// The form of the host's side
    #[arg(long, default_value = "yaml", value_parser = one_of([("yaml", Language::Yaml), ("rust", Language::Rust), ("c", Language::C)]))]
    lang: Language,
    /// Its week in the course [default: none, or in vklab's own course the one after the last]
    #[arg(long, value_name = "N")]
    week: Option<u32>,
}

#[derive(Args)]
pub struct VerifyArguments {
    /// A name in the course, or the path of a lab's folder [default: every lab]
    lab: Option<PathBuf>,
    /// Where the solution runs besides the model [default: the best Vulkan device]
    #[arg(long = "device", value_name = "D[,D...]", value_delimiter = ',')]
    devices: Vec<String>,
}

/// One, or all of the course. A lab that belongs to no course stands for one while it is the current folder.
pub fn labs(common: &Common, lab: Option<PathBuf>) -> Result<Vec<Result<Lab>>> {
    let is_in_a_course = || {
        std::env::current_dir()
            .is_ok_and(|here| here.parent().is_some_and(|all| all.ends_with("experiments")))
    };
    let is_alone = common.course.is_none() && Path::new(MANIFEST).is_file() && !is_in_a_course();
    Ok(match lab.or(is_alone.then(|| ".".into())) {
        Some(lab) => vec![Ok(Course::lab(common.course.as_deref(), &lab)?)],
        None => {
            Course::find(common.course.as_deref())?.labs().into_iter().map(|lab| Ok(lab?)).collect()
        }
    })
}

pub fn new(common: &Common, NewArguments { dir, lang, week }: NewArguments) -> Result<Exit> {
    let written = scaffold::write(&dir, lang, week)?;
    if let Some(outer) = scaffold::workspace_around(&dir) {
        terminal::say(&format!(
            "note: the lab is a Cargo workspace of its own; if the `members` of {} match it, add it to `exclude` there",
            outer.display()
        ));
    }
    show(common, &json!({"written": written}), || {
        let here = std::env::current_dir().unwrap_or_default();
        let own = written.iter().filter(|path| !path.parent().is_some_and(is_in_the_sdk));
        let own = own
            .map(|path| format!("wrote {}\n", path.strip_prefix(&here).unwrap_or(path).display()));
        let lab = dir.display();
        format!(
            "{}\nEdit these, then:\n  vklab run {lab}\n  vklab bless {lab}\n  vklab verify {lab}\n",
            String::from_iter(own)
        )
    })?;
    Ok(Exit::Passed)
}

fn is_in_the_sdk(folder: &Path) -> bool {
    folder.ancestors().any(|folder| folder.ends_with("vklab/sdk") || folder.ends_with("vklab/abi"))
}

pub fn bless(common: &Common, lab: PathBuf) -> Result<Exit> {
    let snapshots =
        golden::bless(&Course::lab(common.course.as_deref(), &lab)?, &Terminal::new(None))?;
    let told = |snapshot: &golden::Snapshot| match &snapshot.change {
        Some(change) => format!("wrote {}\n{change}", snapshot.path.display()),
        None => format!("{} is unchanged\n", snapshot.path.display()),
    };
    show(common, &json!({"snapshots": snapshots}), || snapshots.iter().map(told).collect())?;
    Ok(Exit::Passed)
}

fn proofs(verified: &Verified) -> String {
    let line = |proof: &verify::Proof| {
        let status = if proof.status == Status::Fail { "FAIL" } else { proof.status.name() };
        format!(
            "  {status}  {:<10} {}\n",
            proof.name,
            proof.detail.trim_end().replace('\n', "\n        ")
        )
    };
    format!("{}\n{}", verified.lab, String::from_iter(verified.proofs.iter().map(line)))
}

/// A broken lab does not keep the others from being verified.
pub fn verify(common: &Common, VerifyArguments { lab, devices }: VerifyArguments) -> Result<Exit> {
    let options = Options { settings: common.settings(), devices, seed: 1, ..Options::default() };
    let (labs, mut all, mut broken) = (labs(common, lab)?, Vec::new(), Vec::new());
    if labs.is_empty() {
        return Err(Error::Usage("the course has no lab".into()));
    }
    let is_single = labs.len() == 1;
    for lab in labs {
        match lab.and_then(|lab| verify::verify(&lab, &options, &Terminal::new(None))) {
            Ok(verified) => {
                if !common.json {
                    show(common, &(), || proofs(&verified))?;
                }
                all.push(verified);
            }
            Err(Error::Usage(why)) if !is_single => {
                terminal::say(&format!("error: {why}"));
                broken.push(why);
            }
            Err(error) => return Err(error),
        }
    }
    let failed = all.iter().filter(|verified| verified.has_failed()).count();
    let tally = || format!("{} verified, {} failed\n", all.len() - failed, failed + broken.len());
    show(common, &json!({"labs": all, "broken": broken}), tally)?;
    Ok(match () {
        () if !broken.is_empty() => Exit::Usage,
        () if failed > 0 => Exit::Failed,
        () => Exit::Passed,
    })
}
