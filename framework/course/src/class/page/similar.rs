//! Finding hand-ins that are the same apart from names, comments and layout. No score depends on it.
//!
//! Each submission is reduced to one fingerprint, so the work grows only with the size of the class.

use indexmap::{IndexMap, IndexSet};
use vklab_grading::disk::{self, Files};
use vklab_grading::starter;
use vklab_grading::student::ANSWERS;
use vklab_lab::{Lab, PARAMS, Result};
use vklab_report::cell;
use vklab_results::FILE_NAME as RESULT;
use vklab_similarity::{Fingerprint, fingerprint};

use crate::class::grade::Grade;
use crate::class::paths;
use crate::class::tables::table;

/// What tells one hand-in from another. The members of a team have the same origin, and students who
/// handed in the same files separately do not.
#[derive(PartialEq, Eq, Hash)]
struct Origin<'g> {
    submission: &'g str,
    /// These say where in the download the files were.
    files: &'g [(String, String)],
}

/// A comparison of a class that is under way. Students are added one at a time.
pub(super) struct Comparison<'g> {
    wanted: Vec<String>,
    starter: Option<Fingerprint>,
    solution: Option<Fingerprint>,
    by_code: IndexMap<Fingerprint, Vec<HandIn<'g>>>,
    /// Each hand-in so far has its index among those with its code.
    indices: IndexMap<Origin<'g>, usize>,
    starters: IndexSet<&'g str>,
}

/// The work of one student, or of the members of a team.
pub(super) struct HandIn<'g> {
    pub students: Vec<&'g Grade>,
    /// This is a hash of the code as it was written, with its comments and layout.
    text: String,
}

/// Two or more hand-ins with the same code.
pub(super) struct Group<'g> {
    pub hand_ins: Vec<HandIn<'g>>,
    pub is_the_solution: bool,
}

/// The result of comparing a class's code.
pub(super) struct Similar<'g> {
    /// The smallest come first, since a large one says more of the task than of its members.
    pub groups: Vec<Group<'g>>,
    /// So many hand-ins have code that is not the starter's.
    pub attempts: usize,
    starters: IndexSet<&'g str>,
}

impl<'g> Comparison<'g> {
    pub fn new(lab: &Lab) -> Result<Self> {
        let wanted = lab.student_files();
        // A lab whose files have no markers has no starter, and is graded all the same.
        let starter = starter::cut_files(lab, false).ok();
        Ok(Self {
            starter: starter.and_then(|files| fingerprint(&wanted, &files)),
            solution: fingerprint(&wanted, &starter::cut_files(lab, true)?),
            wanted,
            by_code: IndexMap::new(),
            indices: IndexMap::new(),
            starters: IndexSet::new(),
        })
    }

    pub fn add(&mut self, grade: &'g Grade, files: &Files) {
        let Some(code) = fingerprint(&self.wanted, files) else { return };
        if Some(&code) == self.starter.as_ref() {
            self.starters.insert(&grade.key);
            return;
        }
        let hand_ins = self.by_code.entry(code).or_default();
        let origin = Origin { submission: &grade.submission, files: &grade.verdict.files };
        let index = *self.indices.entry(origin).or_insert(hand_ins.len());
        if index == hand_ins.len() {
            let code = files
                .iter()
                .filter(|(name, _)| ![PARAMS, ANSWERS, RESULT].contains(&name.as_str()));
            let text = disk::hash_of(&Vec::from_iter(code.map(|(_, bytes)| disk::hash(bytes))));
            hand_ins.push(HandIn { students: Vec::new(), text });
        }
        hand_ins[index].students.push(grade);
    }

    pub fn finish(self) -> Similar<'g> {
        let shared = self.by_code.into_iter().filter(|(_, hand_ins)| hand_ins.len() > 1);
        let mut groups = Vec::from_iter(shared.map(|(code, hand_ins)| Group {
            hand_ins,
            is_the_solution: Some(code) == self.solution,
        }));
        groups.sort_by_key(|group| group.hand_ins.len());
        Similar { groups, attempts: self.indices.len(), starters: self.starters }
    }
}

impl Group<'_> {
    /// Says how alike the hand-ins are. It completes "They have ...".
    pub fn likeness(&self) -> &'static str {
        let texts = IndexSet::<_>::from_iter(self.hand_ins.iter().map(|hand_in| &hand_in.text));
        match texts.len() {
            1 => "identical text",
            count if count < self.hand_ins.len() => "the same code and some identical text",
            _ => "the same code",
        }
    }

    pub fn students(&self) -> impl Iterator<Item = &Grade> {
        self.hand_ins.iter().flat_map(|hand_in| hand_in.students.iter().copied())
    }
}

impl Similar<'_> {
    pub fn has_the_starter(&self, grade: &Grade) -> bool {
        self.starters.contains(grade.key.as_str())
    }

    pub fn csv(&self) -> Vec<u8> {
        let header =
            ["group", "hand_ins", "student", "id", "likeness", "is_solution", "submission"];
        let rows = self.groups.iter().zip(1..).flat_map(|(group, number): (_, usize)| {
            let likeness = group.likeness();
            group.students().map(move |grade| {
                vec![
                    number.to_string(),
                    group.hand_ins.len().to_string(),
                    cell(&grade.student),
                    cell(&grade.id),
                    likeness.into(),
                    group.is_the_solution.to_string(),
                    paths::submission(&grade.submission),
                ]
            })
        });
        table(&header, rows)
    }

    pub fn note(&self) -> Option<String> {
        let count: usize = self.groups.iter().map(|group| group.hand_ins.len()).sum();
        (count > 0).then(|| {
            format!(
                "{count} hand-ins are the same as another, apart from names, comments and layout; \
                 similar.csv lists them for a person to judge, and no score depends on it"
            )
        })
    }
}
