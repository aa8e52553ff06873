//! `vklab report`: results as one HTML page, with a section for each experiment.

mod cases;
mod curves;
mod drawing;
mod experiment;
mod heat;
mod limits;
mod machines;
mod pictures;
mod plots;
mod roofline;
mod roofs;
mod shader;
mod subject;

use maud::html;

use self::experiment::Experiment;
use crate::text::plural;
use crate::{Named, grouped, page};

const STYLE: &str = include_str!("report.css");

pub struct Report<'a> {
    results: Vec<Named<'a>>,
    experiments: Vec<Experiment<'a>>,
}

pub fn report<'a>(results: &[Named<'a>]) -> Report<'a> {
    // Results of `kernel` share their experiment's name, and only the title tells the shader.
    let key = |result: &Named<'a>| {
        let run = result.run;
        (&run.experiment, (run.experiment == "kernel").then_some(&run.title))
    };
    let groups = grouped(results.iter().copied(), key);
    let experiments = groups.into_iter().map(|(_, results)| Experiment::new(results)).collect();
    Report { results: results.to_vec(), experiments }
}

impl Report<'_> {
    pub fn html(&self) -> String {
        let (eyebrow, title) = match &self.experiments[..] {
            [only] => (format!("vklab report · {}", only.name()), only.title().to_owned()),
            all => ("vklab report".into(), plural(all.len(), "experiment")),
        };
        let is_only = self.experiments.len() == 1;
        let sections = || self.experiments.iter().zip(1..);
        let body = html! {
            header {
                div { p.eyebrow { (eyebrow) } h1 { (title) } }
                @if !is_only {
                    nav {
                        @for (experiment, number) in sections() {
                            a href={ "#experiment-" (number) } { (experiment.name()) }
                        }
                        a href="#machines" { "machines" }
                    }
                }
                (page::key())
            }
            @for (experiment, number) in sections() {
                section.only[is_only] id={ "experiment-" (number) } {
                    @if !is_only {
                        div { p.eyebrow { (experiment.name()) } h2 { (experiment.title()) } }
                    }
                    (experiment.render())
                }
            }
            section #machines { h2 { "Machines" } (machines::render(&self.results)) }
        };
        page::document(&title, STYLE, body)
    }

    /// Only the plots, for another page.
    pub fn plots(&self) -> maud::Markup {
        let charts = self.experiments.iter().flat_map(|experiment| &experiment.charts);
        html! { (page::key()) div.cards { @for (_, chart) in charts { (chart.figure()) } } }
    }

    /// Each plot as the name and the text of an SVG file. The names are distinct, and safe as such.
    pub fn svg_files(&self) -> Vec<(String, String)> {
        let mut files: Vec<(String, String)> = Vec::new();
        for experiment in &self.experiments {
            for (name, chart) in &experiment.charts {
                let name = format!("{}-{name}", experiment.name()).to_lowercase();
                let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                let mut stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
                stem.truncate(120);
                let numbered = (2..).map(|number| format!("{stem}-{number}.svg"));
                let mut names = std::iter::once(format!("{stem}.svg")).chain(numbered);
                let name = names.find(|name| files.iter().all(|(taken, _)| taken != name));
                files.extend(name.map(|name| (name, chart.svg())));
            }
        }
        files
    }
}

/// Each item once, in order of first appearance.
fn distinct<T: Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    indexmap::IndexSet::<T>::from_iter(items).into_iter().collect()
}
