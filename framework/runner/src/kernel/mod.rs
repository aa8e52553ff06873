//! `vklab kernel`: its options, and what can be wrong with them before a device is opened.

pub mod arguments;

use std::path::{Path, PathBuf};

use vklab_lab::{Error, Result};
use vklab_worker::KernelJob;

fn check_file(path: &Path) -> Result<()> {
    match path.is_file() {
        true => Ok(()),
        false => Err(Error::Usage(format!("{}: there is no such file", path.display()))),
    }
}

pub(crate) fn check_shader_paths(file: &Path, include: &[PathBuf]) -> Result<()> {
    match include.iter().find(|folder| !folder.is_dir()) {
        Some(missing) => {
            Err(Error::Usage(format!("-I {}: there is no such folder", missing.display())))
        }
        None => check_file(file),
    }
}

/// Refuses what needs no device to be seen as wrong.
pub(crate) fn check(job: &KernelJob, devices: usize) -> Result<()> {
    let refuse = |message: String| Err(Error::Usage(message));
    check_shader_paths(&job.file, &job.include)?;
    for path in job.buffers.iter().filter_map(|(_, source)| source.path()) {
        check_file(path)?;
    }
    for (index, (binding, _)) in job.buffers.iter().enumerate() {
        if job.buffers[..index].iter().any(|(earlier, _)| earlier == binding) {
            return refuse(format!("--buffer gives binding {binding} twice"));
        }
    }
    for (binding, path) in &job.saves {
        if !job.buffers.iter().any(|(given, _)| given == binding) {
            return refuse(format!(
                "--save {binding}={}: no --buffer gives binding {binding}",
                path.display()
            ));
        }
        if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            return refuse(format!(
                "--save {binding}={}: its folder does not exist",
                path.display()
            ));
        }
    }
    if devices > 1 && !job.saves.is_empty() {
        return refuse(
            "--save needs one --device, or each would overwrite the last one's file".into(),
        );
    }
    Ok(())
}
