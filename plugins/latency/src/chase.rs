//! The time of one load, from a chase around one random cycle of cache lines.

use vklab_sdk::{Case, Placement, Queue, Result, Source, Work};

/// The words in a cache line, which is also the number of lanes that chase.
const WORDS: usize = 32;
/// The lanes of `chase.comp` that warm the caches.
const WARMERS: usize = 256;

/// Chases through `footprint` bytes, of which each line has `spread` lines of the buffer to itself.
pub fn run(case: &Case, footprint: usize, spread: usize) -> Result {
    let gpu = case.device(0)?;
    let lines = footprint / (4 * WORDS);
    let steps: usize = case.param("steps")?;
    let in_lds = case.param::<&str>("memory")? == "lds";
    let placement = crate::placement(case, &gpu, footprint * spread)?;

    let order = crate::shuffled(case, lines)?;
    let word = |step: usize, lane: usize| first_word(order[step % lines], spread) + lane;
    let mut next = vec![0; lines * spread * WORDS];
    for step in 0..lines {
        let from = word(step, 0);
        let to = word(step + 1, 0) as u32;
        next[from..from + WORDS].iter_mut().zip(to..).for_each(|(word, to)| *word = to);
    }
    let cycle = gpu.input("cycle", placement, &next)?;
    let places_after = |step| Vec::from_iter((0..WORDS).map(|lane| word(step, lane) as u32));
    let places = crate::places(&gpu, &places_after(0))?;
    let (kernel, warm_sums) = match in_lds {
        true => (gpu.kernel("chase-lds", &[(0, next.len())])?, Vec::new()),
        false => (gpu.kernel("chase", &[(0, spread)])?, warm_sums(&next, lines, spread)),
    };
    let sums = gpu.output("sums", Placement::Device, WORDS + warm_sums.len())?;

    let time = |phase, steps: usize| {
        let dispatch = kernel.dispatch([1]).bind(0, cycle).bind(1, places).bind(2, sums);
        let dispatch = dispatch.push("lines", lines).push("steps", steps);
        case.measure(Work::list(gpu.record(Queue::Compute, [dispatch])?).phase(phase))
    };
    // Both runs pay for the launch and for warming the caches. Only the extra loads differ.
    let short = time("short", steps)?;
    let long = time("long", 2 * steps)?;
    if long > short {
        case.metric("latency", (long - short) / steps as f64, "s", Source::Measured)?;
    } else {
        case.note("noise hides the time of the extra loads; raise `steps` or --budget")?;
    }

    let long_sum = |lane| {
        (steps + 1..=3 * steps).fold(0, |sum: u32, step| sum.wrapping_add(word(step, lane) as u32))
    };
    case.expect("places", places, &places_after(3 * steps))?;
    case.expect("sums", sums, &Vec::from_iter((0..WORDS).map(long_sum).chain(warm_sums)))
}

/// Gives the word at which a line starts, as `chase.comp` computes it.
fn first_word(line: u32, spread: usize) -> usize {
    WORDS * (line as usize * spread + (line.wrapping_mul(0x9e37_79b1) >> 16) as usize % spread)
}

/// Gives the sum of what each lane reads as it warms the caches.
fn warm_sums(next: &[u32], lines: usize, spread: usize) -> Vec<u32> {
    let read = |quarter: usize| next[first_word(quarter as u32 / 4, spread) + quarter % 4 * 8];
    let mut sums = vec![0u32; WARMERS];
    for turn in (0..4 * lines).step_by(8 * WARMERS) {
        for (sum, start) in sums.iter_mut().zip(turn..4 * lines) {
            let quarters = (0..8).map(|i| (start + i * WARMERS).min(4 * lines - 1));
            *sum = quarters.map(read).fold(*sum, u32::wrapping_add);
        }
    }
    sums
}
