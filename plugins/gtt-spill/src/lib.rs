//! Read bandwidth as a working set moves from VRAM to GTT.

mod oversubscribe;

use vklab_sdk::{Buffer, BufferDesc, Case, Device, Placement, Queue, Result, Role, Source, Work};

vklab_sdk::lab!(run);

// The shader's shape: a workgroup of LANES reads one tile, in vectors of four words.
const LANES: usize = 256;
const TILE_WORDS: usize = LANES * 32 * 4;
const TILE_BYTES: usize = 4 * TILE_WORDS;
/// The working set is made of chunks, because one binding may hold as little as 128 MiB.
const CHUNK_TILES: usize = (32 << 20) / TILE_BYTES;

/// A part of the working set, and where it was put.
struct Chunk<'c> {
    buffer: Buffer<'c, u32>,
    placement: Placement,
}

fn run(case: &Case) -> Result {
    let gpu = case.device(0)?;
    let oversubscribing = case.param::<&str>("mode")? == "oversubscribe";
    let tiles = match oversubscribing {
        true => oversubscribe::working_set(case, &gpu)? / TILE_BYTES,
        false => case.param::<usize>("size")? / TILE_BYTES,
    };
    // The kernel and its output come first, so that both are in VRAM however full that gets.
    let kernel = gpu.kernel("stream", &[])?;
    let sums = gpu.output::<u32>("sums", Placement::Device, tiles * LANES)?;
    let chunks = match oversubscribing {
        true => oversubscribe::allocate(case, &gpu, tiles)?,
        false => place_share(&gpu, tiles, case.param("spill")?)?,
    };

    let mut dispatches = Vec::new();
    let mut expected = Vec::new();
    let mut data = Vec::new();
    for chunk in chunks.iter().map(|chunk| chunk.buffer) {
        let done = expected.len();
        data.resize(chunk.len(), 0);
        case.fill_random("data", done / LANES * TILE_WORDS, &mut data)?;
        chunk.write(&data)?;
        expected.extend(data.chunks(TILE_WORDS).flat_map(lane_sums));
        let dispatch = kernel.dispatch([chunk.len() / TILE_WORDS]);
        dispatches.push(dispatch.bind(0, chunk).bind(1, sums.slice(done..expected.len())));
    }
    case.measure(Work::list(gpu.record(Queue::Compute, dispatches)?).bytes(tiles * TILE_BYTES))?;

    for (name, placement) in [("device_bytes", Placement::Device), ("host_bytes", Placement::Host)]
    {
        let placed = chunks
            .iter()
            .filter(|chunk| chunk.placement == placement)
            .map(|chunk| 4 * chunk.buffer.len());
        case.metric(name, placed.sum::<usize>() as f64, "B", Source::Counted)?;
    }
    case.expect("sums", sums, &expected)
}

/// Puts `percent` of the tiles in host memory, and the rest in VRAM.
fn place_share<'c>(gpu: &Device<'c>, tiles: usize, percent: f64) -> Result<Vec<Chunk<'c>>> {
    let spilled = (tiles as f64 * percent / 100.0).round() as usize;
    let mut chunks = Vec::new();
    for (placement, tiles) in [(Placement::Device, tiles - spilled), (Placement::Host, spilled)] {
        for words in chunk_lengths(tiles) {
            let name = format!("chunk {}", chunks.len());
            let buffer = gpu.buffer(BufferDesc::new(&name, placement, Role::In), words)?;
            chunks.push(Chunk { buffer, placement });
        }
    }
    Ok(chunks)
}

/// Gives the words in each of the chunks that hold so many tiles.
fn chunk_lengths(tiles: usize) -> impl Iterator<Item = usize> {
    (0..tiles).step_by(CHUNK_TILES).map(move |first| CHUNK_TILES.min(tiles - first) * TILE_WORDS)
}

/// What each lane of a workgroup makes of its tile.
fn lane_sums(tile: &[u32]) -> [u32; LANES] {
    let mut sums = [0u32; LANES];
    for step in tile.chunks(4 * LANES) {
        for (sum, vector) in sums.iter_mut().zip(step.chunks_exact(4)) {
            *sum = vector.iter().fold(*sum, |sum, &word| sum.wrapping_add(word));
        }
    }
    sums
}
