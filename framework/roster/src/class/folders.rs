//! A plain folder with a folder or an archive for each student.

use std::collections::{BTreeMap, BTreeSet};

use super::{Person, Roster, Submission};
use crate::download::Node;
use crate::limits;
use crate::submission::{Relation, Wanted};

/// Folders of one student's project, which are nobody's name.
const PROJECT: [&str; 7] = ["build", "docs", "include", "out", "shaders", "src", "target"];

/// The folders, or with none the archives. An archive beside them may be the download itself.
pub fn leading(top: &[Node]) -> Vec<&Node> {
    let has_folders = top.iter().any(Node::is_folder);
    let leads = |node: &&Node| if has_folders { node.is_folder() } else { node.is_archive() };
    top.iter().filter(leads).collect()
}

/// A link with no ending may stand for a student's folder.
fn could_be_a_student(node: &Node, wanted: &Wanted) -> bool {
    let is_packed = node.is_archive() && !wanted.has(node.stem());
    node.is_folder() || is_packed || node.is_link() && !node.name.contains('.')
}

/// Whether `inner` is a class even if it could be a student who keeps the work in subfolders. It
/// must outnumber the students that `outer` would have.
pub fn is_clearly_a_class(inner: &[Node], outer: &[Node], wanted: &Wanted) -> bool {
    let rivals = outer.iter().filter(|node| could_be_a_student(node, wanted)).map(Node::stem);
    let rivals = BTreeSet::from_iter(rivals).len();
    loose_file(inner, wanted).is_none() && has_more_submissions(inner, rivals.max(1), wanted)
}

fn has_more_submissions(top: &[Node], count: usize, wanted: &Wanted) -> bool {
    let named =
        top.iter().filter(|node| could_be_a_student(node, wanted) && !is_of_a_project(node));
    let mut stems = BTreeSet::new();
    named.filter(|node| wanted.is_within(node) && stems.insert(node.stem())).nth(count).is_some()
}

fn is_of_a_project(node: &Node) -> bool {
    PROJECT.iter().any(|name| name.eq_ignore_ascii_case(&node.name))
}

pub fn loose_file<'a>(top: &'a [Node], wanted: &Wanted) -> Option<&'a Node> {
    top.iter().find(|node| !node.is_folder() && wanted.marks_a_submission(&node.name))
}

/// Whether the students beside this archive were unpacked from it.
fn is_the_download(node: &Node, top: &[Node]) -> bool {
    let is_beside = |inner: &&Node| {
        inner.stem() != node.stem() && top.iter().any(|outer| outer.name == inner.name)
    };
    let Ok(inner) = node
        .unpack(&mut { limits::ARCHIVE_ENTRIES }, &mut { limits::ARCHIVE_BYTES })
        .and_then(|folder| folder.children(&mut { limits::ENTRIES }))
    else {
        return false;
    };
    let students = leading(&inner);
    students.len() > 1 && students.iter().all(is_beside)
}

pub fn roster(top: &[Node], wanted: &Wanted) -> Result<Roster, String> {
    let leading_ones = leading(top);
    let project =
        leading_ones.first().filter(|_| leading_ones.iter().all(|it| is_of_a_project(it)));
    let beside_one_folder = top.iter().find(|it| leading_ones.len() == 1 && wanted.has(&it.name));
    if let Some(sign) = loose_file(top, wanted).or(project.copied()).or(beside_one_folder)
        && !has_more_submissions(top, 1, wanted)
    {
        return Err(format!("this looks like one student's work, since it holds `{}`", sign.path));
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
        return Err("found no student".into());
    }
    let mut notes = Vec::new();
    if let [only] = leading_ones[..]
        && let Ok(inner) = only.children(&mut { limits::ENTRIES })
        && loose_file(&inner, wanted).is_none()
        && leading(&inner).len() > 1
    {
        notes.push(format!("took `{}` as one student; if it is the class, name it", only.path));
    }
    let submission = |(name, nodes): (&str, Vec<&Node>)| Submission {
        people: vec![Person { name: name.into(), ..Person::default() }],
        uploads: nodes.into_iter().map(|node| node.clone().into()).collect(),
        relation: Relation::Copies,
        ..Submission::default()
    };
    Ok(Roster { submissions: by_name.into_iter().map(submission).collect(), strays, notes })
}
