//! What a course system makes of a download.

mod attempts;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use vklab_archive::Node;

pub use self::attempts::Attempt;
use crate::submission::{Upload, UploadRelation};

/// The submissions in an archive or folder from a course system, sorted out by student, with none
/// of them read yet.
#[derive(Default)]
pub struct Roster {
    pub submissions: Vec<Submission>,
    /// These entries belong to nobody.
    pub strays: Vec<Node>,
    pub notes: Vec<String>,
}

/// What one student or one group handed in, before any of its files is read.
#[derive(Default)]
pub struct Submission {
    /// A group has more than one.
    pub people: Vec<Person>,
    pub late: bool,
    pub submitted: Option<Submitted>,
    /// This number is greater for a newer submission of the same student.
    pub attempt: Option<u64>,
    pub uploads: Vec<Upload>,
    pub relation: UploadRelation,
    /// Each names something that the download should hold and does not. A person must look.
    pub unreadable: Vec<String>,
    pub notes: Vec<String>,
}

/// The time of a hand-in, as the course system wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Submitted {
    pub time: DateTime,
    /// This is `None` where the system gives a wall-clock time with no zone.
    pub offset: Option<Offset>,
}

/// A student or a group, as the course system names it among the submissions.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Person {
    pub name: String,
    pub id: String,
    /// The address tells apart two Gradescope students with one name and no id.
    pub email: String,
    /// This member handed in for a group. It is shown after the name, and is no part of the key,
    /// because another member may hand in next.
    pub submitter: String,
}

impl Roster {
    /// Says whether the students are at least as many as the folders that are nobody's. If not, this
    /// is a folder of plain folders with a stray name that has a course system's shape.
    pub fn is_plausible(&self) -> bool {
        let folders = self.strays.iter().filter(|node| node.is_folder()).count();
        self.submissions.len() >= folders.max(1)
    }
}
