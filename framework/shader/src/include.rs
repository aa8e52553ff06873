//! Resolving `#include`.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::source::Source;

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
    /// Written with quotes, not with angle brackets.
    pub quoted: bool,
    pub depth: usize,
}

/// The files of one compilation. The first is the shader itself.
pub(crate) struct Resolver<'a> {
    includes: &'a Includes,
    files: Vec<(PathBuf, Source)>,
    pub requests: Vec<Request>,
}

impl<'a> Resolver<'a> {
    pub fn new(includes: &'a Includes, path: &Path, main: Source) -> Self {
        Self { includes, files: vec![(path.into(), main)], requests: Vec::new() }
    }

    pub fn sources(&self) -> Vec<Source> {
        self.files.iter().map(|(_, source)| source.clone()).collect()
    }

    pub fn resolve(&mut self, request: Request) -> Result<Source, String> {
        if request.depth > MAX_DEPTH {
            return Err(format!(
                "includes nest more than {MAX_DEPTH} deep, which is the limit; does a file include itself?"
            ));
        }
        if self.requests.len() >= MAX_INCLUDES {
            return Err(format!("more than {MAX_INCLUDES} includes, which is the limit"));
        }
        let path = self.find(&request)?;
        let mut name = request.target.clone();
        self.requests.push(request);
        if let Some((_, source)) = self.files.iter().find(|(known, _)| *known == path) {
            return Ok(source.clone());
        }
        while self.files.iter().any(|(_, source)| source.name == name) {
            name.insert_str(0, "./");
        }
        let source = Source::read(&path, name.clone());
        let source = source.map_err(|error| format!("{name}: {}", error.message))?;
        self.files.push((path, source.clone()));
        Ok(source)
    }

    fn find(&self, request: &Request) -> Result<PathBuf, String> {
        let Includes { folders, confined_to } = self.includes;
        // `#line` can rename the file that has the directive.
        let from = self.files.iter().find(|(_, source)| source.name == request.from);
        let beside = from.unwrap_or(&self.files[0]).0.parent().filter(|_| request.quoted);
        let allowed = |path: &PathBuf| {
            let mut roots = folders.iter().chain(confined_to).flat_map(fs::canonicalize);
            confined_to.is_none() || roots.any(|root| path.starts_with(root))
        };
        let target = request.target.replace('\\', "/");
        let searched = beside.into_iter().chain(folders.iter().map(PathBuf::as_path));
        let mut found = searched.flat_map(|folder| fs::canonicalize(folder.join(&target)));
        found.find(|path| path.is_file() && allowed(path)).ok_or_else(|| match confined_to {
            Some(_) => format!("`{target}` is not in the submission or the lab's include folders"),
            None => format!("`{target}` is not beside the shader or in an include folder"),
        })
    }
}
