//! Recordings that are cut, arrays that are large, and text that looks like markup.

use serde_json::json;
use shaderc::{Compiler, ShaderKind};

use super::page::Page;

const LONG: &str = "#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Y { uint y[]; };
shared uint note[2];
void main() {
    uint i = gl_LocalInvocationID.x, mark = 0;
    for (uint k = 0; k < 20000; k++) {
        if (k == 15000) { mark = 7 + i; note[i] = 20 + i; }
    }
    y[i] = mark + note[i];
}
";

pub fn a_cut_recording(page: &mut Page) {
    page.record(LONG, "--groups 1 --buffer 0=u32:2", 0);
    page.says("#cut", "is cut");
    page.says("#count", "steps left out");
    assert_eq!(page.texts(".strip .gap").len(), 1);
    page.fits_a_laptop();
    // The steps of turn 15000 are left out, but what they wrote is there.
    page.press("End ArrowLeft");
    page.is_at(0, 10);
    assert_eq!([page.lane("mark", 1), page.word("note[0]", 1)], ["8", "21 wanted"]);
    page.click_lane("mark", 1);
    page.says("#status", "mark in lane 1 = 8. A step that is left out of the recording wrote it.");
    page.click_word("note[0]", 1);
    page.says("#status", "note[1] = 21 (0x15). A step that is left out");
    page.is_at(0, 10);
}

const LARGE: &str = "#version 450
layout(local_size_x = 64) in;
shared uint all_of_lds[16384];
void main() {
    uint i = gl_LocalInvocationID.x;
    uint many[500];
    many[400] = i + 1;
    all_of_lds[16383 - i] = many[400];
}
";

pub fn large_arrays(page: &mut Page) {
    page.record(LARGE, "--groups 1", 0);
    page.press("End ArrowLeft");
    assert_eq!(page.word("all_of_lds[16352]", 31), "1 written wanted");
    page.press("ArrowLeft");
    assert_eq!(page.lane("many[400]", 63), "64 written");
    assert!(page.get("all('*').length").as_u64().unwrap() < 3000);
    page.fits_a_laptop();
    page.get("void (all('#lanes')[0].scrollTop = 0)");
    page.settle();
    assert_eq!(page.lane("i", 63), "63");
}

pub fn spirv_without_source(page: &mut Page) {
    let compiler = Compiler::new().unwrap();
    let module = compiler.compile_into_spirv(LARGE, ShaderKind::Compute, "k", "main", None);
    page.sandbox.write("k.spv", module.unwrap().as_binary_u8());
    page.sandbox.run_line("kernel k.spv --groups 1 --debug page.html").exits(0);
    page.open();
    page.says("#code", "came without its source");
    page.press("End");
    assert_eq!(page.text("#moment"), "Wave 0 after a block with no line");
    assert_eq!(page.word("all_of_lds[16352]", 31), "1 written wanted");
}

pub fn hostile_text(page: &mut Page) {
    let attack = "</script><script>window.failure='ran'</script><!--<script><img src=a>&amp;";
    let source = format!(
        "#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 1) in;
// {attack}\u{202e}
void main() {{
    debugPrintfEXT(\"{attack}\");
}}
"
    );
    let file = "<img src=b onerror=failure=1><!--.comp";
    page.sandbox.write(file, source);
    page.sandbox.run(&["kernel", file, "--groups", "1", "--debug", "page.html"]).exits(0);
    // The page's policy is off at first, so that it hides no failure to escape.
    for _ in 0..2 {
        page.open();
        assert_eq!(page.text("h1, #files button"), format!("{file}|{file}"));
        assert_eq!(page.text(".line:nth-child(4) code"), format!("// {attack}\\u{{202e}}"));
        assert_eq!(page.text("#prints code"), attack);
        assert_eq!(page.get("[all('img').length, all('script').length]"), json!([0, 2]));
        page.browser.obey_policies();
    }
    let inject = "void document.body.append(Object.assign(document.createElement('script'), {text: 'window.failure = 1'}))";
    page.get(inject);
}
