//! Tests the verdicts of `vklab compare`, and the exit status that follows from them.

use serde_json::{Value, json};

use crate::crafted::{case, estimated, figure, measured, result};
use crate::sandbox::{Output, Sandbox};

fn compare(a: &Value, b: &Value, options: &str) -> Output {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", a.to_string());
    sandbox.write("b.json", b.to_string());
    sandbox.run_line(&format!("compare a.json b.json {options}"))
}

fn timed(kind: &str, time: Value) -> Value {
    result(kind, [case(json!({"n": 1}), json!({"time": time}))])
}

#[test]
fn a_change_counts_only_beyond_the_threshold_and_the_noise() {
    let with = |mut time: Value, key: &str, value: Value| {
        time[key] = value;
        time
    };
    let steady = |seconds| measured(seconds, 0.005);
    let table = [
        ("discrete", steady(1.0), steady(1.03), "", "same", 0),
        ("discrete", steady(1.0), steady(1.1), "", "slower", 1),
        ("discrete", steady(1.1), steady(1.0), "--strict", "faster", 0),
        ("discrete", steady(1.0), steady(1.1), "--threshold 15%", "same", 0),
        ("discrete", steady(1.0), steady(1.1), "--drift 20", "noisy", 0),
        ("discrete", steady(1.0), measured(1.1, 0.1), "", "noisy", 0),
        ("discrete", steady(1.0), measured(1.1, 0.1), "--strict", "noisy", 1),
        // Equal medians prove nothing when both have a wide spread.
        ("discrete", measured(1.0, 0.6), measured(1.0, 0.6), "", "noisy", 0),
        // B's minimum equals A's time, as when another program ran during most of B's samples.
        ("discrete", steady(1.0), with(steady(1.5), "min", json!(1.0)), "", "noisy", 0),
        ("discrete", steady(1.0), with(steady(9.0), "samples", json!(2)), "", "noisy", 0),
        ("software", steady(1.0), steady(2.0), "", "noisy", 0),
        ("software", steady(1.0), steady(2.0), "--drift 25%", "slower", 1),
        ("software", steady(1.0), steady(3.0), "", "slower", 1),
        ("model", estimated(1.0), estimated(1.06), "", "slower", 1),
        ("model", estimated(1.0), estimated(1.0), "--threshold 0 --strict", "same", 0),
    ];
    for (kind, a, b, options, verdict, status) in table {
        let a = timed(kind, a);
        let b = timed(kind, b);
        let output = compare(&a, &b, &format!("{options} --json")).exits(status);
        assert_eq!(output.cases()[0]["verdict"], verdict, "{}", output.stdout);
    }
}

#[test]
fn an_estimate_is_not_judged_against_a_measurement() {
    let model = timed("model", estimated(1.0));
    let card = timed("discrete", measured(3.0, 0.01));
    compare(&model, &card, "")
        .exits(0)
        .says("≈1.00 s")
        .says("one time is an estimate and the other a measurement");
    let cases = compare(&model, &card, "--strict --json").exits(1).cases();
    assert_eq!((&cases[0]["verdict"], &cases[0]["ratio"]), (&json!("unlike"), &json!(3.0)));
}

#[test]
fn cases_pair_by_their_parameters_and_changes_are_listed() {
    let one = |(n, seconds, loads, status): (u32, f64, f64, &str)| {
        let metrics = json!({
            "time": measured(seconds, 0.01),
            "global_load_requests": figure(loads, "", "counted"),
            "bandwidth": figure(1.0 / seconds, "GB/s", "measured"),
        });
        let mut case = case(json!({"n": n, "tile": 16}), metrics);
        case["status"] = json!(status);
        case
    };
    let a = [
        (1, 2e-3, 64.0, "pass"),
        (2, 1e-3, 8.0, "pass"),
        (3, 1e-3, 8.0, "fail"),
        (4, 1e-3, 8.0, "pass"),
        (5, 1e-3, 8.0, "pass"),
    ];
    let b = [
        (6, 1e-3, 8.0, "pass"),
        (4, 1e-3, 8.0, "skip"),
        (3, 5e-3, 8.0, "pass"),
        (2, 1e-4, 8.0, "fail"),
        (1, 1e-3, 16.0, "pass"),
    ];
    let a = result("discrete", a.map(one));
    let mut b = result("discrete", b.map(one));
    b["cases"][1]["metrics"] = json!({});
    insta::assert_snapshot!(compare(&a, &b, "").exits(1).stdout);

    let comparison = compare(&a, &b, "--json").exits(1).json();
    let counts = json!({"newly-failed": 1, "faster": 1, "fixed": 1, "untimed": 1, "only-in-a": 1, "only-in-b": 1});
    assert_eq!((&comparison["counts"], &comparison["passed"]), (&counts, &json!(false)));
    assert_eq!(comparison["cases"][0]["counters"][0]["b"]["value"], 16.0);
}

#[test]
fn devices_pair_by_what_they_are_whatever_their_order() {
    let on = |order: [(&str, f64); 2]| {
        let cases = order.iter().enumerate().map(|(place, (_, seconds))| {
            let mut case = case(json!({"n": 1}), json!({"time": estimated(*seconds)}));
            case["devices"] = json!([place]);
            case
        });
        let mut run = result("model", cases);
        run["devices"] = json!([run["devices"][0], run["devices"][0]]);
        (0..2).for_each(|place| run["devices"][place]["name"] = json!(order[place].0));
        run
    };
    let a = on([("fast", 1.0), ("slow", 9.0)]);
    let b = on([("slow", 9.0), ("fast", 1.0)]);
    compare(&a, &b, "").exits(0).says("2 cases: 2 same");
}
