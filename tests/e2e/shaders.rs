//! Recent features of SPIR-V, and modules from other compilers, on the model and on Vulkan. The
//! kernels under `tests/kernels/features` and `tests/kernels/languages` say what they must give.

use std::fs;

use serde_json::Value;

use crate::annotated::{Kernel, kernels};
use crate::sandbox::{Sandbox, repository};

const DEVICES: [&str; 2] = ["model:mi50", "llvmpipe"];

/// Assembles a module, with the version that its text's header names.
fn assemble(text: &str) -> Vec<u8> {
    let words = vklab_spirv_val::assemble(text).unwrap_or_else(|| panic!("{text}"));
    let mut bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
    let (_, minor) = text.split_once("; Version: 1.").unwrap();
    bytes[5] = minor[..1].parse().unwrap();
    bytes
}

fn module_text(name: &str) -> String {
    let path = format!("tests/kernels/languages/modules/{name}.spvasm");
    fs::read_to_string(repository().join(path)).unwrap()
}

/// Gives each module of `tests/kernels/languages`, with the expectations of its source.
fn modules() -> Vec<Kernel> {
    let sources = kernels("languages/sources");
    let files = fs::read_dir(repository().join("tests/kernels/languages/modules")).unwrap();
    let mut names = Vec::from_iter(files.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    let module = |file: &String| {
        let name = file.trim_end_matches(".spvasm");
        let source = sources.iter().find(|source| name.starts_with(&source.name)).unwrap();
        source.compiled(&format!("{name}.spv"), assemble(&module_text(name)))
    };
    assert!(names.len() >= sources.len());
    names.iter().map(module).collect()
}

/// Runs the correct ones of some kernels on lavapipe, and gives the number that ran. One that needs
/// what this version lacks must be skipped for a feature that the device indeed does not list.
fn run_on_vulkan(kernels: &[Kernel]) -> usize {
    let sandbox = Sandbox::new();
    let devices = sandbox.run_line("devices --json").exits(0).json();
    let features = devices["devices"][0]["features"].as_array().unwrap();
    let mut ran = 0;
    for kernel in kernels.iter().filter(|kernel| kernel.is_correct()) {
        let output = kernel.run(&sandbox, "--device llvmpipe --once --validate --json");
        let case = &output.cases()[0];
        if let Some(reason) = case["reason"].as_str() {
            let feature = reason.strip_prefix(&format!("{} needs ", kernel.name));
            let feature = feature.and_then(|it| it.strip_suffix(", which the device lacks"));
            let feature = feature.unwrap_or_else(|| panic!("{case}"));
            assert!(!features.contains(&feature.into()), "{reason}");
            println!("skipped on lavapipe: {reason}");
            continue;
        }
        kernel.check_findings(case, &kernel.name);
        kernel.check_values(case, &kernel.name);
        output.exits(0);
        ran += 1;
    }
    ran
}

#[test]
fn recent_features_run_on_the_model() {
    let sandbox = Sandbox::new();
    let messages = String::from_iter(kernels("features").iter().map(|it| it.check(&sandbox)));
    insta::assert_snapshot!(messages);
}

#[test]
fn recent_features_run_on_vulkan_or_name_what_it_lacks() {
    assert!(run_on_vulkan(&kernels("features")) >= 6);
}

#[test]
fn other_compilers_modules_have_findings_and_counts_on_their_own_lines() {
    let sandbox = Sandbox::new();
    let messages = String::from_iter(modules().iter().map(|module| module.check(&sandbox)));
    insta::assert_snapshot!(messages);
}

#[test]
fn other_compilers_modules_run_on_vulkan() {
    assert_eq!(run_on_vulkan(&modules()), 6);
}

#[test]
fn a_finding_quotes_the_text_that_a_module_embeds() {
    let sandbox = Sandbox::new();
    let expected = [
        ("mistakes.slang.g1", "mistakes.slang", None),
        ("mistakes.slang.g2", "mistakes.slang", Some("y[lane].halves[1]")),
        ("shift.hlsl.glslc", "shift.hlsl", Some("x[lane] = next;")),
        ("transpose.wgsl.naga", "transpose.wgsl", Some("cells[4u * at.y + at.x] = tile")),
        ("unset.comp.gVS", "unset.comp", Some("sum += a;")),
    ];
    let modules = modules();
    for (name, file, quote) in expected {
        let module = modules.iter().find(|module| module.name.starts_with(name)).unwrap();
        let cases = module.run(&sandbox, "--device model:mi50 --json").exits(1).cases();
        let finding = &cases[0]["findings"][0];
        assert_eq!(finding["file"], file);
        let source = finding["source"].as_str().map(str::trim);
        assert_eq!(source.map(|line| &line[..quote.unwrap().len()]), quote, "{name}");
    }
}

#[test]
fn what_a_module_leaves_out_or_declares_too_large_is_told() {
    let sandbox = Sandbox::new();
    let scan = modules().into_iter().find(|module| module.name.starts_with("scan")).unwrap();
    let output = scan.run(&sandbox, "--device model:mi50").exits(0);
    output.says("has 2 compute entry points, and vklab runs `scan`");

    let huge = module_text("transpose.wgsl.naga").replace("LocalSize 4 4 1", "LocalSize 64 64 1");
    sandbox.write("k.spv", assemble(&huge));
    let output = sandbox.run_line("kernel k.spv --groups 1 --device model:mi50").exits(1);
    output.says("transpose.wgsl:5: interface: 4096 invocations in a workgroup");
}

/// Runs a module on each device, and gives the one thing that they all say against it.
fn complaint(sandbox: &Sandbox, file: &str) -> Value {
    let [model, vulkan] = DEVICES.map(|device| {
        let output =
            sandbox.run_line(&format!("kernel {file} --groups 1 --device {device} --json"));
        output.exits(1).cases()[0]["findings"][0].clone()
    });
    assert_eq!(model, vulkan);
    model
}

#[test]
fn what_is_unsupported_is_refused_by_name_on_its_line() {
    let sandbox = Sandbox::new();
    let messages = String::from_iter(kernels("unsupported").iter().map(|kernel| {
        let messages = kernel.check(&sandbox);
        assert_eq!(complaint(&sandbox, &kernel.name)["kind"], "interface");
        messages
    }));
    insta::assert_snapshot!(messages);
}

#[test]
fn a_refusal_blames_no_extension_where_it_cannot_tell_which() {
    let sandbox = Sandbox::new().devices(0);
    let code = "#extension GL_EXT_control_flow_attributes : require
        #extension GL_AMD_shader_trinary_minmax : require
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer X { float x[]; };
        void main() { x[0] = max3(x[1], x[2], x[3]); }";
    let output = sandbox.run_glsl(code, "--json").exits(1).says("SPV_AMD_shader_trinary_minmax");
    let finding = &output.cases()[0]["findings"][0];
    assert_eq!((&finding["file"], &finding["line"]), (&"k.comp".into(), &Value::Null));
}

#[test]
fn a_widened_byte_keeps_its_value_with_only_the_storage_extensions() {
    let sandbox = Sandbox::new().devices(0);
    for (from, to, values) in
        [("uint8_t", "int16_t", "i16 [200]"), ("int8_t", "uint16_t", "u16 [65480]")]
    {
        let code = format!(
            "#extension GL_EXT_shader_16bit_storage : require
            #extension GL_EXT_shader_8bit_storage : require
            layout(local_size_x = 1) in;
            layout(binding = 0) buffer X {{ {from} x[]; }};
            layout(binding = 1) buffer Y {{ {to} y[]; }};
            void main() {{ y[0] = {to}(x[200]); }}"
        );
        let buffers = format!("--buffer 0=u8:256:iota --buffer 1={}:1", &values[..3]);
        sandbox.run_glsl(&code, &buffers).exits(0).says(values);
    }
}

/// This is how naga declares `var<immediate> k: u32;`. The code stores `k` in a buffer.
const LONE_PUSH_CONSTANT: &str = "; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\"
OpExecutionMode %main LocalSize 1 1 1
OpName %k \"k\"
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %x DescriptorSet 0
OpDecorate %x Binding 0
%void = OpTypeVoid
%type = OpTypeFunction %void
%uint = OpTypeInt 32 0
%block = OpTypeStruct %uint
%push = OpTypePointer PushConstant %block
%buffer = OpTypePointer StorageBuffer %block
%k = OpVariable %push PushConstant
%x = OpVariable %buffer StorageBuffer
%main = OpFunction %void None %type
%entry = OpLabel
%value = OpLoad %block %k
OpStore %x %value
OpReturn
OpFunctionEnd";

#[test]
fn a_push_constant_that_is_no_struct_goes_by_its_variables_name() {
    let sandbox = Sandbox::new();
    sandbox.write("k.spv", assemble(LONE_PUSH_CONSTANT));
    let line = "kernel k.spv --groups 1 --buffer 0=u32:1 --push k=7 --device model:mi50";
    sandbox.run_line(line).exits(0).says("holds u32 [7]");
}

const EMPTY: &str = "; Version: 1.6
OpCapability Shader
OpCapability Matrix
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\"
OpExecutionMode %main LocalSize 1 1 1
OpSource GLSL 450
%void = OpTypeVoid
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%entry = OpLabel
OpReturn
OpFunctionEnd";

#[test]
fn a_module_that_is_newer_than_vklab_or_of_another_stage_is_not_called_invalid() {
    // `!` puts a plain word where the assembler expects a name.
    let future = "OpCapability !9999";
    let cases = [
        ("Version: 1.6", "Version: 1.7", "this is SPIR-V 1.7, and vklab runs versions up to 1.6"),
        ("OpCapability Matrix", future, "capability number 9999, which is newer than vklab"),
        (
            "OpCapability Matrix",
            &format!("{future}\nOpExtension \"SPV_KHR_future\""),
            "the SPIR-V extension SPV_KHR_future",
        ),
        ("Matrix", "ImageQuery", "the SPIR-V capability ImageQuery, for images"),
        (
            "GLCompute",
            "Vertex",
            "no compute shader: its entry point has the execution model Vertex",
        ),
    ];
    let sandbox = Sandbox::new();
    for (old, new, words) in cases {
        sandbox.write("k.spv", assemble(&EMPTY.replace(old, new)));
        let finding = complaint(&sandbox, "k.spv");
        assert_eq!(finding["kind"], "interface");
        assert!(finding["message"].as_str().unwrap().contains(words), "{finding}");
    }

    sandbox.write("k.spv", assemble(&EMPTY.replace("OpReturn", "OpBranch %entry")));
    let finding = complaint(&sandbox, "k.spv");
    assert!(finding["message"].as_str().unwrap().starts_with("not valid SPIR-V"), "{finding}");
}

#[test]
fn a_language_that_is_newer_than_the_validator_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("k.spv", assemble(&EMPTY.replace("GLSL 450", "!99 !1")));
    sandbox.passes_cleanly("kernel k.spv --groups 1");
}

#[test]
fn a_source_in_another_language_is_told_its_compiler() {
    let sandbox = Sandbox::new();
    for (file, command) in [("k.slang", "slangc"), ("k.hlsl", "-x hlsl"), ("k.wgsl", "naga")] {
        sandbox.write(file, "void main() {}");
        let output = sandbox.run_line(&format!("kernel {file} --groups 1 --device model:mi50"));
        output.exits(1).says("vklab compiles only GLSL").says(command);
    }
}
