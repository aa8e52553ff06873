//! Tests the table that `run` prints, and its CSV.

use crate::sandbox::Sandbox;

/// A spread needs several samples, which a busy machine may not fit into a short budget.
const SWEEP: &str = "run lds-tiling --set n=32 --set kernel=naive,tiled --budget 2s --out out";

/// Runs the sweep, and returns the whole output, the lines of its table, and the heading of the
/// CSV.
fn run(sandbox: &Sandbox, options: &str) -> (String, Vec<String>, String) {
    let text = sandbox.run_line(&format!("{SWEEP} {options}")).exits(0).stdout;
    let table = Vec::from_iter(text.split("\n\n").nth(1).unwrap().lines().map(String::from));
    assert!(table[..4].iter().all(|line| line.chars().count() <= 110), "{text}");
    let csv = sandbox.text("out/result.csv");
    (text, table, csv.lines().next().unwrap().into())
}

#[test]
fn an_estimate_shows_its_bound_where_a_measurement_shows_its_spread() {
    let sandbox = Sandbox::new();
    let (text, table, csv) = run(&sandbox, "--device model:mi50");
    assert!(table[0].contains("bound") && !table[0].contains("spread"), "{text}");
    assert!(table[2..4].iter().any(|row| row.contains(&"░".repeat(10))), "{text}");
    assert!(text.contains("\nlimit at kernel="), "{text}");
    assert!(csv.contains(",time_bound,") && !csv.contains("time_spread"), "{csv}");

    let (text, table, csv) = run(&sandbox, "");
    assert!(table[0].contains("spread") && !table[0].contains("bound"), "{text}");
    assert!(table[2..4].iter().any(|row| row.contains(&"-".repeat(10))), "{text}");
    assert!(csv.contains(",time_spread,") && !csv.contains("time_bound"), "{csv}");

    let (text, table, _) =
        run(&Sandbox::new().cards(&["amd-full-bar"]), "--sweep quick --predict mi50");
    let headings = Vec::from_iter(table[0].split_whitespace());
    assert_eq!(headings[1..5], ["time", "predicted_time", "bound", "spread"], "{text}");
    assert!(table[2..4].iter().any(|row| row.contains(&"█".repeat(10))), "{text}");
}
