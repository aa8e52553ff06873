//! The commands that make what students and Gradescope get.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use vklab_course::{gradescope, package};
use vklab_grading::handout;
use vklab_grading::handout::Audience;
use vklab_lab::{Course, Error, Lab, Result, number};

use crate::Exit;
use crate::arguments::Common;
use crate::authoring::labs;
use crate::terminal::{self, Terminal, show};

#[derive(Args)]
pub struct PackageArguments {
    /// The archive to write
    #[arg(long, value_name = "FILE.tar.gz")]
    out: PathBuf,
    /// The staff's edition, with solutions and hidden cases [default: the students', with neither]
    #[arg(long)]
    staff: bool,
    /// Only the labs up to this week
    #[arg(long, value_name = "N")]
    week: Option<u32>,
}

#[derive(Args)]
pub struct HandoutArguments {
    /// A name in the course, or the path of a lab's folder [default: every lab]
    lab: Option<PathBuf>,
    /// The folder of the students' course
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only the labs up to this week
    #[arg(long, value_name = "N", conflicts_with = "lab")]
    week: Option<u32>,
}

#[derive(Args)]
pub struct AutograderArguments {
    /// A name in the course, or the path of a lab's folder
    lab: PathBuf,
    /// The zip to write
    #[arg(long, value_name = "FILE.zip")]
    out: PathBuf,
    /// The secret seed [default: a new one]
    #[arg(long, value_name = "N", value_parser = number::whole::<u64>)]
    seed: Option<u64>,
}

fn labs_until(common: &Common, lab: Option<PathBuf>, week: Option<u32>) -> Result<Vec<Lab>> {
    let mut labs = labs(common, lab)?.into_iter().collect::<Result<Vec<_>>>()?;
    for lab in labs.iter().filter(|lab| week.is_some() && lab.manifest.week.is_none()) {
        terminal::say(&format!(
            "warning: `{}` has no `week`, so it is left out",
            lab.manifest.name
        ));
    }
    labs.retain(|lab| week.is_none_or(|last| lab.manifest.week.is_some_and(|week| week <= last)));
    if labs.is_empty() {
        return Err(Error::Usage("there is no such lab to hand out".into()));
    }
    Ok(labs)
}

pub fn package(
    common: &Common,
    PackageArguments { out, staff, week }: PackageArguments,
) -> Result<Exit> {
    let (audience, holds) = match staff {
        true => (Audience::Staff, "the solutions and hidden cases; keep it private"),
        false => (Audience::Students, "no solution"),
    };
    let labs = labs_until(common, None, week)?;
    let packed = package::write(&labs, audience, &out, &Terminal::new(None))?;
    packed.warnings.iter().for_each(|warning| terminal::say(&format!("warning: {warning}")));
    let names = Vec::from_iter(labs.iter().map(|lab| lab.manifest.name.as_str()));
    let entries = Vec::from_iter(names.iter().map(|name| json!({"lab": name})));
    show(common, &json!({"written": [out], "labs": entries, "glibc": packed.glibc}), || {
        let needs = packed.glibc.as_ref().map(|version| format!(" for glibc {version} or later"));
        format!(
            "packed {}\nwrote {}{}, which holds {holds}\n",
            names.join(", "),
            out.display(),
            needs.unwrap_or_default()
        )
    })?;
    Ok(Exit::Passed)
}

pub fn handout(
    common: &Common,
    HandoutArguments { lab, out, week }: HandoutArguments,
) -> Result<Exit> {
    let folders = handout::write(&labs_until(common, lab, week)?, &out, &Terminal::new(None))?;
    show(common, &json!({"written": folders}), || {
        folders.iter().map(|folder| format!("wrote {}\n", folder.display())).collect()
    })?;
    Ok(Exit::Passed)
}

pub fn autograder(
    common: &Common,
    AutograderArguments { lab, out, seed }: AutograderArguments,
) -> Result<Exit> {
    if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        return Err(Error::Usage(format!(
            "--out {}: expected a name that ends in .zip",
            out.display()
        )));
    }
    gradescope::autograder(
        &Course::lab(common.course.as_deref(), &lab)?,
        &out,
        seed,
        &Terminal::new(None),
    )?;
    let text = || {
        format!(
            "wrote {}, which holds the hidden cases and a secret seed; keep it private\n",
            out.display()
        )
    };
    show(common, &json!({"written": [out]}), text)?;
    Ok(Exit::Passed)
}
