//! Why shaderc could not be built.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error(
        "`{program}` does not start: {cause}. The build needs a C++ compiler, CMake 3.22, Make, \
         Git and Python 3; docs/install.md names the packages"
    )]
    NoTool { program: String, cause: io::Error },
    #[error("`{command}` failed; its own words are above")]
    Failed { command: String },
}

/// Adds the path to the error of an operation on a file.
pub trait Context<T> {
    fn at(self, path: &Path) -> Result<T, BuildError>;
}

impl<T> Context<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, BuildError> {
        self.map_err(|cause| BuildError::File { path: path.into(), cause })
    }
}
