//! Tests heaps that fill up, on purpose in `gtt-spill` and by accident.

use serde_json::Value;

use crate::cards::DOUBLE;
use crate::sandbox::Sandbox;

const MIB: f64 = 1048576.0;
const OVERSUBSCRIBE: &str = "run gtt-spill --sweep oversubscribe --set excess=50";

fn mebibytes(case: &Value, metric: &str) -> Option<f64> {
    Some(case["metrics"][metric]["value"].as_f64()? / MIB)
}

/// Returns the MiB of the working set that the layer saw bound in VRAM and in GTT.
fn logged(sandbox: &Sandbox) -> [Option<f64>; 2] {
    let mut chunks = sandbox.card_events("bind");
    chunks.retain(|bind| bind["name"].as_str().unwrap().starts_with("chunk"));
    ["vram", "gtt"].map(|heap| {
        let there = chunks.iter().filter(|bind| bind["heap_name"] == heap);
        Some(there.map(|bind| bind["size"].as_f64().unwrap()).sum::<f64>() / MIB)
    })
}

#[test]
fn what_the_driver_refuses_goes_to_host_memory() {
    let sandbox = Sandbox::new().cards(&["nvidia"]).env("CARD_LAYER_HEAPS", "40");
    let sandbox = sandbox.env("CARD_LAYER_NAME", "Tesla T4");
    let case = &sandbox.passes_cleanly(OVERSUBSCRIBE)[0];
    assert_eq!(logged(&sandbox), [Some(32.0), Some(28.0)]);
    assert_eq!(["device_bytes", "host_bytes"].map(|name| mebibytes(case, name)), logged(&sandbox));
    assert_eq!(mebibytes(case, "evicted_bytes"), None);
    let notes = case["notes"].to_string();
    assert!(notes.contains("the driver refused more VRAM") && !notes.contains("capped"), "{notes}");
}

#[test]
fn what_the_driver_accepts_is_capped_and_its_excess_is_estimated() {
    let sandbox = Sandbox::new().cards(&["amd-small-bar"]).env("CARD_LAYER_HEAPS", "40,24");
    let sandbox = sandbox.env("CARD_LAYER_OVERCOMMIT", "1");
    let case = &sandbox.passes_cleanly(OVERSUBSCRIBE)[0];
    // VRAM has 40 MiB and a window of 32. The working set is capped at those plus half of GTT, below
    // the 108 MiB that were asked for.
    assert_eq!(logged(&sandbox), [Some(84.0), Some(0.0)]);
    assert_eq!(["device_bytes", "host_bytes"].map(|name| mebibytes(case, name)), logged(&sandbox));
    // The buffer of sums takes another block of 4 MiB.
    assert_eq!(mebibytes(case, "evicted_bytes"), Some(16.0));
    assert_eq!(case["metrics"]["evicted_bytes"]["source"], "estimated");
    let notes = case["notes"].to_string();
    assert!(notes.contains("the driver accepted more") && notes.contains("capped"), "{notes}");

    // Without the opt-in, a placement stays exact even on this driver.
    let full = sandbox.run_line("run gtt-spill --sweep quick --set size=48MiB --set spill=0");
    full.exits(3).says("does not fit in heap 0, the VRAM of 40 MiB");
}

#[test]
fn the_excess_is_what_is_evicted_whatever_the_size_of_the_bar() {
    for (card, heaps) in [("amd-small-bar", "32,256,32"), ("amd-full-bar", "256,64")] {
        let sandbox = Sandbox::new().cards(&[card]).env("CARD_LAYER_HEAPS", heaps);
        let sandbox = sandbox.env("CARD_LAYER_OVERCOMMIT", "1");
        let case =
            &sandbox.passes_cleanly("run gtt-spill --sweep oversubscribe --set excess=25")[0];
        assert_eq!(mebibytes(case, "device_bytes"), Some(80.0), "{card}");
        // The buffer of sums takes a block of 4 MiB.
        assert_eq!(mebibytes(case, "evicted_bytes"), Some(16.0 + 4.0), "{card}");
    }
}

#[test]
fn a_device_without_vram_skips_it() {
    for sandbox in [Sandbox::new(), Sandbox::new().cards(&["integrated"])] {
        let output = sandbox.run_line(OVERSUBSCRIBE).exits(3);
        output.says("no VRAM of its own to oversubscribe").says("1 skipped");
    }
}

#[test]
fn a_bar_buffer_larger_than_the_window_is_an_error_that_names_the_heap() {
    let line = "kernel double.comp --groups 1 --buffer 0=u32:10Mi --placement bar --once";
    let small = Sandbox::new().cards(&["amd-small-bar"]);
    let full = Sandbox::new().cards(&["amd-full-bar"]);
    small.write("double.comp", DOUBLE);
    let message = "(40 MiB, placement `bar`) does not fit in heap 2, the BAR window of 32 MiB";
    small.run_line(line).exits(3).says(message);
    assert!(small.card_events("bind").is_empty());
    full.write("double.comp", DOUBLE);
    full.passes_cleanly(line);
}

#[test]
fn a_heap_with_no_room_for_a_block_still_takes_a_ragged_buffer() {
    let sandbox = Sandbox::new().cards(&["non-coherent"]).env("CARD_LAYER_HEAPS", "512,1024,7");
    sandbox.write("double.comp", DOUBLE);
    // The buffer takes a block of 4 MiB, and a second one of its size must fit in what is left.
    let line = "kernel double.comp --groups 1 --buffer 0=u32:600001:iota --placement bar";
    assert!(sandbox.passes_cleanly(line)[0]["notes"].to_string().contains("0, 2, 4"));
    let binds = sandbox.card_events("bind");
    assert_eq!(binds.iter().filter(|bind| bind["heap_name"] == "bar").count(), 2);
}
