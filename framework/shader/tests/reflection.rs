//! What reflection reads from a shader, and that no damaged module makes it panic.

#![allow(clippy::unwrap_used)]

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use vklab_device::BindingKind::{Storage, Uniform};
use vklab_device::Number::{Float, Int};
use vklab_shader::{Compiler, Includes, Shader, pin_grid};

fn everything() -> Rc<Shader> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/everything.comp");
    Rc::new(Compiler::new(None).load(&path, &Includes::default()).unwrap())
}

fn from_words(words: &[u32], bytes: fn(u32) -> [u8; 4]) -> Option<Rc<Shader>> {
    let bytes: Vec<_> = words.iter().copied().flat_map(bytes).collect();
    Shader::from_spirv("a.spv", &bytes).ok().map(Rc::new)
}

#[test]
fn buffers_and_features_are_read_in_either_byte_order() {
    let shader = everything();
    for order in [u32::to_le_bytes, u32::to_be_bytes] {
        let interface = from_words(shader.spirv(), order).unwrap().specialize(&[]).unwrap();
        let buffers = interface.buffers.iter();
        assert_eq!(
            Vec::from_iter(buffers.map(|slot| (
                slot.binding.number,
                slot.kind,
                slot.used,
                slot.writable
            ))),
            [
                (0, Storage, true, false),
                (1, Uniform, true, false),
                (3, Storage, true, true),
                (4, Storage, false, true)
            ]
        );
        assert_eq!(
            Vec::from_iter(interface.features),
            ["shaderBufferFloat32AtomicAdd", "shaderFloat64", "subgroupArithmetic"]
        );
    }
}

#[test]
fn the_workgroup_and_lds_follow_specialization() {
    let shader = everything();
    let sizes = |specs: &[_]| {
        let interface = shader.specialize(specs).map_err(|found| found[0].message.clone())?;
        Ok::<_, String>((interface.desc.workgroup, interface.shared_bytes))
    };
    assert_eq!(sizes(&[]), Ok(([1, 2, 1], 3 * 16 + 4)));
    assert_eq!(sizes(&[(0, Int(64)), (1, Int(10)), (2, Int(1))]), Ok(([64, 2, 1], 7 * 16 + 8)));
    let refusals = [
        ((0, Int(0)), "at least 1 along each axis"),
        ((1, Int(0)), "an array's length is 0"),
        ((1, Int(-1)), "is u32, which cannot hold -1"),
        ((1, Float(1.5)), "cannot hold 1.5"),
        ((2, Int(2)), "is bool"),
    ];
    for (spec, reason) in refusals {
        assert!(sizes(&[spec]).unwrap_err().contains(reason), "{reason}");
    }
}

#[test]
fn push_constants_land_at_their_offsets() {
    let names = ["k", "shift", "shift", "turn", "turn", "turn", "turn", "pair", "pair"];
    let given = Vec::from_iter(names.into_iter().map(String::from).zip((1..).map(Int)));
    let floats = [1f32, 0.0, 2.0, 3.0, 4.0, 6.0, 5.0, 7.0].map(f32::to_le_bytes);
    let expected = [floats.concat(), [8, 9].map(i32::to_le_bytes).concat()].concat();
    assert_eq!(everything().specialize(&[]).unwrap().pack_push(&given).unwrap(), expected);
}

#[test]
fn pinning_replaces_the_grid_once() {
    let pinned = pin_grid(everything().spirv(), [0xabcd, 1, 1]).unwrap().unwrap();
    assert!(pinned.contains(&0xabcd));
    assert_eq!(pin_grid(&pinned, [2, 1, 1]).unwrap(), None);
}

#[test]
fn accents_in_names_and_comments_leave_the_module_whole() {
    let folder = tempfile::tempdir().unwrap();
    let compiler = Compiler::new(None);
    // At each place in a word, and before the final NUL.
    for name in ["é", "aé", "aaé", "aaaé", "行列 é.comp"] {
        let path = folder.path().join(name);
        let text =
            format!("#version 450\nlayout(local_size_x = 7) in;\nvoid main() {{}} // {name}");
        std::fs::write(&path, text).unwrap();
        let shader = Rc::new(compiler.load(&path, &Includes::default()).unwrap());
        assert_eq!(shader.specialize(&[]).unwrap().desc.workgroup, [7, 1, 1]);
        let strings = rspirv::dr::load_words(shader.spirv()).unwrap().debug_string_source;
        assert_eq!(strings[0].operands[0].unwrap_literal_string(), name);
    }
}

/// Each instruction but those that hold the source text, where damage would change nothing.
fn instructions(spirv: &[u32]) -> Vec<std::ops::Range<usize>> {
    const SOURCE_TEXT: [u32; 6] = [2, 3, 4, 7, 8, 330];
    let at = |start: usize| Some(start..start + (*spirv.get(start)? >> 16) as usize);
    let all = std::iter::successors(at(5), |last| at(last.end));
    all.filter(|words| !SOURCE_TEXT.contains(&(spirv[words.start] & 0xffff))).collect()
}

#[test]
fn no_damaged_module_causes_a_panic() {
    const CASES: u32 = 6000;
    let original = everything().spirv().to_vec();
    let instructions = instructions(&original);
    let extremes = prop::sample::select(vec![0, 1, 1 << 16, 1 << 31, u32::MAX - 15, u32::MAX]);
    let value = prop_oneof![3 => 0..original[3], 2 => 0..16u32, 2 => extremes, 1 => any::<u32>()];
    let damage = prop::collection::vec((any::<Index>(), any::<Index>(), 0..10, value), 1..3);
    let config = Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let survivors = Cell::new(0);
    let outcome = TestRunner::new(config).run(&(damage, 0..5u32), |(damage, spec)| {
        let mut words = original.clone();
        for (instruction, word, how, value) in damage {
            let instruction = instruction.get(&instructions).clone();
            let at = instruction.start + word.index(instruction.len());
            match how {
                0 => words[at] ^= 1 << (value % 32),
                1 | 2 => words[at] = value,
                // A last operand is often a literal, and many other values are valid there.
                _ => words[instruction.end - 1] = value,
            }
        }
        let Some(shader) = from_words(&words, u32::to_le_bytes) else { return Ok(()) };
        survivors.set(survivors.get() + u32::from(words != original));
        match shader.specialize(&[(spec, Int(u32::MAX.into()))]) {
            Ok(interface) => prop_assert!(interface.invocations() > 0),
            Err(findings) => prop_assert!(findings.iter().any(|finding| finding.is_error())),
        }
        if let Ok(Some(pinned)) = pin_grid(shader.spirv(), [3, 2, 1]) {
            prop_assert!(from_words(&pinned, u32::to_le_bytes).is_some());
        }
        Ok(())
    });
    outcome.unwrap();
    println!("{} of {CASES} mutants passed the validator", survivors.get());
    assert!(survivors.get() >= CASES / 20);
}

#[test]
fn a_size_by_id_is_specialized_and_outlasts_pinning() {
    let text = "#version 450
        layout(local_size_x_id = 4, local_size_y = 3) in;
        layout(binding = 0) buffer B { uint groups; };
        void main() { groups = gl_NumWorkGroups.x; }";
    let mut options = shaderc::CompileOptions::new().unwrap();
    options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_4 as u32);
    let compiler = shaderc::Compiler::new().unwrap();
    let kind = shaderc::ShaderKind::Compute;
    let module = compiler.compile_into_spirv(text, kind, "k.comp", "main", Some(&options)).unwrap();
    let pinned = pin_grid(module.as_binary(), [9, 1, 1]).unwrap().unwrap();
    let shader = from_words(&pinned, u32::to_le_bytes).unwrap();
    let interface = shader.specialize(&[(4, Int(20))]).unwrap();
    assert_eq!(interface.desc.workgroup, [20, 3, 1]);
    assert_eq!(Vec::from_iter(interface.features), ["Vulkan 1.3", "maintenance4"]);
}
