//! The task: sums of linked lists whose nodes lie anywhere in one buffer.

use vklab_sdk::{BufferDesc, Case, Placement, Queue, Result, Role, Work};

/// Four for each of the 64 lanes of `lists.comp`.
const LISTS_OF_A_WORKGROUP: usize = 4 * 64;

pub fn run(case: &Case) -> Result {
    let n: usize = case.param("lists")?;
    let length: usize = case.param("length")?;
    let gpu = case.device(0)?;
    let random = case.random::<u32>("lengths", n)?;
    let mut lengths = Vec::from_iter(random.iter().map(|&random| random as usize % (length + 1)));
    // Even a single list has a sum to get right.
    lengths[n - 1] = length;
    let count: usize = lengths.iter().sum();
    let placement = crate::placement(case, &gpu, 8 * (count + 1))?;

    // A node is a link and a value. Node 0 ends every list, and each list grows at its head.
    let mut nodes = case.random::<u32>("values", 2 * (count + 1))?;
    nodes[..2].fill(0);
    let mut heads = vec![0; n];
    let mut reference = vec![0u32; n];
    let mut unused = crate::shuffled(case, count)?.into_iter().map(|node| node as usize + 1);
    for (list, length) in lengths.into_iter().enumerate() {
        for node in unused.by_ref().take(length) {
            (nodes[2 * node], heads[list]) = (heads[list], node as u32);
            reference[list] = reference[list].wrapping_add(nodes[2 * node + 1]);
        }
    }

    let desc = BufferDesc::new("nodes", placement, Role::In).components(2);
    let buffer = gpu.buffer(desc, nodes.len())?;
    buffer.write(&nodes)?;
    let sums = gpu.output("sums", Placement::Device, n)?;
    let dispatch = gpu.kernel("lists", &[])?.dispatch([n.div_ceil(LISTS_OF_A_WORKGROUP)]);
    let dispatch = dispatch.bind(0, buffer).bind(1, gpu.input("heads", Placement::Device, &heads)?);
    let list = gpu.record(Queue::Compute, [dispatch.bind(2, sums).push("n", n)])?;
    case.measure(Work::list(list).bytes(8 * (count + n)))?;
    case.expect("sums", sums, &reference)
}
