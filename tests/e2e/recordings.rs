//! Tests what `vklab debug` and `kernel --debug` record, and which workgroup they choose.

use std::os::unix::fs::symlink;

use vklab_recording::{AccessKind, Lanes, Place, Recording, RowId, Step};

use crate::sandbox::{Output, Sandbox};
use crate::scale_lab::{LAB, RIGHT};
use crate::traces::{PAIRS, TWO_PASSES};

/// A workgroup has two waves. The shader's own code starts on line 7.
const HEADER: &str = "#version 450
layout(local_size_x = 128) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
shared uint s[128][32];
uint i = gl_LocalInvocationIndex;
";

impl Sandbox {
    #[track_caller]
    fn recording(&self) -> Recording {
        let page = self.text("out.html");
        let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
        serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
    }

    fn debug(&self, body: &str, options: &str) -> Output {
        self.hand_in("me", body);
        self.run_line(&format!("debug {LAB} class/me --out out.html {options}"))
    }
}

fn record(code: &str, options: &str) -> (Output, Recording) {
    let sandbox = Sandbox::new();
    sandbox.write("k.comp", format!("{HEADER}{code}"));
    let buffers = "--buffer 0=u32:4096:iota --buffer 1=u32:512";
    let output = sandbox.run_line(&format!("kernel k.comp {buffers} --debug out.html {options}"));
    (output, sandbox.recording())
}

fn number(recording: &Recording, line: usize) -> usize {
    recording.lines[line].number.unwrap()
}

fn word(recording: &Recording, row: RowId, lane: usize) -> u32 {
    recording.rows[row].word(lane).unwrap()
}

fn step_of<'r>(recording: &'r Recording, place: &Place) -> &'r Step {
    &recording.steps[place.step.unwrap()]
}

/// Replays one wave up to a step, and gives what a lane's variable then holds.
fn held(recording: &Recording, last: usize, name: &str, lane: usize) -> Option<u32> {
    let own = recording.steps[..=last].iter().filter(|it| it.wave == recording.steps[last].wave);
    let mut writes = own.flat_map(|step| {
        let all = step.gap.iter().flat_map(|gap| &gap.writes).chain(&step.writes);
        all.filter(move |write| write.lanes.unwrap_or(step.active).0 >> lane & 1 == 1)
    });
    let last = writes.rfind(|write| recording.variables[write.variable].name == name)?;
    Some(word(recording, last.values.row, lane))
}

#[test]
fn a_wave_parts_and_joins_and_has_its_variables_in_each_lane() {
    let code = "void main() {
            uint x = a[i] * a[i], unset;
            if (i % 4 == 0) {
                x = unset;
            } else {
                uint x = 7;
            }
            barrier();
        }";
    let (_, recording) = record(code, "--groups 1");
    let own = Vec::from_iter(recording.steps.iter().filter(|step| step.wave == 1));
    let visits = own.iter().map(|step| (number(&recording, step.line), step.active.0));
    let (all, fourth) = (u64::MAX, 0x1111_1111_1111_1111);
    let expected =
        [(6, all), (8, all), (9, all), (10, fourth), (12, !fourth), (14, all), (15, all)];
    assert_eq!(Vec::from_iter(visits), expected);
    let ways = own[2].diverges.iter().map(|way| (number(&recording, way.line), way.lanes.0));
    assert_eq!(Vec::from_iter(ways), [(10, fourth), (12, !fourth)]);
    assert_eq!(own[5].rejoined, Some(Lanes(fourth)));
    assert!(own[5].barrier.is_some() && own[6].returns);

    assert_eq!(word(&recording, own[1].writes[0].values.row, 3), 67 * 67);
    assert_eq!(own[3].writes[0].values.undefined, Some(Lanes(fourth)));
    let [outer, inner] = [3, 4].map(|step| &recording.variables[own[step].writes[0].variable]);
    assert_eq!(
        [outer, inner].map(|it| (&*it.name, number(&recording, it.line.unwrap()))),
        [("x", 8), ("x", 12)]
    );
    assert_eq!(recording.files[0].text, Some(format!("{HEADER}{code}")));
}

#[test]
fn sectors_and_bank_conflicts_are_those_of_the_counters() {
    let code = "void main() {
            for (uint k = 0; k < 3; k++) s[i][k] = a[32 * i + k];
            barrier();
            b[i] = s[i / 2][1] + s[5][0] + a[i];
        }";
    for gpu in ["mi50", "h100"] {
        let (output, recording) = record(code, &format!("--groups 1 --device model:{gpu} --json"));
        let accesses = || recording.steps.iter().flat_map(|step| &step.accesses);
        let requests = accesses().flat_map(|access| &access.requests);
        let conflicts: u64 = requests.flat_map(|it| &it.groups).map(|group| group.passes - 1).sum();
        let loads = accesses().filter(|it| recording.sites[it.site].kind == AccessKind::Load);
        let sectors: u64 = loads.flat_map(|it| &it.requests).filter_map(|it| it.sectors).sum();
        let metrics = &output.exits(0).cases()[0]["metrics"];
        // Each of four groups of 32 lanes stores three times to 32 words of one bank, and loads 16.
        assert_eq!(conflicts, 4 * (3 * 31 + 15));
        assert_eq!(metrics["shared_bank_conflicts"]["value"], conflicts as f64);
        assert_eq!(metrics["global_load_sectors"]["value"], sectors as f64);

        let store = accesses().nth(3).unwrap();
        let site = &recording.sites[store.site];
        assert_eq!(site.name, ["s[", "][", "]"]);
        let rows = [store.indices[0], store.indices[1], store.addresses, store.values[0].row];
        assert_eq!(rows.map(|row| word(&recording, row, 2)), [2, 1, 260, 65]);
        let dimensions = recording.memories[site.memory].dimensions.iter();
        assert_eq!(
            Vec::from_iter(dimensions.map(|it| (it.length, it.stride))),
            [(128, 128), (32, 4)]
        );
    }
}

#[test]
fn the_workgroup_of_the_first_finding_is_recorded_with_its_step_and_lane() {
    let code =
        "void main() { for (uint k = 0; k < 3; k++)\n b[gl_GlobalInvocationID.x + 100 * k] = 1; }";
    let outside = "void main() { for (uint k = 0; k < 3; k++)\n a[0] == b[gl_GlobalInvocationID.x + 100 * k]; }";
    let (output, recording) = record(outside, "--groups 4");
    output.exits(1).says("recorded workgroup 2,0,0").says("first finding, `out-of-bounds`");
    let place = &recording.findings[0].places[0];
    assert_eq!((place.invocation, place.wave, place.lane), (Some([312, 0, 0]), Some(0), Some(56)));
    assert_eq!((recording.focus, place.element.as_deref()), (place.step, Some("b[512]")));
    assert_eq!(held(&recording, place.step.unwrap(), "k", 56), Some(2));
    assert_eq!(
        step_of(&recording, place).accesses[place.access.unwrap()].outside,
        Some(Lanes(0xff << 56))
    );

    let (_, recording) = record(&code.replace("= 1", "= gl_WorkGroupID.x"), "--groups 2");
    let [later, earlier] = &recording.findings[0].places[..] else {
        panic!("a race has two places")
    };
    assert_eq!((later.workgroup, later.step.is_some()), (Some([1, 0, 0]), true));
    assert_eq!((earlier.workgroup, earlier.step), (Some([0, 0, 0]), None));
    assert_eq!(earlier.label, "invocation 28,0,0 writes b[128]");
}

#[test]
fn an_undefined_value_and_a_divergent_barrier_have_both_their_steps() {
    let (_, recording) = record(
        "void main() { uint sum;\nfor (uint k = 0; k < 3; k++)\nsum += k;\nb[i] = sum; }",
        "--groups 1",
    );
    let [used, began] = &recording.findings[0].places[..] else { panic!("it has two places") };
    assert_eq!([used, began].map(|it| number(&recording, step_of(&recording, it).line)), [10, 9]);
    assert_eq!(held(&recording, began.step.unwrap(), "k", 0), Some(0));

    let (_, recording) = record("void main() { if (i >= 70)\nreturn;\nbarrier(); }", "--groups 1");
    let [waiting, absent] = &recording.findings[0].places[..] else { panic!("it has two places") };
    assert!(step_of(&recording, waiting).barrier.is_some() && step_of(&recording, absent).returns);
    assert_eq!([waiting.invocation, absent.invocation], [Some([0, 0, 0]), Some([70, 0, 0])]);
}

#[test]
fn a_recording_that_is_cut_keeps_a_race_that_lies_far_past_the_cut() {
    let code = "void main() {
            uint sum = 0;
            for (uint k = 0; k < 20000; k++) {
                if (k == 12000) s[i][0] = sum;
                if (k == 16000) b[i] = s[127 - i][0];
                sum += 2;
            }
        }";
    let (output, recording) = record(code, "--groups 1");
    output.exits(1).says("whole only up to 20000 steps or 3 MB");
    assert!(recording.steps.len() < 22_000 && recording.cut.as_ref().unwrap().steps > 160_000);
    let [read, write] = &recording.findings[0].places[..] else { panic!("a race has two places") };
    assert_eq!(
        [read, write].map(|it| held(&recording, it.step.unwrap(), "sum", 0)),
        [Some(32_000), Some(24_000)]
    );
    assert!(
        recording.steps.last().unwrap().returns && recording.waves.iter().all(|it| it.has_ended)
    );
    let gaps = recording.steps.iter().filter_map(|step| step.gap.as_ref());
    let left_out =
        gaps.map(|gap| gap.steps).chain(recording.waves.iter().map(|it| it.steps_left_out));
    assert_eq!(left_out.sum::<u64>() + recording.steps.len() as u64, recording.cut.unwrap().steps);
}

#[test]
fn an_endless_kernel_is_recorded_up_to_its_stop_with_what_it_left_in_lds() {
    let code = "void main() { for (uint k = 0; k >= 0; k++) { if (k == 15000) s[i][1] = 9; } }";
    let (output, recording) = record(code, "--groups 2 --step-limit 900000");
    output.exits(1).says("`step-limit`").says("The recording is cut");
    assert_eq!(recording.focus, Some(recording.steps.len() - 1));
    assert!(recording.waves.iter().all(|wave| !wave.has_ended));
    let gaps = recording.steps.iter().filter_map(|step| step.gap.as_ref());
    let written = Vec::from_iter(gaps.flat_map(|gap| &gap.shared));
    assert_eq!((written.len(), written[1].address, &*written[1].bytes), (128, 132, "CQAAAA=="));

    let (output, recording) = record(code, "--groups 2 --step-limit 1000 --workgroup 1");
    output.says("stopped the dispatch before");
    assert!(recording.steps.is_empty());
}

#[test]
fn a_step_has_what_its_lanes_print() {
    let code = "#extension GL_EXT_debug_printf : require
        void main() { if (i % 63 == 1)
            debugPrintfEXT(\"a is %u\", a[2 * i]);
            b[i + 500] = 1;
        }";
    let (_, recording) = record(code, "--groups 1");
    let prints = recording
        .steps
        .iter()
        .flat_map(|step| step.prints.iter().map(|it| (step.wave, it.lane, &*it.text)));
    assert_eq!(Vec::from_iter(prints), [(0, 1, "a is 2"), (1, 0, "a is 128"), (1, 63, "a is 254")]);
    assert_eq!(number(&recording, recording.steps[recording.focus.unwrap()].line), 10);
}

#[test]
fn debug_takes_the_first_failing_case_and_the_write_of_its_wrong_element() {
    let sandbox = Sandbox::new().with_scale_lab();
    let wrong = "if (i < x.length()) y[i] = i == 70 ? 5 : x[i] * 3;";
    sandbox
        .debug(wrong, "")
        .exits(0)
        .says("workgroup 1,0,0, of the case ragged")
        .says("It wrote y[70]");
    let recording = sandbox.recording();
    let element = recording.wrong.as_ref().unwrap();
    let place = element.place.as_ref().unwrap();
    let store = &step_of(&recording, place).accesses[place.access.unwrap()];
    assert_eq!(
        (place.wave, place.lane, word(&recording, store.values[0].row, 6)),
        (Some(0), Some(6), 5)
    );
    assert!(element.value == "5" && element.expected != "5" && recording.focus == place.step);
    assert_eq!(Vec::from_iter(recording.files.iter().map(|file| &file.name)), ["scale.comp"]);

    sandbox.write("class/me/params.yaml", "workgroup: 128");
    sandbox.debug(wrong, "").exits(0).says("workgroup 0,0,0").says("workgroup=128");
    sandbox.write("class/me/params.yaml", "");
    sandbox
        .debug("if (i < min(x.length(), 64)) y[i] = x[i] * 3;", "")
        .says("workgroup 1,0,0")
        .says("most likely should");
    sandbox.debug(wrong, "--case one").exits(0).says("no finding and no wrong element");
}

#[test]
fn debug_takes_the_wave_size_at_which_a_case_fails() {
    let sandbox = Sandbox::new().with_scale_lab();
    let shader =
        crate::scale_lab::shader("if (i < x.length()) y[i] = x[i] * (gl_SubgroupSize / 32 + 2);");
    let extension = "#version 450\n#extension GL_KHR_shader_subgroup_basic : require";
    sandbox.write("me/scale.comp", shader.replace("#version 450", extension));
    sandbox
        .run_line(&format!("debug {LAB} me --out out.html"))
        .exits(0)
        .says("only with waves of 64");
    let launch = sandbox.recording().launch;
    assert_eq!((launch.wave_size, launch.is_reversed), (64, true));
}

#[test]
fn debug_chooses_among_dispatches() {
    let sandbox = Sandbox::new();
    let grading = "grading: {gpu: mi50, cases: {small: {n: 2}}, rubric: [{name: Right, points: 1, require: correct}]}";
    let manifest = TWO_PASSES.replace("pairs.comp}", "pairs.comp, student: true}");
    sandbox.write("lab/experiment.yaml", format!("{manifest}{grading}"));
    sandbox.write(
        "lab/pairs.comp",
        format!("{PAIRS}\n// BEGIN SOLUTION\n// a secret\n// END SOLUTION\n"),
    );
    sandbox.run_line("bless lab").exits(0);
    sandbox.write("me/pairs.comp", PAIRS.replace("] + a[", "] * a["));
    let debug = |options| sandbox.run_line(&format!("debug lab me --out out.html {options}"));
    debug("").exits(0).says("workgroup 0,0,0, in dispatch 1 of 0 to 1");
    assert!(!sandbox.text("out.html").contains("a secret"));
    debug("--dispatch 0 --workgroup 3").exits(0);
    let recording = sandbox.recording();
    assert_eq!(word(&recording, recording.steps[0].accesses[2].values[0].row, 0), 6 * 7);
    debug("--workgroup 3").exits(2).says("they go from 0,0,0 to 1,0,0 in dispatch 1");
    debug("--dispatch 2").exits(2).says("they go from 0 to 1");
}

#[test]
fn debug_refuses_what_it_cannot_record_and_replaces_no_work() {
    let sandbox = Sandbox::new().with_scale_lab();
    let refusal = |name: &str| {
        sandbox.debug(RIGHT, &format!("--case {name}")).exits(2).stderr.replace(name, "")
    };
    assert_eq!(refusal("unseen"), refusal("nonsense"));
    assert!(refusal("unseen").contains("the public ones are: one, ragged\n"));
    sandbox.debug(RIGHT, "--workgroup 2").exits(2).says("they go from 0,0,0 to 1,0,0");
    sandbox.debug("y[i] = z;", "").exits(1).says("scale.comp:7: compile-error");
    assert!(!sandbox.path("out.html").exists());

    let debug_to = |out: &str| sandbox.run_line(&format!("debug {LAB} class/me --out {out}"));
    symlink(sandbox.path("class/me/scale.comp"), sandbox.path("link.html")).unwrap();
    let included = sandbox.write("class/me/part.html", "// mine");
    sandbox.hand_in("me", "\n#include \"part.html\"\n");
    for out in [
        "class/me/scale.comp",
        "link.html",
        "class/me/part.html",
        "class/me/params.yaml",
        "class",
        "no/out.html",
    ] {
        debug_to(out).exits(2).says(out);
    }
    assert_eq!(std::fs::read_to_string(included).unwrap(), "// mine");
    sandbox
        .run_line(&format!("debug {LAB} class/you --out out.html"))
        .exits(2)
        .says("needs a folder");
}

#[test]
fn debug_works_in_a_hand_out_whose_reference_is_secret() {
    let sandbox = Sandbox::new().with_scale_lab();
    sandbox.run_line(&format!("handout {LAB} --out students")).exits(0);
    sandbox.hand_in("me", "if (i < x.length()) y[i] = x[i] * 2;");
    let line = "debug scale class/me --course students --out out.html";
    sandbox.run_line(line).exits(0).says("It wrote y[0]");
    let recording = sandbox.recording();
    assert_eq!((recording.launch.dispatches, recording.files.len()), (1, 1));
}

#[test]
fn the_largest_tile_fits_in_a_page_and_a_lab_of_copies_has_none() {
    let sandbox = Sandbox::new();
    sandbox.run_line("start lds-tiling me --solution").exits(0);
    sandbox.write("me/params.yaml", "tile: 32");
    sandbox.run_line("debug lds-tiling me --case square --out out.html").exits(0);
    let recording = sandbox.recording();
    assert_eq!((recording.waves.len(), recording.cut), (16, None));
    assert!(sandbox.text("out.html").len() < 5_000_000);

    sandbox.run_line("start bar-window copies --solution").exits(0);
    sandbox
        .run_line("debug bar-window copies --out out.html")
        .exits(2)
        .says("dispatches no kernel");
}
