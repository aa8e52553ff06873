//! Specialization as GLSL uses it: sizes of workgroups and arrays, swizzles, and loop bounds.
//! Every table also runs its operations on specialization constants.

use vklab_device::{Number, Scalar};

use crate::assembly::compile;
use crate::expected::Expected;
use crate::trial::Trial;

const SOURCE: &str = "
    layout(local_size_x_id = 0, local_size_y = 2) in;
    layout(constant_id = 1) const int BIAS = -3;
    layout(constant_id = 2) const bool WIDE = false;
    layout(constant_id = 3) const float SCALE = 0.5;
    layout(constant_id = 4) const int64_t LARGE = -5000000000l;
    layout(constant_id = 5) const int16_t SHORT = -7s;
    const uvec2 TURNED = gl_WorkGroupSize.yx;
    const uint CELLS = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
    const uint SPARE = uint(WIDE && BIAS > 0 ? BIAS << 1 : -BIAS) + TURNED.y;
    layout(binding = 1) buffer Output { int64_t large; uint sum, spare, cells; int small; float scaled; uvec2 turned; };
    shared uint tile[CELLS];
    uint total(uint own[SPARE]) {
        uint total = 0;
        for (uint index = 0; index < CELLS; index++) total += tile[index];
        return total + own[SPARE - 1];
    }
    void main() {
        uint own[SPARE];
        for (uint index = 0; index < SPARE; index++) own[index] = 1000 * index;
        tile[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
        barrier();
        if (gl_LocalInvocationIndex != 0) return;
        large = LARGE / BIAS;
        sum = total(own);
        spare = own.length();
        cells = tile.length();
        small = int(SHORT) * BIAS;
        scaled = SCALE * float(BIAS);
        turned = TURNED;
    }";

pub fn trials() -> Vec<Trial> {
    let given = [9, 4, 1].map(Number::Int).into_iter().chain([Number::Float(-1.25)]);
    let given = given.chain([i64::MIN.into(), -32768].map(Number::Int));
    vec![
        trial(Vec::new(), [1, -3, 4, -5_000_000_000, -7], 0.5),
        trial((0..).zip(given).collect(), [9, 4, 17, i64::MIN, -32768], -1.25),
    ]
}

fn trial(
    specs: Vec<(u32, Number)>,
    [edge, bias, spare, large, short]: [i64; 5],
    scale: f64,
) -> Trial {
    let mut trial = Trial::new(format!("{} constants given", specs.len()), compile(SOURCE));
    trial.expect("large", Scalar::I64, Expected::int(large / bias));
    let sum = (0..2 * edge).sum::<i64>() + 1000 * (spare - 1);
    for (name, value) in
        [("sum", sum), ("spare", spare), ("cells", 2 * edge), ("small", short * bias)]
    {
        trial.expect(name, Scalar::I32, Expected::int(value));
    }
    trial.expect("scaled", Scalar::F32, Expected::exact(scale * bias as f64));
    trial.expect_at("turned", 32, Scalar::U32, Expected::int(2));
    trial.expect("turned", Scalar::U32, Expected::int(edge));
    Trial { specs, ..trial }
}
