//! A download as a list of students.

mod error;
mod folders;
mod keys;

use std::path::Path;

use vklab_archive::{Node, ReadError};
use vklab_files::FileError;

use self::error::ClassError;
use crate::limits;
use crate::roster::{Person, Roster, Submission, Submitted};
use crate::submission::{self, HandedIn, Wanted};
use crate::systems::{CourseSystem, SYSTEMS};

/// One student of a [`Class`], with what the student handed in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    pub name: String,
    /// This is the id in the course system. It is empty for plain folders.
    pub id: String,
    /// The key is unique in the class, the same in every download, and safe as a file name.
    pub key: String,
    pub late: bool,
    /// The newest attempt was handed in at this time, if the download says.
    pub submitted: Option<Submitted>,
    /// This number grows with each newer hand-in of one student in one course system, if the
    /// download tells them apart. The numbers of two systems cannot be compared.
    pub attempt: Option<u64>,
    pub handed_in: HandedIn,
}

/// All the students in a download: the archive or folder of submissions from a course system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    pub system: CourseSystem,
    /// The students are sorted by key.
    pub students: Vec<Student>,
    /// These notes are about the download as a whole.
    pub notes: Vec<String>,
}

/// A class may lie within so many outer folders and archives.
const WRAPPERS: usize = 3;

/// Reads a folder of folders or a course system's download, packed or not.
pub fn read_class(path: &Path, wanted: &Wanted) -> Result<Class, FileError> {
    let fail = |reason: ClassError| {
        let systems = Vec::from_iter(SYSTEMS.iter().map(|system| system.name)).join(", ");
        let expected = "a folder with a folder for each student, or a download of all submissions";
        FileError::new(path, format!("{reason}; expected {expected} ({systems})"))
    };
    let top = open(&Node::root(path)?).map_err(|reason| fail(reason.into()))?;
    let Recognized { system, roster } = match recognize(&top, wanted, WRAPPERS).map_err(fail)? {
        Some(recognized) => recognized,
        None => Recognized::folders(&top, wanted).map_err(fail)?,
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
        let reason = stray.refusal().map_or("it belongs to no student".into(), ToString::to_string);
        notes.push(submission::ignored(&stray, reason));
    }
    submission::shorten(&mut notes);
    Ok(Class { system, students, notes })
}

/// Lists the top of a folder or an archive that may be the class.
fn open(node: &Node) -> Result<Vec<Node>, ReadError> {
    let unpack = || node.unpack(&mut { limits::CLASS_ARCHIVE });
    let folder = if node.is_folder() { node } else { &unpack()? };
    folder.children(&mut { limits::CLASS_ENTRIES })
}

/// A download that was sorted out by student, and the course system whose layout it has.
struct Recognized {
    system: CourseSystem,
    roster: Roster,
}

impl Recognized {
    fn folders(top: &[Node], wanted: &Wanted) -> Result<Self, ClassError> {
        Ok(Self { system: CourseSystem::FOLDERS, roster: folders::roster(top, wanted)? })
    }
}

/// Finds a course system's download at the `top`, or any class inside an outer folder. The
/// outermost layout wins, so nothing inside a submission can pass for the class.
fn recognize(
    top: &[Node],
    wanted: &Wanted,
    wrappers: usize,
) -> Result<Option<Recognized>, ClassError> {
    let mut fits = Vec::new();
    for &system in SYSTEMS {
        if let Some(roster) = (system.roster)(top)? {
            fits.push(Recognized { system, roster });
        }
    }
    // A student can name a file as another system would, so the system that explains most wins.
    if let Some(best) = fits.into_iter().min_by_key(|fit| fit.roster.strays.len()) {
        return Ok(Some(best));
    }
    let [wrapper] = folders::folders_or_archives(top)[..] else { return Ok(None) };
    if wrappers == 0 {
        return Ok(None);
    }
    // What cannot be opened is then taken for one student, who gets a note about it.
    let Ok(inner) = open(wrapper) else { return Ok(None) };
    // One student's stray `run_1_2_out.txt` makes no download of the folder that has the work.
    let is_one_student = |fit: &Recognized| {
        fit.roster.submissions.len() == 1 && folders::loose_file(&inner, wanted).is_some()
    };
    let mut class = match recognize(&inner, wanted, wrappers - 1)? {
        Some(fit) if !is_one_student(&fit) => fit,
        _ if folders::is_clearly_a_class(&inner, top, wanted) => {
            let mut plain = Recognized::folders(&inner, wanted)?;
            let note = format!("took `{}` as the class, not as one student", wrapper.path);
            plain.roster.notes.push(note);
            plain
        }
        _ => return Ok(None),
    };
    class.roster.strays.extend(top.iter().filter(|node| !std::ptr::eq(*node, wrapper)).cloned());
    Ok(Some(class))
}
