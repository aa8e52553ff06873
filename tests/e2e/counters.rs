//! Checks the model's counters against published figures and figures derived from the kernels'
//! source, and on the shipped labs.

use vklab_device::{Combine, Counter};

use crate::annotated::kernels;
use crate::sandbox::{Sandbox, repository};

const PROFILES: [&str; 7] =
    ["mi50", "polaris10", "rx7600", "radeon8060s", "b580", "h100", "rtx4090"];

#[test]
fn each_line_counts_what_its_comment_says() {
    let sandbox = Sandbox::new();
    for kernel in kernels("counters") {
        kernel.check(&sandbox);
    }
}

#[test]
fn the_terminal_marks_costly_lines() {
    let sandbox = Sandbox::new();
    let mut transcript = String::new();
    let shown = ["divergence.comp", "published-bank-conflicts.comp", "published-sectors.comp"];
    for kernel in kernels("counters").iter().filter(|kernel| shown.contains(&&*kernel.name)) {
        transcript += &kernel.run(&sandbox, "--device model:h100").exits(0).stdout;
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn copies_cross_the_link_unless_the_gpu_is_integrated() {
    let line = "run vector-add --set n=1024 --json --device model:mi50,model:radeon8060s";
    let cases = Sandbox::new().run_line(line).exits(0).cases();
    let counted = |name| {
        Vec::from_iter(cases.iter().map(|case| case["metrics"][name]["value"].as_f64().unwrap()))
    };
    assert_eq!(counted("link_bytes"), [3.0 * 4096.0, 0.0]);
    assert_eq!(counted("critical_copy_bytes"), [3.0 * 4096.0; 2]);
    assert_eq!(counted("global_bytes"), [3.0 * 4096.0; 2]);
    assert_eq!((counted("submits"), counted("dispatches")), (vec![3.0; 2], vec![1.0; 2]));
}

#[test]
fn a_plan_counts_its_waits_and_the_memory_that_its_copies_span() {
    let line = "run multi-gpu-copy --set mode=plan --set size=40KiB --set chunk=8KiB --device model:mi50 --json";
    let metrics = &Sandbox::new().run_line(line).exits(0).cases()[0]["metrics"];
    // Each of the five uploads waits for its download, and the last three downloads wait for a slot.
    assert_eq!(metrics["waits"]["value"], 8.0);
    assert_eq!(metrics["copy_span_bytes"]["value"], (40.0 + 2.0 * 8.0) * 1024.0);
}

#[test]
fn each_lab_passes_on_each_profile_with_the_same_counts_every_time() {
    let sandbox = Sandbox::new().devices(0);
    let devices = PROFILES.map(|name| format!("model:{name}")).join(",");
    let labs = [
        "gtt-spill --set size=512KiB --set spill=25",
        "lds-tiling --set n=35",
        "multi-gpu-copy --set size=100001 --set chunk=32KiB",
        "occupancy --set n=1001 --set table=64KiB --set lds=0,8KiB --set live=8 --set workgroup=256",
        "vector-add --set n=1,1000",
    ];
    for lab in labs {
        // A lab for pairs of devices would run on every pair of a list, so it gets one device at a
        // time.
        let lists =
            if lab.starts_with("multi") { devices.split(',').collect() } else { vec![&*devices] };
        for list in lists {
            let run =
                || sandbox.run_line(&format!("run {lab} --device {list} --json")).exits(0).cases();
            let cases = run();
            assert!(cases.len() >= list.split(',').count());
            for case in &cases {
                assert!(case["status"] == "pass" && case["findings"][0].is_null(), "{case}");
                assert!(case["metrics"]["submits"]["value"].as_f64() > Some(0.0), "{case}");
                assert_eq!(case["metrics"]["time"]["source"], "estimated");
            }
            assert_eq!(cases, run());
        }
    }
}

#[test]
fn the_worked_plan_counts_what_the_docs_say() {
    let lab = repository().join("tests/labs/worked-plan");
    let arguments = ["run", lab.to_str().unwrap(), "--device", "model:mi50", "--json"];
    let cases = Sandbox::new().run(&arguments).exits(0).cases();
    for (name, count) in [
        ("submits", 4.0),
        ("waits", 2.0),
        ("link_bytes", 4096.0),
        ("critical_link_bytes", 3072.0),
        ("critical_copy_bytes", 5120.0),
        ("copy_span_bytes", 6144.0),
    ] {
        assert_eq!(cases[0]["metrics"][name]["value"], count, "{name}");
    }
}

#[test]
fn the_manual_has_the_table_of_counters() {
    let row = |counter: Counter| {
        let info = counter.info();
        let combine = match info.combine {
            Combine::Sum => "sum",
            Combine::Maximum => "maximum",
            Combine::Ratio(..) => "ratio",
        };
        let row =
            format!("| `{}` | {} | {combine} | {} |\n", info.name, info.unit.symbol(), info.help);
        row.replace("|  |", "| |")
    };
    let table = format!("|---|\n{}\n", String::from_iter(Counter::gradable().map(row)));
    let manual = std::fs::read_to_string(repository().join("docs/counters.md")).unwrap();
    assert!(manual.contains(&table), "docs/counters.md should have these rows:\n{table}");
}
