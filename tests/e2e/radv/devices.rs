//! What vklab makes of RADV's heaps, queues, names and statistics.

use serde_json::{Value, json};

use crate::cards::DOUBLE;
use crate::sandbox::Sandbox;

const KERNEL: &str = "kernel double.comp --groups 1 --buffer 0=u32:64";

fn device(sandbox: &Sandbox) -> Value {
    sandbox.run_line("devices --json").exits(0).json()["devices"][0].take()
}

fn on(card: &str) -> Sandbox {
    let sandbox = Sandbox::new().shim(card);
    sandbox.write("double.comp", DOUBLE);
    sandbox
}

#[test]
#[ignore = "it needs Mesa's drm-shim, which `tests/run` fetches"]
fn each_placement_lands_in_its_heap() {
    let cards: [(_, _, &[&str], _); 3] = [
        ("polaris10", "discrete", &["vram", "gtt", "bar"], ["vram", "bar", "gtt", "gtt"]),
        ("navi31", "discrete", &["gtt", "vram"], ["vram", "vram", "gtt", "gtt"]),
        ("gfx1150", "integrated", &["gtt", "unified"], ["unified", "unified", "gtt", "gtt"]),
    ];
    for (card, kind, heaps, expected) in cards {
        let sandbox = on(card);
        let device = device(&sandbox);
        let kinds = device["heaps"].as_array().unwrap().iter().map(|heap| &heap["kind"]);
        assert!(device["kind"] == kind && kinds.eq(heaps), "{device}");
        let placements = [("device", 0), ("bar", 3), ("host", 2), ("host-cached", 5)];
        for ((placement, memory_type), heap) in placements.into_iter().zip(expected) {
            let cases = sandbox.passes_cleanly(&format!("{KERNEL} --placement {placement}"));
            let buffer = &cases[0]["buffers"][0];
            assert_eq!(buffer["memory_type"], memory_type, "{card}: {buffer}");
            assert_eq!(heaps[buffer["heap"].as_u64().unwrap() as usize], heap, "{card}: {buffer}");
        }
    }
    on("polaris10").run_line("devices").exits(0).says("256 MiB, so the CPU sees 3.1%");
}

#[test]
#[ignore = "it needs Mesa's drm-shim, which `tests/run` fetches"]
fn transfers_go_to_the_dma_engine_only_where_radv_offers_it() {
    let queue = |family, index, transfer_only| json!({"family": family, "index": index, "transfer_only": transfer_only, "timestamp_bits": 64});
    let second_compute = queue(1, 1, false);
    for (sandbox, transfer) in [
        (on("polaris10").with_dma_queue(), &second_compute),
        (on("navi31").without_dma_queue(), &second_compute),
        (on("navi31").with_dma_queue(), &queue(2, 0, true)),
    ] {
        let queues = &device(&sandbox)["queues"];
        assert_eq!([&queues["compute"], &queues["transfer"]], [&queue(1, 0, false), transfer]);
    }
}

#[test]
#[ignore = "it needs Mesa's drm-shim, which `tests/run` fetches"]
fn a_small_kernel_fills_the_slots_of_a_simd_and_no_more() {
    for (card, slots) in [("polaris10", 8.0), ("vega10", 10.0), ("navi10", 20.0), ("navi31", 16.0)]
    {
        // The flag gives RDNA waves of 32.
        for flags in ["", "cswave32"] {
            let cases = on(card).env("RADV_PERFTEST", flags).passes_cleanly(KERNEL);
            let waves = &cases[0]["metrics"]["waves_per_simd"];
            assert!(waves["value"] == slots && waves["source"] == "compiled", "{card}: {waves}");
        }
    }
}

#[test]
#[ignore = "it needs Mesa's drm-shim, which `tests/run` fetches"]
fn a_card_gets_its_own_profile_and_no_siblings() {
    for (card, profile) in
        [("polaris10", Some("polaris10")), ("polaris12", None), ("navi31", None), ("gfx1150", None)]
    {
        let run = on(card).run_line(&format!("{KERNEL} --once --json")).exits(0).json();
        assert_eq!(run["devices"][0]["peaks"]["profile"].as_str(), profile, "{card}");
    }
}
