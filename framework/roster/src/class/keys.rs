//! A name for each student's files.
//!
//! A key comes from its student alone, so that it stays when another student hands in late.

use std::collections::BTreeSet;

use super::Student;
use crate::roster::Person;

const READABLE_BYTES: usize = 80;

/// Gives a readable key, with a hash at its end if it cannot spell out who the student is.
pub(super) fn of(person: &Person) -> String {
    let Person { name, id, email, .. } = person;
    if id.is_empty() || id == name {
        if is_plain(name) && (email.is_empty() || !id.is_empty()) {
            return name.clone();
        }
    } else if is_plain(id) {
        return format!("{}-{id}", slug(name));
    }
    // What the slug dropped may be all that tells two students apart.
    let identity = if id.is_empty() { format!("{name}\0{email}") } else { id.clone() };
    format!("{}-{}", slug(name), &blake3::hash(identity.as_bytes()).to_hex()[..6])
}

fn is_plain(text: &str) -> bool {
    text.len() <= READABLE_BYTES
        && text.starts_with(char::is_alphanumeric)
        && !text.ends_with('.')
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'))
}

fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-");
    while slug.len() > READABLE_BYTES {
        slug.pop();
    }
    if slug.is_empty() { "student".into() } else { slug }
}

/// Numbers the keys that still coincide, also where the file system ignores letter case.
pub(super) fn sort_and_separate(students: &mut [Student]) {
    students.sort_by(|a, b| (&a.key, &a.name, &a.id).cmp(&(&b.key, &b.name, &b.id)));
    let own: BTreeSet<String> = students.iter().map(|student| student.key.to_lowercase()).collect();
    let mut given = BTreeSet::new();
    for student in students.iter_mut() {
        if given.insert(student.key.to_lowercase()) {
            continue;
        }
        let mut numbered = (2_u64..).map(|number| format!("{}-{number}", student.key));
        let is_free =
            |key: &String| !own.contains(&key.to_lowercase()) && given.insert(key.to_lowercase());
        student.key = numbered.find(is_free).expect("there are more numbers than students");
    }
    students.sort_by(|a, b| a.key.cmp(&b.key));
}
