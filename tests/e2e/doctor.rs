//! `vklab doctor` finds each obstacle, and says how to remove it.

use crate::sandbox::{Output, Sandbox};
use crate::scale_lab::LAB;
use crate::sysfs::{AMD, INTEL, NVIDIA, plug};

/// Asserts that one check, and no other, is not `ok`. Gives its detail and its fix.
#[track_caller]
fn only_failed_check(output: Output, name: &str, status: &str) -> String {
    let report = output.exits(if status == "problem" { 3 } else { 0 }).json();
    let checks = report["checks"].as_array().unwrap();
    let found = Vec::from_iter(checks.iter().filter(|check| check["status"] != "ok"));
    assert!(
        found.len() == 1 && found[0]["name"] == name && found[0]["status"] == status,
        "{found:?}"
    );
    ["detail", "fix"].map(|key| found[0][key].as_str().unwrap()).join("\n")
}

#[track_caller]
fn finds(sandbox: Sandbox, name: &str, status: &str, phrases: &[&str]) {
    let text = only_failed_check(sandbox.run_line("doctor --json"), name, status);
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

/// Makes a sandbox in which `doctor` finds nothing wrong, and sees none of the host's GPUs.
fn healthy() -> Sandbox {
    Sandbox::new().env("VKLAB_DEVFS", "dev")
}

#[test]
fn a_healthy_machine_has_nothing_to_fix() {
    let output = healthy().run_line("doctor").exits(0).says("Labs can run.");
    assert!(!output.stdout.contains("fix:"), "{}", output.stdout);
    output.says("does not time as a GPU").says("no GPU is attached");
}

#[test]
fn a_loader_that_does_not_load_is_a_problem() {
    let sandbox = healthy().env("LD_LIBRARY_PATH", "lib");
    sandbox.write("lib/libvulkan.so.1", "");
    let output = sandbox.run_line("doctor").exits(3).says("PROBLEM  loader");
    output.says("fix: ").says("The model still runs");
    sandbox.run_line("devices").exits(3).says("libvulkan.so.1").says("vklab doctor");
}

#[test]
fn a_missing_or_crashing_driver_is_a_problem() {
    finds(
        healthy().devices(0),
        "driver",
        "problem",
        &["no Vulkan driver", "unset VK_DRIVER_FILES"],
    );
    let crashing = healthy().cards(&["nvidia"]).env("CARD_LAYER_FAULT", "crash-enumerate");
    finds(crashing, "driver", "problem", &["crashed (SIGSEGV)", "update it"]);
}

#[test]
fn with_no_driver_the_model_still_runs() {
    let sandbox = healthy().devices(0).with_scale_lab();
    sandbox.run_line("doctor").exits(3).says("The model still runs").says("--device model:mi50");
    sandbox.passes_cleanly(&format!("run {LAB} --device model:mi50"));
}

#[test]
fn a_card_that_no_driver_offers_is_named() {
    let sandbox = healthy().cards(&["amd-small-bar"]);
    plug(&sandbox, 0, &[("00:01.0", INTEL, 8.0, 16), ("03:00.0", AMD, 8.0, 16)]);
    plug(&sandbox, 0, &[("00:02.0", INTEL, 8.0, 16), ("41:00.0", NVIDIA, 8.0, 16)]);
    finds(sandbox, "card", "warning", &["NVIDIA GPU at 0000:41:00.0", "install NVIDIA's driver"]);
}

#[test]
fn missing_tools_are_warnings() {
    let no_layers = healthy().env("VK_LAYER_PATH", "missing");
    finds(no_layers, "validation layer", "warning", &["--validate", "vulkan-validation"]);
    finds(healthy().env("CARGO", "/missing"), "Rust", "warning", &["`/missing`", "rustup.rs"]);
    finds(healthy().env("CC", "/missing"), "C compiler", "warning", &["`/missing`", "gcc"]);
}

#[test]
fn folders_that_cannot_be_written_are_warnings() {
    let no_cache = healthy().env("VKLAB_CACHE_DIR", "/dev/null/cache");
    finds(no_cache, "cache", "warning", &["/dev/null/cache", "set VKLAB_CACHE_DIR"]);

    let sandbox = healthy().env("CARGO", "true").env("CC", "true");
    sandbox.set_mode("locks", 0o555);
    let output = sandbox.unprivileged(&["doctor", "--json"]).output().unwrap();
    assert!(only_failed_check(output.into(), "locks", "warning").contains("set VKLAB_LOCK_DIR"));
}

#[test]
fn a_render_node_that_the_user_may_not_open_is_named() {
    let sandbox = healthy().env("CARGO", "true").env("CC", "true");
    sandbox.write("dev/dri/renderD128", "");
    sandbox.write("dev/dri/renderD129", "");
    let modes =
        [("locks", 0o777), ("dev", 0o755), ("dev/dri", 0o755), ("dev/dri/renderD128", 0o666)];
    modes.into_iter().for_each(|(name, mode)| sandbox.set_mode(name, mode));
    let doctor = |mode| {
        sandbox.set_mode("dev/dri/renderD129", mode);
        Output::from(sandbox.unprivileged(&["doctor", "--json"]).output().unwrap())
    };
    let text = only_failed_check(doctor(0o444), "render node", "warning");
    assert!(text.contains("you may not open dev/dri/renderD129"), "{text}");
    assert!(text.contains("usermod -aG") || text.contains("the group `render`"), "{text}");
    doctor(0o666).exits(0).says("2 of 2 can be opened");
}
