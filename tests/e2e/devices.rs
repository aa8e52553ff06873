//! Tests `vklab devices`, and the choice of a device and a NUMA node.

use std::fs;

use rustix::thread::{CpuSet, sched_getaffinity};
use serde_json::{Value, json};

use crate::cards::DOUBLE;
use crate::sandbox::{Sandbox, faulty_lab};
use crate::sysfs::{AMD, INTEL, NVIDIA, PLX, plug};

const KERNEL: &str = "kernel double.comp --groups 1 --buffer 0=u32:64 --once --json";

/// Runs `vklab devices`, and returns the lines of its text that `keep` accepts, and its JSON.
fn listing(sandbox: &Sandbox, keep: impl Fn(&str) -> bool) -> (String, Value) {
    let text = sandbox.run_line("devices").exits(0).stdout;
    let lines = text.lines().filter(|line| keep(line.trim())).map(|line| format!("{line}\n"));
    (lines.collect(), sandbox.run_line("devices --json").exits(0).json()["devices"].take())
}

fn is_about_the_bus(line: &str) -> bool {
    ["PCI", "link", "NUMA", "switch"].iter().any(|word| line.contains(word))
}

#[test]
fn each_card_is_described() {
    let cards = ["amd-small-bar", "amd-full-bar", "integrated", "nvidia", "intel", "non-coherent"];
    let of_lavapipe = ["driver", "wave size", "workgroup", "largest binding"];
    let (text, devices) = listing(&Sandbox::new().cards(&cards), |line| {
        !of_lavapipe.iter().any(|name| line.starts_with(name))
    });
    insta::assert_snapshot!(text);

    let heap = |kind, mebibytes: u64| json!({"kind": kind, "size": mebibytes << 20});
    assert_eq!(devices[0]["heaps"], json!([heap("vram", 512), heap("gtt", 1024), heap("bar", 32)]));
    assert_eq!(devices[2]["heaps"], json!([heap("gtt", 512), heap("unified", 1024)]));
    for (index, bar) in [3, 3, 3, 4, 2, 2].into_iter().enumerate() {
        let device = &devices[index];
        assert!(device["index"] == index && text.contains(device["name"].as_str().unwrap()));
        assert_eq!(device["placements"]["bar"]["memory_type"], bar);
    }
}

#[test]
fn a_gen3_card_in_a_gen2_slot_is_held_to_the_slot() {
    let sandbox = Sandbox::new().cards(&["amd-small-bar"]);
    plug(&sandbox, -1, &[("00:01.0", INTEL, 5.0, 16), ("03:00.0", AMD, 8.0, 16)]);
    let (text, devices) = listing(&sandbox, is_about_the_bus);
    insta::assert_snapshot!(text);
    let pci = &devices[0]["pci"];
    assert_eq!(pci["highest_link"], json!({"generation": 2, "width": 16, "gb_per_s": 8.0}));
    assert!(pci["card_link"]["generation"] == 3 && pci["numa_node"].is_null(), "{pci}");
}

#[test]
fn four_cards_on_separate_links_share_no_switch() {
    let sandbox = Sandbox::new().cards(&["nvidia"; 4]);
    for (card, width) in [16, 16, 8, 4].into_iter().enumerate() {
        let port = format!("00:0{}.0", card + 1);
        let address = format!("0{}:00.0", card + 3);
        plug(&sandbox, 0, &[(&port, INTEL, 16.0, width), (&address, NVIDIA, 16.0, 16)]);
    }
    let (text, devices) = listing(&sandbox, is_about_the_bus);
    insta::assert_snapshot!(text[text.find("topology").unwrap()..]);
    assert!((0..4).all(|card| devices[card]["pci"]["switches"] == json!([])));
}

#[test]
fn eight_cards_behind_switches_on_two_sockets_make_a_tree() {
    let sandbox = Sandbox::new().cards(&["nvidia"; 8]);
    let mut addresses = Vec::new();
    for card in 0..8 {
        let node = card / 4;
        let switch = card / 2 % 2;
        let bus = 0x80 * node + 0x10 * switch + 1;
        let root = format!("{:02x}:0{}.0", 0x80 * node, switch + 2);
        let up = format!("{bus:02x}:00.0");
        let down = format!("{:02x}:0{}.0", bus + 1, card % 2);
        let address = format!("{:02x}:00.0", bus + 2 + card % 2);
        // The second socket's switches reach the CPU by links of half the width.
        let root = (root.as_str(), INTEL, 8.0, 16 >> node);
        plug(
            &sandbox,
            node,
            &[root, (&up, PLX, 8.0, 16), (&down, PLX, 8.0, 16), (&address, NVIDIA, 8.0, 16)],
        );
        addresses.push(format!("0000:{address}"));
    }
    let (text, devices) =
        listing(&sandbox.env("CARD_LAYER_PCI", addresses.join(",")), is_about_the_bus);
    insta::assert_snapshot!(text[text.find("topology").unwrap()..]);
    let pci = &devices[7]["pci"];
    assert!(pci["switches"] == json!(["0000:91:00.0"]) && pci["numa_node"] == 1, "{pci}");
}

#[test]
fn a_cards_own_switch_is_part_of_the_card() {
    let sandbox = Sandbox::new().cards(&["intel"]);
    // Intel's cards report 2.5 GT/s x1 for their internal links.
    let inside = [("02:01.0", INTEL, 2.5, 1), ("03:00.0", INTEL, 2.5, 1)];
    plug(
        &sandbox,
        0,
        &[[("00:01.0", INTEL, 32.0, 16), ("01:00.0", INTEL, 16.0, 8)], inside].concat(),
    );
    insta::assert_snapshot!(listing(&sandbox, is_about_the_bus).0);
}

#[test]
fn what_sysfs_does_not_tell_is_not_measured() {
    let sandbox = Sandbox::new().cards(&["nvidia"]);
    let card = plug(&sandbox, 0, &[("00:01.0", INTEL, 8.0, 16), ("03:00.0", NVIDIA, 8.0, 16)]);
    sandbox.write(&format!("{card}/current_link_speed"), "Unknown\n");
    for attribute in ["numa_node", "../max_link_width"] {
        fs::remove_file(sandbox.path(&format!("{card}/{attribute}"))).unwrap();
    }
    let (text, devices) = listing(&sandbox, is_about_the_bus);
    insta::assert_snapshot!(text);
    let pci = &devices[0]["pci"];
    assert!(
        ["current_link", "highest_link", "numa_node"].iter().all(|key| pci[key].is_null()),
        "{pci}"
    );
}

#[test]
fn a_device_is_chosen_by_kind_index_name_or_uuid() {
    let sandbox = Sandbox::new().cards(&["integrated", "amd-small-bar", "nvidia", "intel"]);
    sandbox.write("double.comp", DOUBLE);
    let uuid = &sandbox.run_line("devices --json").json()["devices"][3]["uuid"];
    let by_uuid = format!("--device GPU-{}", uuid.as_str().unwrap());
    for (option, index) in [("", 1), ("--device 0", 0), ("--device nViDiA", 2), (&by_uuid, 3)] {
        let run = sandbox.run_line(&format!("{KERNEL} {option}")).exits(0).json();
        assert_eq!(run["devices"][0]["index"], index);
        assert_eq!(sandbox.card_events("submit").last().unwrap()["card"], index);
    }
    sandbox.run_line(&format!("{KERNEL} --device amd")).exits(2).says("could be any of 0 (");
    sandbox
        .run_line(&format!("{KERNEL} --device 4"))
        .exits(2)
        .says("no such device; give a model, such as model:mi50, or one of these: 0 (");
}

#[test]
fn the_worker_is_pinned_to_a_numa_node() {
    let sandbox = Sandbox::new().cards(&["nvidia", "nvidia"]);
    plug(&sandbox, 1, &[("00:01.0", INTEL, 8.0, 16), ("03:00.0", NVIDIA, 8.0, 16)]);
    let allowed = sched_getaffinity(None).unwrap();
    let first = |wanted| (0..CpuSet::MAX_CPU).find(|&cpu| allowed.is_set(cpu) == wanted).unwrap();
    sandbox.write(
        "sys/devices/system/node/node1/cpulist",
        format!("{0}-{0},{1}\n", first(true), first(false)),
    );
    sandbox.write("sys/devices/system/node/node2/cpulist", format!("{}\n", first(false)));
    let run = |numa, device| {
        sandbox.run_lab(
            &faulty_lab(),
            &["--set", "step=1", "--json", "--numa", numa, "--device", device],
        )
    };
    let pinning = |run: Value| {
        (run["machine"]["numa_node"].as_u64(), run["cases"][0]["metrics"]["cpus"]["value"].as_f64())
    };
    assert_eq!(pinning(run("auto", "0").exits(0).json()), (Some(1), Some(1.0)));
    assert_eq!(pinning(run("1", "1").exits(0).json()), (Some(1), Some(1.0)));
    let unknown = run("auto", "1").exits(0).says("the worker is not pinned");
    assert_eq!(pinning(unknown.json()), (None, Some(allowed.count().into())));
    run("2", "0").exits(3).says("may use none of the CPUs of NUMA node 2");
    run("3", "0").exits(3).says("no NUMA node 3");
}

#[test]
fn outside_load_is_recorded_where_the_driver_tells() {
    let sandbox = Sandbox::new().cards(&["amd-small-bar", "nvidia"]);
    let card = plug(&sandbox, 0, &[("00:01.0", INTEL, 8.0, 16), ("03:00.0", AMD, 8.0, 16)]);
    sandbox.write(&format!("{card}/gpu_busy_percent"), "73\n");
    sandbox.write("double.comp", DOUBLE);
    let output = sandbox.run_line(&format!("{KERNEL} --device 0,1")).exits(0);
    let devices = &output.says("device 0 was 73% busy with other work").json()["devices"];
    assert_eq!(devices[0]["outside_load"], json!({"busy_percent": 73, "memory_withheld": 0}));
    assert_eq!(devices[1]["outside_load"]["busy_percent"], Value::Null);
}
