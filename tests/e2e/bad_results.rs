//! Tests `report` and `compare` on files that are not valid results.

use std::fs;

use serde_json::{Value, json};

use crate::crafted::{case, measured, result};
use crate::sandbox::Sandbox;

fn valid_result() -> Value {
    result("discrete", [1, 2].map(|n| case(json!({"n": n}), json!({"time": measured(1.0, 0.01)}))))
}

fn edited(pointer: &str, value: Value) -> String {
    let mut run = valid_result();
    *run.pointer_mut(pointer).unwrap() = value;
    run.to_string()
}

#[test]
fn what_is_not_a_sound_result_is_refused_with_the_place() {
    let sandbox = Sandbox::new();
    let whole = format!("{:#}\n", valid_result());
    sandbox.write("sound.json", &whole);
    let files = [
        ("newer", json!({"format": 2, "runs": []}).to_string()),
        ("format-as-text", edited("/format", json!("1"))),
        ("cut", whole[..60].into()),
        ("empty", String::new()),
        ("twice", format!("{}\n{0}\n", valid_result())),
        ("error", json!({"error": "unknown lab `x`"}).to_string()),
        ("list", "[1, 2]".into()),
        ("csv", "devices,device_names,n\n0,card,1\n".into()),
        ("html", "<!DOCTYPE html>".into()),
        ("logged", format!("vklab: building the plug-in\n{whole}")),
        ("no-cases", edited("/cases", json!([]))),
        ("status", edited("/cases/1/status", json!("passed"))),
        ("value", edited("/cases/1/metrics/time/value", Value::Null)),
        ("negative", edited("/cases/1/metrics/time/value", json!(-1))),
        ("device", edited("/cases/1/devices", json!([3]))),
        ("no-device", edited("/cases/1/devices", json!([]))),
        ("params", edited("/cases/1/params", json!({"m": 2}))),
    ];
    let mut transcript = String::new();
    let names = files.iter().map(|(name, text)| (sandbox.write(name, text), *name).1);
    for name in names.chain(["absent", "locks"]) {
        let refusal =
            sandbox.run(&["report", "sound.json", name, "--out", "out.html"]).exits(2).stderr;
        let by_compare = sandbox.run(&["compare", "sound.json", name, "--json"]).exits(2).json();
        assert_eq!(format!("error: {}\n", by_compare["error"].as_str().unwrap()), refusal);
        transcript += &refusal;
    }
    assert!(!sandbox.path("out.html").exists());

    sandbox.write("other-lab", edited("/experiment", json!("other")));
    sandbox
        .write("other-sweep", result("discrete", [case(json!({"n": 9}), json!({}))]).to_string());
    for rest in
        ["other-lab", "other-sweep", "sound.json --metric tim", "sound.json --threshold 0.05"]
    {
        transcript += &sandbox.run_line(&format!("compare sound.json {rest}")).exits(2).stderr;
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_result_is_read_as_windows_and_later_versions_save_it() {
    let sandbox = Sandbox::new();
    let mut run = valid_result();
    run["title"] = json!("Größe");
    run["view"]["plots"] = json!([{"x": "n", "y": "time"}]);
    let text = format!("\u{feff}{run:#}").replace('\n', "\r\n");
    sandbox.write("folder/result.json", run.to_string());
    sandbox.write("marked.json", &text);
    sandbox.write("utf16.json", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    run["later"] = json!(1);
    run["view"]["plots"][0]["later"] = json!([2]);
    run["cases"][0]["later"] = json!({});
    sandbox.write("later.json", run.to_string());

    let page = |name| {
        sandbox.run(&["report", name, "--out", "new/page.html"]).exits(0);
        sandbox.text("new/page.html")
    };
    let expected = page("folder");
    assert!(expected.contains("<h1>Größe</h1>"));
    for name in ["marked.json", "utf16.json", "later.json"] {
        assert!(page(name) == expected, "{name}");
    }
}

#[test]
fn a_report_never_replaces_a_result() {
    let sandbox = Sandbox::new();
    let text = valid_result().to_string();
    let saved = [sandbox.write("run/result.json", &text), sandbox.write("plain", &text)];
    std::os::unix::fs::symlink(&saved[0], sandbox.path("link.html")).unwrap();
    for out in ["run/result.json", "link.html", "./run/../plain", "new/../plain"] {
        sandbox.run(&["report", "run", "plain", "--out", out]).exits(2).says("one of the results");
    }
    // A shell expands `--out *.json` to arguments like these.
    sandbox.run_line("report --out run/result.json plain").exits(2).says("the name of a result");
    sandbox.run_line("report plain --out run").exits(2).says("this is a folder");
    assert_eq!(saved.map(|file| fs::read_to_string(file).unwrap()), [text.clone(), text]);
}
