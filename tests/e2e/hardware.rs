//! Tests `vklab hardware` under the card layer, which plants wrong figures, crashes and hangs.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};
use vklab_hardware::{Card, limits};
use vklab_lab::Lab;
use vklab_results::{Run, Status};

use crate::background::Background;
use crate::sandbox::{Output, Sandbox, files_under, repository};
use crate::sysfs::{AMD, INTEL, plug};

/// An RX 580 in PCIe 3.0 x16 can have these GB/s in VRAM and across its link.
const PLAUSIBLE: &str = "200,10";
/// The test's lab copies 1 MiB, which these caches cannot hold.
const SMALL_CACHES: &str = "--profile polaris10:l2=64KiB:l1=1KiB";
const CLIFF: &str = "The link is slower than VRAM";
const TOO_LONG: &str = "timestamps are not too long";
const TOO_SHORT: &str = "timestamps are not too short";

/// Makes a machine with one card in a slot of 15.75 GB/s, and with the lab `copies` in its folder.
fn machine(card: &str, speeds: &str) -> Sandbox {
    let sandbox = Sandbox::new().cards(&[card]).env("CARD_LAYER_SPEEDS", speeds);
    plug(&sandbox, 0, &[("00:01.0", INTEL, 8.0, 16), ("03:00.0", AMD, 8.0, 16)]);
    add_lab(&sandbox, "copies", |text| text);
    // These tests are about figures, and the validation layer would only slow them.
    sandbox.env("VK_INSTANCE_LAYERS", "VK_LAYER_VKLAB_card")
}

fn add_lab(sandbox: &Sandbox, name: &str, change: impl Fn(String) -> String) {
    let original = repository().join("tests/labs/copies");
    for path in files_under(&original) {
        let text = fs::read_to_string(&path).unwrap().replace("copies", name);
        let within = path.strip_prefix(&original).unwrap().display();
        sandbox.write(&format!("{name}/{within}"), change(text));
    }
}

/// Adds the lab `other`, which has no buffer of 1 MiB for a fault to strike.
fn add_other_lab(sandbox: &Sandbox) {
    add_lab(sandbox, "other", |text| text.replace("1MiB", "512KiB"));
}

fn test(sandbox: &Sandbox, line: &str) -> Output {
    let budget = if line.contains("--budget") { "" } else { "--budget 10ms" };
    sandbox.run_line(&format!("hardware {line} {budget} --json"))
}

fn checks(outcome: &Value) -> &[Value] {
    outcome["checks"].as_array().unwrap()
}

fn named(outcome: &Value, status: &str) -> Vec<String> {
    let chosen = checks(outcome).iter().filter(|check| check["status"] == status);
    chosen.map(|check| check["name"].as_str().unwrap().into()).collect()
}

/// Gives the status and the detail of the first check with this name.
#[track_caller]
fn told(outcome: &Value, name: &str) -> String {
    let check = checks(outcome).iter().find(|check| check["name"] == name).expect(name);
    format!("{}: {}", check["status"].as_str().unwrap(), check["detail"].as_str().unwrap())
}

fn has_passed(outcome: &Value, lab: &str) -> bool {
    let own = || checks(outcome).iter().filter(|check| check["lab"] == lab);
    own().any(|check| check["name"] == CLIFF && check["status"] == "pass")
        && own().any(|check| check["name"] == "device" && check["status"] == "pass")
        && own().all(|check| check["status"] != "fail" && check["unfinished"] == false)
}

fn saved(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path("vklab-hardware").join(name)).unwrap()
}

#[test]
fn a_plausible_card_passes_and_gets_its_folder() {
    let sandbox = machine("amd-small-bar", PLAUSIBLE);
    let outcome = test(&sandbox, &format!("copies {SMALL_CACHES}")).exits(0).json();
    assert_eq!(outcome["verdict"], "passed");
    assert_eq!(
        named(&outcome, "pass"),
        [
            TOO_LONG,
            "outputs",
            "caches",
            "memory",
            "link",
            "heaps",
            CLIFF,
            "goldens",
            "device",
            "constants"
        ]
    );
    assert!(told(&outcome, CLIFF).contains("100 GB/s, 9.52 GB/s: a fall by a factor of 10.5"));
    assert_eq!(
        told(&outcome, "DMA nears the link's rate"),
        "skip: this card's transfer queue is not a DMA engine"
    );
    assert_eq!(
        told(&outcome, "A second card changes nothing"),
        "skip: this machine has no second card to be a peer"
    );

    assert_eq!(serde_json::from_str::<Value>(&saved(&sandbox, "checks.json")).unwrap(), outcome);
    assert!(saved(&sandbox, "summary.txt").contains("PASSED: 10 passed, 0 failed, 4 skipped"));
    assert!(saved(&sandbox, "report.html").contains("Copies into VRAM"));
    assert!(saved(&sandbox, "devices.txt").contains("PCIe 3.0 x16"));
    assert!(saved(&sandbox, "doctor.json").contains("libvulkan.so.1"));
    sandbox.run_line("report vklab-hardware/results/copies.json --out again.html").exits(0);
    test(&sandbox, "copies --out vklab-hardware").exits(2).says("a new or an empty folder");
}

#[test]
fn each_planted_figure_fails_its_own_check() {
    let plants = [
        ("200,30", "link", "bandwidth is 26.1 GB/s at origin=host, and the most possible is 16.5"),
        ("2000,10", "memory", "at origin=device, and the most possible is 335 GB/s"),
        ("20,15", CLIFF, "a fall by a factor of 1.17; expected at least 2"),
    ];
    for (speeds, check, detail) in plants {
        let sandbox = machine("amd-small-bar", speeds);
        let outcome = test(&sandbox, &format!("copies {SMALL_CACHES}")).exits(1).json();
        assert_eq!(named(&outcome, "fail"), [check]);
        assert!(told(&outcome, check).contains(detail), "{}", told(&outcome, check));
    }
    // The link never wakes from PCIe 1.0 here, so DMA is held to a share of 4 GB/s.
    let outcome = test(&machine("nvidia", "200,1"), "copies").exits(1).json();
    assert_eq!(named(&outcome, "fail"), ["DMA nears the link's rate"]);
}

#[test]
fn a_wrong_timestamp_period_fails_with_no_profile() {
    // The copy from the host then takes 70 ms.
    let slow = || machine("amd-small-bar", "1,0.015");
    let outcome = test(&slow(), "copies --budget 2s").exits(0).json();
    assert!(told(&outcome, TOO_SHORT).starts_with("pass"));
    assert!(told(&outcome, "memory").starts_with("skip: no profile describes this card"));

    let outcome = test(&slow().env("CARD_LAYER_FAULT", "ticks:0.5"), "copies --budget 2s");
    assert_eq!(named(&outcome.exits(1).json(), "fail"), [TOO_SHORT]);
    let fast = machine("amd-small-bar", PLAUSIBLE).env("CARD_LAYER_FAULT", "ticks:10000");
    assert_eq!(named(&test(&fast, "copies").exits(1).json(), "fail"), [TOO_LONG]);
}

#[test]
fn a_card_that_is_too_slow_for_its_cases_does_not_pass() {
    let sandbox = machine("amd-small-bar", PLAUSIBLE).env("CARD_LAYER_FAULT", "ticks:10000000");
    sandbox.copy_folder("tests/labs/saxpy");
    let outcome = test(&sandbox, "tests/labs/saxpy --quick").json();
    assert_ne!(outcome["verdict"], "passed");
    let skipped = checks(&outcome).iter().find(|check| check["name"] == "n=1000").unwrap();
    assert_eq!(skipped["unfinished"], true, "{skipped}");
}

/// Each figure is set just within its limit, and then just past it.
#[test]
fn limits_allow_for_boost_dual_issue_and_caches_and_no_more() {
    let line =
        "run latency --device model:rx7600 --sweep quick --set mode=walkers --set walkers=1 --json";
    let original = Sandbox::new().devices(0).run_line(line).exits(0).json();
    let lab = Lab::load(&repository().join("experiments/latency")).unwrap();
    let figures = lab.effects().unwrap().unwrap().figures;
    let card = Card::modelled("model:rx7600").unwrap().unwrap();
    let failures = |change: &dyn Fn(&mut Value)| {
        let mut run = original.clone();
        change(&mut run["cases"][0]);
        let run: Run = serde_json::from_value(run).unwrap();
        let all = limits::judge(&run, &figures, &card).into_iter();
        Vec::from_iter(all.filter(|(_, it)| it.status == Status::Fail).map(|(name, _)| name))
    };
    let cached = (64 << 10, "caches");
    let rows = [
        (cached, "bandwidth", "GB/s", 27_100.0, 27_300.0),
        ((128 << 20, "memory"), "bandwidth", "GB/s", 485.0, 492.0),
        ((64 << 10, "arithmetic"), "gflops", "GFLOP/s", 27_100.0, 27_300.0),
        ((64 << 10, "cycles"), "latency", "s", 3.1e-9, 2.9e-9),
        ((64 << 10, "wave slots"), "waves_per_simd", "", 16.0, 32.0),
        ((64 << 10, "registers"), "registers", "", 256.0, 257.0),
    ];
    for ((footprint, limit), metric, unit, within, past) in rows {
        let with = |value: f64| {
            failures(&|case| {
                case["params"]["footprint"] = footprint.into();
                case["params"]["walkers"] = 4096.into();
                case["metrics"][metric] =
                    json!({"value": value, "unit": unit, "source": "compiled"});
            })
        };
        assert_eq!((with(within), with(past)), (vec![], vec![limit]));
    }
    assert_eq!(failures(&|case| case["buffers"][0]["size"] = (8_u64 << 30).into()), ["heaps"]);
    assert_eq!(failures(&|case| case["buffers"][0]["heap"] = 1.into()), ["heaps"]);
}

#[test]
fn what_does_not_apply_is_skipped_with_its_reason() {
    let outcome = test(&machine("integrated", "100,100"), "copies").exits(0).json();
    for name in [CLIFF, "link"] {
        assert_eq!(
            told(&outcome, name),
            "skip: this GPU shares the host's memory, so it has no link"
        );
    }

    let sandbox = machine("nvidia", PLAUSIBLE);
    fs::remove_file(sandbox.path("copies/effects.yaml")).unwrap();
    let outcome = test(&sandbox, "copies").exits(0).json();
    assert_eq!(told(&outcome, "outputs"), "pass: 3 cases gave the right outputs");
    assert!(told(&outcome, "effects").starts_with("skip: the lab has no effects.yaml"));
}

#[test]
fn with_no_card_nothing_passes() {
    for (devices, why) in [(1, "is a software device"), (0, "driver")] {
        let sandbox = Sandbox::new().devices(devices);
        let output = sandbox.run_line("hardware").exits(3);
        output.says("NO CARD WAS TESTED: 0 passed, 0 failed, 1 skipped").says(why);
        assert!(saved(&sandbox, "doctor.json").contains("loader"));
    }
    let broken = machine("nvidia", PLAUSIBLE).env("CARD_LAYER_FAULT", "crash-enumerate");
    assert!(told(&test(&broken, "copies").exits(1).json(), "a card to test").contains("SIGSEGV"));
}

#[test]
fn a_crash_or_a_hang_costs_only_its_lab() {
    for (fault, why) in [("crash", "SIGSEGV"), ("hang", "timed out")] {
        let sandbox = machine("amd-small-bar", PLAUSIBLE);
        let sandbox = sandbox.env("CARD_LAYER_FAULT", format!("{fault}:1048576"));
        add_other_lab(&sandbox);
        let outcome = test(&sandbox, "copies other --timeout 2s").exits(1).json();
        assert!(told(&outcome, "outputs").contains(why), "{outcome}");
        assert!(told(&outcome, "all proofs").contains("two of its cases had crashed or hung"));
        assert!(has_passed(&outcome, "other"), "{outcome}");
    }
}

#[test]
fn the_time_limit_holds_and_every_lab_gets_its_turn() {
    let sandbox = machine("amd-small-bar", PLAUSIBLE).env("CARD_LAYER_FAULT", "hang:1048576");
    add_other_lab(&sandbox);
    let output = test(&sandbox, "copies other --timeout 10min --time-limit 12s").exits(3);
    let outcome = output.says("other (2 of 2)").json();
    assert_eq!(outcome["verdict"], "incomplete");
    assert_eq!(told(&outcome, CLIFF), "skip: the time ran out; --time-limit gives more");
    assert!((12.0..60.0).contains(&outcome["seconds"].as_f64().unwrap()));
}

#[test]
fn ctrl_c_leaves_a_folder_with_all_that_had_finished() {
    let sandbox = machine("amd-small-bar", PLAUSIBLE).env("CARD_LAYER_FAULT", "hang:1048576");
    add_other_lab(&sandbox);
    let line = ["hardware", "other", "copies", "--budget", "10ms", "--timeout", "10min"];
    let mut running = Background::start(sandbox.command(&line));
    running.until_it_says("copies (2 of 2)");
    running.signal(Signal::INT);
    running.finish().exits(130).says("INCOMPLETE").says("the test was interrupted");
    assert!(has_passed(&serde_json::from_str(&saved(&sandbox, "checks.json")).unwrap(), "other"));
    assert!(saved(&sandbox, "report.html").contains("the test was interrupted"));
}

#[test]
fn the_folder_holds_no_solution_no_hidden_case_and_no_name_of_the_user() {
    let sandbox = machine("amd-small-bar", PLAUSIBLE);
    let home = sandbox.path("home-of-ada");
    let sandbox = sandbox.env("HOME", &home).env("VKLAB_CACHE_DIR", home.join("cache"));
    let edit = |path: &str, from: &str, to: &str| {
        let text = fs::read_to_string(sandbox.path(path)).unwrap();
        assert!(text.contains(from), "{path}");
        sandbox.write(path, text.replace(from, to));
    };
    for lab in ["wrong", "broken"] {
        sandbox.run_line(&format!("new {lab}")).exits(0);
        edit(&format!("{lab}/experiment.yaml"), "longer", "unseen");
    }
    edit("wrong/smooth.comp", "min(i + 1, n - 1)", "n == 2345 ? i : min(i + 1, n - 1)");
    edit("broken/smooth.comp", "/ 3.0;", "/ 3.0 +;");
    let output = test(&sandbox, "wrong broken --quick").exits(1);
    let output = output.says("unseen").says("x[left]");
    assert!(told(&output.json(), "solution").contains("`vklab verify wrong` says why"));

    let uuid = sandbox.run_line("devices --json").json()["devices"][0]["uuid"].clone();
    let host = format!("\"{}\"", vklab_system::machine::host_name());
    for path in files_under(&sandbox.path("vklab-hardware")) {
        let text = fs::read_to_string(&path).unwrap();
        for secret in ["unseen", "n=2345", "x[left]", "home-of-ada", uuid.as_str().unwrap(), &host]
        {
            assert!(!text.contains(secret), "{} has {secret}", path.display());
        }
    }
}

#[test]
fn a_mistake_in_a_labs_effects_is_refused_on_its_line() {
    let mistakes = [
        ("falls: 2", "falls: 1", "effects.yaml:6: effects.0: the factor must be above 1"),
        ("falls: 2", "falls: 2\n    flat: 2", "exactly one of `rises`"),
        ("origin=device,host size", "origin=host size", "needs two to compare"),
        ("origin=host size=largest", "origin=largest", "`origin` is no number"),
        ("origin=host size=largest", "sise=4", "effects.yaml:16"),
        ("memory: size", "memory: sise", "effects.yaml:4"),
        ("memory: size", "memory: origin", "`origin` is no number"),
        ("[peer]", "[pear]", "`peer`"),
    ];
    let sandbox = Sandbox::new().devices(0);
    for (from, to, message) in mistakes {
        add_lab(&sandbox, "copies", |text| text.replace(from, to));
        sandbox.run_line("hardware copies").exits(2).says(message);
    }
    assert!(!sandbox.path("vklab-hardware").exists());
}
