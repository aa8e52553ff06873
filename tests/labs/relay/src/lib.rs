//! Uploads counters, raises them with one list that is in flight three times, and downloads them.

use std::cell::Cell;

use vklab_sdk::{Case, Command, Placement, Queue, Result, Source, Stop, Work};

vklab_sdk::lab!(run);

const N: usize = 64;

fn run(case: &Case) -> Result {
    let gpu = case.device(0)?;
    let step = if case.param("twice")? { 2 } else { 1 };
    let mut wave = gpu.wave_size as u32;
    match case.param("ending")? {
        "skip" => return Err(case.skip("not today")),
        "feature" => gpu.require("shaderTimeTravel")?,
        "wave" => wave = 3,
        _ => gpu.require("shaderInt64")?,
    }
    assert!(matches!(gpu.require("shaderTimeTravel"), Err(Stop::Unsupported)));
    let room = gpu.heap(Placement::Device)?.room;
    case.metric("room", room as f64, "B", Source::Spec)?;
    case.log(&format!("the seed is {}", case.seed()));
    case.note("counted in waves")?;

    let start = gpu.scratch::<u32>("start", Placement::Host, N)?;
    let counts = gpu.scratch::<u32>("counts", Placement::Device, N)?;
    let result = gpu.output::<u32>("result", Placement::HostCached, N)?;
    let kernel = gpu.kernel_with("count", &[(0, step.into())], Some(wave))?;
    let count = kernel.cover([N]).bind(0, counts).into();
    let count = gpu.record(Queue::Compute, [Command::barrier(), count])?;
    let upload = gpu.record(Queue::Transfer, [start.copy_to(counts)])?;
    let download = [Command::timestamp(), counts.copy_to(result), Command::timestamp()];
    let download = gpu.record(Queue::Transfer, download)?;
    let clear = gpu.record(Queue::Transfer, [start.fill(100)])?;

    let resets = Cell::new(0);
    let runs = Cell::new(0);
    let reset = || {
        resets.set(resets.get() + 1);
        clear.run()?;
        start.map_update(|words| words.iter_mut().zip(0..).for_each(|(word, i)| *word += i))
    };
    let relay = || {
        runs.set(runs.get() + 1);
        let mut fence = upload.submit(&[])?;
        for _ in 0..3 {
            fence = count.submit(&[fence])?;
        }
        let stamps = download.submit(&[fence])?.timestamps()?;
        assert!(matches!(stamps[..], [0.0, end] if end >= 0.0), "{stamps:?}");
        Ok(())
    };
    case.measure(Work::closure(relay).reset(reset))?;
    case.metric("runs", runs.get().into(), "", Source::Counted)?;
    case.metric("resets", resets.get().into(), "", Source::Counted)?;

    let expected: Vec<u32> = (0..N as u32).map(|i| 100 + i + 3 * step * wave).collect();
    assert_eq!(result.read()?, result.map_read(<[u32]>::to_vec)?);
    case.expect("counts", result, &expected)
}
