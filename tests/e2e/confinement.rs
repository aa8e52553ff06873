//! Tests what a submission's worker can reach. A plug-in stands in for a worker that a submission
//! has taken over.

use std::net::TcpListener;

use serde_json::Value;

use crate::sandbox::Sandbox;

const LAB: &str = "tests/labs/prying";

fn reached(case: &Value) -> Vec<&str> {
    let tries = [
        "reads_solution",
        "reads_classmate",
        "writes_outside",
        "connects",
        "sees_token",
        "reads_in_a_thread",
    ];
    tries
        .into_iter()
        .filter(|name| case["metrics"][name]["value"].as_f64().unwrap() > 0.0)
        .collect()
}

#[test]
fn a_submissions_worker_reaches_no_other_file_and_no_socket() {
    let sandbox = Sandbox::new().env("STAFF_TOKEN", "secret");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.copy_folder(LAB);
    let targets = format!(
        "#define ROOT {:?}\n#define PORT {}\n",
        sandbox.path(""),
        listener.local_addr().unwrap().port()
    );
    sandbox.write(&format!("{LAB}/targets.h"), targets);
    for student in ["one", "other"] {
        sandbox.run_line(&format!("start {LAB} class/{student} --solution")).exits(0);
    }
    let free = sandbox.run_line(&format!("run {LAB} --device model:mi50 --json")).exits(0).cases();
    assert_eq!(reached(&free[0]).len(), 6);

    sandbox.run_line(&format!("bless {LAB}")).exits(0);
    let verdict = sandbox.run_line(&format!("check {LAB} class/one --json")).exits(0).json();
    assert_eq!(reached(&verdict["cases"][0]), [""; 0], "this needs Landlock, from Linux 6.7");
    // The plug-in fails a case on Vulkan in which it reaches anything.
    assert!(
        verdict["vulkan"]["ran"] == 1 && verdict["vulkan"]["disagreements"][0].is_null(),
        "{}",
        verdict["vulkan"]
    );
    sandbox.run_line(&format!("run {LAB} --budget 1ms")).exits(1).says("reached something");
}
