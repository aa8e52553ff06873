//! Tests `vklab occupancy` and `vklab isa`, with RADV's null device and without it.

use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox, repository};

fn numbers(sandbox: &Sandbox, options: &str) -> Value {
    sandbox.run_line(&format!("occupancy --json --gpu {options}")).exits(0).json()
}

/// Runs a command on `footprint.comp`, with this workgroup size, number of live values and words of
/// LDS.
pub fn footprint(
    sandbox: &Sandbox,
    command: &str,
    [workgroup, live, words]: [u32; 3],
    options: &str,
) -> Output {
    let file = repository().join("tests/kernels/timings/footprint.comp");
    let line = format!("--spec 0={workgroup} --spec 1={live} --spec 2={words} {options}");
    sandbox.run(&Vec::from_iter(
        [command, file.to_str().unwrap()].into_iter().chain(line.split_whitespace()),
    ))
}

#[test]
fn the_published_table_holds() {
    let sandbox = Sandbox::new().devices(0);
    let rows = [
        ("mi50", 25, 40, 36),
        ("mi50", 50, 20, 16),
        ("mi50", 100, 10, 8),
        ("h100", 48, 42, 40),
        ("h100", 32, 64, 64),
    ];
    for (gpu, registers, textbook, waves) in rows {
        let found = numbers(&sandbox, &format!("{gpu} --registers {registers} --workgroup 256"));
        assert_eq!(
            [&found["textbook_waves"], &found["waves"], &found["registers"]],
            [textbook, waves, registers]
        );
    }
    for (lds, simd_waves) in [(16, 4), (32, 2), (64, 1)] {
        let found =
            numbers(&sandbox, &format!("mi50 --registers 8 --workgroup 256 --shared {lds}KiB"));
        assert!(
            found["waves"] == 4 * simd_waves && found["max_waves"] == 40 && found["limit"] == "lds",
            "{found}"
        );
    }
}

#[test]
fn the_terminal_explains_the_limit_and_what_would_raise_it() {
    let sandbox = Sandbox::new().devices(0);
    let lines = [
        "mi50 --registers 50 --workgroup 256",
        "mi50 --registers 64 --workgroup 256 --shared 16KiB",
        "mi50 --registers 20 --workgroup 128",
        "mi50 --registers 20 --workgroup 256 --scalar-registers 100",
        "mi50 --registers 128 --workgroup 1024",
        "h100 --registers 32 --workgroup 32",
        "rx7600 --registers 32 --workgroup 64 --shared 40KiB",
        "all --registers 70 --workgroup 256 --shared 4KiB",
        "mi50 --registers 300 --workgroup 256",
        "mi50 --registers 30 --workgroup 0",
        "mi50 --registers 30 --workgroup 64 --shared 1MiB",
        "mi5 --registers 30 --workgroup 64",
    ];
    let transcript = lines.map(|line| {
        let Output { status, stdout, stderr } =
            sandbox.run_line(&format!("occupancy --gpu {line}"));
        format!("## {line} (exit {})\n{stdout}{stderr}\n", status.unwrap())
    });
    insta::assert_snapshot!(transcript.concat());
}

/// RADV gives one figure for a SIMD. It does not round that to whole workgroups, knows no limit on
/// their number, and rounds up what LDS leaves room for. Where none of that matters, the two are equal.
#[test]
fn the_calculator_agrees_with_radv() {
    let sandbox = Sandbox::new().with_radv();
    let mut kernels = Vec::from_iter((4..256).step_by(12).map(|live| [256, live, 0]));
    kernels.extend([2048, 2200, 3000, 4096, 5000, 8192, 16384].map(|words| [256, 8, words]));
    for workgroup in [64, 128, 192, 512, 768, 1024] {
        kernels.extend([[workgroup, 8, 0], [workgroup, 40, 0], [workgroup, 8, 4096]]);
    }
    for gpu in ["mi50", "polaris10"] {
        for &kernel in &kernels {
            let found =
                footprint(&sandbox, "isa", kernel, &format!("--gpu {gpu} --stage none --json"))
                    .exits(0)
                    .json();
            assert_eq!(found["source"], "compiled", "{found}");
            let radv = 4 * found["waves_per_simd"].as_u64().unwrap();
            let ours = found["occupancy"]["waves"].as_u64().unwrap();
            let size = u64::from(kernel[0] / 64);
            let lds = found["shared_bytes"].as_u64().unwrap();
            let agrees = match found["occupancy"]["limit"].as_str().unwrap() {
                "workgroups" => ours == 16 * size && ours < radv,
                "lds" if size != 4 || !lds.is_power_of_two() => {
                    (ours..ours + size.max(4) + 1).contains(&radv)
                }
                _ => ours == radv / size * size,
            };
            assert!(
                agrees,
                "{gpu} {kernel:?}: RADV has {radv} waves, against {}",
                found["occupancy"]
            );
        }
    }
}

#[test]
fn liveness_comes_close_to_the_compiler() {
    let with = Sandbox::new().with_radv();
    let without = Sandbox::new();
    for live in [4, 50, 200] {
        let [compiled, estimated] = [&with, &without].map(|sandbox| {
            footprint(sandbox, "occupancy", [256, live, 0], "--gpu mi50 --json").exits(0).json()
        });
        assert_eq!(
            [&compiled["registers_source"], &estimated["registers_source"]],
            ["compiled", "estimated"]
        );
        let [compiled, estimated] =
            [compiled, estimated].map(|found| found["registers"].as_u64().unwrap());
        assert!(compiled.abs_diff(estimated) <= 8, "{compiled} and {estimated}");
    }
}

#[test]
fn isa_shows_each_stage_or_says_why_not() {
    let sandbox = Sandbox::new().with_radv();
    let isa = |sandbox, live, options| footprint(sandbox, "isa", [256, live, 512], options);
    let shown = isa(&sandbox, 8, "--gpu mi50").exits(0).says("2 KiB  compiled");
    let places = [
        "uint live[LIVE];",
        "OpEntryPoint GLCompute",
        "== NIR",
        "ds_write_b32",
        "s_endpgm",
        "(SGPRs)",
    ];
    assert!(places.map(|text| shown.stdout.rfind(text).expect(text)).is_sorted());
    let spilling = isa(&sandbox, 300, "--gpu mi50 --stage assembly --json").exits(0).json();
    assert!(spilling["registers"] == 256 && spilling["spills"].as_u64().unwrap() > 0);
    assert_eq!(spilling["stages"].as_array().unwrap().len(), 1);

    isa(&sandbox, 8, "--gpu h100").exits(0).says("no compiler for h100 runs without the card");
    sandbox.write("later.yaml", "{format: 1, base: rx7600, radv_family: gfx9999, values: {}}");
    isa(&sandbox, 8, "--gpu later.yaml").exits(0).says("this RADV has no null device for gfx9999");
    isa(&sandbox, 8, "--gpu mi50 --stage ptx").exits(2).says("the stages here are GLSL");
    let without = Sandbox::new();
    isa(&without, 8, "--gpu mi50").exits(0).says("RADV driver is not installed");
    isa(&without, 8, "--gpu mi50 --device 0").exits(3).says("does not tell what it compiles");
    without.write("broken.comp", "#version 450\nvoid main() { x; }\n");
    without.run_line("isa broken.comp --gpu mi50").exits(1).says("broken.comp:2");
}

#[test]
fn isa_knows_each_name_that_mesa_has_had_for_a_family() {
    let sandbox = Sandbox::new().with_radv();
    sandbox.write("newer.yaml", "{format: 1, base: rx7600, radv_family: NAVI33, values: {}}");
    for gpu in ["rx7600", "rx7600:wave=32", "newer.yaml", "radeon8060s"] {
        let options = format!("--gpu {gpu} --stage assembly --json");
        let found = footprint(&sandbox, "isa", [256, 4, 512], &options).exits(0).json();
        assert!(found["stages"][0]["text"].to_string().contains("ds_store_b32"), "{found}");
        // A SIMD of RDNA 3 has 16 slots, for waves of either size.
        assert_eq!(found["waves_per_simd"], 16, "{gpu}");
    }
}

#[test]
fn what_is_no_assembly_is_not_shown_as_assembly() {
    // LLVM cannot disassemble the first generation of GCN, and an empty PATH has no `clrxdisasm`.
    let sandbox = Sandbox::new().with_radv().env("PATH", "/nonexistent");
    sandbox.write("old.yaml", "{format: 1, base: polaris10, radv_family: pitcairn, values: {}}");
    let isa = |options| footprint(&sandbox, "isa", [64, 4, 0], options);
    let shown = isa("--gpu old.yaml").exits(0).says("== NIR").says("has no disassembler");
    assert!(!shown.stdout.contains("== Assembly"), "{}", shown.stdout);
    isa("--gpu old.yaml --stage assembly").exits(2).says("has no disassembler");
}

#[test]
fn isa_keeps_intels_figures_beside_estimated_registers() {
    let name = "Intel(R) Arc(tm) B580 Graphics (BMG G21)";
    let sandbox = Sandbox::new().cards(&["intel"]).env("CARD_LAYER_NAME", name);
    let isa = |options| footprint(&sandbox, "isa", [64, 4, 0], options).exits(0);
    let found = isa("--gpu b580 --json").json();
    assert_eq!([&found["spills"], &found["scratch_bytes"], &found["shared_bytes"]], [3, 32, 4096]);
    let sources = json!({
        "registers": "estimated",
        "spills": "compiled",
        "scratch_bytes": "compiled",
        "shared_bytes": "compiled",
    });
    assert_eq!(found["sources"], sources);
    isa("--gpu b580 --stage none").says("4 KiB  compiled").says("note: registers are estimated");
}

#[test]
fn a_card_of_that_kind_compiles_for_itself() {
    let sandbox = Sandbox::new().cards(&["amd-small-bar"]).env("CARD_LAYER_NAME", "Radeon RX 580");
    let isa = |gpu| {
        footprint(&sandbox, "isa", [64, 4, 0], &format!("--gpu {gpu} --validate --json")).exits(0)
    };
    let found = isa("polaris10").json();
    assert!(
        found["source"] == "compiled" && found["compiler"].to_string().contains("RX 580"),
        "{found}"
    );
    assert_eq!(sandbox.card_events("violation"), [] as [Value; 0]);
    assert_eq!(isa("mi50").json()["source"], "estimated");
}

#[test]
fn the_lab_steps_down_into_spills_with_radv_and_without() {
    let line = "run occupancy --device model:mi50 --sweep quick --set live=8,60,124,300 --set lds=0 \
                --set workgroup=256 --set n=150Ki --set rounds=1 --set table=8MiB --set kernel=chase --json";
    for (sandbox, source) in
        [(Sandbox::new().with_radv(), "compiled"), (Sandbox::new().devices(0), "estimated")]
    {
        let cases = sandbox.run_line(line).exits(0).cases();
        let all = |name: &str| {
            Vec::from_iter(
                cases.iter().map(|case| case["metrics"][name]["value"].as_f64().unwrap()),
            )
        };
        assert!(cases.iter().all(|case| case["metrics"]["registers"]["source"] == source));
        assert_eq!(
            cases[0]["notes"].to_string().contains("registers and spills are estimated"),
            source == "estimated"
        );
        assert!(
            all("resident_waves").is_sorted_by(|a, b| a >= b)
                && all("time").is_sorted_by(|a, b| a < b)
        );
        assert_eq!((all("resident_waves")[0], all("resident_waves")[3]), (40.0, 4.0));
        assert!(all("spills")[2] == 0.0 && all("spills")[3] > 0.0);
    }
}
