//! Runs the labs on each card of the card layer, and checks the layer's log.

use std::fs;
use std::time::Instant;

use serde_json::Value;

use crate::sandbox::{Sandbox, faulty_lab};

pub const DOUBLE: &str = "#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[gl_GlobalInvocationID.x] *= 2; }
";

/// The sizes are not multiples of `nonCoherentAtomSize`, and gtt-spill's is large enough to be
/// staged in several pieces.
const LABS: [&str; 6] = [
    "vector-add --set n=70001",
    "occupancy --set workgroup=64 --set live=8 --set lds=1KiB --set n=1001 --set table=64KiB",
    "lds-tiling --set n=19 --set tile=8 --set depth=8",
    "gtt-spill --set size=9MiB --set spill=5 --set mode=share",
    "gtt-spill --set size=1MiB --set spill=0 --set mode=plan",
    "multi-gpu-copy --set size=100001 --set chunk=16KiB",
];

/// Returns the placement that a lab intends for the buffer of this name.
fn placement_of(buffer: &str) -> &'static str {
    match buffer {
        "host a" | "host b" | "chunk 1" | "early" | "late" | "log" => "host",
        _ if buffer.starts_with("reference's ") => "host",
        "host c" | "vklab staging" | "slots" => "host-cached",
        _ if buffer.ends_with("uploaded") => "host",
        _ if buffer.contains(" slot ") => "host-cached",
        _ => "device",
    }
}

/// Runs the labs on one card. `types` has the memory types expected for `device`, `bar`, `host` and
/// `host-cached`, and `copier` is the kind of queue family that must run the copies.
fn check(card: &str, types: [u64; 4], bar_heap: &str, copier: &str) {
    let placements =
        [("device", "vram"), ("bar", bar_heap), ("host", "gtt"), ("host-cached", "gtt")];
    let assert_landed = |bind: &Value, placement: &str| {
        let place = placements.iter().position(|(name, _)| *name == placement).unwrap();
        assert!(bind["heap_name"] == placements[place].1 && bind["type"] == types[place], "{bind}");
    };

    for lab in LABS {
        let sandbox = Sandbox::new().cards(&[card]);
        let cases = sandbox.passes_cleanly(&format!("run {lab} --sweep quick"));
        let binds = sandbox.card_events("bind");
        binds
            .iter()
            .for_each(|bind| assert_landed(bind, placement_of(bind["name"].as_str().unwrap())));
        for buffer in cases.iter().flat_map(|case| case["buffers"].as_array().unwrap()) {
            let logged = binds.iter().find(|bind| bind["name"] == buffer["name"]).unwrap();
            assert_eq!(
                (&buffer["heap"], &buffer["memory_type"]),
                (&logged["heap"], &logged["type"])
            );
        }
        // gtt-spill's plan copies on the queue of its dispatches, so its copies are not checked.
        let queues = [("copies", copier), ("dispatches", "compute")];
        for (work, family) in queues.into_iter().skip(lab.ends_with("plan").into()) {
            let mut submits = sandbox.card_events("submit");
            submits.retain(|submit| submit[work] != 0);
            assert_eq!(
                submits.is_empty(),
                work == "dispatches" && lab.starts_with("multi"),
                "{lab}"
            );
            assert!(submits.iter().all(|submit| submit["kind"] == family), "{lab}: {submits:?}");
        }
    }

    for (placement, _) in placements {
        let sandbox = Sandbox::new().cards(&[card]);
        sandbox.write("double.comp", DOUBLE);
        let buffer = format!("--buffer 0=u32:65:iota --placement {placement} --save 0=out.bin");
        sandbox.passes_cleanly(&format!("kernel double.comp --groups 1 {buffer}"));
        assert_landed(&sandbox.card_events("bind")[0], placement);
        let expected = (0..64).map(|index| 2 * index).chain([64]).flat_map(u32::to_le_bytes);
        assert_eq!(
            fs::read(sandbox.path("out.bin")).unwrap(),
            Vec::from_iter(expected),
            "{placement}"
        );
    }
}

#[test]
fn the_labs_pass_on_amd_with_a_small_bar() {
    check("amd-small-bar", [0, 3, 2, 5], "bar", "compute");
}

#[test]
fn the_labs_pass_on_amd_with_a_full_bar() {
    check("amd-full-bar", [0, 3, 2, 5], "vram", "transfer");
}

#[test]
fn the_labs_pass_on_an_integrated_gpu() {
    check("integrated", [0, 3, 2, 5], "vram", "transfer");
}

#[test]
fn the_labs_pass_on_nvidia() {
    check("nvidia", [1, 4, 2, 3], "bar", "transfer");
}

#[test]
fn the_labs_pass_on_intel() {
    check("intel", [0, 2, 1, 3], "vram", "transfer");
}

#[test]
fn the_labs_pass_on_non_coherent_memory() {
    check("non-coherent", [5, 2, 1, 3], "bar", "compute");
}

#[test]
fn a_queue_with_no_timestamps_is_timed_on_the_host_and_says_so() {
    let sandbox = Sandbox::new().cards(&["intel"]);
    let line = "run vector-add --set n=1000";
    let metrics = &sandbox.passes_cleanly(line)[0]["metrics"];
    let clocks = ["upload_time", "kernel_time", "download_time", "time"];
    assert_eq!(
        clocks.map(|name| metrics[name]["clock"].clone()),
        ["host", "device", "host", "mixed"]
    );
    let text = sandbox.run_line(&format!("{line} --budget 1ms")).exits(0);
    text.says("the host's clock gave `download_time`, `upload_time`");
}

#[test]
fn intels_timestamps_wrap_and_keep_their_fractional_period() {
    let sandbox = Sandbox::new().cards(&["intel"]);
    let started = Instant::now();
    sandbox.write("double.comp", DOUBLE);
    let cases = sandbox.passes_cleanly("kernel double.comp --groups 64 --buffer 0=u32:4096 --once");
    let seconds = cases[0]["metrics"]["time"]["value"].as_f64().unwrap();
    assert!(seconds > 0.0 && seconds < started.elapsed().as_secs_f64(), "{seconds} s");
    let ticks = seconds * 1e9 / f64::from(52.0833_f32);
    assert!((ticks - ticks.round()).abs() < 1e-4, "{ticks} ticks");
}

#[test]
fn the_compilers_figures_appear_only_where_the_driver_gives_them() {
    let sandbox = Sandbox::new().cards(&["amd-small-bar", "nvidia", "intel", "amd-rdna"]);
    sandbox.write("double.comp", DOUBLE);
    let cases =
        sandbox.passes_cleanly("kernel double.comp --groups 1 --buffer 0=u32:64 --device 0,1,2,3");
    let figures = |case: &Value| {
        ["registers", "spills", "shared_bytes", "waves_per_simd"].map(|name| {
            let metric = case["metrics"].get(name)?;
            assert_eq!(metric["source"], "compiled");
            metric["value"].as_f64()
        })
    };
    assert_eq!(figures(&cases[0]), [40.0, 0.0, 4096.0, 6.0].map(Some));
    assert_eq!(figures(&cases[1]), [Some(48.0), None, Some(4096.0), None]);
    assert_eq!(figures(&cases[2]), [None, Some(3.0), Some(4096.0), None]);
    // RADV reports 24 for these 12 waves.
    assert_eq!(figures(&cases[3]), [40.0, 0.0, 4096.0, 12.0].map(Some));
    // RADV reports 1,024 bytes for a wave of 64, and Intel's driver as many for a wave of 32.
    assert_eq!(cases[0]["metrics"]["scratch_bytes"]["value"], 16.0);
    assert_eq!(cases[2]["metrics"]["scratch_bytes"]["value"], 32.0);
}

#[test]
fn a_cold_sample_follows_a_fill_of_vram() {
    for cache in ["hot", "cold"] {
        let sandbox = Sandbox::new().cards(&["nvidia"]).env("CARD_LAYER_HEAPS", "32");
        sandbox.write("double.comp", DOUBLE);
        let line = "kernel double.comp --groups 1 --buffer 0=u32:64 --once --watchdog 0 --cache";
        let cases = sandbox.passes_cleanly(&format!("{line} {cache}"));
        assert_eq!(cases[0]["metrics"]["time"]["cache"], cache);

        let binds = sandbox.card_events("bind");
        let evictor = binds.iter().find(|bind| bind["name"] == "vklab cache eviction");
        assert_eq!(evictor.is_some_and(|bind| bind["heap_name"] == "vram"), cache == "cold");
        let submits = sandbox.card_events("submit");
        let sample = submits.iter().position(|submit| submit["dispatches"] == 1).unwrap();
        assert_eq!(submits[sample - 1]["copies"] == 0, cache == "cold", "{submits:?}");
    }
}

#[test]
fn a_thousand_cases_hold_memory_and_objects_flat() {
    // The validation layer's own tables would blur the worker's memory.
    let sandbox =
        Sandbox::new().cards(&["nvidia"]).env("VK_INSTANCE_LAYERS", "VK_LAYER_VKLAB_card");
    let arguments = ["--set", "step=1..1000", "--watchdog", "0", "--json"];
    let cases = sandbox.run_lab(&faulty_lab(), &arguments).exits(0).cases();
    let figure = |case: usize, name: &str| cases[case]["metrics"][name]["value"].as_f64().unwrap();
    assert_eq!(figure(0, "process"), figure(999, "process"));
    let early = figure(99, "resident");
    let late = figure(999, "resident");
    assert!(late - early < f64::from(4 << 20), "{early} bytes grew to {late}");

    let mut counts = sandbox.card_events("objects");
    let last = counts.pop().unwrap();
    assert_eq!(counts.len(), 1000);
    // The first case leaves its spare fences and the allocator's blocks.
    counts[1..].iter().for_each(|count| assert_eq!(*count, counts[1]));
    let left = last.as_object().unwrap().iter().filter(|(_, count)| count.as_u64() > Some(0));
    assert_eq!(Vec::from_iter(left.map(|(name, _)| name)), ["pid"], "{last}");
}

#[test]
fn a_shader_with_subgroups_gets_full_waves_where_its_shape_allows() {
    for (width, value, is_full) in
        [(128, "subgroupAdd(1u)", true), (100, "subgroupAdd(1u)", false), (128, "1u", false)]
    {
        let sandbox = Sandbox::new().cards(&["intel"]);
        let shader = format!(
            "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : enable\n\
             layout(local_size_x = {width}) in;\n\
             layout(binding = 0) buffer Out {{ uint y[]; }};\n\
             void main() {{ y[gl_LocalInvocationIndex] = {value}; }}"
        );
        sandbox.write("count.comp", shader);
        sandbox.passes_cleanly("kernel count.comp --groups 1 --buffer 0=u32:128");
        assert_eq!(
            sandbox.card_events("pipeline")[0]["full_subgroups"],
            is_full,
            "{width} {value}"
        );
    }
}
