//! Links between the files of a folder of grades.

use maud::{Markup, html};

use crate::class::record::Grade;

/// A name that is safe for a file need not be safe in a link, where `#`, `?` and `:` mean something.
pub(super) fn to(path: &str) -> String {
    let byte = |byte: u8| match byte.is_ascii_alphanumeric() || b"-_./".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(byte).collect()
}

/// The path begins at the folder of grades.
pub(super) fn student_page(grade: &Grade) -> String {
    format!("manual/{}.html", grade.key)
}

pub(super) fn feedback(grade: &Grade) -> String {
    format!("feedback/{}.txt", grade.key)
}

/// The student's name, as a link from the class's page to theirs.
pub(super) fn student(grade: &Grade) -> Markup {
    html! { a href=(to(&student_page(grade))) { (grade.student) } }
}
