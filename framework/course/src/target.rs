//! The machines for which an archive or an autograder is made. Nothing is written that cannot start there.

use vklab_grading::handout::Files;
use vklab_lab::{Error, Result, embedded_course};
use vklab_system::portable::{self, BASELINE, Need, Needs, Version};

/// The binary has this name in every archive.
pub(crate) const PROGRAM: &str = "vklab";

/// The machines have all that Ubuntu 22.04 has, and what the staff say that they have besides.
pub struct Target {
    /// Each names a library, or a version of a library's symbols.
    pub also_has: Vec<String>,
}

/// Gives the binary that goes into an archive.
pub(crate) fn program() -> Result<Vec<u8>> {
    if cfg!(target_feature = "avx") {
        return Err(Error::Machine(
            "this vklab was built for one kind of processor, and would crash on others; \
             build it with no `target-cpu` in RUSTFLAGS or in Cargo's settings"
                .into(),
        ));
    }
    let mut program = embedded_course::program_without_course()?;
    portable::bind_to_baseline(&mut program);
    Ok(program)
}

impl Target {
    /// Refuses files among which a program or a plug-in would not start. Gives the oldest glibc that
    /// runs them all.
    pub(crate) fn check(&self, files: &Files) -> Result<Option<Version>> {
        let mut glibc = None;
        let mut reasons = Vec::new();
        for (name, bytes) in files {
            let Some(needs) = Needs::of(bytes) else { continue };
            let is_unmet = |need: &&Need| !self.also_has.iter().any(|had| need.is_met_by(had));
            reasons
                .extend(needs.beyond_baseline.iter().filter(is_unmet).map(|it| reason(name, it)));
            glibc = glibc.max(needs.glibc);
        }
        if reasons.is_empty() {
            return Ok(glibc);
        }
        Err(Error::Machine(format!(
            "nothing was written, since it would not start on {BASELINE}:\n{}\
             Link such a library statically, or build the plug-in on {BASELINE}. \
             If every machine that will run it has what is named, give `--target-has NAME`.",
            reasons.concat()
        )))
    }
}

fn reason(file: &str, need: &Need) -> String {
    match need.imports.is_empty() {
        true => format!("  {file} needs {}\n", need.name),
        false => format!("  {file} needs {}, for {}\n", need.name, need.imports.join(", ")),
    }
}
