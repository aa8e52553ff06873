//! Runs that share a server take turns on each card.

use std::collections::BTreeMap;
use std::process::Command;

use rustix::process::Signal;

use crate::background::Background;
use crate::cards::DOUBLE;
use crate::sandbox::{Sandbox, faulty_lab};

const KERNEL: &str = "kernel double.comp --groups 1 --buffer 0=u32:64 --budget 1ms";

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Starts a run that holds the locks of these devices until it is dropped.
fn holder(sandbox: &Sandbox, devices: &str) -> Background {
    let options = format!("--set step=2 --set fault=hang --device {devices}");
    let vklab = sandbox.command(&[&["run", &faulty_lab()][..], &words(&options)].concat());
    // The run gets a umask that would hide its files from other users.
    let mut shell = Command::new("sh");
    shell
        .args(["-c", "umask 077; exec \"$@\"", "sh"])
        .arg(vklab.get_program())
        .args(vklab.get_args());
    shell.envs(vklab.get_envs().map(|(name, value)| (name, value.unwrap())));
    let mut run = Background::start(shell);
    run.hung_worker();
    run
}

#[test]
fn eight_runs_on_four_cards_never_overlap_and_all_end() {
    let sandbox =
        Sandbox::new().cards(&["amd-full-bar"; 4]).env("VK_INSTANCE_LAYERS", "VK_LAYER_VKLAB_card");
    let copy = "run multi-gpu-copy --sweep quick --set mode=staged --set direction=both --set size=4KiB --budget 5ms";
    let add = "run vector-add --sweep quick --set n=1000 --budget 60ms";
    let lines = [
        format!("{copy} --device 0,1"),
        format!("{copy} --device 1,0"),
        format!("{copy} --device 3,2,1"),
        format!("{copy} --device 1,2,3"),
        format!("{add} --device 3,0"),
        format!("{add} --device 0,3"),
        add.into(),
        add.into(),
    ];
    // This run holds every card until all eight wait, so that they are released at the same moment.
    let gate = holder(&sandbox, "0,1,2,3");
    let mut runs = lines.map(|line| Background::start(sandbox.command(&words(&line))));
    for run in &mut runs {
        run.until_it_says("waiting for device");
    }
    drop(gate);
    for run in runs {
        run.finish().exits(0).says("note: waited ");
    }

    let mut submits = sandbox.card_events("submit");
    submits.sort_by_key(|submit| submit["time_ns"].as_u64());
    let mut turns = BTreeMap::<_, Vec<_>>::new();
    for submit in submits {
        turns.entry(submit["card"].as_u64()).or_default().push(submit["pid"].as_u64());
    }
    let mut count = 0;
    for (card, mut processes) in turns {
        processes.dedup();
        let returns = (0..processes.len()).any(|turn| processes[..turn].contains(&processes[turn]));
        assert!(!returns, "card {card:?} went back and forth: {processes:?}");
        count += processes.len();
    }
    assert_eq!(count, 2 + 2 + 3 + 3 + 2 + 2 + 1 + 1);
}

#[test]
fn a_free_card_is_picked_and_a_wait_can_be_interrupted() {
    let sandbox = Sandbox::new().cards(&["nvidia", "nvidia", "integrated"]);
    sandbox.write("double.comp", DOUBLE);
    let _first = holder(&sandbox, "0");
    let output = sandbox.run_line(&format!("{KERNEL} --json")).exits(0);
    assert!(output.json()["devices"][0]["index"] == 1 && !output.stderr.contains("waiting"));

    // The free integrated GPU does not replace a busy discrete one.
    let _second = holder(&sandbox, "1");
    let mut run = Background::start(sandbox.command(&words(KERNEL)));
    let rest = run.until_it_says("waiting for device 0 (");
    assert!(
        rest.contains(" or 1 (") && rest.ends_with("another vklab run is timing there"),
        "{rest}"
    );
    run.signal(Signal::INT);
    run.finish().exits(130);
}

#[test]
fn a_lock_holds_across_users_and_dies_with_its_process() {
    let sandbox = Sandbox::new();
    sandbox.write("double.comp", DOUBLE);
    sandbox.set_mode("double.comp", 0o644);
    sandbox.set_mode("locks", 0o1777);
    let first = holder(&sandbox, "0");
    let mut second = Background::start(sandbox.unprivileged(&words(KERNEL)));
    second.until_it_says("waiting for device 0");
    first.signal(Signal::KILL);
    second.finish().exits(0).says("note: waited ");
}

#[test]
fn a_run_that_cannot_lock_goes_on_and_says_so() {
    let sandbox = Sandbox::new().env("VKLAB_LOCK_DIR", "missing");
    sandbox.write("double.comp", DOUBLE);
    sandbox.run_line(KERNEL).exits(0).says("so other runs may disturb these times");
}
