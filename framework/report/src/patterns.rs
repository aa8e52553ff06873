//! A wrong output as text, with its patterns.

use vklab_device::Scalar;
use vklab_results::{Check, Pattern, TileEdge};

use crate::text::plural;

/// Gives a failed check's message. Its patterns follow the first line, which says what is wrong.
pub fn wrong_output(check: &Check) -> Option<String> {
    let mut lines = Vec::from_iter(check.message.as_ref()?.lines().map(String::from));
    let patterns = Vec::from_iter(check.patterns.iter().map(|it| sentence(it, check)));
    if !patterns.is_empty() {
        lines.insert(lines.len().min(1), format!("pattern: {}", patterns.join("; ")));
    }
    Some(lines.join("\n"))
}

fn sentence(pattern: &Pattern, check: &Check) -> String {
    let is_all_wrong = check.wrong == check.shape.iter().product::<u64>();
    match pattern {
        Pattern::Transposed => "the output is transposed, with rows and columns swapped".into(),
        Pattern::Reversed => "the output is reversed, with its last element first".into(),
        Pattern::Shifted { by } => shifted(by, &check.output),
        Pattern::Factor { factor } => {
            format!("a constant factor: each element is {} times its right value", ratio(*factor))
        }
        Pattern::Offset { offset } => {
            let side = if *offset > 0.0 { "large" } else { "small" };
            format!("a constant offset: each element is {} too {side}", number(offset.abs()))
        }
        Pattern::LastTile { edges, is_corner } => last_tile(edges, *is_corner),
        Pattern::FirstRight { shape, is_one_workgroup } => {
            let part = match (&shape[..], &check.shape[..]) {
                (&[rows, columns], &[_, all]) if columns == all => the_first(rows, "row"),
                (&[rows, columns], &[all, _]) if rows == all => the_first(columns, "column"),
                (&[rows, columns], _) => {
                    format!("{} of {}", the_first(columns, "column"), the_first(rows, "row"))
                }
                _ => the_first(shape.iter().product(), "element"),
            };
            let workgroup = if *is_one_workgroup { ", the size of one workgroup" } else { "" };
            format!("it is right only in {part}{workgroup}")
        }
        // Arithmetic keeps a NaN's bits, so a sum onto the poison looks unwritten.
        Pattern::NeverWritten if is_all_wrong && check.scalar.is_some_and(Scalar::is_float) => {
            "the output was never written, or only added to".into()
        }
        Pattern::NeverWritten if is_all_wrong => "the output was never written".into(),
        Pattern::NeverWritten => "what was written is right, and the rest was never written".into(),
        Pattern::SameValue { value } if is_all_wrong => format!("every element is {value}"),
        Pattern::SameValue { value } => format!("every wrong element is {value}"),
    }
}

fn the_first(count: u64, noun: &str) -> String {
    match count {
        1 => format!("the first {noun}"),
        _ => format!("the first {count} {noun}s"),
    }
}

fn shifted(by: &[i64], output: &str) -> String {
    let units: &[&str] = if by.len() == 2 { &["row", "column"] } else { &["element"] };
    let moved = by.iter().zip(units).filter(|(by, _)| **by != 0);
    let distances = moved.map(|(by, unit)| plural(by.unsigned_abs() as usize, unit));
    let element = |sign: i64| {
        let indexes = by.iter().map(|by| format!("[{}]", (sign * by).max(0)));
        format!("{output}{}", String::from_iter(indexes))
    };
    format!(
        "the output is shifted by {}: {} has the value that belongs in {}",
        Vec::from_iter(distances).join(" and "),
        element(1),
        element(-1)
    )
}

fn last_tile(edges: &[TileEdge], is_corner: bool) -> String {
    let starts = edges.iter().map(|edge| format!("{}s from {} on", edge.axis.name(), edge.first));
    let starts = Vec::from_iter(starts).join(if is_corner { ", in the " } else { " and " });
    let mut fits = Vec::from_iter(edges.iter().map(|TileEdge { sizes, is_workgroup, .. }| {
        let sizes = match &sizes[..] {
            [least, _, .., most] => format!("{least} to {most}"),
            sizes => Vec::from_iter(sizes.iter().map(u64::to_string)).join(" or "),
        };
        format!("{} of {sizes}", if *is_workgroup { "workgroups" } else { "tiles" })
    }));
    fits.dedup();
    format!("only the last partial tile is wrong: {starts}, past the whole {}", fits.join(" and "))
}

/// Writes a factor, as a fraction if a short decimal would not be exact.
fn ratio(factor: f64) -> String {
    let decimal = number(factor);
    let reciprocal = (1.0 / factor).abs().round();
    let denominators = (2..=16).map(f64::from).chain([reciprocal]);
    let mut exact = denominators.filter(|n| (factor * n).round() / n == factor);
    match exact.next() {
        Some(n) if decimal.len() > 5 && factor.fract() != 0.0 => {
            format!("{}/{n}", (factor * n).round())
        }
        _ => decimal,
    }
}

fn number(value: f64) -> String {
    if (1e-4..1e15).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}
