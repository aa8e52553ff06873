//! Finding the case of one result that corresponds to a case of another.

use std::collections::{HashMap, VecDeque};

use vklab_results::{Case, Run};

use super::error::CompareError;
use crate::Named;
use crate::keys::{param_names, varying};
use crate::labels::case_label;

/// One set of parameters and devices, with its case in each result that has it.
#[derive(Clone, Copy)]
pub(super) enum Pair<'a> {
    InBoth { a: &'a Case, b: &'a Case },
    OnlyInA(&'a Case),
    OnlyInB(&'a Case),
}

/// What two cases must share to be a pair.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// The parameters are compared as text, since a tool that rewrites JSON may turn 25.0 into 25.
    values: Vec<Option<String>>,
    /// These are indices into A's devices.
    devices: Vec<usize>,
}

/// Gives A's cases in their order, and then the cases that only B has.
pub(super) fn pair<'a>(a: Named<'a>, b: Named<'a>) -> Result<Vec<Pair<'a>>, CompareError> {
    if a.run.experiment != b.run.experiment {
        return Err(CompareError::DifferentLabs {
            a: a.name.into(),
            b: b.name.into(),
            lab_a: a.run.experiment.clone(),
            lab_b: b.run.experiment.clone(),
        });
    }
    let names = params_to_match(a.run, b.run);
    let key = |case: &Case, devices| {
        let values = names.iter().map(|name| case.params.get(*name).map(ToString::to_string));
        Key { values: values.collect(), devices }
    };
    let devices_in_a = devices_in_a(a.run, b.run);
    let mut waiting = HashMap::<Key, VecDeque<usize>>::new();
    for (index, case) in b.run.cases.iter().enumerate() {
        let devices = case.devices.iter().map(|&device| devices_in_a[device]).collect();
        waiting.entry(key(case, devices)).or_default().push_back(index);
    }

    let mut unpaired = Vec::from_iter(b.run.cases.iter().map(Some));
    let mut pairs = Vec::new();
    for case in &a.run.cases {
        let index = waiting.get_mut(&key(case, case.devices.clone())).and_then(VecDeque::pop_front);
        pairs.push(match index.and_then(|index| unpaired[index].take()) {
            Some(b) => Pair::InBoth { a: case, b },
            None => Pair::OnlyInA(case),
        });
    }
    if !pairs.iter().any(|pair| matches!(pair, Pair::InBoth { .. })) {
        let first = |run: &Run| run.cases.first().map(|case| case_label(run, &case.params));
        return Err(CompareError::DifferentSweeps {
            a: a.name.into(),
            b: b.name.into(),
            first_a: first(a.run).expect("a result that was read has a case"),
            first_b: first(b.run).expect("a result that was read has a case"),
        });
    }
    pairs.extend(unpaired.into_iter().flatten().map(Pair::OnlyInB));
    Ok(pairs)
}

/// A parameter that the lab gained between the two runs need not match, unless it varies.
fn params_to_match<'a>(a: &'a Run, b: &'a Run) -> Vec<&'a String> {
    let mut names = param_names(a);
    names.retain(|name| param_names(b).contains(name));
    names.extend(varying(a).into_iter().chain(varying(b)));
    names
}

/// Gives an index into A's devices for each of B's. If A has all of B's devices, each is matched
/// by its name and UUID. Otherwise the devices are matched in order.
fn devices_in_a(a: &Run, b: &Run) -> Vec<usize> {
    let mut indices = Vec::new();
    for device in &b.devices {
        let same = (0..a.devices.len()).find(|index| {
            let other = &a.devices[*index].info;
            other.name == device.info.name
                && other.uuid == device.info.uuid
                && !indices.contains(index)
        });
        match same {
            Some(index) => indices.push(index),
            None => return (0..b.devices.len()).collect(),
        }
    }
    indices
}
