//! Why two results cannot be compared.

/// Why two results cannot be compared. In a variant, `a` and `b` are the names of the results.
#[derive(Debug, thiserror::Error)]
pub enum CompareError {
    #[error("{a} and {b} share no case: the first is of `{lab_a}` and the second of `{lab_b}`")]
    DifferentLabs { a: String, b: String, lab_a: String, lab_b: String },
    /// `first_a` and `first_b` are the parameters of each result's first case.
    #[error(
        "{a} and {b} share no case: the first starts at `{first_a}` and the second at `{first_b}`; give both runs the same --sweep and --set"
    )]
    DifferentSweeps { a: String, b: String, first_a: String, first_b: String },
    #[error("--metric: neither result has a time called `{name}`; they have {}", list(.known))]
    UnknownTime { name: String, known: Vec<String> },
}

fn list(names: &[String]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
