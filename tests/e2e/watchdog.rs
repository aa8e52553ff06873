//! Long dispatches are split into submits that are too short to trigger a GPU's watchdog.

use std::fs;

use crate::sandbox::Sandbox;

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
