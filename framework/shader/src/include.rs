//! Resolving `#include`.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vklab_files::FileError;

use crate::source::SourceFile;

const MAX_DEPTH: usize = 16;
const MAX_INCLUDES: usize = 256;

/// Where `#include` looks after the folder of the file that has it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Includes {
    pub folders: Vec<PathBuf>,
    /// If set, no file outside this folder and `folders` can be included, by path or by link.
    pub confined_to: Option<PathBuf>,
}

/// One `#include` that the preprocessor met.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Request {
    pub target: String,
    /// The name of the file that has the directive.
    pub from: String,
    /// The target is written in quotes, not in angle brackets.
    pub quoted: bool,
    pub depth: usize,
}

/// Why an `#include` gives no text.
#[derive(Debug, thiserror::Error)]
pub(crate) enum IncludeError {
    #[error(
        "includes nest more than {MAX_DEPTH} deep, which is the limit; does a file include itself?"
    )]
    TooDeep,
    #[error("more than {MAX_INCLUDES} includes, which is the limit")]
    TooMany,
    #[error("`{target}` is not beside the shader or in an include folder")]
    NotFound { target: String },
    #[error("`{target}` is not in the submission or the lab's include folders")]
    NotInSubmission { target: String },
    #[error("{name}: {}", cause.message)]
    Unreadable { name: String, cause: FileError },
}

struct OpenedFile {
    path: PathBuf,
    source: SourceFile,
}

/// Finds and remembers the files of one compilation. The first is the shader itself.
pub(crate) struct Resolver<'a> {
    includes: &'a Includes,
    files: Vec<OpenedFile>,
    pub requests: Vec<Request>,
}

impl<'a> Resolver<'a> {
    pub fn new(includes: &'a Includes, path: &Path, main: SourceFile) -> Self {
        Self {
            includes,
            files: vec![OpenedFile { path: path.into(), source: main }],
            requests: Vec::new(),
        }
    }

    pub fn sources(&self) -> Vec<SourceFile> {
        self.files.iter().map(|file| file.source.clone()).collect()
    }

    pub fn resolve(&mut self, request: Request) -> Result<SourceFile, IncludeError> {
        if request.depth > MAX_DEPTH {
            return Err(IncludeError::TooDeep);
        }
        if self.requests.len() >= MAX_INCLUDES {
            return Err(IncludeError::TooMany);
        }
        let path = self.find(&request)?;
        let mut name = request.target.clone();
        self.requests.push(request);
        if let Some(file) = self.files.iter().find(|file| file.path == path) {
            return Ok(file.source.clone());
        }
        while self.files.iter().any(|file| file.source.name == name) {
            name.insert_str(0, "./");
        }
        let source = SourceFile::read(&path, name.clone());
        let source = source.map_err(|cause| IncludeError::Unreadable { name, cause })?;
        self.files.push(OpenedFile { path, source: source.clone() });
        Ok(source)
    }

    fn find(&self, request: &Request) -> Result<PathBuf, IncludeError> {
        let Includes { folders, confined_to } = self.includes;
        // `#line` can rename the file that has the directive.
        let from = self.files.iter().find(|file| file.source.name == request.from);
        let beside = from.unwrap_or(&self.files[0]).path.parent().filter(|_| request.quoted);
        let allowed = |path: &PathBuf| {
            let mut roots = folders.iter().chain(confined_to).flat_map(fs::canonicalize);
            confined_to.is_none() || roots.any(|root| path.starts_with(root))
        };
        let target = request.target.replace('\\', "/");
        let searched = beside.into_iter().chain(folders.iter().map(PathBuf::as_path));
        let mut found = searched.flat_map(|folder| fs::canonicalize(folder.join(&target)));
        let found = found.find(|path| path.is_file() && allowed(path));
        found.ok_or(match confined_to {
            Some(_) => IncludeError::NotInSubmission { target },
            None => IncludeError::NotFound { target },
        })
    }
}
