//! Tests buffers in descriptor sets above 0, in `vklab kernel` and in labs.

use std::fs;

use crate::authoring::edited;
use crate::sandbox::Sandbox;
use crate::scale_lab::{LAB, RIGHT, shader};

const DEVICES: [&str; 2] = ["0", "model:mi50"];
/// Three sets have a binding 0, and set 2 is a gap. The declarations are on lines 3 to 6.
const SUM: &str = "layout(local_size_x = 4) in;
layout(set = 3, binding = 0) buffer Sum { uint sum[]; };
layout(binding = 0, set = 1) readonly buffer Ten { uint tens[]; };
layout(set = 1, binding = 10) uniform Extra { uvec4 extra; };
layout(binding = 0) readonly buffer One { uint ones[]; };
void main() { uint i = gl_LocalInvocationID.x; sum[i] = ones[i] + 10 * tens[i] + 100 * extra[i]; }";
const BUFFERS: &str =
    "--buffer 3.0=u32:4 --buffer 1.10=u32:4:iota --buffer 0.0=ones.bin --buffer 1.0=u32:4:iota";

fn words(words: [u32; 4]) -> Vec<u8> {
    words.map(u32::to_le_bytes).concat()
}

fn with_ones(sandbox: Sandbox) -> Sandbox {
    sandbox.write("ones.bin", words([5, 6, 7, 8]));
    sandbox
}

#[test]
fn each_set_gets_its_own_buffers() {
    let sandbox = with_ones(Sandbox::new().cards(&["amd-small-bar"]));
    sandbox.write("k.comp", format!("#version 450\n{SUM}"));
    for device in DEVICES {
        let line =
            format!("kernel k.comp --groups 1 {BUFFERS} --save 3.0=sum.bin --device {device}");
        let case = &sandbox.passes_cleanly(&line)[0];
        assert_eq!(fs::read(sandbox.path("sum.bin")).unwrap(), words([5, 116, 227, 338]));
        assert!(case["notes"].to_string().contains("binding 3.0 (`sum`) holds u32 [5, 116,"));
        assert!(case["buffers"].to_string().contains("\"buffer 1.10\""));
    }
}

#[test]
fn set_0_may_be_empty_and_random_buffers_differ_by_set() {
    let code = "layout(local_size_x = 1) in;
        layout(set = 1, binding = 0) buffer A { uint a; };
        layout(set = 2, binding = 0) readonly buffer B { uint b; };
        void main() { a = uint(a != b); }";
    for device in DEVICES {
        let buffers = "--buffer 1.0=u32:1:random --buffer 2.0=u32:1:random --validate";
        let output = Sandbox::new().run_glsl(code, &format!("{buffers} --device {device}"));
        output.exits(0).says("binding 1.0 (`a`) holds u32 [1]");
    }
}

#[test]
fn a_finding_names_the_set_and_stands_on_its_line() {
    let sandbox = with_ones(Sandbox::new());
    let first_finding = |code: &str, arguments: &str| {
        let cases = sandbox.run_glsl(code, &format!("{arguments} --json")).exits(1).cases();
        let finding = &cases[0]["findings"][0];
        format!("{}: {}", finding["line"], finding["message"].as_str().unwrap())
    };
    let without = |buffer| first_finding(SUM, &BUFFERS.replace(&format!("--buffer {buffer}"), ""));
    assert_eq!(without("0.0=ones.bin"), "6: binding 0 (`ones`) is given no buffer");
    assert_eq!(without("1.0=u32:4:iota"), "4: binding 1.0 (`tens`) is given no buffer");
    assert!(
        without("3.0=u32:4").starts_with("3: binding 3.0 (`sum`) is given no buffer; it is in")
    );

    let short = BUFFERS.replace("1.0=u32:4", "1.0=u32:3") + " --device model:mi50";
    assert!(first_finding(SUM, &short).contains("tens"));

    let far = SUM.replace("set = 3", "set = 40");
    for device in DEVICES {
        let finding = first_finding(&far, &format!("{BUFFERS} --device {device}"));
        let start = "3: binding 40.0 (`sum`) is in descriptor set 40, but the device has only the";
        assert!(finding.starts_with(start), "{finding}");
    }
}

#[test]
fn a_bad_binding_is_refused() {
    let sandbox = with_ones(Sandbox::new());
    for binding in ["1.", ".1", "1.2.0", "-1.0", "a.b", "1,2", "4294967296.0"] {
        let output = sandbox.run_glsl(SUM, &format!("--buffer={binding}=u32:1"));
        output.exits(2).says(&format!("`{binding}` is no binding"));
    }
    let refused = |more| sandbox.run_glsl(SUM, &format!("{BUFFERS} {more}")).exits(2);
    refused("--buffer 0=u32:4").says("gives binding 0 twice");
    refused("--save 1.1=x.bin").says("no --buffer gives binding 1.1");
}

#[test]
fn a_plan_binds_any_set() {
    let sandbox = Sandbox::new().with_scale_lab();
    let code = shader(RIGHT)
        .replace("binding = 0", "set = 1, binding = 10")
        .replace("(binding = 1)", "(set = 1, binding = 1)");
    for file in ["scale.comp", "reference.comp"] {
        sandbox.write(&format!("{LAB}/{file}"), &code);
    }
    sandbox.edit_lab("plan.yaml", "{0: x, 1: y}", "{1.10: x, 1.1: y}");
    sandbox.passes_cleanly(&format!("run {LAB} --device 0,model:mi50"));

    let run = || sandbox.run_line(&format!("run {LAB} --device model:mi50"));
    sandbox.edit_lab("plan.yaml", "1.1: y", "1.1: y, 2: y, 0.2: x");
    run().exits(1).says("gives binding 2 twice");
    sandbox.edit_lab("plan.yaml", "0.2: x", "1.x: x");
    run().exits(2).says("plan.yaml:2").says("`1.x` is no binding");
}

#[test]
fn a_student_is_told_of_a_set_that_the_lab_does_not_bind() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    sandbox.write("work/scale.comp", shader(RIGHT).replace("binding = 1", "set = 1, binding = 1"));
    let output = sandbox.run_line(&format!("check {LAB} work")).exits(1);
    output.says("scale.comp:4").says("it is in descriptor set 1, for which none is given");

    let file = "tests/labs/saxpy/saxpy.comp";
    sandbox.copy_folder("tests/labs/saxpy");
    sandbox.write(file, edited(file, "binding = 1", "set = 2, binding = 1"));
    let output = sandbox.run_line("run tests/labs/saxpy").exits(1);
    output
        .says("binding 2.1 (`y`) is in descriptor set 2, but this lab's plug-in binds only set 0");
}
