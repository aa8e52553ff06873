//! The first few hundred seeds, and that a program which fails is reported.

#![allow(clippy::unwrap_used)]

use std::process::Command;

/// These make lavapipe's compiler about twice as fast.
const FAST: [(&str, &str); 4] = [
    ("GALLIVM_PERF", "nopt"),
    ("LP_NATIVE_VECTOR_WIDTH", "128"),
    ("LP_NUM_THREADS", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
];

/// Runs the tool, and returns its exit status and all that it printed.
fn run(arguments: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vklab-differential"));
    let output = command.args(arguments).envs(FAST).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Checks that a program with this body fails, and is printed with the reason.
fn fails(body: &str, reason: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = format!(
        "#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data {{ uint words[]; }};
void main() {{ uint id = gl_GlobalInvocationID.x; {body} }}
"
    );
    std::fs::write(&file, &text).unwrap();
    let (status, printed) = run(&["0..1", file.path().to_str().unwrap()]);
    assert_eq!(status, Some(1), "{printed}");
    assert!(printed.contains(&text) && printed.contains(reason), "{printed}");
}

#[test]
fn the_model_agrees_with_lavapipe_on_300_programs() {
    std::thread::scope(|scope| {
        for (status, printed) in ["0..150", "150..300"]
            .map(|seeds| scope.spawn(move || run(&[seeds])))
            .map(|half| half.join().unwrap())
        {
            assert_eq!(status, Some(0), "{printed}");
            let count = |what: &str| {
                let before = printed.rsplit_once(what).unwrap().0;
                before.rsplit([' ', '(']).next().unwrap().parse::<u32>().unwrap()
            };
            assert_eq!(count(" agree") + count(" show an undefined value"), 150, "{printed}");
            assert!(count(" with undefined values") > 90, "{printed}");
            assert!(count(" also optimized") > 35 && count(" show an") > 5, "{printed}");
        }
    });
}

#[test]
fn a_finding_fails_a_program() {
    fails("words[0] = id;", "the model: race on line 5");
}

#[test]
fn an_undefined_value_fails_a_program_that_has_guarded_them_all() {
    fails("words[id] = 1u / id;", "the model: undefined on line 5");
}

#[test]
fn one_word_of_difference_fails_a_program() {
    // With these settings lavapipe's waves have 4 lanes, and the model's have more.
    fails("words[id] = id * gl_SubgroupSize;", "and 0x4 on lavapipe");
}
