//! Finding a student by a name that staff typed.

use unicode_normalization::UnicodeNormalization;
use vklab_files::unknown;

use super::member::Member;

/// Why a name gives no student.
pub(super) enum Unfound {
    Nobody(String),
    Several(String),
}

impl Unfound {
    pub fn message(self) -> String {
        let (Self::Nobody(message) | Self::Several(message)) = self;
        message
    }
}

/// Gives one form for texts that differ only in letter case or in how Unicode composes them.
pub(super) fn folded(text: &str) -> String {
    String::from_iter(text.nfkc()).to_lowercase()
}

/// Each student has a key, an id and a name, which are tried in that order: as they are spelled,
/// and then folded.
pub(super) fn find(wanted: &str, students: &[[&str; 3]]) -> Result<usize, Unfound> {
    let spellings: [fn(&str) -> String; 2] = [str::to_owned, folded];
    for spelled in spellings {
        let wanted_form = spelled(wanted.trim());
        for field in 0..3 {
            let is_it = |place: &usize| {
                !wanted_form.is_empty() && spelled(students[*place][field]) == wanted_form
            };
            match Vec::from_iter((0..students.len()).filter(is_it))[..] {
                [] => {}
                [only] => return Ok(only),
                ref several => {
                    let keys = Vec::from_iter(several.iter().map(|&place| students[place][0]));
                    return Err(Unfound::Several(format!(
                        "`{wanted}` could be any of {}; name one of those",
                        keys.join(", ")
                    )));
                }
            }
        }
    }
    let known = Vec::from_iter(students.iter().flat_map(|[key, _, name]| [*key, *name]));
    Err(Unfound::Nobody(match vklab_files::nearest(wanted, &known) {
        Some(_) => unknown("student", wanted, known),
        None => format!("unknown student `{wanted}`; give a name or an id as in grades.csv"),
    }))
}

pub(super) fn find_member(wanted: &str, members: &[Member]) -> Result<usize, Unfound> {
    find(wanted, &Vec::from_iter(members.iter().map(Member::names)))
}
