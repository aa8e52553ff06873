//! Parameters and sweeps on chosen and on random input.

use proptest::prelude::*;
use vklab_results::ParamValue;

use super::*;

const MANIFEST: &str = "\
format: 1
name: sample
title: Sample
plugin: sample.c
params:
  n: {type: int, default: 8, min: 1, max: 1e6, help: Count}
  tile: {type: int, default: 8, power_of_two: true, help: Edge}
  size: {type: size, default: 4 KiB, multiple_of: 1_024, help: Bytes}
  rate: {type: float, default: 0.5, min: 0, max: 1, help: Share}
  fast: {type: bool, default: no, help: Flag}
  mode: {type: choice, default: a, choices: [a, b], help: Way}
constraints:
  - tile <= n || mode == 'b'
sweeps:
  quick: {tile: 4..16, n: [8, 16]}
  both:
    - {mode: [a, b]}
    - {mode: b, rate: 0.1..0.3:0.1}
outputs:
  c: {type: f32, tolerance: {absolute: 1e-4}}
";

fn read(text: &str) -> std::result::Result<Lab, FileError> {
    Lab::read(Document::from_text(Path::new("lab.yaml"), text)?, PathBuf::new())
}

/// The named parameters of each case, or the error.
fn cases(sweep: Option<&str>, settings: &[&str], shown: &[&str]) -> String {
    let (lab, settings) =
        (read(MANIFEST).unwrap(), Vec::from_iter(settings.iter().map(|text| text.to_string())));
    let show = |case: &vklab_results::Params| {
        Vec::from_iter(shown.iter().map(|name| case[*name].to_string())).join("/")
    };
    match lab.settings(&settings).and_then(|fixed| lab.expand(sweep, &fixed)) {
        Ok(expansion) => Vec::from_iter(expansion.cases.iter().map(show)).join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn sweeps_expand_in_order_without_repeats_and_within_constraints() {
    assert_eq!(cases(Some("quick"), &[], &["tile", "n"]), "4/8 4/16 8/8 8/16 16/16");
    assert_eq!(cases(Some("quick"), &["n=4"], &["tile", "n"]), "4/4");
    assert_eq!(cases(Some("both"), &[], &["mode", "rate"]), "a/0.5 b/0.5 b/0.1 b/0.2 b/0.3");
    assert_eq!(cases(Some("both"), &["rate=1"], &["mode"]), "a b");
    assert_eq!(cases(None, &["size=1KiB..16 KiB:x4,3Ki"], &["size"]), "1024 4096 16384 3072");
    assert_eq!(cases(None, &["n=8..10,1e3,1_001,20..40:10"], &["n"]), "8 9 10 1000 1001 20 30 40");
}

#[test]
fn bad_settings_say_what_is_wrong() {
    let messages = [
        ("n=0", "--set n=0: 0 is below the minimum, 1"),
        ("tile=12", "12 is not a power of two"),
        ("size=1025", "1025 B is not a multiple of 1 KiB"),
        ("mode=c", "unknown choice `c`; expected one of: a, b"),
        ("tiel=4", "did you mean `tile`?"),
        ("n=1,000", "not 1,000"),
        ("n=9..8", "has no values"),
        ("n=1..8:0", "never advances"),
        ("n=1..1e6", "more than 10000 values"),
        ("n=4", "break the lab's constraint `tile <= n || mode == 'b'`"),
    ];
    for (setting, message) in messages {
        let got = cases(None, &[setting], &[]);
        assert!(got.contains(message), "{setting}: {got}");
    }
    assert!(
        cases(None, &["n=1..5000", "tile=1..4"], &[]).contains("15000 cases; the limit is 10000")
    );
}

#[test]
fn a_bad_manifest_is_refused_by_line_and_key() {
    let messages = [
        (
            "format: 1",
            "format: 2\nnovelty: 1",
            "lab.yaml:1: format: this vklab reads format 1, not 2",
        ),
        ("sweeps:", "sweep:", "lab.yaml:14: sweep: unknown key `sweep`; did you mean `sweeps`?"),
        (
            "default: 8, min",
            "default: 0, min",
            "lab.yaml:6: params.n.default: 0 is below the minimum",
        ),
        (
            "type: bool",
            "type: boolean",
            "lab.yaml:10: params.fast.type: unknown value `boolean`; did you mean `bool`?",
        ),
        (
            "tile <= n",
            "tile <= nn",
            "lab.yaml:13: constraints.0: unknown parameter `nn`; did you mean `n`?",
        ),
        ("tile <= n", "tile <=", "lab.yaml:13: constraints.0: cannot read"),
        ("tile <= n", "tile < n", "the parameters' defaults break"),
        (
            "{mode: b, rate",
            "{mode: b, rat",
            "lab.yaml:18: sweeps.both.1.rat: unknown parameter `rat`",
        ),
        (
            "absolute: 1e-4",
            "absolute: -1",
            "lab.yaml:20: outputs.c.tolerance: expected finite numbers",
        ),
    ];
    for (from, to, message) in messages {
        let got = read(&MANIFEST.replace(from, to)).err().unwrap().to_string();
        assert!(got.contains(message), "{got}");
    }
}

const NUMBER: &str = r"-?[0-9_]{0,20}(\.[0-9]{0,3})?([e^]-?[0-9]{1,3})? ?(KiB|MB|M|Gi|é)?";

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn any_setting_is_refused_or_gives_values_that_the_parameter_admits(
        name in "n|tile|size|rate|fast|mode",
        values in prop_oneof![
            r"\PC{0,12}",
            proptest::string::string_regex(&format!(r"{NUMBER}(\.\.{NUMBER}(:x?{NUMBER})?)?(,{NUMBER})?")).unwrap(),
            r"[1-9][0-9]?\.\.[1-9][0-9]{0,2}(:x?[1-9])?",
        ],
    ) {
        let lab = read(MANIFEST).unwrap();
        if let Ok(axes) = lab.settings(&[format!("{name}={values}")]) {
            prop_assert!((1..=sweep::MAX_CASES).contains(&axes[&name].len()));
            prop_assert!(axes[&name].iter().all(|value| lab.params[&name].admit(value).is_ok()));
        }
    }

    #[test]
    fn a_size_is_read_back_as_it_is_shown(units in 0..1i64 << 20, power in 0..4) {
        let (lab, size) = (read(MANIFEST).unwrap(), ParamValue::Int(units << (10 + 10 * power)));
        prop_assert_eq!(lab.params["size"].value(&lab.params["size"].show(&size)), Ok(size));
    }

    #[test]
    fn a_damaged_manifest_is_refused_or_expands_within_the_limit(
        edits in prop::collection::vec((0..MANIFEST.len(), 0..4usize, r#"[-0-9a-z\[\]{}:,.&*!|<=('"%\n\t ]{0,3}"#), 1..4),
    ) {
        let mut text = MANIFEST.to_owned();
        for (at, removed, inserted) in edits {
            text.replace_range(at.min(text.len())..(at + removed).min(text.len()), &inserted);
        }
        match read(&text) {
            Err(error) => prop_assert!(error.to_string().starts_with("lab.yaml")),
            Ok(lab) => for expansion in lab.sweeps.keys().flat_map(|name| lab.expand(Some(name), &Axes::new())) {
                prop_assert!((1..=sweep::MAX_CASES).contains(&expansion.cases.len()));
            },
        }
    }
}
