//! Tests the diagnoses that take a second run: an assumed wave size, an endless loop, and
//! lavapipe's limit on loops.

use crate::annotated::kernels;
use crate::authoring::edited;
use crate::sandbox::Sandbox;

const RUN: &str = "run vector-add --set n=256 --submission mine --budget 1ms";

/// Makes a submission that computes its element's index as if a subgroup had this size.
fn assuming(size: &str) -> Sandbox {
    let index = format!("uint i = {size} * gl_SubgroupID + gl_SubgroupInvocationID;");
    let shader = edited("shaders/vector-add/add.comp", "uint i = gl_GlobalInvocationID.x;", &index);
    let extension = "#version 450\n#extension GL_KHR_shader_subgroup_basic : require";
    let sandbox = Sandbox::new();
    sandbox.write("mine/add.comp", shader.replace("#version 450", extension));
    sandbox
}

#[test]
fn the_reference_tells_at_which_wave_size_a_lab_is_right() {
    let mut transcript = String::new();
    for (size, right, wrong) in [("32", "h100", "mi50"), ("64", "mi50", "h100")] {
        let sandbox = assuming(size);
        for (gpu, status) in [(right, 0), (wrong, 1)] {
            let line = format!("{RUN} --device model:{gpu}");
            sandbox.run_line(&line).exits(status).says("--cross-check tries 32 and 64");
            let output = sandbox.run_line(&format!("{line} --cross-check")).exits(1);
            transcript += &sandbox.complaint(&format!("{size} assumed on {gpu}"), output);
        }
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_shader_that_asks_for_the_wave_size_is_right_at_each() {
    let sandbox = assuming("gl_SubgroupSize");
    for device in ["model:mi50", "model:h100", "lavapipe"] {
        let output = sandbox.run_line(&format!("{RUN} --device {device} --cross-check")).exits(0);
        output.says("the cross-check found nothing wrong");
    }
}

#[test]
fn a_race_that_vulkan_hides_is_found_beside_it() {
    let sandbox = Sandbox::new();
    let code = "layout(local_size_x = 2) in; layout(binding = 0) buffer B { uint n; };
        void main() { n++; }";
    sandbox.run_glsl(code, "--buffer 0=u32:1").exits(0);
    let output = sandbox.run_glsl(code, "--buffer 0=u32:1 --cross-check").exits(1);
    output.says("k.comp:3: race").says("on model:mi50 with waves of 32, invocation 1 writes `n`");
}

#[test]
fn a_loop_that_lavapipe_cuts_short_is_the_drivers_fault() {
    let sandbox = Sandbox::new();
    let is_capped = sandbox.run_line("devices").exits(0).stdout.contains("llvmpipe Mesa 22.");
    let line = "run vector-add --set n=1 --set workgroup=1 --submission mine --budget 1ms";
    for turns in [60_000, 70_000] {
        let sum =
            format!("uint k = 0; while (k < {turns} * n) k++; c[i] = a[i] + b[i] + (k - {turns});");
        sandbox.write(
            "mine/add.comp",
            edited("shaders/vector-add/add.comp", "c[i] = a[i] + b[i];", &sum),
        );
        let checked = sandbox.run_line(&format!("{line} --cross-check"));
        if is_capped && turns > 65_535 {
            sandbox.run_line(line).exits(1).says("--cross-check runs a case on the model too");
            checked.exits(3).says("the driver is at fault, not the shader: lavapipe 22");
        } else {
            checked.exits(0).says("the cross-check found nothing wrong");
        }
    }
}

#[test]
fn a_loop_that_never_ends_on_the_model_fails_a_case_that_vulkan_passes() {
    let sandbox = Sandbox::new();
    let is_capped = sandbox.run_line("devices").exits(0).stdout.contains("llvmpipe Mesa 22.");
    let mut transcript = String::new();
    for kernel in kernels("endless") {
        transcript += &kernel.check(&sandbox);
        kernel.mended().check(&sandbox);
        kernel.mended().run(&sandbox, "--once --cross-check").exits(0);
        // Any driver that does not cap loops would hang on these kernels.
        if is_capped {
            kernel.run(&sandbox, "--once").exits(0);
            let cases = kernel.run(&sandbox, "--once --cross-check --json").exits(1).cases();
            kernel.check_findings(&cases[0], &kernel.name);
        }
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_case_that_is_merely_too_large_for_the_model_is_not_at_fault() {
    let line = "run vector-add --set n=65536 --budget 1ms --cross-check --step-limit 1000";
    let output = Sandbox::new().run_line(line).exits(0);
    assert!(!output.stdout.contains("found nothing wrong"));
    output.says("the cross-check could not run on model:mi50 with waves of 32: this dispatch has");
}
