//! Moodle: `<name>_<participant id>_assignsubmission_<plug-in>`, as a folder or as a file's prefix.

use std::collections::BTreeMap;

use super::{Person, Roster, Submission, System, is_number};
use crate::download::Node;

pub fn roster(top: &[Node]) -> Option<Roster> {
    let mut by_person: BTreeMap<Person, Submission> = BTreeMap::new();
    let mut strays = Vec::new();
    for node in top {
        let Some((person, file)) = label(&node.name) else {
            strays.push(node.clone());
            continue;
        };
        let mut node = node.clone();
        if !node.is_folder() {
            node.name = file;
        }
        let new = || Submission { people: vec![person.clone()], ..Submission::default() };
        by_person.entry(person.clone()).or_insert_with(new).uploads.push(node.into());
    }
    let folders = strays.iter().filter(|node| node.is_folder()).count();
    (by_person.len() >= folders.max(1)).then(|| Roster {
        system: System::Moodle,
        submissions: by_person.into_values().collect(),
        strays,
        notes: Vec::new(),
    })
}

fn label(name: &str) -> Option<(Person, String)> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    // The group of those who have no group has no id.
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((who, ""));
    let file = rest.split_once('_').map_or("", |(_plugin, file)| file);
    Some((Person { name: name.into(), id: id.into(), ..Person::default() }, file.into()))
}
