//! Tests that prints change no count and no score, and that grading shows none.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, files_under};
use crate::scale_lab::{LAB, RIGHT, WASTEFUL, shader};

const EXTENSIONS: &str = "#version 450
#extension GL_EXT_debug_printf : require
#extension GL_KHR_shader_subgroup_ballot : require
";

const FOR_PRINTS: &str = r#"shared uint p_lds[1024];
uint p_twice(uint x, out uint y) { y = x + 1; return x > 3 ? 2 * x : 0; }
void p_show(uint x) { if (x != 2) return; debugPrintfEXT("%u", x); }
"#;

/// `AT` is the invocation's index in its workgroup, and `DATA` is an input.
const PRINTS: [&str; 11] = [
    r#"if (AT == 1) debugPrintfEXT("a load %d", int(DATA[AT]));"#,
    r#"if (AT == 1 && DATA[0] != 3) { debugPrintfEXT("out of bounds %d", int(DATA[AT - 2])); }"#,
    r#"if (AT < 2) for (uint p = 0; p < AT + 1; p++) { if (p == 1) continue; debugPrintfEXT("%u", p); }"#,
    r#"{ float p_unset; if (AT == 0) debugPrintfEXT("unset %f", p_unset); }"#,
    r#"if (AT < 9) { uvec4 p = subgroupBallot(AT > 2); if (AT == 0) debugPrintfEXT("%v4x %u", p, gl_SubgroupSize); }"#,
    r#"if (AT == 0) debugPrintfEXT("unwritten %u", p_lds[99]);"#,
    r#"if (AT < 9) { uint p, q = 0; q = p_twice(AT, p); if (p == 1) debugPrintfEXT("%u", q); }"#,
    r#"p_show(AT + uint(DATA[0] > 1));"#,
    r#"switch (AT) { case 0: debugPrintfEXT("zero"); break; case 3: debugPrintfEXT("%f", 0.5lf * AT); }"#,
    r#"if (AT < 9) { float p[3]; int k = 0; do { p[k] = float(DATA[k]); } while (++k < 3); if (AT == 0) debugPrintfEXT("%f", p[AT]); }"#,
    r#"if (AT == 0) debugPrintfEXT("a wrong format %d %s", 1.0 / float(AT));"#,
];

/// Puts prints after each statement of `main` that stands on a line of its own.
fn with_prints(solution: &str, data: &str) -> String {
    let (head, main) = solution.split_once("void main() {").unwrap();
    let mut prints = PRINTS.iter().cycle();
    let add = |line: &str| {
        let code = line.split("//").next().unwrap().trim_end();
        let added =
            Vec::from_iter(prints.by_ref().take(3 * usize::from(code.ends_with(';'))).copied());
        let added = added.join(" ").replace("DATA", data).replace("AT", "gl_LocalInvocationIndex");
        format!("{code} {added}\n")
    };
    let main = String::from_iter(main.lines().map(add));
    format!("{head}{} void main() {{{main}", FOR_PRINTS.replace('\n', " "))
}

/// Gives all of a case that a print must not change.
fn judged(case: &Value) -> Value {
    let lines =
        case["lines"].as_array().unwrap().iter().map(|it| json!([it["line"], it["counters"]]));
    let findings = case["findings"].as_array().unwrap().iter().filter(|it| it["kind"] != "print");
    // An estimated time can move in its fourth digit with the order of a module's constants.
    let is_exact = |(name, metric): &(&String, &Value)| {
        metric["source"] != "estimated" || ["registers", "shared_bytes"].contains(&name.as_str())
    };
    let metrics = case["metrics"].as_object().unwrap().iter().filter(is_exact);
    json!({
        "outcome": [case["status"], case["checks"], case["subgroup_use"], case["order_use"]],
        "metrics": Vec::from_iter(metrics),
        "lines": Vec::from_iter(lines),
        "findings": Vec::from_iter(findings.map(|it| &it["message"])),
    })
}

fn all_judged(verdict: &Value) -> Vec<Value> {
    verdict["cases"].as_array().unwrap().iter().map(judged).collect()
}

#[test]
fn a_solution_full_of_prints_has_the_same_counts_and_score() {
    let sandbox = Sandbox::new().devices(0);
    let labs = [
        ("reduction", "reduce.comp", "values", "check reduction work"),
        (
            "lds-tiling",
            "tiled.comp",
            "a",
            "run lds-tiling --submission work --sweep quick --set n=20 --set kernel=tiled --device model:mi50",
        ),
    ];
    for (lab, file, data, command) in labs {
        sandbox.run_line(&format!("start {lab} work --solution")).exits(0);
        let file = format!("work/{file}");
        let solution = sandbox.text(&file).replacen("#version 450\n", EXTENSIONS, 1);
        let [plain, printing] = [solution.clone(), with_prints(&solution, data)].map(|text| {
            sandbox.write(&file, text);
            sandbox.run_line(&format!("{command} --json")).exits(0).json()
        });
        assert!(printing["cases"][0]["prints"][10].is_object(), "{}", printing["cases"][0]);
        assert_eq!(plain["criteria"], printing["criteria"]);
        assert_eq!(all_judged(&plain), all_judged(&printing));
        fs::remove_dir_all(sandbox.path("work")).unwrap();
    }
}

#[test]
fn what_a_print_shares_with_other_code_stays() {
    // Each pair has a shader's body with its prints, and the same without.
    let pairs = [
        (
            r#"uint dead = x[i] * 7; debugPrintfEXT("%u", x[i]); y[i] = 1;"#,
            "uint dead = x[i] * 7; y[i] = 1;",
        ),
        (r#"uint k = 0; debugPrintfEXT("%u", k++); y[i] = k;"#, "uint k = 0; k++; y[i] = k;"),
        (r#"debugPrintfEXT("%u", y[i] = x[i]);"#, "y[i] = x[i];"),
        (
            r#"uint k; for (k = 0; k < i; k++) debugPrintfEXT("%u", x[k]); for (k = 0; k < 2; k++) y[i] = k;"#,
            "uint k; for (k = 0; k < 2; k++) y[i] = k;",
        ),
        (
            r#"uint s = x[i]; if (i == 1) debugPrintfEXT("%u", s); y[i] = s + x[i]; if (i > 0) return; debugPrintfEXT("end");"#,
            "uint s = x[i]; y[i] = s + x[i];",
        ),
        (
            r#"if (i > 3) { debugPrintfEXT("gone"); return; } y[i] = 1;"#,
            "if (i > 3) { return; } y[i] = 1;",
        ),
        (
            r#"uint s = 0; for (uint k = 0; k < 4; k++) { s += x[k]; debugPrintfEXT("%u", s); } y[i] = 1;"#,
            "uint s = 0; for (uint k = 0; k < 4; k++) { s += x[k]; } y[i] = 1;",
        ),
        (
            r#"for (uint k = 0; k < 4; k++) { uint unused = x[k]; debugPrintfEXT("%u", k); } y[i] = 1;"#,
            "for (uint k = 0; k < 4; k++) { uint unused = x[k]; } y[i] = 1;",
        ),
    ];
    let sandbox = Sandbox::new();
    for (printing, plain) in pairs {
        let [with, without] = [printing, plain].map(|body| {
            sandbox.write("k.comp", shader(body).replacen("#version 450\n", EXTENSIONS, 1));
            let buffers = "--spec 0=8 --buffer 0=u32:8:iota --buffer 1=u32:8";
            let line = format!("kernel k.comp --groups 1 {buffers} --device model:h100 --json");
            sandbox.run_line(&line).exits(0).cases().remove(0)
        });
        assert!(with["prints"][0].is_object());
        assert_eq!(
            (judged(&with), &with["notes"]),
            (judged(&without), &without["notes"]),
            "{printing}"
        );
    }
}

#[test]
fn a_print_takes_away_no_wait_and_no_hazard() {
    let bodies = [
        (
            "if (i == 0) { while (atomicAdd(flag, 0) == 0) { PRINT(i); } memoryBarrierShared(); b[0] = data; }",
            "pass",
        ),
        (
            "if (i == 0) { for (uint t = 0; t < 9999; t++) if (atomicOr(flag, 0) != 0) { PRINT(t); break; } memoryBarrierShared(); b[0] = data; }",
            "pass",
        ),
        ("while (atomicCompSwap(flag, 7, 1) != 7) { PRINT(i); }", "fail"),
        ("uint s = data; if (i == 0) { PRINT(s); }", "fail"),
        ("if (i < 2) { data = i; PRINT(7u); }", "fail"),
    ];
    let sandbox = Sandbox::new();
    for (body, status) in bodies {
        let [with, without] = [r#"debugPrintfEXT("%u", x)"#, ""].map(|print| {
            let code = format!(
                "{EXTENSIONS}#define PRINT(x) {print}
                layout(local_size_x = 128) in; layout(binding = 0) buffer B {{ uint b[]; }};
                shared uint flag, data;
                void main() {{
                    uint i = gl_LocalInvocationID.x;
                    if (i == 0) {{ flag = 0; data = 0; }}
                    barrier();
                    if (i == 64) {{ data = 42; memoryBarrierShared(); atomicExchange(flag, 1); }}
                    {body}
                }}"
            );
            sandbox.write("k.comp", code);
            let options = "--buffer 0=u32:1 --device model:mi50 --step-limit 100000 --json";
            let case =
                sandbox.run_line(&format!("kernel k.comp --groups 1 {options}")).cases().remove(0);
            [&case["status"], &case["findings"][0]["kind"], &case["notes"]].map(Value::clone)
        });
        assert_eq!((&with[0], &with), (&json!(status), &without), "{body}");
    }
}

#[test]
fn check_prints_each_public_case_once_and_grading_prints_nothing() {
    let sandbox = Sandbox::new().with_scale_lab();
    for (student, body) in [("right", RIGHT), ("wasteful", WASTEFUL)] {
        let body = format!(r#"{body} if (i == 0) debugPrintfEXT("spied %u", x.length());"#);
        let text = shader(&body).replacen("#version 450\n", EXTENSIONS, 1);
        sandbox.write(&format!("class/{student}/scale.comp"), text);
    }
    let output = sandbox.run_line(&format!("check {LAB} class/right")).exits(0);
    assert_eq!(
        output.stdout.matches("invocation 0,0,0 at line 9: spied ").count(),
        2,
        "{}",
        output.stdout
    );

    let graded = sandbox.run_line(&format!("grade {LAB} class --out grades")).exits(0);
    let files = files_under(&sandbox.path("grades")).into_iter().map(|it| fs::read(it).unwrap());
    let all = Vec::from_iter(files.map(|it| String::from_utf8_lossy(&it).into_owned())).concat();
    let all = all + &graded.stdout;
    assert!(all.contains("wasteful"));
    assert_eq!(all.matches("spied ").count(), all.matches("spied %u").count());
}
