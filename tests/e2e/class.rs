//! Tests what `vklab grade` writes, and that nothing but the submission affects a score.

use std::fs;

use crate::background::{Background, eventually};
use crate::browser::Browser;
use crate::sandbox::{Sandbox, files_under};
use crate::scale_lab::{HUGE, LAB, RIGHT, SHORT, WASTEFUL, shader};

fn with_a_class(sandbox: Sandbox) -> Sandbox {
    let sandbox = sandbox.with_scale_lab();
    [("huge", HUGE), ("right", RIGHT), ("short", SHORT), ("wasteful", WASTEFUL)]
        .iter()
        .for_each(|(name, body)| sandbox.hand_in(name, body));
    sandbox.write("class/absent/essay.pdf", "");
    sandbox
}

#[test]
fn the_grades_are_the_same_with_any_jobs_any_seed_and_any_driver() {
    let expected = "student,id,score,max_score,status,Correct,Frugal
absent,,0,10,graded,0,0
huge,,,10,needs-review,,
right,,10,10,graded,6,4
short,,4,10,graded,4,0
wasteful,,6,10,graded,6,0
";
    let with = with_a_class(Sandbox::new());
    let without = with_a_class(Sandbox::new().devices(0));
    for (sandbox, options) in [
        (&with, "--out a --jobs 1"),
        (&with, "--out b --jobs 2 --cross-check"),
        (&without, "--out c --cross-check"),
    ] {
        sandbox
            .run_line(&format!("grade {LAB} class {options}"))
            .exits(0)
            .says("1 needs review")
            .says("1 has no usable file");
        assert_eq!(sandbox.text(&format!("{}/grades.csv", &options[6..7])), expected);
    }
    assert_ne!(with.text("a/seed"), with.text("b/seed"));
    assert!(
        with.rows("a/review.csv")[0].starts_with("huge,,needs-review,,")
            && with.rows("a/review.csv").len() == 1
    );
    for path in files_under(&with.path("a/feedback")) {
        assert!(!fs::read_to_string(path).unwrap().contains(with.text("a/seed").trim()));
    }
}

#[test]
fn the_cross_check_lists_where_vulkan_disagrees() {
    let sandbox = Sandbox::new().with_scale_lab();
    sandbox.hand_in("right", RIGHT);
    // lavapipe's waves have fewer than 32 lanes.
    let narrow = shader(&RIGHT.replace('3', "(gl_SubgroupSize < 32 ? 4 : 3)")).replacen(
        '\n',
        "\n#extension GL_KHR_shader_subgroup_basic : require\n",
        1,
    );
    sandbox.write("class/narrow/scale.comp", narrow);
    sandbox
        .run_line(&format!("grade {LAB} class --out out --cross-check"))
        .exits(0)
        .says("1 differs between the model and Vulkan");
    assert_eq!(
        sandbox.rows("out/grades.csv"),
        ["narrow,,10,10,graded,6,4", "right,,10,10,graded,6,4"]
    );
    let rows = sandbox.rows("out/review.csv");
    assert!(
        rows.len() == 3
            && rows
                .iter()
                .all(|row| row.starts_with("narrow,,disagreement,")
                    && row.contains("wrong on Vulkan")),
        "{rows:?}"
    );
}

#[test]
fn a_killed_grading_goes_on_where_it_was() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    (0..8).for_each(|number| {
        sandbox.hand_in(&format!("student-{number}"), &format!("{RIGHT} // {number}"))
    });
    let arguments = ["grade", LAB, "class", "--out", "out", "--jobs", "1", "--json"];
    let grading = Background::start(sandbox.command(&arguments));
    let kept = || {
        fs::read_dir(sandbox.path("out/work/runs"))
            .map_or(0, |all| all.flatten().filter(|it| it.path().extension().is_some()).count())
    };
    eventually("two submissions", || (kept() >= 2).then_some(()));
    drop(grading);
    let done = kept();
    let summary = sandbox.run(&arguments).exits(0).json();
    assert_eq!(summary["ran"], 8 - done);
    assert!(summary["students"] == 8 && summary["mean"] == 10.0, "{summary}");
}

#[test]
fn a_submission_that_breaks_its_worker_costs_nobody_else() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let doubling =
        String::from_iter((1..40).map(|level| format!("\n#define M{level} M{0} M{0}", level - 1)));
    sandbox.hand_in("bomb", &format!("\n#define M0 i += 1;{doubling}\nM39"));
    sandbox.hand_in("right", RIGHT);
    sandbox.run_line(&format!("grade {LAB} class --out out --jobs 1")).exits(0);
    assert_eq!(
        sandbox.rows("out/grades.csv"),
        ["bomb,,,10,needs-review,,", "right,,10,10,graded,6,4"]
    );
    assert!(sandbox.text("out/review.csv").contains("the shader compiler"));
}

#[test]
fn names_and_code_stay_text_in_every_output() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    sandbox.edit_lab(
        "experiment.yaml",
        "hint: Read each element once.",
        "hint: Once.\n    - {name: Why, points: 1, manual: Explain.}",
    );
    let script = "<script>document.title='ran'<\\script><img src=x onerror=document.title='ran'>";
    for name in ["=1+1", script, "\u{1b}[31mred"] {
        sandbox.hand_in(
            &name.replace('\\', ""),
            "</pre><script>document.title='ran'</script>\u{1b}[2J ]]>",
        );
        sandbox.write(
            &format!("class/{}/answers.md", name.replace('\\', "")),
            "</pre><script>document.title='ran'</script>",
        );
    }
    let output = sandbox.run_line(&format!("grade {LAB} class --out out")).exits(0);
    assert!(!output.stdout.contains('\u{1b}') && !output.stderr.contains('\u{1b}'));
    for table in ["grades", "review", "files"].map(|name| sandbox.text(&format!("out/{name}.csv")))
    {
        assert!(
            table.contains("\n'=1+1,") && !table.contains("\n=") && !table.contains(",="),
            "{table}"
        );
    }
    let mut browser = Browser::start();
    // Stored files are the students' own bytes, and expected outputs are random ones.
    let is_raw = |path: &str| path.contains("/submissions/") || path.ends_with(".bin");
    for path in files_under(&sandbox.path("out")).iter().filter(|it| !is_raw(&it.to_string_lossy()))
    {
        let text = fs::read_to_string(path).unwrap();
        let ending = path.extension().unwrap_or_default();
        assert!(!text.contains('\u{1b}'), "{}", path.display());
        if ending == "html" || ending == "xml" {
            assert!(!text.contains("<script>") && !text.contains("<img"), "{}", path.display());
            browser.open(path, 375);
            assert_eq!(
                browser
                    .evaluate("document.title == 'ran' || !!document.querySelector('parsererror')"),
                false,
                "{}",
                path.display()
            );
        }
    }
    browser.open(&sandbox.path("out/class.html"), 375);
    assert_eq!(browser.evaluate("document.body.innerText.includes('<script>') && document.documentElement.scrollWidth <= 375"), true);
}

#[test]
fn a_canvas_download_fills_in_its_gradebook() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let files = [
        ("studenta_11_900_scale.comp", WASTEFUL),
        ("studenta_LATE_11_901_scale-1.comp", RIGHT),
        ("studentb_12_902_scale.comp", HUGE),
    ];
    files
        .iter()
        .for_each(|(name, body)| drop(sandbox.write(&format!("download/{name}"), shader(body))));
    let sheet = |a, b| {
        format!(
            "\u{feff}Student;ID;Section;Quiz (1);Scale (2)\r\nPoints Possible;;;10;10\r\nStudent, A;11;x;7,5;{a}\r\nStudent, B;12;x;007;{b}\r\n"
        )
    };
    sandbox.write("export.csv", sheet("", "3"));
    let grade = |options| {
        sandbox
            .run_line(&format!("grade {LAB} download --out out --gradebook export.csv {options}"))
    };
    grade("--column Exam").exits(2);
    assert!(!sandbox.path("out/work/runs").exists());
    grade("").exits(0);
    assert_eq!(sandbox.text("out/gradebook.csv"), sheet("10", "3"));
    assert!(
        sandbox.rows("out/files.csv")[0]
            .contains("true,scale.comp: studenta_LATE_11_901_scale-1.comp")
    );
}

#[test]
fn a_ta_sees_the_answers_and_a_gpu_times_the_kernel() {
    let extra = "hint: Once.\n    - {name: Why, points: 5, manual: Explain the curve.}\n    - {name: Fast, points: 2, cases: [unseen], measured: FACTOR}";
    let grade = |sandbox: Sandbox, factor| {
        let sandbox = sandbox.with_scale_lab();
        sandbox.edit_lab(
            "experiment.yaml",
            "hint: Read each element once.",
            &extra.replace("FACTOR", factor),
        );
        sandbox.hand_in("right", RIGHT);
        sandbox.hand_in("short", SHORT);
        sandbox.write("class/right/answers.md", "The launch dominates.");
        sandbox.run_line(&format!("run {LAB} --device model:h100 --out class/right")).exits(0);
        sandbox.run_line(&format!("grade {LAB} class --out out")).exits(0);
        sandbox
    };
    // The factors 1e9 and 1e-9 are so extreme that no noise in the times can change the outcome.
    let card = || Sandbox::new().cards(&["amd-small-bar"]);
    let sandbox = grade(card(), "1e9");
    assert_eq!(
        sandbox.rows("out/grades.csv"),
        ["right,,,17,needs-review,6,4,,2", "short,,,17,needs-review,4,0,,0"]
    );
    let page = sandbox.text("out/manual/right.html");
    assert!(
        ["Explain the curve.", "The launch dominates.", "bandwidth against n"]
            .iter()
            .all(|text| page.contains(text))
    );
    assert!(sandbox.text("out/feedback/right.txt").contains("Fast (not from the model"));
    sandbox
        .run_line(&format!("check {LAB} class/right"))
        .exits(0)
        .says("10 of 10 points")
        .says("-/5  Why");
    // The measured times are stored, so only the cross-check would need the cluster.
    let sandbox = sandbox.env("PATH", "/nowhere");
    let again = format!("grade {LAB} class --out out --slurm");
    sandbox.run_line(&again).exits(0).says("0 had to run");
    sandbox.run_line(&format!("{again} --cross-check")).exits(3).says("sbatch");
    assert!(grade(card(), "1e-9").rows("out/grades.csv")[0].ends_with("6,4,,0"));
    assert!(
        grade(Sandbox::new(), "1e9")
            .text("out/review.csv")
            .contains("there is no GPU to time it on")
    );
}

#[test]
fn an_out_that_would_leak_or_replace_something_is_refused() {
    let sandbox = with_a_class(Sandbox::new().devices(0));
    let grade = |out: &str| sandbox.run_line(&format!("grade {LAB} class --out {out}")).exits(2);
    grade(&format!("{LAB}/grades")).says("cannot lie within the lab");
    grade("class/out").says("cannot lie within the submissions");
    sandbox.write("mine/grades.csv", "by hand");
    grade("mine").says("vklab did not write this");
    assert_eq!(sandbox.text("mine/grades.csv"), "by hand");
}
