//! Plots as SVG. They know nothing of results, so any page can use them.
//!
//! Places inside a plot are percentages of its area, while text and markers keep their size in
//! pixels. A plot therefore fits any width and stays legible, with no script.

mod axis;
mod draw;
mod file;
mod labels;
mod marks;

use maud::{Markup, html};

pub use self::axis::{Axis, span};
pub use self::marks::Look;
use crate::Provenance;

/// Colours and marks, for a page or an SVG file.
pub const STYLE: &str = include_str!("plot.css");

pub struct Chart {
    pub title: String,
    /// What all of its points have in common.
    pub subtitle: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub roofs: Vec<Roof>,
    pub key: Vec<(Look, String)>,
    /// What is left out, or easy to misread.
    pub notes: Vec<String>,
}

pub struct Series {
    pub colour: usize,
    pub shape: usize,
    pub form: Form,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Points,
    /// Through the points, in their order.
    Line,
    /// From 0 to each point, and this wide along the x axis.
    Bars(f64),
}

pub struct Point {
    pub x: f64,
    pub y: f64,
    pub provenance: Provenance,
    /// The ends of a whisker.
    pub spread: Option<(f64, f64)>,
    /// Shown under the pointer.
    pub tip: String,
    /// Written beside the point, if there is room.
    pub tag: Option<String>,
}

/// A limit from a data sheet: a straight line with its label along it.
pub struct Roof {
    pub from: (f64, f64),
    pub to: (f64, f64),
    pub label: String,
    pub colour: Option<usize>,
}

impl Chart {
    /// For a page that has [`STYLE`].
    pub fn figure(&self) -> Markup {
        html! {
            figure.card.chart {
                figcaption {
                    h3 { (self.title) }
                    @if !self.subtitle.is_empty() { p.quiet { (self.subtitle) } }
                }
                svg.plot role="img" aria-label=(self.title) style={ "--left:" (draw::left_margin(self)) "px" } {
                    (draw::area(self))
                }
                ul.key { @for (look, label) in &self.key { li { (look.swatch()) span { (label) } } } }
                @for note in &self.notes { p.quiet { (note) } }
            }
        }
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        file::render(self)
    }
}
