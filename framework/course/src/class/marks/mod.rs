//! `marks.csv`: a TA's points and comments for the `manual` criteria.
//!
//! The sheet is the staff's. vklab adds the rows and columns that it lacks, keeps the `work` cells
//! current, and changes no other cell.

mod columns;
mod rows;
mod sheet;

use vklab_grading::disk;
use vklab_lab::{Criterion, Grading, Result, Test};
use vklab_report::cell;

use self::columns::{CriterionColumns, StudentColumns};
use self::rows::rows_of;
use self::sheet::Sheet;
use super::folder::GradesFolder;
use super::grade::Subject;
use super::members::Members;
use super::paths::{self, MARKS};

/// The sheet of marks as it was found, and as it is to be written.
#[derive(Default)]
pub(super) struct Marks {
    /// The file held this when it was read.
    found: Option<Vec<u8>>,
    /// This is `None` if the file needs no change.
    completed: Option<Vec<u8>>,
    pub notes: Vec<String>,
}

impl Marks {
    /// Gives each member the marks of the sheet.
    pub fn read(folder: &GradesFolder, grading: &Grading, members: &mut Members) -> Result<Self> {
        let is_manual = |criterion: &&Criterion| matches!(criterion.test, Test::Manual(_));
        let criteria = Vec::from_iter(grading.rubric.iter().filter(is_manual));
        if criteria.is_empty() {
            return Ok(Self::default());
        }
        let path = folder.root.join(MARKS);
        let found = disk::read_if_there(&path)?;
        let mut sheet =
            Sheet::read(&path, found.as_deref().unwrap_or_default(), StudentColumns::HEADINGS[0])?;
        let who = StudentColumns::of(&mut sheet)?;
        let columns =
            criteria.into_iter().map(|criterion| CriterionColumns::of(criterion, &mut sheet));
        let columns = columns.collect::<std::result::Result<Vec<_>, _>>()?;

        let mut ours = columns.iter().map(|it| it.points).chain([who.page, who.work]);
        if sheet.line(0).is_some() && ours.all(|column| sheet.is_added(0, column)) {
            let why = "this is not vklab's sheet of marks, which needs this name; rename it";
            return Err(sheet.error(0, why.into()).into());
        }

        let rows = rows_of(&sheet, &who, &columns, members)?;
        for (at, member) in members.present.iter_mut().enumerate() {
            if member.hand_in.is_none() {
                continue;
            }
            let row = rows.get(&at).copied().unwrap_or_else(|| {
                let row = sheet.add_row();
                sheet.set(row, who.name, cell(&member.name));
                sheet.set(row, who.id, cell(&member.id));
                sheet.set(row, who.page, paths::student_page(&member.key));
                row
            });
            for columns in &columns {
                columns.restore(&mut sheet, row, member);
                columns.read(&sheet, row, sheet.text(row, who.work), member)?;
            }
            // The cell goes on naming earlier work for as long as a mark is for that.
            let marks =
                member.rulings.given.iter().filter(|it| matches!(it.subject, Subject::Mark(_)));
            let outdated =
                marks.map(|given| given.work.as_str()).find(|work| *work != member.work());
            sheet.set(row, who.work, outdated.unwrap_or(member.work()).into());
        }

        let workbooks = ["marks.xlsx", "marks.ods", "marks.numbers"].into_iter();
        let workbooks = workbooks.filter(|name| folder.root.join(name).exists());
        let notes = workbooks.map(|name| format!("{name} is not read; save it as {MARKS}"));
        let added = sheet.added_headings().map(|name| format!("{MARKS} had no column `{name}`"));
        let notes = notes.chain(added).collect();
        Ok(Self { found, completed: sheet.changed_bytes(), notes })
    }

    pub fn is_used(&self) -> bool {
        self.found.is_some() || self.completed.is_some()
    }

    /// Gives the new sheet, unless a TA has saved the file while the submissions ran.
    pub fn take_new_sheet(&mut self, folder: &GradesFolder) -> Result<Option<Vec<u8>>> {
        if !self.is_used() || disk::read_if_there(&folder.root.join(MARKS))? == self.found {
            return Ok(self.completed.take());
        }
        self.notes.push(format!("{MARKS} was saved during this grading; grade again to read it"));
        Ok(None)
    }
}
