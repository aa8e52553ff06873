//! Compares the model's cost with that in another build of vklab, such as the last release.

use crate::Result;
use crate::model::{ADD, add, product};
use crate::process::{BASELINE, Bench, Cost};
use crate::row::{Row, Target, median};

const KERNEL_ROUNDS: usize = 31;
const LAB_ROUNDS: usize = 5;
/// These labs add what the two kernels lack: local arrays, shifts, conversions, atomics and
/// subgroup operations.
const LABS: [&str; 4] = ["divergence", "lattice-boltzmann", "quantized-gemv", "reduction"];

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    if bench.baseline.is_none() {
        return Ok(vec![Row::skipped("all rows", &format!("{BASELINE} names no other build"))]);
    }
    let kernels = [
        ("product of 128³", product(128)),
        ("product of 272³", product(272)),
        ("add of 1Mi", add(ADD, 1 << 20)),
        ("add of 10Mi", add(ADD, 10 << 20)),
    ];
    let kernels = kernels.map(|(work, arguments)| (work, arguments, KERNEL_ROUNDS));
    let labs = LABS.map(|lab| (lab, format!("run {lab}"), LAB_ROUNDS));
    let mut rows = Vec::new();
    for (work, arguments, rounds) in kernels.into_iter().chain(labs) {
        let run = |program| bench.run(&format!("{program} {arguments} --device model:mi50"));
        let round = |_| Ok((run("vklab")?, run("baseline")?));
        // The first round fills the caches.
        let rounds = (0..=rounds).map(round).collect::<Result<Vec<_>>>()?.split_off(1);
        let row = |what: &str, unit: &str, of: fn(&Cost) -> f64, most: f64| {
            let over = |figure: &dyn Fn(&(Cost, Cost)) -> f64| median(rounds.iter().map(figure));
            let figures =
                format!("{:.3} against {:.3} {unit}", over(&|it| of(&it.0)), over(&|it| of(&it.1)));
            Row::new(
                &format!("{work}: {what}"),
                figures,
                over(&|it| of(&it.0) / of(&it.1)),
                Target::AtMost(most),
            )
        };
        rows.push(row("CPU time", "s", |cost| cost.cpu_seconds, 1.2));
        rows.push(row("memory", "MB", |cost| cost.megabytes, 2.0));
    }
    Ok(rows)
}
