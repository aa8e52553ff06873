//! The course systems. Each has one module, which holds all that is known of its download and of
//! its gradebook. To add a system, write its module and name it in the two lists below.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use std::fmt;

use crate::class::{Person, Roster};
use crate::download::Node;
use crate::gradebook::Layout;
use crate::sheet::Sheet;

/// Of two systems that fit equally well the earlier wins, so the loosest file names come last.
pub const SYSTEMS: &[System] =
    &[gradescope::SYSTEM, moodle::SYSTEM, brightspace::SYSTEM, blackboard::SYSTEM, canvas::SYSTEM];

/// Where a download came from.
#[derive(Clone, Copy)]
pub struct System {
    pub(crate) name: &'static str,
    /// Sorts the entries at the top of a download by student, if the download is this system's.
    pub(crate) roster: fn(&[Node]) -> Result<Option<Roster>, String>,
    pub(crate) exports: &'static [Export],
    /// Its downloads flag late work, so work with no flag is on time.
    pub flags_lateness: bool,
}

/// A kind of sheet into which grades can be filled.
pub struct Export {
    /// It completes "expected ...".
    pub description: &'static str,
    /// The sheet's layout, if the row with this index is the header of such an export.
    pub layout: fn(&Sheet, usize) -> Option<Layout>,
    /// Whether it is known by its cells and not by its headers. It is then tried last.
    pub is_loose: bool,
}

impl System {
    /// What a download is when no course system claims it.
    pub const FOLDERS: Self =
        Self { name: "folders", roster: |_| Ok(None), exports: &[], flags_lateness: false };

    pub fn name(self) -> &'static str {
        self.name
    }
}

impl PartialEq for System {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for System {}

impl fmt::Debug for System {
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
