//! Choosing labs, for the commands that take one lab or a whole course.

use std::path::{Path, PathBuf};

use vklab_lab::{Error, Lab, MANIFEST, Result};

use crate::options::GlobalOptions;
use crate::output;

/// Loads the lab that is named, or else each lab of the course.
///
/// If the current folder is a lab that belongs to no course, that lab takes the place of the course.
pub fn one_or_all(global: &GlobalOptions, lab: Option<PathBuf>) -> Result<Vec<Result<Lab>>> {
    let is_in_a_course = || {
        std::env::current_dir()
            .is_ok_and(|here| here.parent().is_some_and(|all| all.ends_with("experiments")))
    };
    let is_alone = global.course.is_none() && Path::new(MANIFEST).is_file() && !is_in_a_course();
    Ok(match lab.or(is_alone.then(|| ".".into())) {
        Some(lab) => vec![Ok(global.lab(&lab)?)],
        None => global.find_course()?.labs().into_iter().map(|lab| Ok(lab?)).collect(),
    })
}

/// Chooses as [`one_or_all`] does, and keeps the labs up to a week. A broken lab is an error.
pub fn up_to_week(
    global: &GlobalOptions,
    lab: Option<PathBuf>,
    week: Option<u32>,
) -> Result<Vec<Lab>> {
    let mut labs = one_or_all(global, lab)?.into_iter().collect::<Result<Vec<_>>>()?;
    for lab in labs.iter().filter(|lab| week.is_some() && lab.manifest.week.is_none()) {
        output::say(&format!("warning: `{}` has no `week`, so it is left out", lab.manifest.name));
    }
    labs.retain(|lab| week.is_none_or(|last| lab.manifest.week.is_some_and(|week| week <= last)));
    if labs.is_empty() {
        return Err(Error::Usage("there is no such lab to hand out".into()));
    }
    Ok(labs)
}
