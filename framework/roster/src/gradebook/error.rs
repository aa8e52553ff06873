//! Why a gradebook, or one score, cannot be filled in.

/// Why no score can be entered into a gradebook.
#[derive(Debug, thiserror::Error)]
pub enum FillError {
    #[error("no column {sought}; name one of these with --column: {}", listed(choices))]
    NoColumn { sought: ColumnQuery, choices: Vec<String> },
    #[error("more than one column {sought}; name one of these with --column: {}", listed(choices))]
    SeveralColumns { sought: ColumnQuery, choices: Vec<String> },
    #[error("--out-of is {given}; expected a number of points above 0")]
    InvalidMaximum { given: f64 },
    #[error(
        "--out-of is {given}, but the column `{column}` is out of {stated}; leave --out-of out"
    )]
    OtherMaximum { column: String, given: f64, stated: f64 },
    #[error(
        "the sheet gives the column `{column}` no maximum in points; \
         say what full marks are worth there with --out-of POINTS"
    )]
    NoMaximum { column: String },
    #[error("the score of {student} is {score}")]
    NotFinite { student: String, score: f64 },
}

/// How the gradebook column for the scores was looked for: by a title that the user gave, as the
/// sheet's grade column, or by the lab's name. Its text completes "no column ...".
#[derive(Debug, thiserror::Error)]
pub enum ColumnQuery {
    #[error("is called `{0}`")]
    Named(String),
    #[error("looks like the grade")]
    Grade,
    #[error("matches the lab `{0}`")]
    Lab(String),
}

fn listed(headers: &[String]) -> String {
    if headers.is_empty() { "there are none".into() } else { format!("`{}`", headers.join("`, `")) }
}

/// Why one student's score has no row.
#[derive(Debug, thiserror::Error)]
pub enum MatchError {
    #[error("no row has this id or name")]
    NoRow,
    #[error("the id is that of {row}, and the name is not")]
    OtherName { row: String },
    #[error("the row of {row} has another id")]
    OtherId { row: String },
    #[error("more than one row has this id")]
    SharedId,
    #[error("more than one row has this name")]
    SharedName,
    #[error("more than one group has this name")]
    SharedGroupName,
    #[error("the sheet has the student who handed in outside this group")]
    SubmitterOutsideGroup,
    #[error("another mark fits the same row")]
    RowTaken,
}
