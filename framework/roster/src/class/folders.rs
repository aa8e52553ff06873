//! A plain folder with a folder or an archive for each student.

use std::collections::{BTreeMap, BTreeSet};

use vklab_archive::Node;

use super::error::ClassError;
use crate::limits;
use crate::roster::{Person, Roster, Submission};
use crate::submission::{UploadRelation, Wanted};

/// These are the folders of one student's project, and are nobody's name.
const PROJECT: [&str; 7] = ["build", "docs", "include", "out", "shaders", "src", "target"];

/// Gives the folders or, if there are none, the archives. An archive beside folders is left out,
/// because it may be the download itself.
pub fn folders_or_archives(top: &[Node]) -> Vec<&Node> {
    let has_folders = top.iter().any(Node::is_folder);
    let counts = |node: &&Node| if has_folders { node.is_folder() } else { node.is_archive() };
    top.iter().filter(counts).collect()
}

/// A link with no ending may stand for a student's folder.
fn could_be_a_student(node: &Node, wanted: &Wanted) -> bool {
    let is_packed = node.is_archive() && !wanted.has(node.stem());
    node.is_folder() || is_packed || node.is_link() && !node.name.contains('.')
}

/// Says whether `inner` is a class even if it could be a student who keeps the work in subfolders.
/// It must outnumber the students that `outer` would have.
pub fn is_clearly_a_class(inner: &[Node], outer: &[Node], wanted: &Wanted) -> bool {
    let rivals = outer.iter().filter(|node| could_be_a_student(node, wanted)).map(Node::stem);
    let rivals = BTreeSet::from_iter(rivals).len();
    loose_file(inner, wanted).is_none() && has_more_submissions(inner, rivals.max(1), wanted)
}

/// Says whether more than `count` of the entries hold a file of the lab.
fn has_more_submissions(top: &[Node], count: usize, wanted: &Wanted) -> bool {
    let named =
        top.iter().filter(|node| could_be_a_student(node, wanted) && !is_of_a_project(node));
    let mut stems = BTreeSet::new();
    named.filter(|node| wanted.is_within(node) && stems.insert(node.stem())).nth(count).is_some()
}

fn is_of_a_project(node: &Node) -> bool {
    PROJECT.iter().any(|name| name.eq_ignore_ascii_case(&node.name))
}

/// Finds a file of the lab that lies in no student's folder.
pub fn loose_file<'a>(top: &'a [Node], wanted: &Wanted) -> Option<&'a Node> {
    top.iter().find(|node| !node.is_folder() && wanted.marks_a_submission(&node.name))
}

/// Says whether the students beside this archive were unpacked from it.
fn is_the_download(node: &Node, top: &[Node]) -> bool {
    let is_beside = |inner: &&Node| {
        inner.stem() != node.stem() && top.iter().any(|outer| outer.name == inner.name)
    };
    let Ok(inner) = node
        .unpack(&mut { limits::ARCHIVES })
        .and_then(|folder| folder.children(&mut { limits::ENTRIES }))
    else {
        return false;
    };
    let students = folders_or_archives(&inner);
    students.len() > 1 && students.iter().all(is_beside)
}

/// Takes each folder or archive for a student who is named after it.
pub fn roster(top: &[Node], wanted: &Wanted) -> Result<Roster, ClassError> {
    let candidates = folders_or_archives(top);
    let project = candidates.first().filter(|_| candidates.iter().all(|it| is_of_a_project(it)));
    let beside_one_folder = top.iter().find(|it| candidates.len() == 1 && wanted.has(&it.name));
    if let Some(sign) = loose_file(top, wanted).or(project.copied()).or(beside_one_folder)
        && !has_more_submissions(top, 1, wanted)
    {
        return Err(ClassError::OneStudent { path: sign.path.clone() });
    }

    let mut by_name: BTreeMap<&str, Vec<&Node>> = BTreeMap::new();
    let mut strays = Vec::new();
    for node in top {
        if could_be_a_student(node, wanted) && (node.is_folder() || !is_the_download(node, top)) {
            by_name.entry(node.stem()).or_default().push(node);
        } else {
            strays.push(node.clone());
        }
    }
    if by_name.is_empty() {
        return Err(ClassError::NoStudent);
    }
    let mut notes = Vec::new();
    if let [only] = candidates[..]
        && let Ok(inner) = only.children(&mut { limits::ENTRIES })
        && loose_file(&inner, wanted).is_none()
        && folders_or_archives(&inner).len() > 1
    {
        notes.push(format!("took `{}` as one student; if it is the class, name it", only.path));
    }
    let submission = |(name, nodes): (&str, Vec<&Node>)| Submission {
        people: vec![Person { name: name.into(), ..Person::default() }],
        uploads: nodes.into_iter().map(|node| node.clone().into()).collect(),
        relation: UploadRelation::Copies,
        ..Submission::default()
    };
    Ok(Roster { submissions: by_name.into_iter().map(submission).collect(), strays, notes })
}
