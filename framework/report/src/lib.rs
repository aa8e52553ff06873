//! Results and devices for people and for spreadsheets. Nothing here reads or writes a file.

#![forbid(unsafe_code)]

mod cases;
mod columns;
pub mod compare;
mod counters;
mod csv;
mod devices;
mod figure;
mod findings;
mod grids;
mod html;
mod isa;
mod limits;
mod matrix;
mod occupancy;
pub mod page;
pub mod plot;
mod problems;
mod provenance;
mod run;
mod table;
mod text;
mod topology;

pub use crate::csv::{csv, text as cell};
pub use crate::devices::devices;
pub use crate::figure::case_label;
pub use crate::findings::{finding, findings, source_line};
pub use crate::grids::grids;
pub use crate::html::{Report, report};
pub use crate::isa::{inspection_notes, isa};
pub use crate::occupancy::occupancy;
pub use crate::provenance::Provenance;
pub use crate::run::run;
pub use crate::table::Table;
pub use crate::text::{plural, printable};

/// A result, and what to call it where nothing in it tells it from another: its file, say.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub name: &'a str,
    pub run: &'a vklab_results::Run,
}

/// The items of each key, in order of first appearance.
fn grouped<T, K: Clone + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let mut groups = indexmap::IndexMap::<K, Vec<T>>::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups.into_iter().collect()
}
