//! Runs random compute shaders on the wave model and on lavapipe, and compares them bit for bit.

mod compare;
mod generate;

use std::ops::Range;
use std::process::ExitCode;

use crate::compare::{Agreement, Comparer, Result};

const USAGE: &str = "usage: vklab-differential FIRST..END [FILE]
Compares the programs of these seeds, END excluded, and prints each that fails.
FILE runs in place of their text, to cut a failing program down.";

/// One seed in so many also goes through the optimizer.
const OPTIMIZE_EVERY: u64 = 3;
const PROGRESS_EVERY: u64 = 500;

fn seeds(text: &str) -> Option<Range<u64>> {
    let (first, end) = text.split_once("..")?;
    Some(first.parse().ok()?..end.parse().ok()?).filter(|seeds| !seeds.is_empty())
}

/// Compares the programs that the arguments name, and returns whether all agree.
fn run() -> Result<bool> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (seeds, text) = match &arguments[..] {
        [range] => (seeds(range), None),
        [range, file] => (seeds(range), Some(std::fs::read_to_string(file)?)),
        _ => (None, None),
    };
    let seeds = seeds.ok_or(USAGE)?;
    let mut comparer = Comparer::new()?;
    let [mut clean, mut with_undefined, mut optimized, mut reported, mut skipped, mut failed] =
        [0; 6];
    for seed in seeds.clone() {
        let mut program = generate::program(seed);
        let optimize = seed % OPTIMIZE_EVERY == 0;
        program.text = text.clone().unwrap_or(program.text);
        match comparer.compare(&program, optimize) {
            Ok(Agreement::Undefined) => reported += 1,
            Ok(Agreement::Skipped) => {
                skipped += 1;
                println!("seed {seed} is skipped: glslang makes invalid SPIR-V of it");
            }
            Ok(agreement) => {
                clean += 1;
                with_undefined += u64::from(program.has_undefined);
                optimized += u64::from(agreement == Agreement::AlsoOptimized);
            }
            Err(why) => {
                failed += 1;
                println!(
                    "{}seed {seed} fails, in waves of {}: {why}\n",
                    program.text, program.wave
                );
            }
        }
        let end = seed + 1;
        if end == seeds.end || end % PROGRESS_EVERY == 0 {
            println!(
                "seeds {}..{end} on {}: {clean} agree ({with_undefined} with undefined values, {optimized} also optimized), {reported} show an undefined value, {skipped} skipped, {failed} fail",
                seeds.start,
                comparer.driver()
            );
        }
    }
    Ok(failed == 0)
}

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}
