//! Finding a student by a name that staff typed.

use unicode_normalization::UnicodeNormalization;
use vklab_files::unknown;

use super::member::Member;

/// Why a name that staff typed gives no student.
#[derive(Debug, thiserror::Error)]
pub(super) enum LookupError {
    #[error("{}", describe_unknown(wanted, nearest.as_deref()))]
    Unknown { wanted: String, nearest: Option<String> },
    #[error("`{wanted}` could be any of {}; name one of those", keys.join(", "))]
    Ambiguous { wanted: String, keys: Vec<String> },
    #[error("`{wanted}` was removed")]
    Removed { wanted: String },
}

fn describe_unknown(wanted: &str, nearest: Option<&str>) -> String {
    match nearest {
        Some(nearest) => unknown("student", wanted, [nearest]),
        None => format!("unknown student `{wanted}`; give a name or an id as in grades.csv"),
    }
}

/// Gives one form for texts that differ only in letter case or in how Unicode composes them.
pub(super) fn folded(text: &str) -> String {
    String::from_iter(text.nfkc()).to_lowercase()
}

/// Gives the index of a student. Each has a key, an id and a name, which are tried in that order: as
/// they are spelled, and then folded.
pub(super) fn find(wanted: &str, students: &[[&str; 3]]) -> Result<usize, LookupError> {
    let spellings: [fn(&str) -> String; 2] = [str::to_owned, folded];
    for spelled in spellings {
        let wanted_form = spelled(wanted.trim());
        for field in 0..3 {
            let is_it = |at: &usize| {
                !wanted_form.is_empty() && spelled(students[*at][field]) == wanted_form
            };
            match Vec::from_iter((0..students.len()).filter(is_it))[..] {
                [] => {}
                [only] => return Ok(only),
                ref several => {
                    let keys = several.iter().map(|&at| students[at][0].into()).collect();
                    return Err(LookupError::Ambiguous { wanted: wanted.into(), keys });
                }
            }
        }
    }
    let known = Vec::from_iter(students.iter().flat_map(|[key, _, name]| [*key, *name]));
    let nearest = vklab_files::nearest(wanted, &known).map(|name| name.to_string());
    Err(LookupError::Unknown { wanted: wanted.into(), nearest })
}

pub(super) fn find_member(wanted: &str, members: &[Member]) -> Result<usize, LookupError> {
    find(wanted, &Vec::from_iter(members.iter().map(Member::names)))
}
