//! Parameters and sweeps on chosen and on random input.

use proptest::prelude::*;
use vklab_results::ParamValue;

use super::{check, read_lab, seeded};
use crate::param::MAX_CASES;
use crate::{Axes, SizeBounds};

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
  edge: {type: int, default: 8, choices: [8, 16, 32], help: Edge}
  kernel: {type: choice, default: naive, choices: [naive, tiled], help: Kernel}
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

/// Gives the `shown` parameters of each case, or the error.
fn cases(sweep: Option<&str>, settings: &[&str], shown: &[&str]) -> String {
    let lab = read_lab(MANIFEST).unwrap();
    let settings = Vec::from_iter(settings.iter().map(|text| text.to_string()));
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
    assert_eq!(cases(None, &["edge=10..99"], &["edge"]), "16 32");
    assert_eq!(cases(None, &["n=8..10,1e3,1_001,20..40:10"], &["n"]), "8 9 10 1000 1001 20 30 40");
}

#[test]
#[rustfmt::skip]
fn a_bad_setting_is_refused_with_the_reason() {
    for [setting, reason] in [
        ["n", "expected NAME=VALUE"],
        ["tiel=4", "unknown parameter `tiel`; did you mean `tile`?"],
        ["n=1,tile=2", "give each parameter its own --set"],
        ["n=0", "0 is below the minimum, 1"],
        ["n=1.5", "`1.5` is not a whole number"],
        ["n=1,000", "`000` starts with a zero; a comma separates values, so write 1000 or 1_000, not 1,000"],
        ["n=1M", "`1M` is ambiguous; write 1Mi for powers of 1024, or 1MB for powers of 1000"],
        ["tile=12", "12 is not a power of two"],
        ["edge=12", "12 is not one of 8, 16, 32"],
        ["size=1025", "1025 B is not a multiple of 1 KiB"],
        ["mode=c", "unknown choice `c`; expected one of: a, b"],
        ["kernel=tield", "unknown choice `tield`; did you mean `tiled`?"],
        ["n=9..1", "the range `9..1` has no values"],
        ["n=1..8:0", "the range `1..8:0` never advances; give a step, as in 0..100:25 or 1..64:x2"],
        ["size=0..8Ki", "the range `0..8Ki` never advances; give a step, as in 0..100:25 or 1..64:x2"],
        ["n=1..1e6", "the range `1..1e6` has more than 10000 values, which is the limit"],
        ["n=1..6000,1..6000", "more than 10000 values, which is the limit"],
    ] {
        assert_eq!(cases(None, &[setting], &[]), format!("--set {setting}: {reason}"));
    }
}

#[test]
fn settings_that_give_no_sweep_are_refused() {
    assert_eq!(cases(Some("quik"), &[], &[]), "unknown sweep `quik`; did you mean `quick`?");
    assert_eq!(
        cases(None, &["n=1", "n=2"], &[]),
        "--set n=2: `n` is set twice; give all its values at once, with commas"
    );
    assert_eq!(
        cases(None, &["n=4"], &[]),
        "no case is left: these values break the lab's constraint `tile <= n || mode == 'b'`"
    );
    assert_eq!(
        cases(None, &["n=1..5000", "tile=1..4"], &[]),
        "this sweep has 15000 cases; the limit is 10000"
    );
}

#[test]
#[rustfmt::skip]
fn a_mistake_in_a_sweep_is_refused_with_its_line() {
    check(read_lab, MANIFEST, &[
        ["{tile: 4..16, n: [8, 16]}", "all", "17: sweeps.quick: expected parameters with their values"],
        ["[8, 16]}\n  both", "[]}\n  both", "17: sweeps.quick.n: expected at least one value"],
        ["[8, 16]}\n  both", "1..5000}\n  both", "17: sweeps.quick: this sweep has 15000 cases; the limit is 10000"],
        ["{mode: b, rate", "{mode: b, rat", "20: sweeps.both.1.rat: unknown parameter `rat`; did you mean `rate`?"],
    ]);
}

const NUMBER: &str = r"-?[0-9_]{0,20}(\.[0-9]{0,3})?([e^]-?[0-9]{1,3})? ?(KiB|MB|M|Gi|é)?";

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_setting_is_refused_or_gives_values_that_the_parameter_admits(
        name in "n|tile|size|rate|fast|mode",
        values in prop_oneof![
            r"\PC{0,12}",
            proptest::string::string_regex(&format!(r"{NUMBER}(\.\.{NUMBER}(:x?{NUMBER})?)?(,{NUMBER})?")).unwrap(),
            r"[1-9][0-9]?\.\.[1-9][0-9]{0,2}(:x?[1-9])?",
        ],
    ) {
        let lab = read_lab(MANIFEST).unwrap();
        if let Ok(axes) = lab.settings(&[format!("{name}={values}")]) {
            prop_assert!((1..=MAX_CASES).contains(&axes[&name].len()));
            prop_assert!(axes[&name].iter().all(|value| lab.params[&name].admit(value).is_ok()));
        }
    }

    #[test]
    fn a_size_is_read_back_as_it_is_shown(units in 0..1i64 << 20, power in 0..4) {
        let lab = read_lab(MANIFEST).unwrap();
        let size = ParamValue::Int(units << (10 + 10 * power));
        prop_assert_eq!(lab.params["size"].value(&lab.params["size"].show(&size)).unwrap(), size);
    }

    #[test]
    fn a_damaged_manifest_is_refused_or_expands_within_the_limit(
        edits in prop::collection::vec((0..MANIFEST.len(), 0..4usize, r#"[-0-9a-z\[\]{}:,.&*!|<=('"%\n\t ]{0,3}"#), 1..4),
    ) {
        let mut text = MANIFEST.to_owned();
        for (at, removed, inserted) in edits {
            text.replace_range(at.min(text.len())..(at + removed).min(text.len()), &inserted);
        }
        match read_lab(&text) {
            Err(error) => prop_assert!(error.to_string().starts_with("lab.yaml")),
            Ok(lab) => for expansion in lab.sweeps.keys().flat_map(|name| lab.expand(Some(name), &Axes::new())) {
                prop_assert!((1..=MAX_CASES).contains(&expansion.cases.len()));
            },
        }
    }
}

const RULE: &str = "{from: 1000, touches: 4 * n, memory: 8 * n, groups: n / 10}";

fn with_rule() -> String {
    MANIFEST.replace("  both:", &format!("  full: {{n: {RULE}}}\n  both:"))
}

#[test]
fn a_size_rises_past_the_cache_and_stays_within_the_device() {
    let lab = read_lab(&with_rule()).unwrap();
    let size = |bounds, settings: &[String]| {
        let fixed = lab.settings(settings).unwrap();
        let expansion = lab.expand_within(Some("full"), &fixed, Some(bounds)).unwrap();
        let falls_short = expansion.sizings.iter().any(|sizing| sizing.falls_short);
        format!("{}{}", expansion.cases[0]["n"], if falls_short { ", short" } else { "" })
    };
    let roomy = SizeBounds { cache: 2500, memory: u64::MAX, binding: u64::MAX, groups: u64::MAX };
    for (bounds, expected) in [
        (SizeBounds { cache: 1000, ..roomy }, "1000"),
        (SizeBounds { cache: 1001, ..roomy }, "1500"),
        (roomy, "3000"),
        (SizeBounds { memory: 16_000, ..roomy }, "2000, short"),
        (SizeBounds { binding: 6000, ..roomy }, "1500, short"),
        (SizeBounds { groups: 30, ..roomy }, "250, short"),
        // The parameter's maximum holds too.
        (SizeBounds { cache: u64::MAX, ..roomy }, "768000, short"),
        // A device that takes no size at all is left to refuse the case with its own reason.
        (SizeBounds { memory: 0, ..roomy }, "1000, short"),
    ] {
        assert_eq!(size(bounds, &[]), expected, "{bounds:?}");
    }
    assert_eq!(size(roomy, &["n=64".into()]), "64");
}

#[test]
#[rustfmt::skip]
fn a_mistake_in_a_size_that_follows_the_cache_is_refused_with_its_line() {
    check(read_lab, &with_rule(), &[
        ["touches: 4", "touch: 4", "18: sweeps.full.n.touch: unknown key `touch`; did you mean `touches`?"],
        ["from: 1000, ", "", "18: sweeps.full.n: missing key `from`"],
        ["from: 1000", "from: 1e7", "18: sweeps.full.n.from: 10000000 is above the maximum, 1000000"],
        ["4 * n", "4 * tile", "18: sweeps.full.n.touches: this must depend on `n`"],
        ["8 * n", "n > 8", "18: sweeps.full.n.memory: `n > 8` gives false, and not a whole number of at least 0"],
        ["n / 10", "n, times: 0", "18: sweeps.full.n.times: expected a whole number of at least 1"],
        ["{n: {from: 1000", "{rate: {from: 1", "18: sweeps.full.rate.from: only an `int` or a `size` of at least 1 can follow the cache"],
        ["10}}", "10}, tile: {from: 8, touches: tile}}", "18: sweeps.full.tile: only one parameter of a map can follow the cache"],
    ]);
}
