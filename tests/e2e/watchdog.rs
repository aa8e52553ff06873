//! Long dispatches are split into submits that are too short to trigger a GPU's watchdog.

use std::fs;

use crate::sandbox::Sandbox;
use crate::scale_lab::LAB;

const SPINS: u32 = 4000;

/// Each workgroup slowly adds a hash of its index and the grid's size to one word. The word is
/// wrong if the workgroup runs twice, never runs, or sees the size of its part in place of the
/// grid's.
const SLOW: &str = "#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Push { uint spins; uint width; uint height; uint depth; };
void main() {
    uvec3 grid = GRID, id = gl_GlobalInvocationID;
    uint at = id.x + grid.x * (gl_WorkGroupID.y + grid.y * id.z), value = at + DEPTH;
    for (uint spin = 0; spin < spins; spin++) value = (value ^ (value >> 7)) * 747796405u + 1;
    data[at] += value;
}
";

fn shader(reads_grid: bool) -> String {
    match reads_grid {
        true => SLOW.replace("GRID", "gl_NumWorkGroups").replace("DEPTH", "gl_NumWorkGroups.z"),
        false => SLOW.replace("GRID", "uvec3(width, height, depth)").replace("DEPTH", "depth"),
    }
}

fn line([x, y, z]: [u32; 3], spins: u32) -> String {
    let push = format!("--push spins={spins} --push width={x} --push height={y} --push depth={z}");
    format!("kernel slow.comp --groups {x},{y},{z} --buffer 0=u32:{}:iota {push}", x * y * z)
}

/// Runs a dispatch, asserts that its output is right, and returns whether it was split.
fn is_split(groups: [u32; 3], reads_grid: bool, options: &str) -> bool {
    let sandbox = Sandbox::new().cards(&["amd-full-bar"]).env("LP_NUM_THREADS", "1");
    sandbox.write("slow.comp", shader(reads_grid));
    let line = format!("{} --save 0=out.bin {options}", line(groups, SPINS));
    let notes = sandbox.passes_cleanly(&line)[0]["notes"].to_string();

    let spin = |value: u32, _| (value ^ (value >> 7)).wrapping_mul(747_796_405).wrapping_add(1);
    let word = |at: u32| at.wrapping_add((0..SPINS).fold(at + groups[2], spin));
    let expected =
        Vec::from_iter((0..groups.iter().product()).map(word).flat_map(u32::to_le_bytes));
    assert!(fs::read(sandbox.path("out.bin")).unwrap() == expected, "{line}: {notes}");

    let Some((_, rest)) = notes.split_once("split into ") else { return false };
    let parts: usize = rest.split(' ').next().unwrap().parse().unwrap();
    let submits = sandbox.card_events("submit");
    assert!(parts > 1 && submits.iter().filter(|submit| submit["dispatches"] != 0).count() > parts);
    true
}

#[test]
fn a_long_dispatch_in_place_is_split_and_stays_right() {
    assert!(is_split([12_007, 1, 1], false, "--watchdog 60ms"));
}

#[test]
fn a_split_grid_of_two_or_three_dimensions_keeps_its_size() {
    assert!(is_split([101, 119, 1], true, "--watchdog 60ms --once"));
    assert!(is_split([19, 23, 29], true, "--watchdog 60ms --once"));
}

#[test]
fn a_dispatch_that_is_only_probed_stays_right() {
    assert!(!is_split([7, 5, 3], true, "--watchdog 1min --once"));
}

#[test]
fn a_workgroup_that_is_too_slow_by_itself_is_skipped_with_the_reason() {
    let sandbox = Sandbox::new().cards(&["amd-full-bar"]);
    sandbox.write("slow.comp", shader(false));
    let line = line([4, 1, 1], 60_000);
    let skipped = sandbox.run_line(&format!("{line} --watchdog 0.01ms")).exits(3);
    skipped.says("one workgroup takes").says("--watchdog 0 runs it anyway").says("1 skipped");
    sandbox.passes_cleanly(&format!("{line} --watchdog 0"));
}

#[test]
fn a_dispatch_that_would_pass_the_deadline_is_skipped() {
    let sandbox = Sandbox::new().cards(&["amd-full-bar"]);
    let endless = shader(true).replace("data[at]", "data[0]");
    sandbox.write("slow.comp", endless);
    let push = "--push spins=60000 --push width=0 --push height=0 --push depth=0";
    let line = format!("kernel slow.comp --groups 65535,65535,65535 --buffer 0=u32:1 {push}");
    sandbox.run_line(&line).exits(3).says("past the case's deadline (--timeout)");
}

/// Gives the most workgroups that one submit has had.
fn largest_submit(sandbox: &Sandbox) -> u64 {
    let submits = sandbox.card_events("submit");
    submits.iter().map(|submit| submit["workgroups"].as_u64().unwrap()).max().unwrap()
}

#[test]
fn whatever_a_plug_in_submits_is_split_and_stays_right() {
    for way in ["unmeasured", "timestamps", "callback", "reset"] {
        let sandbox = Sandbox::new().cards(&["amd-full-bar"]).env("LP_NUM_THREADS", "1");
        sandbox.copy_folder("tests/labs/slow");
        let line = format!("run tests/labs/slow --set way={way} --set groups=6000 --watchdog 40ms");
        let case = &sandbox.passes_cleanly(&format!("{line} --predict none"))[0];
        assert!(case["notes"].to_string().contains("long work ran in submits of"), "{case}");
        assert!(largest_submit(&sandbox) < 6000, "{way}");
        if way == "timestamps" {
            assert!(case["metrics"]["stamped"]["value"].as_f64() > Some(0.04), "{case}");
        }
    }
}

#[test]
fn a_short_list_is_submitted_whole_once_its_time_is_known() {
    let sandbox = Sandbox::new().cards(&["nvidia"]);
    sandbox.copy_folder("tests/labs/slow");
    sandbox.passes_cleanly("run tests/labs/slow --set groups=100 --watchdog 1min --predict none");
    let submits = sandbox.card_events("submit");
    let sizes = submits.iter().map(|submit| submit["workgroups"].as_u64().unwrap());
    assert_eq!(Vec::from_iter(sizes.filter(|&size| size > 0)), [1, 16, 83, 100, 100]);
}

#[test]
fn a_loop_that_writes_before_each_submit_is_paced_only_twice() {
    let sandbox = Sandbox::new().cards(&["nvidia"]);
    sandbox.copy_folder("tests/labs/slow");
    let options = "--set way=rewritten --set groups=10 --watchdog 10min --predict none";
    sandbox.passes_cleanly(&format!("run tests/labs/slow {options}"));
    let submits = sandbox.card_events("submit");
    let sizes = submits.iter().map(|submit| submit["workgroups"].as_u64().unwrap());
    assert_eq!(Vec::from_iter(sizes.filter(|&size| size > 0)), [1, 9, 1, 9, 10, 10]);
}

#[test]
fn a_reference_is_split_and_stays_right() {
    let sandbox = Sandbox::new().cards(&["nvidia"]).env("LP_NUM_THREADS", "1").with_scale_lab();
    // The plan takes 94 workgroups of 64, and the reference 6000 slow ones of one.
    let body = "uint value = x[i];
        for (uint spin = 0; spin < 4000; spin++) value = (value ^ (value >> 7)) * 747796405u + 1;
        y[i] = 3 * x[i] + (gl_NumWorkGroups.x - 6000) + uint(value == 0 && x[i] == 1);";
    let reference =
        crate::scale_lab::shader(body).replace("local_size_x_id = 0", "local_size_x = 1");
    sandbox.write(&format!("{LAB}/reference.comp"), reference);
    sandbox.passes_cleanly(&format!("run {LAB} --set n=6000 --watchdog 40ms --predict none"));
    assert!(largest_submit(&sandbox) < 6000);
}

#[test]
fn a_reference_that_would_pass_the_deadline_is_skipped() {
    let sandbox = Sandbox::new().cards(&["nvidia"]).with_scale_lab();
    let body = "uint value = x[0];
        for (uint spin = 0; spin < 4000; spin++) value = (value ^ (value >> 7)) * 747796405u + 1;
        y[0] = value;";
    sandbox.write(&format!("{LAB}/reference.comp"), crate::scale_lab::shader(body));
    sandbox.edit_lab("plan.yaml", "cover: n", "groups: [65535, 65535]");
    let output = sandbox.run_line(&format!("run {LAB} --set n=1 --watchdog 60ms --predict none"));
    output.exits(3).says("past the case's deadline (--timeout)");
}

#[test]
fn the_fills_for_poison_and_cold_caches_go_in_parts() {
    let submits = |watchdog: &str, options: &str| {
        let sandbox = Sandbox::new().cards(&["amd-full-bar"]);
        let code = "layout(local_size_x = 1) in;
            layout(binding = 0) buffer X { uint x[]; };
            void main() { x[0] = x[x.length() - 1]; }";
        let output = sandbox.run_glsl(code, &format!("{options} --watchdog {watchdog}")).exits(0);
        let submits = sandbox.card_events("submit");
        (submits.iter().filter(|submit| submit["dispatches"] == 0).count(), output)
    };
    // A limit of 60 ms lets a part have 57 MiB. The buffer is poisoned again after the probe.
    let poisoned = "--buffer 0=u32:16Mi:uninit";
    let (whole, _) = submits("1min", poisoned);
    let (parts, output) = submits("60ms", poisoned);
    assert_eq!(parts, whole + 2);
    output.says(&format!("holds u32 [{}, ", 0xfff7_fea5_u32));
    let cold = "--buffer 0=u32:1 --cache cold";
    assert!(submits("60ms", cold).0 > submits("1min", cold).0);
}
