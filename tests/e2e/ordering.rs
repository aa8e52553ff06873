//! Tests the finding `missing-barrier` between commands, between queues, and between a command and
//! the host.

use crate::annotated::messages;
use crate::sandbox::{Sandbox, repository};

fn cases(ordered: bool) -> Vec<serde_json::Value> {
    let lab = repository().join("tests/labs/ordering");
    let setting = format!("ordered={ordered}");
    let arguments = ["--device", "model:mi50", "--json", "--set", &setting];
    Sandbox::new().run_lab(lab.to_str().unwrap(), &arguments).exits((!ordered).into()).cases()
}

#[test]
fn unordered_uses_of_a_range_are_found() {
    let section = |case| format!("{}\n", messages(case));
    let cases = cases(false);
    let sections =
        cases.iter().map(|case| format!("## {}\n{}", case["params"]["pair"], section(case)));
    insta::assert_snapshot!(String::from_iter(sections));
}

#[test]
fn ordered_ones_raise_nothing() {
    let cases = cases(true);
    assert_eq!(cases.len(), 8);
    for case in cases {
        assert!(case["status"] == "pass" && case["findings"][0].is_null(), "{case}");
    }
}
