//! Adds methods to a sandbox that grade the scale lab into the folder `out` and inspect that
//! folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::sandbox::{Output, Sandbox, files_under};
use crate::scale_lab::{LAB, shader};

impl Sandbox {
    /// Makes a sandbox in which each student has a folder in `class`, with a kernel of the given
    /// body.
    pub fn with_class(students: &[(&str, &str)]) -> Self {
        let sandbox = Self::new().devices(0).with_scale_lab();
        students.iter().for_each(|(name, body)| sandbox.hand_in(name, body));
        sandbox
    }

    /// Adds the `manual` criterion `Why`, which has 5 points.
    pub fn with_question(self) -> Self {
        let hint = "hint: Read each element once.";
        let rubric = format!("{hint}\n    - {{name: Why, points: 5, manual: Explain.}}");
        self.edit_lab("experiment.yaml", hint, &rubric);
        self
    }

    pub fn kernel(&self, path: &str, body: &str) {
        self.write(path, shader(body));
    }

    /// Writes a Gradescope export. Each student has a name, an id, a time and a kernel's body.
    pub fn export(&self, folder: &str, first_number: usize, students: &[[&str; 4]]) {
        let mut metadata = String::new();
        for ([name, id, time, body], number) in students.iter().zip(first_number..) {
            self.kernel(&format!("{folder}/submission_{number}/scale.comp"), body);
            metadata += &format!(
                "submission_{number}:\n  :submitters:\n  - :name: {name}\n    :sid: '{id}'\n  :created_at: {time}\n"
            );
        }
        self.write(&format!("{folder}/submission_metadata.yml"), metadata);
    }

    pub fn grade(&self, arguments: &str) -> Output {
        self.run_line(format!("grade {LAB} --out out {arguments}").trim_end())
    }

    /// Gives each student's name and score, with `?` for one that needs review.
    #[track_caller]
    pub fn scores(&self) -> String {
        let score = |row: &String| {
            let cells = Vec::from_iter(row.split(','));
            format!("{} {}", cells[0], if cells[4] == "graded" { cells[2] } else { "?" })
        };
        Vec::from_iter(self.rows("out/grades.csv").iter().map(score)).join(", ")
    }

    /// Returns the identifier that `grades.json` records for a student's latest submission.
    #[track_caller]
    pub fn work_of(&self, key: &str) -> String {
        let record: serde_json::Value =
            serde_json::from_str(&self.text("out/grades.json")).unwrap();
        let grade = record["grades"].as_array().unwrap().iter().find(|grade| grade["key"] == key);
        grade.unwrap()["hand_in"]["work"].as_str().unwrap().into()
    }

    /// Asserts that grading exits with 2, prints the complaint, and leaves every file as it was.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, complaint: &str) {
        let before = self.contents();
        self.grade(arguments).exits(2).says(complaint);
        assert!(self.contents() == before, "a file changed, despite: {complaint}");
    }

    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = files_under(&self.path("out")).into_iter();
        files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }
}
