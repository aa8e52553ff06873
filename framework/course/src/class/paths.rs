//! What lies where in a folder of grades. All paths begin at that folder.

// Staff write these.

pub(super) const OVERRIDES: &str = "overrides.yaml";
pub(super) const LATENESS: &str = "lateness.yaml";
pub(super) const MARKS: &str = "marks.csv";

// vklab keeps these for itself.

pub(super) const GRADES: &str = "grades.json";
pub(super) const SEED: &str = "seed";
pub(super) const WRITTEN: &str = "written.json";

// vklab writes these for people and for other systems.

pub(super) const SCORES: &str = "grades.csv";
pub(super) const REVIEW: &str = "review.csv";
pub(super) const FILES_TABLE: &str = "files.csv";
pub(super) const GRADEBOOK: &str = "gradebook.csv";
pub(super) const CHANGES: &str = "regrade.csv";
pub(super) const SIMILAR: &str = "similar.csv";
pub(super) const JUNIT: &str = "junit.xml";
pub(super) const CLASS_PAGE: &str = "class.html";
pub(super) const ATTACHMENTS: &str = "attachments";
pub(super) const HISTORY: &str = "history";

pub(super) fn feedback(key: &str) -> String {
    format!("feedback/{key}.txt")
}

pub(super) fn student_page(key: &str) -> String {
    format!("manual/{key}.html")
}

/// Gives the folder of the files that have this hash.
pub(super) fn submission(hash: &str) -> String {
    format!("submissions/{hash}")
}
