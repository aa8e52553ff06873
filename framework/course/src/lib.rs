//! What the staff do for a whole course: grading a class through a term, Gradescope's autograder, new
//! labs, and archives.

#![forbid(unsafe_code)]

pub mod class;
pub mod gradescope;
pub mod package;
pub mod scaffold;
pub mod target;

use include_dir::{Dir, DirEntry};
use vklab_grading::handout::Files;

/// Gives the files of a folder that is embedded in the binary, with `under` before each path.
fn files_of(folder: &Dir, under: &str) -> Files {
    let of_entry = |entry: &DirEntry| match entry {
        DirEntry::Dir(inner) => files_of(inner, under),
        DirEntry::File(file) => {
            [(format!("{under}/{}", file.path().display()), file.contents().into())].into()
        }
    };
    folder.entries().iter().flat_map(of_entry).collect()
}
