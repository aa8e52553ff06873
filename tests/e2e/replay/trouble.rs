//! The page opens where the trouble is, and leads to its cause.

use serde_json::json;

use super::page::Page;
use crate::scale_lab::{LAB, shader};

/// Invocation 5 writes the word that invocation 70, which is lane 6 of wave 1, reads.
const RACE: &str = "#version 450
layout(local_size_x = 128) in;
layout(binding = 0) buffer Y { uint y[]; };
shared uint box[4];
void main() {
    uint i = gl_LocalInvocationID.x;
    if (i == 5)
        box[2] = 42;
    if (i == 70)
        y[0] = box[2];
}
";

pub fn a_race(page: &mut Page) {
    page.record(RACE, "--groups 1 --buffer 0=u32:1", 1);
    page.says("#reason", "first finding");
    assert_eq!(page.text(".kind"), "race");
    assert_eq!(page.text(".place code"), "y[0] = box[2];|box[2] = 42;");
    page.says(".place:nth-of-type(1)", "line 10, wave 1, lane 6");
    page.says(".place:nth-of-type(2)", "line 8, wave 0, lane 5");
    let side_by_side = "(([a, b]) => a.top == b.top && a.right < b.left)(all('.place').map(it => it.getBoundingClientRect()))";
    assert_eq!(page.get(side_by_side), true);
    page.fits_a_laptop();

    page.is_at(1, 10);
    assert_eq!(page.text(".lane .selected, #accesses .current"), "load box[2]|6");
    assert_eq!(page.word("box[0]", 2), "42 unordered wanted faulty");
    page.click(".place:nth-of-type(2)");
    page.is_at(0, 8);
    assert_eq!(page.text(".lane .selected, #accesses .current"), "store box[2]|5");
    page.click(".place:nth-of-type(1)");
    page.is_at(1, 10);
    page.press("W Home f");
    page.is_at(0, 8);
    page.press("f");
    page.is_at(1, 10);
    page.press("F");
    page.is_at(0, 8);
}

pub fn a_race_with_another_workgroup(page: &mut Page) {
    let source = "#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Y { uint y[]; };
void main() { y[0] = gl_WorkGroupID.x; }
";
    page.record(source, "--groups 2 --buffer 0=u32:1", 1);
    page.says("#reason", "Workgroup (1, 0, 0).");
    assert_eq!(page.get("all('.place').map(it => it.localName)"), json!(["button", "div"]));
    page.says("div.place", "--workgroup 0,0,0");
}

const UNSET: &str = "#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Y { uint y[]; };
void main() {
    uint i = gl_LocalInvocationID.x;
    uint scale;
    if (i < 6) scale = 2;
    uint result = i * scale;
    y[i] = result;
}
";

pub fn an_undefined_value(page: &mut Page) {
    page.record(UNSET, "--groups 1 --buffer 0=u32:8", 1);
    assert_eq!(page.text(".kind"), "uninitialized");
    page.is_at(0, 9);
    assert_eq!([page.lane("scale", 5), page.lane("scale", 6)], ["2", "· unset"]);
    assert_eq!([page.lane("result", 5), page.lane("result", 6)], ["10", "? undefined"]);
    assert_eq!(page.lane("stored to y", 7), "? undefined");
    page.click_lane("result", 6);
    page.is_at(0, 8);
    page.says("#status", "result in lane 6 is undefined.");
}

const TWO_MISTAKES: &str = "#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Y { uint y[]; };
void main() {
    int i = int(gl_LocalInvocationID.x);
    y[i - 1] = 5;
    if (i < 4)
        barrier();
}
";

pub fn several_findings(page: &mut Page) {
    page.record(TWO_MISTAKES, "--groups 1 --buffer 0=u32:8", 1);
    assert_eq!(page.text(".kind"), "out-of-bounds");
    page.is_at(0, 6);
    assert_eq!([page.lane("index in y", 0), page.lane("index in y", 1)], ["-1 outside", "0"]);
    page.says("#cost", "Out of bounds in lane 0");
    // The banner follows the reader to the other finding, and its link leads round to the first.
    page.press("F");
    page.is_at(0, 8);
    assert_eq!(page.text(".kind"), "divergent-barrier");
    assert_eq!([page.lane("lane", 3), page.lane("lane", 4)], ["3", "4 inactive"]);
    page.click(".more");
    assert_eq!(page.text(".kind"), "out-of-bounds");
}

pub fn a_wrong_element(page: &mut Page) {
    let body = "if (i < x.length())\n y[i] = i == 70 ? 9 : x[i] * 3;";
    page.sandbox.write("mine/scale.comp", shader(body));
    page.sandbox.run_line(&format!("debug {LAB} mine --out page.html")).exits(0);
    page.open();
    // Workgroups have 64 invocations, in two waves of 32.
    page.says("#reason", "Workgroup (1, 0, 0). It wrote y[70]");
    page.says("#trouble", "y[70] is 9, and should be");
    page.is_at(0, 8);
    assert_eq!(page.text(".lane .selected, .invocation .selected, .moved .selected"), "6|70|9");
}
