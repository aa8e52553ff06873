//! A plain folder with a folder, or else a zip, for each student.

use super::{Person, Roster, Submission};
use crate::download::Node;
use crate::limits;
use crate::submission::Wanted;

/// Folders of one student's project, which are nobody's name.
const PROJECT: [&str; 7] = ["build", "docs", "include", "out", "shaders", "src", "target"];

/// What could be a student. A zip beside folders is more likely the starter or the download itself.
pub fn candidates(top: &[Node]) -> Vec<&Node> {
    let has_folders = top.iter().any(Node::is_folder);
    top.iter().filter(|node| if has_folders { node.is_folder() } else { node.is_zip() }).collect()
}

/// Whether this is a class even if it could be a student who keeps the work in a subfolder.
pub fn is_clearly_a_class(top: &[Node], wanted: &Wanted) -> bool {
    loose_file(top, wanted).is_none() && has_two_submissions(top, wanted)
}

fn has_two_submissions(top: &[Node], wanted: &Wanted) -> bool {
    let named = candidates(top).into_iter().filter(|node| !is_of_a_project(node));
    named.filter(|node| wanted.is_within(node)).nth(1).is_some()
}

fn is_of_a_project(node: &Node) -> bool {
    PROJECT.iter().any(|name| name.eq_ignore_ascii_case(&node.name))
}

fn loose_file<'a>(top: &'a [Node], wanted: &Wanted) -> Option<&'a Node> {
    top.iter().find(|node| !node.is_folder() && wanted.marks_a_submission(&node.name))
}

pub fn roster(top: &[Node], wanted: &Wanted) -> Result<Roster, String> {
    let students = candidates(top);
    let project = students.first().filter(|_| students.iter().all(|node| is_of_a_project(node)));
    let beside_one_folder = top.iter().find(|node| students.len() == 1 && wanted.has(&node.name));
    if let Some(sign) = loose_file(top, wanted).or(project.copied()).or(beside_one_folder)
        && !has_two_submissions(top, wanted)
    {
        return Err(format!("this looks like one student's work, since it holds `{}`", sign.path));
    }
    let Some(are_folders) = students.first().map(|node| node.is_folder()) else {
        return Err("found no student".into());
    };
    let submission = |node: &Node| {
        let stem = node.name.rsplit_once('.').filter(|_| !are_folders).map(|(stem, _)| stem);
        let person = Person { name: stem.unwrap_or(&node.name).into(), ..Person::default() };
        Submission {
            people: vec![person],
            uploads: vec![node.clone().into()],
            ..Submission::default()
        }
    };
    let mut notes = Vec::new();
    if let [only] = students[..]
        && let Ok(inner) = only.children(&mut { limits::ENTRIES })
        && loose_file(&inner, wanted).is_none()
        && candidates(&inner).len() > 1
    {
        notes.push(format!("took `{}` as one student; if it is the class, name it", only.path));
    }
    let is_stray = |node: &&Node| if are_folders { !node.is_folder() } else { !node.is_zip() };
    Ok(Roster {
        submissions: students.into_iter().map(submission).collect(),
        strays: top.iter().filter(is_stray).cloned().collect(),
        notes,
    })
}
