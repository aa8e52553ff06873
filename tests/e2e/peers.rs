//! Tests copies between two cards, by each direct route and without one.

use crate::sandbox::Sandbox;

const COPY: &str = "run multi-gpu-copy --sweep quick --set size=100001 --set chunk=16KiB";

/// Asserts that the cards copy by this route, and returns the names of the buffers that were
/// imported.
fn copies_directly(cards: [&str; 2], peer: &str, route: &str) -> Vec<String> {
    let sandbox = Sandbox::new().cards(&cards).env("CARD_LAYER_PEER", peer);
    let cases = sandbox.passes_cleanly(&format!("{COPY} --set mode=peer,staged"));
    assert_eq!(cases.len(), 8);
    for case in cases {
        assert_eq!(case["notes"].to_string().contains(route), case["params"]["mode"] == "peer");
    }
    let binds = sandbox.card_events("bind");
    for card in [0, 1] {
        let mut targets = binds.iter().filter(|bind| bind["name"] == "forward");
        assert!(targets.any(|bind| bind["card"] == card && bind["heap_name"] == "vram"));
    }
    let imported = binds.iter().filter(|bind| bind["imported"] == true);
    imported.map(|bind| bind["name"].as_str().unwrap().into()).collect()
}

#[test]
fn cards_of_two_makers_copy_through_dma_buf() {
    let imported = copies_directly(["non-coherent", "nvidia"], "dma-buf", "through dma-buf");
    assert_eq!(imported, ["forward", "forward", "back"].repeat(2));
}

#[test]
fn the_cards_of_a_group_copy_with_no_import() {
    assert!(copies_directly(["nvidia", "nvidia"], "group", "through a device group").is_empty());
}

#[test]
fn a_mode_that_the_cards_lack_is_skipped_with_the_reason() {
    let sandbox =
        Sandbox::new().cards(&["amd-small-bar", "intel"]).env("CARD_LAYER_FAULT", "import");
    let line = format!("{COPY} --set direction=both --validate --json --budget 1ms");
    let cases = sandbox.run_line(&line).exits(0).cases();
    assert_eq!(cases.len(), 8);
    for case in cases {
        let (status, reason) = match case["params"]["mode"].as_str().unwrap() {
            "peer" => ("skip", "in no device group, and do not both have dma-buf"),
            "shared" => ("skip", "cannot import host memory"),
            _ => ("pass", "null"),
        };
        assert!(case["status"] == status && case["reason"].to_string().contains(reason), "{case}");
    }
    // When every case is skipped, the exit status says that the machine cannot run the lab.
    sandbox.run_line(&format!("{COPY} --set mode=peer")).exits(3).says("no peer access");
}

#[test]
fn one_card_under_two_drivers_is_not_taken_for_two() {
    let sandbox = Sandbox::new().cards(&["amd-small-bar"; 2]);
    let sandbox = sandbox.env("CARD_LAYER_PCI", "0000:03:00.0,0000:03:00.0");
    for devices in ["", "--device 0,1"] {
        let line = format!("{COPY} --set mode=staged --budget 1ms {devices}");
        sandbox.run_line(&line).exits(0).says("their figures do not show a link between cards");
    }
}
