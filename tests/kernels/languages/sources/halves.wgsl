// run: --groups 1 --buffer 0=f16:4:iota
// holds: 0.5, 2.0, 3.5, 5.0
enable f16;
@group(0) @binding(0) var<storage, read_write> x: array<f16>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    x[i] = 1.5h * x[i] + 0.5h;
}
