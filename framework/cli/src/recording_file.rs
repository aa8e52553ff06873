//! The file that `debug` and `kernel --debug` write.

use std::path::{Path, PathBuf};

use serde::Serialize;
use vklab_files::{FileError, write_atomically};
use vklab_lab::data::has_extension;
use vklab_lab::{Error, Result};
use vklab_recording::{Recording, Subject};
use vklab_report::plural;

/// A path that a recording's page may be written to.
pub struct RecordingFile(PathBuf);

/// What has been recorded, as `debug --json` prints it.
#[derive(Serialize)]
pub struct Written {
    file: PathBuf,
    case: String,
    dispatch: usize,
    dispatches: usize,
    workgroup: [u32; 3],
    wave_size: usize,
    reason: String,
    steps: usize,
    /// If steps are left out, this says which.
    cut: Option<String>,
}

impl RecordingFile {
    /// Takes only the name of a page, also behind a link, so that a slip replaces no shader and no data.
    pub fn new(path: &Path) -> Result<Self> {
        let is_page = |path: &Path| has_extension(path, "html") || has_extension(path, "htm");
        let why = match path.canonicalize() {
            Ok(found) if found.is_dir() => {
                "this is a folder; give the name of a page, such as debug.html"
            }
            Ok(found) if found.is_file() && !is_page(&found) => {
                "this file is no page, and would be lost; give a name such as debug.html"
            }
            Err(_) if !is_page(path) => "a page's name ends in .html",
            Err(_)
                if path.parent().is_some_and(|it| !it.as_os_str().is_empty() && !it.is_dir()) =>
            {
                "its folder does not exist"
            }
            _ => return Ok(Self(path.into())),
        };
        Err(FileError::new(path, why).into())
    }

    /// Refuses to be the shader's own file, whatever that is called.
    pub fn spare(&self, shader: &Path) -> Result<()> {
        match self.0.canonicalize().is_ok_and(|own| shader.canonicalize().is_ok_and(|it| it == own))
        {
            true => {
                Err(FileError::new(&self.0, "this is the shader; give --debug another file").into())
            }
            false => Ok(()),
        }
    }

    pub fn write(self, recording: &Recording) -> Result<Written> {
        let page = vklab_replay::page(recording);
        write_atomically(&self.0, page.as_bytes()).map_err(|it| Error::Machine(it.to_string()))?;
        let Subject { case, reason, .. } = recording.subject.clone();
        let launch = &recording.launch;
        Ok(Written {
            file: self.0,
            case,
            dispatch: launch.dispatch,
            dispatches: launch.dispatches,
            workgroup: launch.workgroup,
            wave_size: launch.wave_size,
            reason,
            steps: recording.steps.len(),
            cut: recording.cut.as_ref().map(|cut| cut.message.clone()),
        })
    }
}

impl Written {
    pub fn text(&self) -> String {
        let [x, y, z] = self.workgroup;
        let mut text = format!("recorded workgroup {x},{y},{z}");
        if self.dispatches > 1 {
            text += &format!(", in dispatch {} of 0 to {}", self.dispatch, self.dispatches - 1);
        }
        if !self.case.is_empty() {
            text += &format!(", of the case {}", self.case);
        }
        text += &format!("\n{}\n", self.reason);
        text.extend(self.cut.iter().map(|cut| format!("{cut}\n")));
        let steps = plural(self.steps, "step");
        text + &format!("wrote {}, with {steps}; open it in a browser\n", self.file.display())
    }
}
