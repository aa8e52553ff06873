//! Moving through a kernel that has no mistake.

use serde_json::json;

use super::page::Page;

/// With `x[j] = j`, invocation `i` loads `16 * i`, and doubles it if `i` is a multiple of 4.
const MIRROR: &str = r#"#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
shared float tile[1024];
#include "twice.glsl"
void main() {
    uint i = gl_LocalInvocationID.x;
    float v = x[16 * i];
    if (i % 4 == 0)
        v = twice(v);
    tile[8 * i] = v;
    barrier();
    float sum = 0;
    for (uint k = 0; k < 3; k++) sum += tile[8 * (127 - i)];
    y[i] = sum;
}
"#;
const TWICE: &str = "float twice(float a) {\n    float b = a + a;\n    return b;\n}\n";

fn record_mirror(page: &mut Page, gpu: &str) {
    page.sandbox.write("twice.glsl", TWICE);
    let buffers = "--buffer 0=f32:2048:iota --buffer 1=f32:128";
    page.record(MIRROR, &format!("--groups 1 {buffers} --device model:{gpu}"), 0);
}

pub fn steps_and_divergence(page: &mut Page) {
    record_mirror(page, "mi50");
    page.says("#reason", "Workgroup (0, 0, 0). The case has no finding");
    page.fits_a_laptop();
    page.is_at(0, 8);
    assert_eq!([page.lane("i", 63), page.lane("v", 63)], ["63 written", "· unset"]);
    page.press("ArrowRight");
    page.is_at(0, 9);
    assert_eq!([page.lane("i", 63), page.lane("v", 63)], ["63", "1008 written"]);
    page.press("ArrowLeft");
    page.is_at(0, 8);
    assert_eq!(page.lane("v", 63), "· unset");
    page.press("ArrowLeft");
    page.says("#status", "Wave 0 has no earlier step.");

    page.click(".badge.branch");
    page.is_at(0, 10);
    page.says("#flow", "16 lanes (0, 4, 8, …) to line 11");
    page.says("#flow", "48 lanes (1–3, 5–7, 9–11, …) to line 12");
    page.click("[aria-keyshortcuts=ArrowRight]");
    page.is_at(0, 11);
    page.says("#flow", "16 of 64 lanes active.");
    assert_eq!([page.lane("v", 4), page.lane("v", 5)], ["64", "80 inactive"]);

    // A step enters the call, whose file and variables are then shown.
    page.press("ArrowRight ArrowRight");
    assert_eq!(page.text("#moment"), "Wave 0 after line 2 of twice.glsl");
    assert_eq!(page.text("#files .current, .line.current code"), "twice.glsl|float b = a + a;");
    assert_eq!([page.lane("b", 4), page.lane("b", 5)], ["128 written", "· unset inactive"]);
    assert_eq!(page.lane("v in main", 4), "64");
    // A move by line passes over it.
    page.press("ArrowUp ArrowUp ArrowDown");
    page.is_at(0, 12);
    page.says("#flow", "64 of 64 lanes active. Reconverges: 48 lanes");
    assert_eq!([page.lane("v", 4), page.lane("v", 5)], ["128", "80"]);

    // The strip shows lane 1 idle during the call, and a click on it goes there.
    let is_active =
        |x: f64, y: f64| format!("all('.strip .all')[0].isPointInFill(new DOMPoint({x}, {y}))");
    let probes = [is_active(2.5, 1.5), is_active(4.5, 1.5), is_active(4.5, 4.5)];
    assert_eq!(page.get(&format!("[{}]", probes.join(","))), json!([true, false, true]));
    page.browser.click("all('.strip .label')[1]");
    page.is_at(0, 9);
}

pub fn breakpoints_barriers_and_waves(page: &mut Page) {
    page.open();
    page.press("c");
    page.says("#status", "There is no breakpoint.");
    page.click(".line:nth-child(15) .number");
    assert_eq!(page.text(".breakpoint .number"), "15");
    // Lane 0 adds the value of invocation 127, which is 2032, in each turn.
    for sum in ["2032 written", "4064 written"] {
        page.press("c");
        page.is_at(0, 15);
        assert_eq!(page.lane("sum", 0), sum);
    }
    // Another wave is shown in the same turn. Its lane 0 adds the value of invocation 63.
    page.press("w");
    page.is_at(1, 15);
    assert_eq!([page.lane("invocation", 0), page.lane("sum", 0)], ["64", "2016 written"]);
    page.press("C");
    assert_eq!(page.lane("sum", 0), "1008 written");
    page.press("t");
    assert_eq!(page.text(".breakpoint"), "");
    page.press("ArrowDown");
    page.is_at(1, 16);

    page.press("B");
    page.is_at(1, 13);
    page.says("#flow", "Barrier:");
    page.press("b");
    page.says("#status", "Wave 1 has no later barrier.");
    page.get(
        "(it => (it.selectedIndex = 0, it.dispatchEvent(new Event('change'))))(all('select')[0])",
    );
    page.is_at(0, 13);
    page.press("Home b");
    page.is_at(0, 13);
    page.press("End ArrowRight");
    page.says("#status", "Wave 0 has ended.");
}

pub fn memory_and_writers(page: &mut Page) {
    page.open();
    page.press("ArrowRight");
    // Each lane's 4 bytes lie in a sector of their own.
    page.says(
        "#cost",
        "Uncoalesced. The lanes ask for 256 bytes, which lie in 64 sectors of 64 bytes",
    );
    let wanted = "all('.sector').map(it => all('.wanted', it).length + '/' + all('i', it).length)";
    assert_eq!(page.get(wanted), json!(vec!["1/16"; 64]));
    page.fits_a_laptop();
    page.click_lane("loaded from x", 2);
    page.says("#status", "x[32] = 32. No recorded step wrote it");

    // With 8 words between lanes, 32 lanes share 4 banks. Each of two groups needs 7 more passes.
    page.press("b ArrowLeft");
    page.says("#cost", "lanes 0–31 want 8 different words from bank 0, so they need 8 passes instead of 1 (14 conflicts");
    assert_eq!(
        page.get("all('.bars td').map(it => it.textContent || '-').join('')"),
        "8-------".repeat(4)
    );
    assert_eq!(page.word("tile[32]", 8), "80 written wanted conflict");
    assert_eq!(page.word("tile[32]", 9), "· unset");
    assert_eq!(page.word("tile[256]", 8), "528 written wanted conflict other-group");
    // No barrier lies between the two waves' stores, and each sees those of the other marked.
    page.press("w");
    page.get("void (all('#banks .scroller')[0].scrollTop = 0)");
    page.settle();
    assert_eq!(page.word("tile[32]", 8), "80 unordered");

    page.press("W End ArrowLeft");
    page.says("#cost", "Coalesced. The lanes ask for 256 bytes, which lie in 4 sectors");
    // Lane 3's sum comes from the last turn, that from lane 60 of wave 1, and that from its call.
    page.click_lane("sum", 3);
    page.is_at(0, 15);
    assert_eq!([page.lane("index in tile", 3), page.lane("loaded from tile", 3)], ["992", "3968"]);
    page.click_lane("loaded from tile", 3);
    page.is_at(1, 12);
    assert_eq!(page.text(".lane .selected"), "60");
    page.click_lane("v", 60);
    page.is_at(1, 11);
    page.press("Backspace");
    page.is_at(1, 12);
    page.click_lane("v", 61);
    page.is_at(1, 9);
    page.press("Backspace Backspace");
    page.is_at(0, 15);
    assert_eq!(page.word("tile[992]", 8), "2000 wanted conflict");
    page.click_word("tile[992]", 8);
    page.is_at(1, 12);
    assert_eq!(page.text(".lane .selected"), "61");

    // A wave of 32 lanes has one table, and its sectors have 32 bytes.
    record_mirror(page, "h100");
    page.press("W ArrowRight");
    page.is_at(3, 9);
    assert_eq!([page.lane("invocation", 31), page.lane("v", 31)], ["127", "2032 written"]);
    assert_eq!(page.texts("#lanes .lane td").len(), 32);
    page.says("#cost", "128 bytes, which lie in 32 sectors of 32 bytes");
    page.fits_a_laptop();
}

const TICKETS: &str = "#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
shared int next;
shared f16vec2 pair;
void main() {
    if (gl_LocalInvocationIndex == 0) { next = -2; pair = f16vec2(1.5, -0.25); }
    barrier();
    int ticket = atomicAdd(next, 1);
    bool early = ticket < 0;
    float third = float(ticket) / 3.0;
    double half_way = double(ticket) + 0.5;
    int64_t large = int64_t(ticket) * 5000000000l;
}
";

pub fn atomics_and_types(page: &mut Page) {
    page.record(TICKETS, "--groups 1", 0);
    page.press("End ArrowLeft");
    let names = ["ticket", "early", "third", "half_way", "large"];
    assert_eq!(
        names.map(|name| page.lane(name, 0)),
        ["-2", "true", "-0.667", "-1.5", "-1e10 written"]
    );
    assert_eq!([page.lane("lane", 3), page.lane("lane", 4)], ["3", " absent"]);
    page.click_lane("large", 3);
    page.says("#status", "large in lane 3 = 5000000000 (0x12a05f200).");
    page.click_word("pair", 0);
    page.says("#status", "pair = 1.5. Lane 0 of wave 0 wrote it on line 7. pair, byte 2 = -0.25.");

    // Each lane of an atomic finds what the lane before it left.
    page.press("Home b ArrowRight");
    assert_eq!(page.word("next", 0), "2 written wanted");
    page.click_lane("found in next", 3);
    page.says("#status", "next = 1. Lane 2 of wave 0 wrote it on line 9.");
    page.click_lane("found in next", 0);
    page.is_at(0, 7);
}
