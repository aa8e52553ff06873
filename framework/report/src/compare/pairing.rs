//! Which case of one result is which of another.

use std::collections::{HashMap, VecDeque};

use vklab_results::{Case, Run};

use crate::Named;
use crate::figure::{case_label, param_names, varying};

/// A's cases in their order, each with its twin in B; then those that only B has.
pub(super) fn pair<'a>(a: Named<'a>, b: Named<'a>) -> Result<Vec<[Option<&'a Case>; 2]>, String> {
    let share_none = |why| Err(format!("{} and {} share no case: {why}", a.name, b.name));
    if a.run.experiment != b.run.experiment {
        let (first, second) = (&a.run.experiment, &b.run.experiment);
        return share_none(format!("the first is of `{first}` and the second of `{second}`"));
    }
    let (names, places) = (telling(a.run, b.run), places_in(a.run, b.run));
    // As text, since a tool that rewrites JSON may turn 25.0 into 25.
    let values = |case: &Case| {
        Vec::from_iter(names.iter().map(|name| case.params.get(*name).map(ToString::to_string)))
    };
    let mut waiting = HashMap::<_, VecDeque<_>>::new();
    for (place, case) in b.run.cases.iter().enumerate() {
        let devices = Vec::from_iter(case.devices.iter().map(|&place| places[place]));
        waiting.entry((values(case), devices)).or_default().push_back(place);
    }

    let mut unpaired = Vec::from_iter(b.run.cases.iter().map(Some));
    let mut pairs = Vec::new();
    for case in &a.run.cases {
        let twin = waiting.get_mut(&(values(case), case.devices.clone()));
        let twin = twin.and_then(VecDeque::pop_front).and_then(|place| unpaired[place].take());
        pairs.push([Some(case), twin]);
    }
    if pairs.iter().all(|[_, twin]| twin.is_none()) {
        let example = |run: &Run| {
            String::from_iter(run.cases.first().map(|case| case_label(run, &case.params)))
        };
        return share_none(format!(
            "the first starts at `{}` and the second at `{}`; give both runs the same --sweep and --set",
            example(a.run),
            example(b.run)
        ));
    }
    pairs.extend(unpaired.into_iter().flatten().map(|case| [None, Some(case)]));
    Ok(pairs)
}

/// The parameters that must agree. One that a lab gained between the runs need not, unless it varies.
fn telling<'a>(a: &'a Run, b: &'a Run) -> Vec<&'a String> {
    let mut names = param_names(a);
    names.retain(|name| param_names(b).contains(name));
    names.extend(varying(a).into_iter().chain(varying(b)));
    names
}

/// For each of B's devices, a place among A's: the same device if all are there, else the same place.
fn places_in(a: &Run, b: &Run) -> Vec<usize> {
    let mut places = Vec::new();
    for device in &b.devices {
        let same = (0..a.devices.len()).find(|place| {
            let other = &a.devices[*place].info;
            (&other.name, &other.uuid) == (&device.info.name, &device.info.uuid)
                && !places.contains(place)
        });
        match same {
            Some(place) => places.push(place),
            None => return (0..b.devices.len()).collect(),
        }
    }
    places
}
