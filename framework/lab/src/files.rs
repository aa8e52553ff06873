//! The files of a lab, and who may see each.

use std::fs;
use std::path::{Path, PathBuf};

use vklab_files::{FileError, read_text};

use super::Lab;

const MAX_SHADER_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    Public,
    /// The staff's version of a file that students hand in. In a hand-out, it is the starter.
    Solution,
    Secret,
}

#[derive(Clone, Debug)]
pub struct LabFile {
    /// Where the manifest names it. Empty for a file that is only included.
    pub keys: Vec<String>,
    pub path: PathBuf,
    pub secrecy: Secrecy,
}

/// The file's own name.
pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn under(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()),
    );
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort();
    let files = |path: PathBuf| match path.is_dir() {
        true if depth < 8 => under(&path, depth + 1),
        true => Vec::new(),
        false => vec![path],
    };
    paths.into_iter().flat_map(files).collect()
}

/// What a shader may include from beside itself, whether or not the preprocessor gets there.
fn included(shader: &Path) -> Vec<PathBuf> {
    let text = read_text(shader, MAX_SHADER_BYTES).unwrap_or_default();
    let target = |line: &str| {
        let quoted = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        shader.parent()?.join(quoted.split('"').nth(1)?).canonicalize().ok()
    };
    text.lines().filter_map(target).collect()
}

impl Lab {
    /// Those that the manifest names, as it spells them: shaders, plans and data.
    fn named_files(&self) -> Vec<LabFile> {
        let file = |keys: &[&str], path: &PathBuf, secrecy| LabFile {
            keys: keys.iter().map(|&key| key.into()).collect(),
            path: path.clone(),
            secrecy,
        };
        let of_student = |student| if student { Secrecy::Solution } else { Secrecy::Public };
        let mut files = Vec::new();
        for (name, shader) in &self.manifest.shaders {
            let secrecy = if shader.secret { Secrecy::Secret } else { of_student(shader.student) };
            files.extend(
                shader.path.iter().map(|path| file(&["shaders", name, "path"], path, secrecy)),
            );
        }
        if let Some(plan) = &self.manifest.plan {
            files.extend(
                plan.path
                    .iter()
                    .map(|path| file(&["plan", "path"], path, of_student(plan.student))),
            );
            let reference = plan.reference.iter().flat_map(|reference| &reference.plan);
            files.extend(
                reference.map(|path| file(&["plan", "reference", "plan"], path, Secrecy::Public)),
            );
            for (name, given) in &plan.given {
                for (key, path) in [("file", &given.file), ("expected", &given.expected)] {
                    files
                        .extend(path.iter().map(|path| {
                            file(&["plan", "given", name, key], path, Secrecy::Public)
                        }));
                }
            }
        }
        files
    }

    /// All that a run can read but the manifest and the plug-in, with absolute paths.
    pub fn files(&self) -> Vec<LabFile> {
        let absolute =
            |path: &Path| self.folder.join(path).canonicalize().unwrap_or(self.folder.join(path));
        let mut files = self.named_files();
        files.iter_mut().for_each(|file| file.path = absolute(&file.path));
        let public = self.manifest.include.iter().flat_map(|folder| under(&absolute(folder), 0));
        files.extend(public.map(|path| LabFile {
            keys: Vec::new(),
            path,
            secrecy: Secrecy::Public,
        }));

        // What a public file includes is public, so those are followed first.
        for is_public in [true, false] {
            let mut next = 0;
            while let Some(file) = files.get(next).cloned() {
                next += 1;
                if (file.secrecy == Secrecy::Public) != is_public {
                    continue;
                }
                for path in included(&file.path) {
                    if files.iter().all(|known| known.path != path) {
                        let secrecy = if is_public { Secrecy::Public } else { Secrecy::Secret };
                        files.push(LabFile { keys: Vec::new(), path, secrecy });
                    }
                }
            }
        }
        files
    }

    /// The names of the files that a student hands in.
    pub fn student_files(&self) -> Vec<String> {
        let files = self.named_files().into_iter().filter(|file| file.secrecy == Secrecy::Solution);
        files.map(|file| name_of(&file.path)).collect()
    }

    pub(super) fn check_files(&self) -> Result<(), FileError> {
        let (manifest, named) = (&self.manifest, self.named_files());
        let others = [
            ("plugin", manifest.plugin.as_slice()),
            ("manual", manifest.manual.as_slice()),
            ("include", &manifest.include),
        ];
        let others = others
            .into_iter()
            .flat_map(|(key, paths)| paths.iter().map(move |path| (vec![key.to_owned()], path)));
        for (keys, path) in others.chain(named.iter().map(|file| (file.keys.clone(), &file.path))) {
            if !self.folder.join(path).exists() {
                let message = format!(
                    "`{}` does not exist; paths start at the manifest's folder",
                    path.display()
                );
                return Err(self.document.error(&keys, &message));
            }
        }

        let real = |path: &Path| self.folder.join(path).canonicalize().unwrap_or_default();
        let mut names = Vec::new();
        for file in named.iter().filter(|file| file.secrecy != Secrecy::Public) {
            let name = name_of(&file.path);
            if manifest.include.iter().any(|folder| real(&file.path).starts_with(real(folder))) {
                let message = format!(
                    "these folders are public, but `{name}` lies in one; move it, or what is included"
                );
                return Err(self.document.error(&["include"], &message));
            }
            if file.secrecy == Secrecy::Solution && names.contains(&name) {
                return Err(self.document.error(
                    &file.keys,
                    &format!("two of the student's files are called `{name}`"),
                ));
            }
            names.extend((file.secrecy == Secrecy::Solution).then_some(name));
        }
        manifest.plan.iter().try_for_each(|plan| plan.check_syntax(&self.folder, &self.document))
    }
}
