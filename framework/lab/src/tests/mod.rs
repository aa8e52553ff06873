//! Manifests, rubrics, sweeps and plans as text, with what reading them gives.

mod expressions;
mod manifests;
mod plans;
mod rubrics;
mod sweeps;

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use vklab_files::FileError;
use vklab_files::yaml::Document;

use crate::Lab;

/// Makes a property test try the same inputs on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn read_lab(text: &str) -> Result<Lab, FileError> {
    Lab::read(Document::from_text(Path::new("lab.yaml"), text)?, PathBuf::new())
}

/// Checks that `read` takes the `valid` text, and refuses each of the `mistakes`.
///
/// A mistake is three strings: a part of the text, what replaces it, and the line and message of
/// the refusal.
#[track_caller]
fn check<T>(read: impl Fn(&str) -> Result<T, FileError>, valid: &str, mistakes: &[[&str; 3]]) {
    let refusal = |text: &str| match read(text) {
        Ok(_) => "accepted".to_owned(),
        Err(FileError { line: Some(line), message, .. }) => format!("{line}: {message}"),
        Err(error) => error.message,
    };
    assert_eq!(refusal(valid), "accepted");
    let mut differences = Vec::new();
    for [from, to, expected] in mistakes {
        assert!(valid.contains(from), "the text has no {from:?}");
        let found = refusal(&valid.replacen(from, to, 1));
        if found != *expected {
            differences.push(format!("{to:?}\n  expected: {expected}\n  found:    {found}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
