//! A download as a list of students.

mod attempts;
mod folders;
mod keys;
mod roster;

use std::path::Path;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use vklab_files::FileError;

use crate::download::Node;
use crate::limits;
use crate::submission::{self, HandedIn, Wanted};
use crate::systems::{SYSTEMS, System};
pub use attempts::Attempt;
pub use roster::{Person, Roster, Submission};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    pub name: String,
    /// The course system's; empty for plain folders.
    pub id: String,
    /// Unique in the class, the same in every download, and safe as a file name.
    pub key: String,
    pub late: bool,
    /// When the newest attempt was handed in, if the download says.
    pub submitted: Option<Submitted>,
    /// It grows with each newer hand-in of one student in one course system, if the download
    /// tells them apart. The numbers of two systems cannot be compared.
    pub attempt: Option<u64>,
    pub handed_in: HandedIn,
}

/// A time as the course system wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Submitted {
    pub time: DateTime,
    /// `None` where the system gives a wall-clock time with no zone.
    pub offset: Option<Offset>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    pub system: System,
    /// Sorted by key.
    pub students: Vec<Student>,
    pub notes: Vec<String>,
}

/// Outer folders and archives that are looked through.
const WRAPPERS: usize = 3;

/// Reads a folder of folders or a course system's download, packed or not.
pub fn read_class(path: &Path, wanted: &Wanted) -> Result<Class, FileError> {
    let fail = |reason: String| {
        let systems = Vec::from_iter(SYSTEMS.iter().map(|system| system.name)).join(", ");
        let expected = "a folder with a folder for each student, or a download of all submissions";
        FileError::new(path, format!("{reason}; expected {expected} ({systems})"))
    };
    let top = open(&Node::root(path)?).map_err(fail)?;
    let (system, roster) = match recognize(&top, wanted, WRAPPERS).map_err(fail)? {
        Some(recognized) => recognized,
        None => (System::FOLDERS, folders::roster(&top, wanted).map_err(fail)?),
    };

    let Roster { submissions, strays, mut notes } = roster;
    let mut students = Vec::new();
    for submission in submissions {
        let Submission { people, late, submitted, attempt, .. } = submission;
        let mut handed_in = submission::read(submission.uploads, submission.relation, wanted);
        handed_in.notes.splice(..0, submission.notes);
        handed_in.unreadable.extend(submission.unreadable);
        for person in people {
            let key = keys::of(&person);
            let Person { name, id, submitter, .. } = person;
            let name = if submitter.is_empty() { name } else { format!("{name} - {submitter}") };
            let handed_in = handed_in.clone();
            students.push(Student { name, id, key, late, submitted, attempt, handed_in });
        }
    }
    keys::sort_and_separate(&mut students);

    if students.iter().all(|student| student.handed_in.files.is_empty()) {
        notes.push("nobody handed in a file of this lab; is this the right download?".into());
    }
    for stray in strays {
        let reason = stray.refusal().unwrap_or("it belongs to no student");
        notes.push(format!("ignored `{}`: {reason}", stray.path));
    }
    submission::shorten(&mut notes);
    Ok(Class { system, students, notes })
}

fn open(node: &Node) -> Result<Vec<Node>, String> {
    let unpack =
        || node.unpack(&mut { limits::CLASS_ENTRIES }, &mut { limits::CLASS_ARCHIVE_BYTES });
    let folder = if node.is_folder() { node } else { &unpack()? };
    folder.children(&mut { limits::CLASS_ENTRIES })
}

/// A course system's download here, or any class inside an outer folder. The outermost layout
/// wins, so nothing inside a submission can pass for the class.
fn recognize(
    top: &[Node],
    wanted: &Wanted,
    wrappers: usize,
) -> Result<Option<(System, Roster)>, String> {
    let mut fits = Vec::new();
    for &system in SYSTEMS {
        fits.extend((system.roster)(top)?.map(|roster| (system, roster)));
    }
    // A student can name a file as another system would, so the system that explains most wins.
    if let Some(best) = fits.into_iter().min_by_key(|(_, roster)| roster.strays.len()) {
        return Ok(Some(best));
    }
    let [wrapper] = folders::leading(top)[..] else { return Ok(None) };
    let Some(Ok(inner)) = (wrappers > 0).then(|| open(wrapper)) else { return Ok(None) };
    let mut roster = recognize(&inner, wanted, wrappers - 1)?;
    // One student's stray `run_1_2_out.txt` makes no download of the folder that has the work.
    roster.take_if(|(_, it)| {
        it.submissions.len() == 1 && folders::loose_file(&inner, wanted).is_some()
    });
    if roster.is_none() && folders::is_clearly_a_class(&inner, top, wanted) {
        let mut plain = folders::roster(&inner, wanted)?;
        plain.notes.push(format!("took `{}` as the class, not as one student", wrapper.path));
        roster = Some((System::FOLDERS, plain));
    }
    if let Some((_, roster)) = &mut roster {
        roster.strays.extend(top.iter().filter(|node| !std::ptr::eq(*node, wrapper)).cloned());
    }
    Ok(roster)
}
