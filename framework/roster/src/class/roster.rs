//! What a course system makes of a download.

use super::Submitted;
use crate::download::Node;
use crate::submission::{Relation, Upload};

/// A download sorted out by student, with no submission read yet.
pub struct Roster {
    pub submissions: Vec<Submission>,
    /// What belongs to nobody.
    pub strays: Vec<Node>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct Submission {
    /// More than one for a group.
    pub people: Vec<Person>,
    pub late: bool,
    pub submitted: Option<Submitted>,
    pub attempt: Option<u64>,
    pub uploads: Vec<Upload>,
    pub relation: Relation,
    /// What the download should hold and does not. A person must look.
    pub unreadable: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Person {
    pub name: String,
    pub id: String,
    /// Tells apart two Gradescope students with one name and no id.
    pub email: String,
    /// Who handed in for a group. It is shown after the name, and is no part of the key, because
    /// another member may hand in next.
    pub submitter: String,
}

impl Roster {
    /// Whether the students are as many as the folders that are nobody's. If not, this is a
    /// folder of plain folders with a stray name that has a course system's shape.
    pub fn is_plausible(&self) -> bool {
        let folders = self.strays.iter().filter(|node| node.is_folder()).count();
        self.submissions.len() >= folders.max(1)
    }
}
