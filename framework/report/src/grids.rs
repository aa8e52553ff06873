//! How many workgroups each dispatch starts, and how large they are.

use vklab_results::{Case, Grid, Run};

use crate::Table;
use crate::groups::cases_by;
use crate::labels::cases_label;
use crate::text::more_in_json;

/// A sweep may have hundreds of grids. The terminal shows at most this many.
const MOST_ROWS: usize = 8;

/// Writes sizes as in `16×8`, without the last axes if their size is 1.
fn extent(mut axes: &[u32]) -> String {
    while let [rest @ .., 1] = axes
        && !rest.is_empty()
    {
        axes = rest;
    }
    Vec::from_iter(axes.iter().map(u32::to_string)).join("×")
}

fn grid(Grid { shader, workgroups, workgroup_size }: &Grid) -> String {
    let noun = if *workgroups == [1; 3] { "workgroup" } else { "workgroups" };
    format!("{shader}, {} {noun} of {}", extent(workgroups), extent(workgroup_size))
}

/// Gives a case's grids on one line, which is empty if it dispatched nothing.
pub fn grids(case: &Case) -> String {
    Vec::from_iter(case.grids.iter().map(grid)).join("; ")
}

pub(crate) fn render(run: &Run) -> String {
    let groups = cases_by(run, |case| (!case.grids.is_empty()).then(|| grids(case)));
    let Some((line, cases)) = groups.first() else { return String::new() };
    if cases.len() == run.cases.len() {
        return format!("grid: {line}\n");
    }
    let mut table = Table::default();
    for (line, cases) in groups.iter().take(MOST_ROWS) {
        table.row([&cases_label(run, cases), line]);
    }
    format!("grids\n{}{}", table.render(), more_in_json(groups.len(), MOST_ROWS))
}
