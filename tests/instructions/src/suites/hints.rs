//! Instructions that only advise an optimizer, and change no value.

use vklab_device::Scalar;

use crate::assembly::compile;
use crate::expected::Expected;
use crate::trial::Trial;

pub fn trials() -> Vec<Trial> {
    let spirv = compile(
        "#extension GL_EXT_expect_assume : require
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer In { uint given; };
        layout(binding = 1) buffer Out { uint results[2]; };
        void main() {
            uint n = given;
            assumeEXT(n > 1);
            results[0] = expectEXT(n, 3u) + n++;
            results[1] = expectEXT(n, 8u);
        }",
    );
    let mut trial = Trial { input: 7u32.to_le_bytes().into(), ..Trial::new("hints", spirv) };
    trial.expect("another value than the expected one", Scalar::U32, Expected::int(14));
    trial.expect("the expected value", Scalar::U32, Expected::int(8));
    vec![trial]
}
