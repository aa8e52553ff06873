//! Tests `run --out --arrays`.

use std::fs;

use crate::sandbox::{Sandbox, files_under};
use crate::scale_lab::{LAB, shader};

/// Gives the header of a `.npy` file, and its 32-bit elements.
fn load(sandbox: &Sandbox, file: &str) -> (String, Vec<u32>) {
    let bytes = fs::read(sandbox.path(file)).expect(file);
    let (header, data) = bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
    let words = data.as_chunks().0.iter().copied().map(u32::from_le_bytes);
    (String::from_utf8_lossy(header).replace(' ', ""), words.collect())
}

fn saved(sandbox: &Sandbox) -> Vec<String> {
    let folder = sandbox.path("out/arrays");
    let files = files_under(&folder).into_iter();
    let mut names =
        Vec::from_iter(files.map(|it| it.strip_prefix(&folder).unwrap().display().to_string()));
    names.sort();
    names
}

#[test]
fn a_wrong_submission_to_a_plan_saves_what_it_got_and_gave() {
    let sandbox = Sandbox::new().with_scale_lab();
    sandbox.write("work/scale.comp", shader("if (i < x.length()) y[i] = x[i] * 2;"));
    sandbox.write("out/arrays/9/old.input.npy", "");
    sandbox.write("out/arrays/9/notes.txt", "");
    for device in ["model:mi50", "llvmpipe --cross-check"] {
        let line =
            format!("run {LAB} --submission work --set n=3,70 --out out --arrays --budget 1ms");
        let cases = sandbox.run_line(&format!("{line} --device {device} --json")).exits(1).cases();
        let files = ["x.input", "y.expected", "y.output"];
        let all = ["1-n=3", "2-n=70"].map(|case| files.map(|file| format!("{case}/{file}.npy")));
        assert_eq!(saved(&sandbox), [&all.concat()[..], &["9/notes.txt".into()]].concat());
        assert_eq!(cases[1]["arrays"][0]["file"], "arrays/2-n=70/x.input.npy");

        let [(header, x), (_, expected), (_, output)] =
            all[1].clone().map(|file| load(&sandbox, &format!("out/arrays/{file}")));
        assert!(header.contains("'<u4'") && header.contains("(70,"), "{header}");
        let times = |factor| Vec::from_iter(x.iter().map(|x| x.wrapping_mul(factor)));
        assert!(x[0] != x[1] && output == times(2) && expected == times(3));
    }
}

#[test]
fn a_plug_ins_matrices_keep_their_type_and_shape() {
    let sandbox = Sandbox::new();
    let line = "run lds-tiling --sweep quick --set n=5 --set kernel=naive --out out --arrays";
    sandbox.run_line(&format!("{line} --device model:mi50")).exits(0).says(".npy files");
    let [a, b, c] = ["a.input", "b.input", "c.expected"].map(|name| {
        let (header, words) = load(&sandbox, &format!("out/arrays/1/{name}.npy"));
        assert!(header.contains("'<f4'") && header.contains("(5,5"), "{header}");
        Vec::from_iter(words.into_iter().map(f32::from_bits))
    });
    let product: f32 = (0..5).map(|k| a[5 + k] * b[k * 5 + 2]).sum();
    assert!((c[7] - product).abs() < 1e-5 && product != 0.0);
}

#[test]
fn an_array_that_changes_in_place_is_saved_as_the_work_found_it() {
    let sandbox = Sandbox::new();
    let line = "run reduction --sweep model --set n=100 --set kernel=atomics --set items=1 --out out --arrays";
    sandbox.run_line(&format!("{line} --budget 1ms")).exits(0);
    let words = |name: &str| load(&sandbox, &format!("out/arrays/1/{name}.npy")).1;
    assert_eq!(words("result.input"), [0, 0x7fff_ffff, 0x8000_0000]);
}
