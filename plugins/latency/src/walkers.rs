//! Little's law: bandwidth against the number of blocks in flight.

use vklab_sdk::{Case, Placement, Queue, Result, Source, Work};

const LANES: usize = 64;
/// Each lane reads 16 bytes of a block.
const BLOCK_BYTES: usize = 16 * LANES;

pub fn run(case: &Case) -> Result {
    let footprint: usize = case.param("footprint")?;
    let walkers: usize = case.param("walkers")?;
    let gpu = case.device(0)?;
    let blocks = footprint / BLOCK_BYTES;
    let placement = crate::placement(case, &gpu, footprint)?;
    // Walkers stand evenly around the cycle, so a block comes again only after all the others.
    let stretch = blocks / walkers;
    let steps = stretch.min(case.param("steps")?);

    let order = crate::shuffled(case, blocks)?;
    let part = |step: usize, lane: usize| order[step % blocks] as usize * LANES + lane;
    let mut cycle = case.random::<u32>("data", footprint / 4)?;
    for step in 0..blocks {
        let from = part(step, 0);
        let to = part(step + 1, 0);
        (0..LANES).for_each(|lane| cycle[4 * (from + lane)] = (to + lane) as u32);
    }
    let place = |lane: usize, step| part(lane / LANES * stretch + step, lane % LANES);
    let places_after =
        |step| Vec::from_iter((0..walkers * LANES).map(|lane| place(lane, step) as u32));

    let places = crate::places(&gpu, &places_after(0))?;
    let sums = gpu.output("sums", Placement::Device, walkers * LANES)?;
    let dispatch = gpu.kernel("walkers", &[])?.dispatch([walkers]).push("steps", steps);
    let dispatch = dispatch.bind(0, gpu.input("cycle", placement, &cycle)?);
    let list = gpu.record(Queue::Compute, [dispatch.bind(1, places).bind(2, sums)])?;
    let time = case.measure(Work::list(list).bytes(walkers * steps * BLOCK_BYTES))?;
    case.metric("latency", time / steps as f64, "s", Source::Measured)?;

    let mut reference = vec![0u32; walkers * LANES];
    for step in 0..steps {
        for (lane, sum) in reference.iter_mut().enumerate() {
            let data = &cycle[4 * place(lane, step)..][1..4];
            *sum = data.iter().copied().fold(*sum, u32::wrapping_add);
        }
    }
    case.expect("places", places, &places_after(steps))?;
    case.expect("sums", sums, &reference)
}
