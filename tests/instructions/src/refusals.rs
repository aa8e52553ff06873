//! Valid modules that the model does not run. It says so by name, and never guesses.

use crate::assembly::Module;
use crate::trial::{Trial, model};

/// Returns the modules, each with words that its refusal must have.
pub fn trials() -> [(Trial, &'static str); 2] {
    let group = Module {
        decorations:
            "OpDecorate %group Restrict\n%group = OpDecorationGroup\nOpGroupDecorate %group %inputs"
                .into(),
        ..Module::default()
    };
    let rounding = Module {
        decorations: "OpDecorate %half FPRoundingMode RTZ
            OpDecorate %struct Block
            OpMemberDecorate %struct 0 Offset 0
            OpDecorate %halves DescriptorSet 0
            OpDecorate %halves Binding 2"
            .into(),
        globals: "%struct = OpTypeStruct %f16
            %pointer = OpTypePointer StorageBuffer %struct
            %halves = OpVariable %pointer StorageBuffer"
            .into(),
        code: "%half = OpFConvert %f16 %f32_2049
            %cell = OpAccessChain %StorageBuffer_f16 %halves %u32_0
            OpStore %cell %half"
            .into(),
        ..Module::default()
    };
    [(group, "OpDecorationGroup"), (rounding, "the rounding mode RTZ")]
        .map(|(module, words)| (Trial::new(words, module.assemble(1)), words))
}

#[test]
fn what_the_model_does_not_run_is_refused_by_name() {
    for (trial, words) in trials() {
        let refusal = format!("{:?}", model(32).create_kernel(&trial.interface().desc));
        assert!(refusal.starts_with("Err") && refusal.contains(words), "{refusal}");
    }
}
