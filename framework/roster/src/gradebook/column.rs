//! Choosing the column to fill in.

use vklab_archive::printable;

use super::FillOptions;
use super::error::{ColumnQuery, FillError};
use crate::layout::{Column, DefaultColumn, Layout};
use crate::sheet::Row;
use crate::spelling::{squash, words};

/// Gives the one column that fits. `top` is the header.
pub fn choose<'a>(
    top: &Row,
    layout: &'a Layout,
    options: &FillOptions,
) -> Result<&'a Column, FillError> {
    // The tests go from strict to loose, and the first that any column passes decides.
    let first = |tests: &[&dyn Fn(&Column) -> bool]| -> Vec<&'a Column> {
        let test = tests.iter().find(|test| layout.columns.iter().any(test));
        layout.columns.iter().filter(|column| test.is_some_and(|test| test(column))).collect()
    };
    let (found, sought) = match (options.column, &layout.default_column) {
        (Some(name), _) => {
            let found = first(&[
                &|column| top.text(column.at) == name.trim(),
                &|column| words(top.text(column.at)) == words(name),
                &|column| words(&column.title) == words(name),
            ]);
            (found, ColumnQuery::Named(name.into()))
        }
        (None, DefaultColumn::Grade(grade)) => {
            (first(&[&|column| Some(column.at) == *grade]), ColumnQuery::Grade)
        }
        (None, DefaultColumn::ByTitle) => {
            let assignment = options.assignment;
            let lab = words(assignment);
            let mentions = |column: &Column| {
                column.is_assignment
                    && words(&column.title).windows(lab.len().max(1)).any(|run| run == lab)
            };
            let found = first(&[&|column| squash(&column.title) == squash(assignment), &mentions]);
            (found, ColumnQuery::Lab(assignment.into()))
        }
    };
    let header = |column: &Column| printable(top.text(column.at));
    match found[..] {
        [only] => Ok(only),
        [] => Err(FillError::NoColumn {
            sought,
            choices: layout.columns.iter().map(header).collect(),
        }),
        _ => Err(FillError::SeveralColumns {
            sought,
            choices: found.into_iter().map(header).collect(),
        }),
    }
}
