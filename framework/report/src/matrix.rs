//! For a lab on pairs of devices: the figure from each device to each other.

use vklab_results::{Params, Run, Status};

use crate::Table;
use crate::figure::{self, device_label, or_unknown, varying};

/// The figure is the first plot's, or else the time.
pub(crate) fn render(run: &Run) -> String {
    let name = run.view.plots.first().map_or("time", |plot| &plot.y);
    let pairs = || run.cases.iter().filter(|case| case.devices.len() == 2);
    let Some(sample) = pairs().find_map(|case| case.metrics.get(name)) else {
        return String::new();
    };
    let (params, places) = (varying(run), 0..run.devices.len());

    let mut table = Table::default();
    table.numbers(0..params.len() + 1 + places.len());
    let targets = places.clone().map(|to| format!("to {}", device_label(run, to)));
    table.row(params.iter().map(|name| name.to_string()).chain(["from".into()]).chain(targets));
    let combinations =
        pairs().filter(|case| case.devices == run.cases[0].devices).map(|case| &case.params);
    for combination in combinations {
        for from in places.clone() {
            let label = |name: &&String| {
                if from == 0 {
                    figure::param(run, name, &combination[*name])
                } else {
                    String::new()
                }
            };
            let cells = places.clone().map(|to| cell(run, combination, [from, to], name));
            table.row(params.iter().map(label).chain([device_label(run, from)]).chain(cells));
        }
    }
    format!("{name} between devices ({})\n{}", sample.source.name(), table.render())
}

fn cell(run: &Run, params: &Params, pair: [usize; 2], metric: &str) -> String {
    match run.cases.iter().find(|case| case.devices == pair && case.params == *params) {
        _ if pair[0] == pair[1] => "-".into(),
        Some(case) if case.status != Status::Pass => crate::run::status(case),
        case => or_unknown(case.and_then(|case| case.metrics.get(metric)).map(figure::metric)),
    }
}
