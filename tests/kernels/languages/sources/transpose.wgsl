// run: --groups 1 --buffer 0=f32:16:iota
@group(0) @binding(0) var<storage, read_write> cells: array<f32>;
var<workgroup> tile: array<array<f32, 4>, 4>;

@compute @workgroup_size(4, 4)
fn main(@builtin(local_invocation_id) at: vec3<u32>) {
    tile[at.y][at.x] = cells[4u * at.y + at.x];  // against
    cells[4u * at.y + at.x] = tile[at.x][at.y];  // finds: race
}
