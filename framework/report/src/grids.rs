//! How many workgroups each dispatch starts, and how large they are.

use vklab_results::{Case, Grid, Run};

use crate::Table;

/// A sweep may have hundreds of grids, of which the terminal shows so many.
const MOST_ROWS: usize = 8;

/// Leaves out the last axes where they are 1.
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
    let groups = crate::problems::gather(run, |case| {
        Vec::from_iter(Some(grids(case)).filter(|line| !line.is_empty()))
    });
    match &groups[..] {
        [] => String::new(),
        [(line, cases)] if cases.len() == run.cases.len() => format!("grid: {line}\n"),
        _ => {
            let mut table = Table::default();
            for (line, cases) in groups.iter().take(MOST_ROWS) {
                table.row([&crate::problems::cases(run, cases), line]);
            }
            let more = match groups.len().saturating_sub(MOST_ROWS) {
                0 => String::new(),
                more => format!("and {more} more, which --json has\n"),
            };
            format!("grids\n{}{more}", table.render())
        }
    }
}
