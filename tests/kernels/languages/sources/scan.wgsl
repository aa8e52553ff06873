// run: --groups 1 --buffer 1=u32:64:iota --buffer 2=u32:64 --push first=100 --push width=64
// holds: 2116, 2053, 1991, 1930
struct Params { first: u32, width: u32 }
var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> other: array<u32>;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@group(0) @binding(2) var<storage, read_write> reversed: array<u32>;
var<workgroup> sums: array<u32, 64>;
var<workgroup> arrived: atomic<u32>;

@compute @workgroup_size(64)
fn scan(@builtin(local_invocation_index) i: u32) {
    // WGSL starts workgroup memory as zeros.
    sums[i] += values[i];
    atomicAdd(&arrived, 1u);
    for (var step = 1u; step < params.width; step *= 2u) {
        workgroupBarrier();
        var left: u32;
        if i >= step {
            left = sums[i - step];
        }
        workgroupBarrier();
        sums[i] += left;  // counts: shared_store_requests=6/12
    }
    values[i] = params.first + sums[i];
    storageBarrier();
    reversed[i] = values[(atomicLoad(&arrived) - 1u - i) % 64u];
}

@compute @workgroup_size(1)
fn clear() {
    other[0] = 0u;
}
