//! Tests kernels that are right in only one order of their workgroups, waves or atomics.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// Makes a submission to `vector-add` that gives out a workgroup's elements by a ticket in LDS.
fn with_tickets(before: &str, read_at: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let shader = format!(
        "#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer A {{ float a[]; }};
layout(binding = 1) readonly buffer B {{ float b[]; }};
layout(binding = 2) writeonly buffer C {{ float c[]; }};
layout(push_constant) uniform Size {{ uint n; }};
shared uint next;
void main() {{
    uint own = gl_GlobalInvocationID.x, first = own - gl_LocalInvocationID.x;
    if (own == first) next = 0;
    barrier();
    uint i = first + atomicAdd(next, 1);
    {before}
    if (i < n && {read_at} < n) c[i] = a[{read_at}] + b[{read_at}];
}}"
    );
    sandbox.write("mine/add.comp", shader);
    sandbox
}

fn kinds(verdict: &Value) -> Vec<&str> {
    let findings = verdict["cases"].as_array().unwrap().iter().map(|case| &case["findings"]);
    let findings = findings.flat_map(|all| all.as_array().unwrap());
    let mut kinds = Vec::from_iter(findings.map(|finding| finding["kind"].as_str().unwrap()));
    kinds.dedup();
    kinds
}

#[test]
fn a_ticket_from_an_atomic_is_right_in_any_order() {
    let sandbox = with_tickets("", "i");
    let verdict = sandbox.run_line("check vector-add mine --json").json();
    assert_eq!(kinds(&verdict), [""; 0]);
    assert_eq!(verdict["criteria"][0]["status"], "earned");
    assert_eq!(verdict["criteria"][1]["status"], "earned");
    let line = "run vector-add --set n=1000 --submission mine --device model:mi50 --cross-check";
    sandbox.run_line(line).exits(0).says("the cross-check found nothing wrong");
}

#[test]
fn a_kernel_that_takes_its_ticket_for_its_lane_is_told_of_the_order() {
    let assumptions = [
        ("", "own", "first to last, but not from last to first"),
        (
            "own = 2 * first + gl_WorkGroupSize.x - 1 - own;",
            "own",
            "last to first, but not from first to last",
        ),
    ];
    for (before, read_at, order) in assumptions {
        let sandbox = with_tickets(before, read_at);
        assert_eq!(kinds(&sandbox.run_line("check vector-add mine --json").json()), ["order"]);
        let cause = format!(
            "add.comp:12: order: the output is right when workgroups, waves and the lanes of an atomic go from {order}."
        );
        let feedback = sandbox.run_line("check vector-add mine").exits(1).says(&cause);
        assert!(!feedback.stdout.contains("hint:"), "{}", feedback.stdout);
        let line =
            "run vector-add --set n=1000 --submission mine --device model:mi50 --cross-check";
        sandbox.run_line(line).exits(1).says(&cause);
    }
}

#[test]
fn a_workgroup_that_waits_for_an_earlier_one_ends_in_only_one_order() {
    let code = "layout(local_size_x = 1) in; layout(binding = 0) buffer B { uint turn; };
        void main() {
            while (atomicOr(turn, 0) != gl_WorkGroupID.x) {}
            atomicAdd(turn, 1);
        }";
    let sandbox = Sandbox::new();
    sandbox.write("k.comp", format!("#version 450\n{code}"));
    let line = "kernel k.comp --groups 3 --buffer 0=u32:1 --device model:mi50 --step-limit 10000";
    sandbox.run_line(line).exits(0);
    let output = sandbox.run_line(&format!("{line} --cross-check")).exits(1);
    output.says("k.comp:4: step-limit").says("k.comp:4: order: the kernel ends when workgroups");
}

#[test]
fn with_no_golden_an_output_that_changes_with_the_order_gets_a_note() {
    let run = |statement: &str| {
        let code = format!(
            "layout(local_size_x = 128) in; layout(binding = 0) buffer B {{ uint sum; }};
            void main() {{ {statement} atomicAdd(sum, 1); }}"
        );
        let options = "--buffer 0=u32:1 --device model:mi50 --cross-check";
        Sandbox::new().run_glsl(&code, options).exits(0)
    };
    let note = "the output changes with the order of workgroups";
    run("if (gl_GlobalInvocationID.x == 0) atomicExchange(sum, 0);").says(note);
    assert!(!run("").stdout.contains(note));
}
