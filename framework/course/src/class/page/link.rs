//! Links between the files of a folder of grades.

use maud::{Markup, html};

use crate::class::grade::Grade;
use crate::class::paths;

/// Escapes a path for a link, where `#`, `?` and `:` mean something.
pub(super) fn to(path: &str) -> String {
    let byte = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-_./".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    path.bytes().map(byte).collect()
}

/// Gives the student's name, as a link from the class's page to theirs.
pub(super) fn student(grade: &Grade) -> Markup {
    html! { a href=(to(&paths::student_page(&grade.key))) { (grade.student) } }
}
