//! Tests that nothing which helps a student to debug gives away a solution or a hidden case.

use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;

use crate::archives::{run_unpacked, unpack};
use crate::sandbox::{Output, Sandbox, files_under, repository};
use crate::scale_lab::{LAB, shader};

/// These words are only in the solutions, in the secret reference and in the hidden cases.
const SECRETS: [&str; 9] = [
    "tripled_by_staff",
    "summed_in_secret",
    "unseen",
    "4321",
    "halves",
    "just-over",
    "8195",
    "777777",
    "1500007",
];
const WRONG: &str =
    "uint own_word = min(i + 1, x.length() - 1); if (i < x.length()) y[i] = 3 * x[own_word];";

/// Says whether a text has a word or a number, and not only as a part of a longer one.
fn has_word(text: &str, word: &str) -> bool {
    let is_apart = |next: Option<char>| next.is_none_or(|it| !it.is_ascii_alphanumeric());
    text.match_indices(word).any(|(at, _)| {
        is_apart(text[..at].chars().next_back()) && is_apart(text[at + word.len()..].chars().next())
    })
}

fn secrets_in(text: &str) -> Vec<&'static str> {
    SECRETS.into_iter().filter(|secret| has_word(text, secret)).collect()
}

/// Gives the names and the contents of a folder's files, with goldens unpacked.
fn contents(sandbox: &Sandbox, folder: &str) -> String {
    let mut all = Vec::new();
    for path in files_under(&sandbox.path(folder)) {
        all.extend(
            format!("\n{}\n", path.strip_prefix(sandbox.path("")).unwrap().display()).bytes(),
        );
        let mut file: Box<dyn Read> = Box::new(fs::File::open(&path).unwrap());
        if path.extension().is_some_and(|extension| extension == "bz2") {
            file = Box::new(bzip2::read::BzDecoder::new(file));
        }
        file.read_to_end(&mut all).unwrap();
    }
    String::from_utf8_lossy(&all).into()
}

fn both_streams(output: Output) -> String {
    output.stdout + &output.stderr
}

#[test]
fn no_output_of_the_students_archive_has_a_solution_or_a_hidden_case() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let named = |name: &str, value: &str| format!("uint {name} = {value}; y[i] = {name};");
    sandbox.edit_lab("scale.comp", "y[i] = 3 * x[i];", &named(SECRETS[0], "3 * x[i]"));
    let sum = "x[i] + x[i] + x[i]";
    sandbox.edit_lab("reference.comp", &format!("y[i] = {sum};"), &named(SECRETS[1], sum));
    sandbox.edit_lab("experiment.yaml", "[1, 1000]", "100");
    sandbox.copy_lab("bar-window");
    symlink(repository().join("plugins"), sandbox.path("plugins")).unwrap();
    fs::rename(sandbox.path(LAB), sandbox.path("experiments/scale")).unwrap();
    sandbox.run_line("bless scale").exits(0);
    assert_eq!(secrets_in(&contents(&sandbox, "experiments")), SECRETS);
    unpack(&sandbox, "");
    fs::rename(sandbox.path("experiments"), sandbox.path("staff")).unwrap();

    sandbox.write("work/scale.comp", shader(WRONG));
    fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.run_program("chmod", &["-R", "a+rwX", "work", "out"]).exits(0);
    let run = "run scale --submission work --set n=100";
    let lines = [
        ("check scale work".into(), 1, "it should use x[0]"),
        ("check scale work --json".into(), 1, "should_use"),
        (format!("{run} --trace 5"), 1, "own_word"),
        (format!("{run} --trace 5 --explain y:5 --json"), 1, "own_word"),
        (format!("{run} --explain y:5"), 1, "y[5] was made of x[6]"),
        (format!("{run} --out out/results --arrays"), 1, "arrays"),
        ("debug scale work --out out/first.html".into(), 0, "first.html"),
        ("debug scale work --case ragged --out out/ragged.html".into(), 0, "ragged.html"),
        ("start bar-window plan".into(), 0, "plan.yaml"),
        ("check bar-window plan --json".into(), 1, "criteria"),
    ];
    for (line, status, proof) in lines {
        let output = run_unpacked(&sandbox, &line).exits(status).says(proof);
        assert_eq!(secrets_in(&both_streams(output)), [""; 0], "{line}");
    }
    assert!(has_word(&sandbox.text("out/ragged.html"), "own_word"));
    let places = [
        ("out", "y.expected.npy"),
        ("moved/experiments/scale/golden", "stencils"),
        ("moved/experiments/bar-window/golden", "stencils"),
    ];
    for (folder, proof) in places {
        let contents = contents(&sandbox, folder);
        assert!(contents.contains(proof), "{folder}");
        assert_eq!(secrets_in(&contents), [""; 0], "{folder}");
    }

    // Even a copy that has the hidden cases does not tell their names from any other.
    for lab in ["scale", "staff/scale"] {
        let [hidden, unknown] = ["unseen", "unknowable"].map(|name| {
            let line = format!("debug {lab} work --case {name} --out out/none.html");
            both_streams(run_unpacked(&sandbox, &line).exits(2).says("ragged"))
                .replacen(name, "NAME", 1)
        });
        assert_eq!(hidden, unknown);
    }
    assert!(!sandbox.path("out/none.html").exists());
    sandbox.run_program("chmod", &["-R", "u+w", "moved"]).exits(0);
}
