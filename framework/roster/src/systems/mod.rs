//! The course systems. Each has one module, which holds all that is known of its download and of
//! its gradebook. To add a system, write its module and name it in the two lists below.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use std::fmt;

use vklab_archive::Node;
use vklab_files::FileError;

use crate::layout::Layout;
use crate::roster::{Person, Roster};
use crate::sheet::Sheet;

/// Of two systems that fit equally well the earlier wins, so the loosest file names come last.
pub const SYSTEMS: &[CourseSystem] =
    &[gradescope::SYSTEM, moodle::SYSTEM, brightspace::SYSTEM, blackboard::SYSTEM, canvas::SYSTEM];

/// A course system, such as Canvas: how its downloads and its gradebooks are laid out.
#[derive(Clone, Copy)]
pub struct CourseSystem {
    pub(crate) name: &'static str,
    /// This sorts the entries at the top of a download by student, if the download is this system's.
    pub(crate) roster: fn(&[Node]) -> Result<Option<Roster>, FileError>,
    pub(crate) gradebook_formats: &'static [GradebookFormat],
    /// Its downloads flag late work, so work with no flag is on time.
    pub flags_lateness: bool,
}

/// One format of gradebook CSV that a course system exports, with the function that recognizes it
/// and finds its students and grade columns.
pub struct GradebookFormat {
    /// This completes "expected ...".
    pub description: &'static str,
    /// This gives the sheet's layout, if the row with this index is the header of such an export.
    pub layout: fn(&Sheet, usize) -> Option<Layout>,
    /// The export is known by its cells and not by its headers, so it is tried last.
    pub is_loose: bool,
}

impl CourseSystem {
    /// A download that no course system claims is read as plain folders.
    pub const FOLDERS: Self = Self {
        name: "folders",
        roster: |_| Ok(None),
        gradebook_formats: &[],
        flags_lateness: false,
    };

    pub fn name(self) -> &'static str {
        self.name
    }
}

impl PartialEq for CourseSystem {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for CourseSystem {}

impl fmt::Debug for CourseSystem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// Makes the note for a submission of more than one person.
fn group_note(people: &[Person]) -> Option<String> {
    let names = Vec::from_iter(people.iter().map(|person| person.name.as_str()));
    (names.len() > 1).then(|| format!("handed in by a group: {}", names.join(", ")))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
