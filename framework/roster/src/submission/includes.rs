//! Taking the files that a student's shaders may `#include`.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use vklab_archive::{extension, is_safe};

use super::gather::{Chosen, ListedFile};
use super::likeness::{self, Likeness};
use super::{HandedIn, Wanted, clash, ignored, listed, unreadable};
use crate::limits;

const EXTENSIONS: [&str; 8] = ["comp", "glsl", "glslh", "glsli", "h", "hpp", "inc", "inl"];

/// Adds the include files to `handed_in`, and gives their paths in the download.
pub fn add(
    files: &[ListedFile],
    shaders: &[Chosen],
    wanted: &Wanted,
    handed_in: &mut HandedIn,
) -> Vec<String> {
    let mut includes = Includes {
        wanted,
        handed_in,
        bytes: limits::INCLUDE_BYTES,
        tried: BTreeSet::new(),
        origins: Vec::new(),
        left_out: 0,
    };
    // What a directive names has the first claim on the limits.
    for shader in shaders {
        includes.follow(shader.name, files, &shader.file.folder);
    }
    note_spare_shaders(files, shaders, wanted, includes.handed_in);
    // A directive can name a file through a macro.
    for shader in shaders {
        for file in files {
            let name = &file.node.name;
            if let Some(below) = file.folder.strip_prefix(&shader.file.folder[..])
                && EXTENSIONS.contains(&extension(name).as_str())
                && !shaders.iter().any(|shader| std::ptr::eq(shader.file, file))
                && !wanted.has(name)
                && file.fault.is_none()
            {
                includes.take(&[below, std::slice::from_ref(name)].concat().join("/"), file, false);
            }
        }
    }
    if includes.left_out > 0 {
        let note = format!(
            "ignored {} include files; the limit is {}",
            includes.left_out,
            limits::INCLUDES
        );
        includes.handed_in.notes.push(note);
    }
    includes.origins
}

/// Names the shaders that were not used, since a mended one may have been handed in under a new name.
fn note_spare_shaders(
    files: &[ListedFile],
    taken: &[Chosen],
    wanted: &Wanted,
    handed_in: &mut HandedIn,
) {
    let is_used = |file: &ListedFile| {
        taken.iter().any(|chosen| std::ptr::eq(chosen.file, file))
            || handed_in.files.keys().any(|path| path.rsplit('/').next() == Some(&file.node.name))
    };
    let is_like_a_taken =
        |name: &str| taken.iter().any(|chosen| likeness::kind(chosen.name) == likeness::kind(name));
    let spare = Vec::from_iter(files.iter().filter(|file| {
        is_like_a_taken(&file.node.name) && !wanted.has(&file.node.name) && !is_used(file)
    }));
    if !spare.is_empty() {
        handed_in
            .notes
            .push(format!("did not use {}: the lab asks for no such name", listed(spare)));
    }
}

/// The search for one student's include files.
struct Includes<'a> {
    wanted: &'a Wanted,
    handed_in: &'a mut HandedIn,
    /// So many more bytes may be read.
    bytes: u64,
    tried: BTreeSet<String>,
    origins: Vec<String>,
    /// So many files were over the limit on their number.
    left_out: usize,
}

impl Includes<'_> {
    /// Takes what the directives name, under that name: Canvas renames a header that is handed in
    /// twice, and Windows finds one in any letter case.
    fn follow(&mut self, shader: &str, files: &[ListedFile], home: &[String]) {
        let mut queue = VecDeque::from([shader.to_owned()]);
        let mut sought = BTreeSet::new();
        while let Some(includer) = queue.pop_front() {
            let Some(bytes) = self.handed_in.files.get(&includer) else { continue };
            let text = vklab_files::decode(bytes);
            for target in text.lines().filter_map(directive) {
                let Some(steps) = resolve(&includer, target) else { continue };
                let path = steps.join("/");
                // Each search goes through all the student's files.
                if sought.len() == limits::INCLUDES || !sought.insert(path.clone()) {
                    continue;
                }
                let Some((file, likeness)) = best(files, home, &steps) else { continue };
                if self.take(&path, file, true) {
                    if likeness != Likeness::Exact {
                        self.handed_in.notes.push(format!("took `{}` as {path}", file.node.path));
                    }
                    queue.push_back(path);
                }
            }
        }
    }

    /// Reads a file under `path`, and says whether it was added. It `is_needed` if a directive names it.
    fn take(&mut self, path: &str, file: &ListedFile, is_needed: bool) -> bool {
        let clashes = |other: &String| clash(path, other);
        if !path.split('/').all(is_safe) || self.wanted.all().chain(&self.tried).any(clashes) {
            return false;
        }
        if self.tried.len() == limits::INCLUDES {
            self.left_out += 1;
            return false;
        }
        self.tried.insert(path.into());
        let bytes = if is_needed {
            unreadable::read_needed(file, &mut self.bytes, self.handed_in)
        } else {
            let read = file.node.read(&mut self.bytes);
            read.map_err(|reason| self.handed_in.notes.push(ignored(&file.node, reason))).ok()
        };
        let Some(bytes) = bytes else { return false };
        self.origins.push(file.node.path.clone());
        self.handed_in.files.insert(path.into(), bytes).is_none()
    }
}

/// Gives the file that a line includes.
fn directive(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    let target = rest.trim_start().strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
    (target.len() <= vklab_archive::PATH_BYTES).then_some(target)
}

/// Gives the steps from the shader's folder to an included file, unless they lead out of it.
fn resolve<'a>(includer: &'a str, target: &'a str) -> Option<Vec<&'a str>> {
    let mut steps: Vec<&str> = includer.split('/').collect();
    steps.pop();
    for step in target.split('/') {
        match step {
            "." => {}
            ".." => drop(steps.pop()?),
            _ => steps.push(is_safe(step).then_some(step)?),
        }
    }
    Some(steps)
}

/// Finds the newest and most alike file at `steps` below the shader's folder `home`.
fn best<'a>(
    files: &'a [ListedFile],
    home: &[String],
    steps: &[&str],
) -> Option<(&'a ListedFile, Likeness)> {
    let (name, folder) = steps.split_last()?;
    let like = |file: &'a ListedFile| {
        let below = file.folder.strip_prefix(home)?;
        let is_there = below.len() == folder.len()
            && below.iter().zip(folder).all(|(a, b)| a.eq_ignore_ascii_case(b));
        if is_there { Some((file, likeness::of(&file.node.name, name)?)) } else { None }
    };
    files.iter().filter_map(like).min_by_key(|(file, likeness)| (Reverse(file.order), *likeness))
}
