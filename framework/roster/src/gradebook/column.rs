//! Choosing the column to fill in.

use super::Filling;
use super::layout::{Choice, Column, Layout};
use crate::download::printable;
use crate::sheet::Row;
use crate::spelling::{squash, words};

pub fn choose<'a>(top: &Row, layout: &'a Layout, filling: &Filling) -> Result<&'a Column, String> {
    // The columns that pass the first test which any column passes.
    let first = |tests: &[&dyn Fn(&Column) -> bool]| -> Vec<&'a Column> {
        let test = tests.iter().find(|test| layout.columns.iter().any(test));
        layout.columns.iter().filter(|column| test.is_some_and(|test| test(column))).collect()
    };
    let (found, sought) = match (filling.column, &layout.choice) {
        (Some(name), _) => {
            let found = first(&[
                &|column| top.text(column.at) == name.trim(),
                &|column| words(top.text(column.at)) == words(name),
                &|column| words(&column.title) == words(name),
            ]);
            (found, format!("is called `{name}`"))
        }
        (None, Choice::TheGrade(grade)) => {
            (first(&[&|column| Some(column.at) == *grade]), "looks like the grade".into())
        }
        (None, Choice::ByTitle) => {
            let assignment = filling.assignment;
            let lab = words(assignment);
            let mentions = |column: &Column| {
                column.is_assignment
                    && words(&column.title).windows(lab.len().max(1)).any(|run| run == lab)
            };
            let found = first(&[&|column| squash(&column.title) == squash(assignment), &mentions]);
            (found, format!("matches the lab `{assignment}`"))
        }
    };
    let (how_many, choices) = match found[..] {
        [only] => return Ok(only),
        [] => ("no", layout.columns.iter().collect()),
        _ => ("more than one", found),
    };
    let choices: Vec<String> =
        choices.iter().map(|column| format!("`{}`", printable(top.text(column.at)))).collect();
    let choices = if choices.is_empty() { "there are none".into() } else { choices.join(", ") };
    Err(format!("{how_many} column {sought}; name one of these with --column: {choices}"))
}
