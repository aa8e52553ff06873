//! Tests the choice of a model: shipped profiles, a user's own, overrides, and the default with no
//! driver.

use crate::sandbox::Sandbox;

/// One wave of 64 reads 256 consecutive bytes.
const READ: &str = "layout(local_size_x = 64) in; layout(binding = 0) buffer B { uint b[]; };
    void main() { b[gl_LocalInvocationIndex]++; }";

#[test]
fn a_file_or_an_override_changes_what_is_counted() {
    let sandbox = Sandbox::new();
    let values = "{wave: 16, sector: {value: 16, source: a guess, unconfirmed: true}}";
    sandbox.write("mine.yaml", format!("format: 1\nbase: mi50\nvalues: {values}\n"));
    let devices = [
        ("mi50", [1.0, 4.0], false),
        ("mi50:wave=32", [2.0, 4.0], false),
        ("MI50:wave=32:sector=128", [2.0, 2.0], false),
        ("mine.yaml", [4.0, 16.0], true),
        ("mine.yaml:sector=32", [4.0, 8.0], false),
    ];
    for (device, expected, is_unconfirmed) in devices {
        let arguments = format!("--buffer 0=u32:64 --json --device model:{device}");
        let output = sandbox.run_glsl(READ, &arguments).exits(0);
        let metrics = &output.cases()[0]["metrics"];
        let counted = ["waves", "global_load_sectors"].map(|name| metrics[name]["value"].as_f64());
        assert_eq!(counted, expected.map(Some), "{device}");
        let notices = output.json()["notices"].to_string();
        assert_eq!(notices.contains(", sector"), is_unconfirmed, "{device}");
    }
}

#[test]
fn a_bad_profile_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    let mut transcript = String::new();
    let mut refuse = |title: &str, device: &str| {
        let output = sandbox.run_glsl(READ, &format!("--buffer 0=u32:64 --device model:{device}"));
        transcript += &sandbox.complaint(title, output.exits(2));
    };
    let devices = [
        "",
        "mi5O",
        "absent.yaml",
        "mi50:wave=48",
        "mi50:wave=128",
        "mi50:wave=",
        "mi50:waves=32",
        "mi50:32",
        "mi50:bank_groups=intel",
        "mi50:integrated=yes",
        "mi50:link=7.0x16",
        "mi50:clock=NaN",
    ];
    devices.into_iter().for_each(|device| refuse(device, device));
    let files = [
        "format: 2\nbase: mi50\nvalues: {}",
        "format: 1\nbase: mi60\nvalues: {}",
        "format: 1\nvalues:\n  wave: 32",
        "format: 1\nbase: mi50\nwave: 32",
        "format: 1\nbase: mi50\nvalues:\n  banks: 32\n  sector: 0",
        "format: 1\nbase: mi50\nvalues:\n  wave: {valeu: 32}",
        "format: 1\nbase: mi50\nvalues:\n  wave: {source: a guess}",
    ];
    for text in files {
        sandbox.write("mine.yaml", text);
        refuse(&text.replace('\n', " | "), "mine.yaml");
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn with_no_driver_a_run_falls_back_to_the_model_and_says_so() {
    let sandbox = Sandbox::new().devices(0);
    let line = "run vector-add --set n=100";
    sandbox.run_line(line).exits(0).says("this runs on model:mi50, because");
    let result = sandbox.run_line(&format!("{line} --json")).exits(0).json();
    assert_eq!(result["devices"][0]["name"], "model:mi50");
    assert_eq!(result["cases"][0]["status"], "pass");
    sandbox.run_line(&format!("{line} --device 0")).exits(3).says("Vulkan driver");
}

#[test]
fn a_card_gets_its_profile_by_its_product_or_else_by_its_chip() {
    // `amd-rdna` has 32 compute units, `integrated` has 40, and `amd-small-bar` has 36.
    let cards = [
        ("amd-rdna", "AMD Radeon RX 7600 XT (RADV NAVI33)", Some("rx7600")),
        ("amd-rdna", "AMD Radeon Graphics (RADV NAVI33)", Some("rx7600")),
        ("amd-rdna", "AMD Unknown (RADV GFX1102)", Some("rx7600")),
        ("amd-rdna", "AMD Radeon RX 7600M XT (RADV NAVI33)", None),
        ("amd-rdna", "AMD Radeon Graphics (RADV NAVI23)", None),
        ("amd-rdna", "AMD Radeon Graphics (RADV GFX1151)", None),
        ("integrated", "AMD Radeon Graphics (RADV GFX1151)", Some("radeon8060s")),
        ("integrated", "AMD Radeon Graphics (RADV STRIX_HALO (LLVM 20.1.2))", Some("radeon8060s")),
        ("integrated", "Radeon 8060S Graphics (RADV GFX1151)", Some("radeon8060s")),
        ("amd-small-bar", "AMD RADV POLARIS10", Some("polaris10")),
        ("amd-small-bar", "AMD Radeon RX 480 Graphics (RADV POLARIS10)", None),
        ("nvidia", "NVIDIA GeForce RTX 4090 (NVK AD102)", Some("rtx4090")),
    ];
    for (card, name, profile) in cards {
        let sandbox = Sandbox::new().cards(&[card]).env("CARD_LAYER_NAME", name);
        let sandbox = sandbox.env("VK_INSTANCE_LAYERS", "VK_LAYER_VKLAB_card");
        let run = sandbox.run_glsl(READ, "--buffer 0=u32:64 --json --device 0").exits(0).json();
        assert_eq!(run["devices"][0]["peaks"]["profile"].as_str(), profile, "{name}");
    }
}
