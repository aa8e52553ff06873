//! Builds results with chosen figures. The machine and the device come from a real run of vklab.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

static REAL: LazyLock<Value> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.write("idle.comp", "#version 450\nlayout(local_size_x = 64) in;\nvoid main() {}\n");
    sandbox.run_line("kernel idle.comp --groups 1 --device model:mi50 --json").exits(0).json()
});

/// Builds a result of the lab `demo`, on one device of this kind: `model`, `discrete` or
/// `software`.
pub fn result(kind: &str, cases: impl IntoIterator<Item = Value>) -> Value {
    let mut run = REAL.clone();
    let device = &mut run["devices"][0];
    device["name"] = json!(if kind == "model" { "model:mi50" } else { kind });
    device["is_model"] = json!(kind == "model");
    device["kind"] = json!(if kind == "model" { "discrete" } else { kind });
    device["peaks"] = match kind {
        "software" => Value::Null,
        _ => {
            json!({"profile": "mi50", "gflops": 13400, "bandwidth": 1024, "cache_bandwidth": 6700, "link": 31.5})
        }
    };
    run["experiment"] = json!("demo");
    run["title"] = json!("A demo");
    run["notices"] = json!([]);
    run["cases"] = cases.into_iter().collect();
    run
}

pub fn case(params: Value, metrics: Value) -> Value {
    json!({
        "params": params, "devices": [0], "status": "pass", "metrics": metrics,
        "checks": [], "findings": [], "buffers": [], "notes": [], "lines": [],
    })
}

pub fn figure(value: f64, unit: &str, source: &str) -> Value {
    json!({"value": value, "unit": unit, "source": source})
}

pub fn estimated(seconds: f64) -> Value {
    json!({"value": seconds, "unit": "s", "source": "estimated", "bound": "dram"})
}

pub fn measured(seconds: f64, spread: f64) -> Value {
    json!({
        "value": seconds, "unit": "s", "source": "measured", "samples": 100, "spread": spread,
        "min": seconds * (1.0 - spread / 2.0), "max": seconds * (1.0 + spread),
        "noisy": false, "clock": "device", "cache": "hot",
    })
}

/// Gives a case its place on the roofline, and what limits it.
pub fn with_work(mut case: Value, flops: u64, bytes: u64) -> Value {
    let seconds = case["metrics"]["time"]["value"].as_f64().unwrap();
    case["work"] = json!({"flops": flops, "bytes": bytes, "seconds": seconds});
    case["bounds"] = json!({"dram": 0.75 * seconds, "launch": 0.25 * seconds});
    case["limit"] = json!("DRAM is busy");
    case
}
