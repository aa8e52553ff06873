//! Why a download is no class.

use vklab_archive::ReadError;
use vklab_files::FileError;

/// Why a download cannot be read as a class. A download is the archive or folder with all students'
/// submissions, as a course system such as Canvas exports it.
#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    /// The file in which a course system lists the submissions is unusable.
    #[error(transparent)]
    Metadata(#[from] FileError),
    #[error("this looks like one student's work, since it holds `{path}`")]
    OneStudent { path: String },
    #[error("found no student")]
    NoStudent,
}
