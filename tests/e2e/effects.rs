//! Checks the effects that each lab's manual says it shows. `tests/effects/LAB.yaml` has the
//! claims:
//!
//! | Key | |
//! |---|---|
//! | `effects` | each has a `claim`, the arguments to `run`, and a `metric` |
//! | `rises`, `falls` | the metric does so from case to case, and from the first to the last by at least this factor |
//! | `flat` | no two cases differ by more than this factor |
//! | `note` | a case says this, where the model cannot show something |
//! | `on_cards` | for a lab about memory: arguments to `run`, which must pass on every card of the layer |

use std::fs;

use serde::Deserialize;

use crate::sandbox::{Sandbox, labs, repository};

const CARDS: [&str; 6] =
    ["amd-small-bar", "amd-full-bar", "integrated", "nvidia", "intel", "non-coherent"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Claims {
    effects: Vec<Effect>,
    #[serde(default)]
    on_cards: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Effect {
    claim: String,
    /// These arguments to `vklab run` use `model:mi50`, unless they name a device.
    run: String,
    metric: String,
    rises: Option<f64>,
    falls: Option<f64>,
    flat: Option<f64>,
    note: Option<String>,
}

fn claims() -> impl Iterator<Item = (String, Claims)> {
    labs().into_iter().map(|lab| {
        let path = repository().join(format!("tests/effects/{lab}.yaml"));
        let text =
            fs::read_to_string(&path).unwrap_or_else(|_| panic!("{lab} needs {}", path.display()));
        (lab, serde_yaml::from_str(&text).unwrap())
    })
}

#[test]
fn the_model_shows_each_effect_or_says_that_it_cannot() {
    let sandbox = Sandbox::new().devices(0);
    for (lab, Claims { effects, .. }) in claims() {
        assert!(!effects.is_empty(), "{lab}");
        for Effect { claim, run, metric, rises, falls, flat, note } in effects {
            let mut cases = sandbox.run_line(&format!("run {lab} {run} --json")).exits(0).cases();
            let devices = cases[0]["devices"].clone();
            cases.retain(|case| case["devices"] == devices);
            let value = |case: &serde_json::Value| {
                case["metrics"][&metric]["value"].as_f64().expect(&metric)
            };
            let mut values = Vec::from_iter(cases.iter().map(value));
            let context = format!("{lab}: {claim}: {metric} is {values:?}");
            match (rises, falls, flat) {
                (Some(_), None, None) => {}
                (None, Some(_), None) => values.reverse(),
                (None, None, Some(_)) => values.sort_by(f64::total_cmp),
                _ => panic!("{context}, but the effect needs one of `rises`, `falls` and `flat`"),
            }
            let [first, .., last] = values[..] else { panic!("{context}, which is not two cases") };
            match rises.or(falls) {
                Some(factor) => {
                    assert!(
                        values.is_sorted() && last > first && last >= factor * first,
                        "{context}"
                    )
                }
                None => assert!(Some(last) <= flat.map(|factor| factor * first), "{context}"),
            }
            let notes = String::from_iter(cases.iter().map(|case| case["notes"].to_string()));
            assert!(
                note.is_none_or(|note| notes.contains(&note)),
                "{context}, with the notes {notes}"
            );
        }
    }
}

#[test]
fn the_labs_about_memory_pass_on_every_card() {
    for (lab, Claims { on_cards, .. }) in claims() {
        for (card, run) in CARDS.iter().flat_map(|card| on_cards.iter().map(move |run| (card, run)))
        {
            Sandbox::new().cards(&[card]).passes_cleanly(&format!("run {lab} {run}"));
        }
    }
}
