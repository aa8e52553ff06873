//! A comparison, for the terminal.

use vklab_results::{Metric, MetricSource, Run, Status};

use super::{Changed, Compared, Comparison, Side, Verdict};
use crate::figure::{self, UNKNOWN, devices_label, digits};
use crate::text::plural;
use crate::{Provenance, Table, printable};

/// Changed counters beyond these are left to the JSON.
const MAX_CHANGES: usize = 60;

impl Comparison<'_> {
    pub fn text(&self) -> String {
        let notes = self.notices.iter().map(|notice| format!("note: {notice}\n")).collect();
        let sections = [self.heading(), self.table(), self.counters(), notes, self.tally()];
        printable(&Vec::from_iter(sections.into_iter().filter(|text| !text.is_empty())).join("\n"))
    }

    fn heading(&self) -> String {
        let side = |label, name, run: &Run| {
            let mut devices = Vec::from_iter(run.devices.iter().map(|it| it.info.name.as_str()));
            devices.dedup();
            format!("{label}: {name}, on {}\n", devices.join(" and "))
        };
        let [a, b] = self.runs;
        format!("{}: {}\n", a.experiment, a.title) + &side("A", self.a, a) + &side("B", self.b, b)
    }

    /// The names of the columns that tell cases apart, and each case's cells in them.
    fn keys(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let mut names = Vec::new();
        for name in self.runs.into_iter().flat_map(figure::param_names) {
            let mut values = self.cases.iter().filter_map(|case| case.params.get(name));
            let first = values.next();
            if values.any(|value| Some(value) != first) && !names.contains(name) {
                names.push(name.clone());
            }
        }
        let has_devices = self.runs.iter().any(|run| run.devices.len() > 1);
        let cells = |case: &Compared| {
            let (run, side) =
                if case.a.is_some() { (self.runs[0], &case.a) } else { (self.runs[1], &case.b) };
            let device =
                side.iter().filter(|_| has_devices).map(|it| devices_label(run, it.devices));
            let param = |name: &String| {
                case.params.get(name).map_or("-".into(), |value| figure::param(run, name, value))
            };
            device.chain(names.iter().map(param)).collect()
        };
        let rows = self.cases.iter().map(cells).collect();
        (has_devices.then(|| "device".into()).into_iter().chain(names).collect(), rows)
    }

    fn table(&self) -> String {
        let ((names, keys), metric) = (self.keys(), &self.rules.metric);
        let has_noise = self.cases.iter().any(|case| case.noise.is_some());
        let mut table = Table::default();
        table.numbers(0..names.len() + 3 + usize::from(has_noise));
        let headings = [format!("{metric} in A"), format!("{metric} in B"), "B/A".into()];
        let noise = has_noise.then(|| "noise".into());
        table.row(names.into_iter().chain(headings).chain(noise).chain(["verdict".into()]));
        for (case, mut cells) in self.cases.iter().zip(keys) {
            cells.extend([side(&case.a), side(&case.b), case.ratio.map_or("-".into(), digits)]);
            if has_noise {
                cells.push(case.noise.map_or("-".into(), |noise| format!("{:.0}%", 100.0 * noise)));
            }
            cells.push(verdict(case));
            table.row(cells);
        }
        table.render()
    }

    fn counters(&self) -> String {
        let (names, keys) = self.keys();
        let mut table = Table::default();
        let width = names.len();
        table.numbers((0..width).chain(width + 1..width + 4));
        table.row(names.iter().map(String::as_str).chain(["counter", "A", "B", "B/A"]));
        let mut total = 0;
        for (case, mut key) in self.cases.iter().zip(keys) {
            for Changed { name, a, b } in &case.counters {
                total += 1;
                if total <= MAX_CHANGES {
                    let ratio = if a.value == 0.0 { "-".into() } else { digits(b.value / a.value) };
                    let cells = [name.to_string(), signed(a), signed(b), ratio];
                    table.row(key.iter().chain(&cells));
                    key.fill(String::new());
                }
            }
        }
        let more = total.saturating_sub(MAX_CHANGES);
        let more = (more > 0).then(|| format!("and {more} more, which --json has\n"));
        match total {
            0 => String::new(),
            _ => format!("changed counters\n{}{}", table.render(), more.unwrap_or_default()),
        }
    }

    fn tally(&self) -> String {
        let counts =
            self.counts.iter().map(|(verdict, count)| format!("{count} {}", verdict.title()));
        format!("{}: {}\n", plural(self.cases.len(), "case"), Vec::from_iter(counts).join(", "))
    }
}

fn signed(metric: &Metric) -> String {
    match metric.source {
        MetricSource::Estimated => Provenance::Estimated.sign(&figure::metric(metric)),
        _ => figure::metric(metric),
    }
}

fn side(side: &Option<Side>) -> String {
    match side {
        None => "-".into(),
        Some(Side { status: Status::Pass, time, .. }) => time.map_or(UNKNOWN.into(), signed),
        Some(side) => side.status.name().into(),
    }
}

fn verdict(case: &Compared) -> String {
    let time = case.a.as_ref().and_then(|side| side.time);
    let is_estimate = time.is_some_and(|time| time.source == MetricSource::Estimated);
    let title = case.verdict.title();
    let title = if case.verdict.fails(false) { title.to_uppercase() } else { title.into() };
    match case.verdict {
        Verdict::Faster | Verdict::Slower | Verdict::Same if is_estimate => {
            format!("{title} (estimated)")
        }
        Verdict::Unlike => format!("{title}: estimate and measurement"),
        _ => title,
    }
}
