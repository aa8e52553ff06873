//! Tests `--slurm` on a real Slurm in a private network namespace.

use crate::sandbox::{Sandbox, repository};
use crate::scale_lab::{HUGE, LAB, RIGHT, SHORT, WASTEFUL};

const SCRIPT: &str = r#"
set -e
SQUEUE_NAMES=another SQUEUE_STATES=suspended "$1" grade tests/labs/scale class --out "it's whole" --slurm > whole.txt
(until pkill -KILL --oldest --full 'vklab [g]rade-task'; do sleep 0.02; done) &
"$1" grade tests/labs/scale class --out killed --slurm > killed.txt
"$1" run tests/labs/scale --slurm --nodes node1,node2 --out sweep --device model:mi50 --json > sweep.json
"$1" run tests/labs/scale --slurm --nodes=nowhere --out refused 2> refused.txt || echo "status $?" >> refused.txt
"#;

#[test]
fn a_cluster_gives_the_local_grades_even_when_a_task_is_killed() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    for (body, number) in [RIGHT, WASTEFUL, SHORT, HUGE, ""].iter().cycle().zip(0..10) {
        sandbox.hand_in(&format!("student-{number}"), &format!("{body} // {number}"));
    }
    sandbox.run_line(&format!("grade {LAB} class --out local")).exits(0);
    sandbox.write("script.sh", SCRIPT);
    let cluster = repository().join("tests/e2e/with-slurm.sh");
    sandbox
        .run_program(cluster, &["sh", "script.sh", env!("CARGO_BIN_EXE_vklab")])
        .exits(0)
        .says("10 submissions go to Slurm, as an array of 2");

    for (out, log) in [("it's whole", "whole.txt"), ("killed", "killed.txt")] {
        assert_eq!(sandbox.text(&format!("{out}/grades.csv")), sandbox.text("local/grades.csv"));
        let summary = sandbox.text(log);
        assert!(
            summary.contains("; 0 had to run"),
            "the cluster left work to this machine: {summary}"
        );
        assert_eq!(
            summary.contains("1 of 2 Slurm tasks did not end"),
            out == "killed",
            "{summary}"
        );
    }
    let sweep: serde_json::Value = serde_json::from_str(&sandbox.text("sweep.json")).unwrap();
    assert!(
        ["node1", "node2"].iter().all(|node| sweep["nodes"][node]["cases"][1]["status"] == "pass"),
        "{sweep}"
    );
    assert!(sandbox.text("sweep/report.html").contains("bandwidth against n"));
    let refused = sandbox.text("refused.txt");
    assert!(
        refused.contains("Slurm refuses the job") && refused.ends_with("status 3\n"),
        "{refused}"
    );
}

#[test]
fn a_job_uses_the_gpu_that_it_was_given() {
    let chosen = |variables: &[(&str, &str)]| {
        // In the order of their addresses, the cards are 2, 1 and 0.
        let cards = Sandbox::new()
            .cards(&["nvidia"; 3])
            .env("CARD_LAYER_PCI", "0000:09:00.0,0000:05:00.0,0000:01:00.0");
        let sandbox =
            variables.iter().fold(cards, |sandbox, (name, value)| sandbox.env(name, value));
        let run = sandbox.run_line("run vector-add --set n=1 --budget 1ms --json").exits(0).json();
        (
            run["devices"][0]["index"].as_u64().filter(|_| run["devices"][0]["is_model"] == false),
            run["devices"][0]["uuid"].clone(),
        )
    };
    let job = ("SLURM_JOB_ID", "1");
    assert_eq!(chosen(&[("CUDA_VISIBLE_DEVICES", "0")]).0, Some(0));
    let (index, uuid) = chosen(&[job, ("CUDA_VISIBLE_DEVICES", "0")]);
    assert_eq!(index, Some(2));
    assert_eq!(
        chosen(&[job, ("CUDA_VISIBLE_DEVICES", &format!("GPU-{}", uuid.as_str().unwrap()))]).0,
        Some(2)
    );
    assert_eq!(chosen(&[job, ("SLURM_JOB_GPUS", "1")]).0, Some(1));
    assert_eq!(chosen(&[job, ("CUDA_VISIBLE_DEVICES", "NoDevFiles")]).0, None);
    assert_eq!(chosen(&[job]).0, None);
    let step = [job, ("SLURM_JOB_GPUS", "1"), ("SLURM_STEP_ID", "0")];
    assert_eq!(chosen(&step).0, None);
    assert_eq!(chosen(&[&step[..], &[("SLURM_GPUS_ON_NODE", "1")]].concat()).0, Some(1));
}

#[test]
fn a_job_with_no_gpu_takes_one_only_where_slurm_does_not_share_them_out() {
    let answers = [
        ("echo '   Gres=(null)'", true),
        ("echo '   Gres=nic:2'", true),
        ("echo '   Gres=nic:2,gpu:a100:4(S:0-1)'", false),
        ("exit 1", false),
    ];
    for (answer, takes_one) in answers {
        let sandbox = Sandbox::new().cards(&["nvidia"]).with_scale_lab();
        let script = format!("#!/bin/sh\n[ \"$*\" = 'show node gpu01' ] && {answer}\n");
        sandbox.write("bin/scontrol", script);
        sandbox.set_mode("bin/scontrol", 0o755);
        let bin = sandbox.path("bin");
        let sandbox =
            sandbox.env("PATH", bin).env("SLURM_JOB_ID", "1").env("SLURMD_NODENAME", "gpu01");
        let run = sandbox.run_lab(LAB, &["--set", "n=1", "--json"]).exits(0).json();
        assert_eq!(run["devices"][0]["is_model"], !takes_one, "{answer}");
        assert_eq!(run["notices"].to_string().contains("Slurm gave this job no GPU"), !takes_one);
    }
}

#[test]
fn with_no_slurm_the_error_says_so() {
    let sandbox = Sandbox::new().with_scale_lab().env("PATH", "/nowhere");
    sandbox.hand_in("one", RIGHT);
    sandbox.hand_in("other", SHORT);
    sandbox
        .run_line(&format!("grade {LAB} class --out out --slurm"))
        .exits(3)
        .says("cannot run `sbatch`");
}

#[test]
fn a_job_on_another_cluster_is_followed_there() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    // This `squeue` reports the job as alive only the first time that it is asked.
    let squeue = "echo \"$*\" >> asked; echo 'CLUSTER: gpu'; [ -e seen ] || echo 77; touch seen";
    for (name, body) in [("sbatch", "cat > /dev/null; echo '77;gpu'"), ("squeue", squeue)] {
        sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\n{body}\n"));
        sandbox.set_mode(&format!("bin/{name}"), 0o755);
    }
    let path = format!("{}:/usr/bin:/bin", sandbox.path("bin").display());
    let sandbox = sandbox.env("PATH", &path);
    sandbox.run_line(&format!("run {LAB} --slurm --nodes one --sbatch=--clusters=gpu --out sweep"));
    let asked = "--noheader --format=%i --jobs 77 --clusters=gpu\n";
    assert_eq!(sandbox.text("asked"), asked.repeat(2));
}
