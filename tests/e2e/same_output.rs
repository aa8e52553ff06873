//! Every shipped shader gives the same output on the model as on lavapipe.

use std::collections::BTreeSet;
use std::fs;

use crate::sandbox::{Sandbox, labs, repository, shaders_under};

const MODELS: [&str; 2] = ["model:mi50", "model:h100"];
/// `chase.comp`'s table has this many words.
const TABLE_WORDS: u32 = 509;

const MATRICES: &str = "--push n=37 --buffer 0=f32:1369:random --buffer 1=f32:1369:random";
const WALK: &str = "--groups 3 --spec 0=96 --push n=280 --push table_words=509 --push rounds=3 \
                    --push loads=5 --buffer 0=table.bin";

/// One run of a shipped shader, and the output to compare.
struct Entry {
    shader: &'static str,
    /// No size is a multiple of a workgroup's, where the shader allows that.
    arguments: &'static [&'static str],
    /// The output buffer has this binding, type and length.
    output: (u32, &'static str, usize),
    /// A driver may fuse a product with a sum, which rounds once and not twice.
    tolerance: Option<f32>,
}

const fn product(shader: &'static str, arguments: &'static [&'static str]) -> Entry {
    Entry { shader, arguments, output: (2, "f32", 37 * 37), tolerance: Some(1e-5) }
}

const ENTRIES: [Entry; 9] = [
    Entry {
        shader: "gtt-spill/fold.comp",
        arguments: &["--groups 2 --buffer 0=u32:1001:random"],
        output: (1, "u32", 100),
        tolerance: None,
    },
    Entry {
        shader: "occupancy/window.comp",
        arguments: &["--groups 2 --push n=5001 --buffer 0=u32:5032:random"],
        output: (1, "u32", 5001),
        tolerance: None,
    },
    Entry {
        shader: "gtt-spill/stream.comp",
        arguments: &["--groups 2 --buffer 0=u32:65536:random"],
        output: (1, "u32", 512),
        tolerance: None,
    },
    product(
        "lds-tiling/blocked.comp",
        &[MATRICES, "--groups 2,2 --spec 0=8 --spec 1=8 --spec 2=8 --spec 6=0"],
    ),
    product("lds-tiling/naive.comp", &[MATRICES, "--groups 3,5 --spec 0=16 --spec 1=8"]),
    product("lds-tiling/tiled.comp", &[MATRICES, "--groups 3,3 --spec 0=16 --spec 1=16"]),
    Entry {
        shader: "occupancy/chase.comp",
        arguments: &[WALK],
        output: (1, "u32", 280),
        tolerance: None,
    },
    Entry {
        shader: "occupancy/chase.comp",
        arguments: &[WALK, "--spec 1=24 --spec 2=1000"],
        output: (1, "u32", 280),
        tolerance: None,
    },
    Entry {
        shader: "vector-add/add.comp",
        arguments: &[
            "--groups 11 --spec 0=96 --push n=1000",
            "--buffer 0=f32:1000:random --buffer 1=f32:1000:random",
        ],
        output: (2, "f32", 1000),
        tolerance: None,
    },
];

fn output(sandbox: &Sandbox, entry: &Entry, device: &str) -> Vec<u32> {
    let (binding, scalar, length) = entry.output;
    let options = format!(
        "{} --buffer {binding}={scalar}:{length} --save {binding}=out.bin --once --device {device}",
        entry.arguments.join(" ")
    );
    let [shader, include] =
        [entry.shader, "include"].map(|name| repository().join("shaders").join(name));
    let mut arguments = vec!["kernel", shader.to_str().unwrap(), "-I", include.to_str().unwrap()];
    arguments.extend(options.split_whitespace());
    sandbox.run(&arguments).exits(0);
    let bytes = fs::read(sandbox.path("out.bin")).unwrap();
    fs::remove_file(sandbox.path("out.bin")).unwrap();
    assert_eq!(bytes.len(), 4 * length);
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// The module `labs` runs the same cases on lavapipe, against references that the goldens hold equal.
#[test]
fn every_shipped_shader_meets_its_reference_in_a_quick_sweep_on_the_model() {
    for lab in labs().into_iter().filter(|lab| repository().join("shaders").join(lab).is_dir()) {
        let line = format!("run {lab} --sweep quick --device model:h100 --json");
        let cases = Sandbox::new().devices(0).run_line(&line).exits(0).cases();
        let lines = cases.iter().flat_map(|case| case["lines"].as_array().unwrap());
        let counted = BTreeSet::from_iter(lines.map(|line| line["file"].as_str().unwrap()));
        let reference = repository().join("experiments").join(&lab).join("reference.yaml");
        let reference = fs::read_to_string(reference).unwrap_or_default();
        for shader in shaders_under(&repository().join("shaders").join(&lab)) {
            let name = shader.file_name().unwrap().to_str().unwrap();
            // A reference shader has no counters, but every output is compared with its own.
            let text = fs::read_to_string(&shader).unwrap();
            assert!(
                counted.contains(name)
                    || name.starts_with("reference")
                    || reference.contains(&format!("dispatch: {},", name.replace(".comp", "")))
                    || counted.iter().any(|file| text.contains(file)),
                "{lab}: {name}"
            );
        }
    }
}

#[test]
fn the_model_and_lavapipe_give_the_same_output() {
    let sandbox = Sandbox::new();
    let table = (0..TABLE_WORDS).flat_map(|at| ((at * 211 + 17) % TABLE_WORDS).to_le_bytes());
    sandbox.write("table.bin", Vec::from_iter(table));
    for entry in &ENTRIES {
        let shader = entry.shader;
        let expected = output(&sandbox, entry, "0");
        assert!(!expected.contains(&0), "{shader} leaves some of its output unwritten");
        for model in MODELS {
            for (at, (got, &wanted)) in
                output(&sandbox, entry, model).into_iter().zip(&expected).enumerate()
            {
                let error = (f32::from_bits(got) - f32::from_bits(wanted)).abs();
                assert!(
                    got == wanted || entry.tolerance.is_some_and(|tolerance| error <= tolerance),
                    "{shader}: word {at} is {got:#x} on {model}, and {wanted:#x} on lavapipe"
                );
            }
        }
    }
}
