//! The fields that a lab's cases show, such as a flow.

use maud::{Markup, html};
use vklab_results::{Picture, Run};

use crate::figure::quantity;
use crate::labels::{DeviceLabel, case_label};
use crate::text::plural;

const MAX_PICTURES: usize = 12;

/// A colour ramp has five evenly spaced stops, each with its red, green and blue.
type Colours = [[u32; 3]; 5];
/// This ramp goes from dark to light, so that it can also be read in grey.
const RISING: Colours =
    [[36, 22, 90], [46, 84, 160], [32, 150, 150], [120, 205, 90], [252, 232, 80]];
/// This ramp goes from blue to red, with white for zero.
const SIGNED: Colours =
    [[20, 60, 140], [90, 155, 215], [248, 247, 244], [235, 140, 85], [150, 30, 25]];

fn colour(colours: &Colours, level: u32) -> String {
    let last = Picture::LEVELS - 1;
    // One stop lies `last` units of this position from the next.
    let position = level * (colours.len() as u32 - 1);
    let stop = (position / last) as usize;
    let share = position % last;
    let from = colours[stop];
    let to = colours[(stop + 1).min(colours.len() - 1)];
    let [red, green, blue] =
        [0, 1, 2].map(|it| (from[it] * (last - share) + to[it] * share) / last);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Draws one path for each level, with a rectangle for each row of adjacent cells at that level.
fn field(levels: &[Vec<Option<u32>>], colours: &Colours, label: &str, class: &str) -> Markup {
    let mut paths = vec![String::new(); Picture::LEVELS as usize];
    for (y, row) in levels.iter().enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            if let Some(level) = run[0] {
                paths[level as usize] += &format!("M{x} {y}h{0}v1h-{0}z", run.len());
            }
            x += run.len();
        }
    }
    let columns = levels.iter().map(Vec::len).fold(0, usize::max);
    html! {
        svg class=(class) role="img" aria-label=(label) viewBox={ "0 0 " (columns) " " (levels.len()) } shape-rendering="crispEdges" {
            rect width="100%" height="100%" fill="#5b6170" {}
            @for (path, level) in paths.iter().zip(0..).filter(|(path, _)| !path.is_empty()) {
                path d=(path) fill=(colour(colours, level)) {}
            }
        }
    }
}

pub(super) fn render(name: &str, run: &Run) -> Markup {
    let of_cases = run.cases.iter().flat_map(|case| case.pictures.iter().map(move |it| (case, it)));
    let mut all = Vec::from_iter(of_cases);
    // Kernels that agree give the same picture.
    let mut seen = Vec::new();
    all.retain(|(_, picture)| {
        let is_new = !seen.contains(&&picture.rows);
        if is_new && seen.len() <= MAX_PICTURES {
            seen.push(&picture.rows);
        }
        is_new
    });
    let ramp = vec![Vec::from_iter((0..Picture::LEVELS).map(Some)); 3];
    html! {
        @for (case, picture) in all.iter().take(MAX_PICTURES) {
            @let colours = if picture.is_signed() { &SIGNED } else { &RISING };
            @let levels = picture.levels();
            div.card {
                h3 { (picture.title) }
                p.quiet {
                    (name)
                    @if run.devices.len() > 1 { " · device " (DeviceLabel::new(run, case.devices[0])) }
                    " · " (case_label(run, &case.params))
                }
                (field(&levels, colours, &picture.title, "field"))
                div.ramp {
                    (quantity(picture.low, ""))
                    (field(&ramp, colours, "The colours, from low to high", "levels"))
                    (quantity(picture.high, ""))
                    @if levels.iter().flatten().any(Option::is_none) { span.quiet { "\u{a0}· grey has no value" } }
                }
            }
        }
        @if all.len() > MAX_PICTURES { p.quiet { "Left out: " (plural(all.len() - MAX_PICTURES, "more picture")) "." } }
    }
}
