//! Scalars as bits: reading them, rounding to them, and their edge values.

use vklab_device::{Number, Scalar};

pub const FLOATS: [Scalar; 3] = [Scalar::F16, Scalar::F32, Scalar::F64];
pub const UNSIGNED: [Scalar; 4] = [Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64];
pub const SIGNED: [Scalar; 4] = [Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64];

pub fn width(scalar: Scalar) -> u32 {
    8 * scalar.size() as u32
}

pub fn unsigned(scalar: Scalar, bits: u64) -> i128 {
    i128::from(bits) % (1 << width(scalar))
}

pub fn signed(scalar: Scalar, bits: u64) -> i128 {
    let value = unsigned(scalar, bits);
    let half = 1 << (width(scalar) - 1);
    if value < half { value } else { value - 2 * half }
}

pub fn float(scalar: Scalar, bits: u64) -> f64 {
    scalar.value(bits).as_f64()
}

pub fn float_bits(scalar: Scalar, value: f64) -> u64 {
    scalar.bits(Number::Float(round(scalar, value)))
}

/// Returns a float type's bits after the point, and its largest exponent.
pub fn format(scalar: Scalar) -> (i32, i32) {
    match scalar {
        Scalar::F16 => (10, 15),
        Scalar::F32 => (23, 127),
        _ => (52, 1023),
    }
}

/// Returns a power of two, which is exact even if it is subnormal.
pub fn power_of_two(exponent: i32) -> f64 {
    2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

/// Returns the distance between the floats around a value.
pub fn ulp(scalar: Scalar, value: f64) -> f64 {
    let (fraction, largest) = format(scalar);
    let exponent = (value.to_bits() >> 52 & 0x7ff) as i32;
    power_of_two((exponent - 1023).clamp(1 - largest, largest) - fraction)
}

pub fn largest(scalar: Scalar) -> f64 {
    let (fraction, largest) = format(scalar);
    (2.0 - power_of_two(-fraction)) * power_of_two(largest)
}

pub fn least_normal(scalar: Scalar) -> f64 {
    power_of_two(1 - format(scalar).1)
}

/// Rounds to the nearest value of a float type, and ties to even.
pub fn round(scalar: Scalar, value: f64) -> f64 {
    let step = ulp(scalar, value);
    let nearest = (value / step).round_ties_even() * step;
    if nearest.abs() > largest(scalar) { f64::INFINITY.copysign(value) } else { nearest }
}

/// Returns whether every driver must honour a value. Vulkan lets a driver flush subnormals, and
/// assume that nothing is infinite or NaN.
pub fn is_ordinary(scalar: Scalar, value: f64) -> bool {
    value == 0.0 || (least_normal(scalar)..=largest(scalar)).contains(&value.abs())
}

/// Returns bits that have no pattern, and are the same on every run.
pub fn noise(seed: usize) -> u64 {
    let stir = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    stir(stir(stir(seed as u64 + 1))) >> 1 ^ stir(seed as u64 + 7) << 40
}

/// Returns the edge values of a type, as bits.
pub fn edges(scalar: Scalar) -> Vec<u64> {
    if scalar.is_float() {
        let one = ulp(scalar, 1.0);
        let normal = least_normal(scalar);
        let small = [0.0, ulp(scalar, 0.0), normal - ulp(scalar, 0.0), normal, one / 2.0];
        let middle = [0.1, 0.5 - one / 4.0, 0.5, 1.0, 1.0 + one, 1.5, 2.5, 3.0, 10.7];
        let large = [1.0 / one - 0.5, largest(scalar), f64::INFINITY];
        let both = small.into_iter().chain(middle).chain(large).flat_map(|value| [value, -value]);
        return both.chain([f64::NAN]).map(|value| float_bits(scalar, value)).collect();
    }
    let bits = u64::from(width(scalar));
    let top = 1u64 << (width(scalar) - 1);
    let small = [0, 1, 2, 3, 7, bits - 1, 1 << (bits / 2), top - 1, noise(1), noise(2)];
    let both = small.into_iter().flat_map(|value| [value, !value]);
    both.map(|value| unsigned(scalar, value) as u64).collect()
}

/// Returns every combination of one value from each list.
pub fn product(lists: &[&[u64]]) -> Vec<Vec<u64>> {
    lists.iter().fold(vec![Vec::new()], |rows, list| {
        rows.iter().flat_map(|row| list.iter().map(|&next| [row, &[next][..]].concat())).collect()
    })
}

/// Returns rows of values that are drawn from a list.
pub fn drawn(list: &[u64], columns: usize, rows: usize) -> Vec<Vec<u64>> {
    let value = |seed| list[(noise(seed) >> 8) as usize % list.len()];
    (0..rows)
        .map(|row| (0..columns).map(|column| value(row * columns + column)).collect())
        .collect()
}
