//! Compares the `roofline` lab with clpeak and vkpeak. vklab checks its outputs, and they do not.

use serde_json::Value;

use crate::Result;
use crate::process::{Bench, is_installed, number};
use crate::row::{Row, Target, measure_alternately};

const ROUNDS: usize = 5;

/// Runs a test of clpeak, and returns the best figure among its vector widths.
fn clpeak(bench: &Bench, test: &str) -> Result<f64> {
    bench.run(&format!("clpeak --vulkan --vk-device 0 --{test} --json-file clpeak.json"))?;
    let result: Value = serde_json::from_slice(&std::fs::read(bench.path("clpeak.json"))?)?;
    let entries = result["entries"]
        .as_array()
        .filter(|all| !all.is_empty())
        .ok_or("clpeak measured nothing")?;
    entries.iter().try_fold(0.0, |best: f64, entry| Ok(best.max(number(&entry["value"])?)))
}

/// Runs tests of vkpeak, and returns the best figure in lines such as `fp32-vec4 = 23.68 GFLOPS`.
fn vkpeak(bench: &Bench, tests: &str) -> Result<f64> {
    let output = bench.run(&format!("vkpeak 0 {tests}"))?.output;
    let figures = output
        .lines()
        .filter_map(|line| line.split_once('=')?.1.split_whitespace().next()?.parse().ok());
    Ok(figures.reduce(f64::max).ok_or("vkpeak measured nothing")?)
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let is_software = bench.json("devices")?["devices"][0]["kind"] == "software";
    // Each footprint is larger than the caches. lavapipe binds no more than 128 MiB.
    let (invocations, footprint) = if is_software { ("30Ki", "128MiB") } else { ("4Mi", "1GiB") };
    let peak = format!("run roofline --sweep shapes --set invocations={invocations}");
    let sizes = format!("--set footprint={footprint} --set traffic={footprint}");
    let loads = format!("run roofline --sweep load-shapes {sizes}");
    let copy = format!("run roofline --sweep single --set kernel=copy {sizes}");

    let row =
        |what, (ours, metric, unit): (&str, _, _), program, theirs: &dyn Fn() -> Result<f64>| {
            if !is_installed(program) {
                return Ok(Row::without(what, program));
            }
            let pair = measure_alternately(ROUNDS, || bench.metric(ours, metric), theirs)?;
            Ok(pair.row(what, (1.0, unit), Target::AtLeast(1.0)))
        };
    let peak = (&*peak, "gflops", "GFLOP/s");
    [
        row("FP32 peak: against clpeak", peak, "clpeak", &|| {
            clpeak(bench, "single-precision-compute")
        }),
        row("FP32 peak: against vkpeak", peak, "vkpeak", &|| {
            vkpeak(bench, "fp32-scalar,fp32-vec4")
        }),
        row("a shader's loads: against clpeak", (&loads, "bandwidth", "GB/s"), "clpeak", &|| {
            clpeak(bench, "global-memory-bandwidth")
        }),
        // vkpeak counts a copied byte once. vklab counts it twice, as read and as written.
        row("the driver's copy: against vkpeak", (&copy, "bandwidth", "GB/s"), "vkpeak", &|| {
            Ok(2.0 * vkpeak(bench, "copy-d2d")?)
        }),
    ]
    .into_iter()
    .collect()
}
