//! `vklab kernel`: its options, and what can be wrong with them before a device is opened.

pub mod arguments;

use std::path::Path;

use vklab_debugger::{FlowRequest, Request};
use vklab_lab::data::has_extension;
use vklab_lab::{Error, Result, ShaderFile};
use vklab_worker::KernelJob;

fn check_file(path: &Path) -> Result<()> {
    match path.is_file() {
        true => Ok(()),
        false => Err(Error::Usage(format!("{}: there is no such file", path.display()))),
    }
}

/// Checks a shader's path, its `-I` and its `-D`.
pub(crate) fn check_shader(file: &ShaderFile) -> Result<()> {
    let refuse = |message: String| Err(Error::Usage(message));
    if let Some(missing) = file.includes.folders.iter().find(|folder| !folder.is_dir()) {
        return refuse(format!("-I {}: there is no such folder", missing.display()));
    }
    for (index, definition) in file.definitions.iter().enumerate() {
        let name = definition.name();
        if has_extension(&file.path, "spv") {
            return refuse(format!(
                "-D {name}: {} is already compiled; give -D to the compiler that made it, or use --spec",
                file.path.display()
            ));
        }
        if file.definitions[..index].iter().any(|earlier| earlier.name() == name) {
            return refuse(format!("-D defines `{name}` twice"));
        }
    }
    check_file(&file.path)
}

/// Refuses what needs no device to be seen as wrong.
pub(crate) fn check(job: &KernelJob, devices: usize, debug: &Request) -> Result<()> {
    let refuse = |message: String| Err(Error::Usage(message));
    check_shader(&job.file)?;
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
    if let Some(FlowRequest::Element { buffer, .. }) = &debug.flow
        && !job.buffers.iter().any(|(given, _)| given.to_string() == *buffer)
    {
        let given =
            Vec::from_iter(job.buffers.iter().map(|(given, _)| given.to_string())).join(", ");
        return refuse(format!(
            "--explain: `{buffer}` is none of the bindings that --buffer gives ({given})"
        ));
    }
    if devices > 1 && !job.saves.is_empty() {
        return refuse(
            "--save needs one --device, or each would overwrite the last one's file".into(),
        );
    }
    Ok(())
}
