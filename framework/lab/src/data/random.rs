//! Random inputs that are the same on every machine. Goldens depend on every bit of this.
//!
//! A stream is SplitMix64 from a start that its name and the seed give. Any word of it can be had
//! directly, so a large input can be made in parts.

use std::thread;

use vklab_device::{Number, Scalar};

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
/// The fewest bytes that are worth a thread.
const LEAST_SHARE: usize = 1 << 20;

fn word(start: u64, index: u64) -> u64 {
    let mut bits = start.wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN_RATIO));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Fills `bytes` with elements of a stream, from `first`. Floats are evenly spaced in [-1, 1).
pub fn fill(seed: u64, stream: &str, scalar: Scalar, first: u64, bytes: &mut [u8]) {
    if bytes.len() < 2 * LEAST_SHARE {
        return fill_part(seed, stream, scalar, first, bytes);
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let share = bytes.len().div_ceil(cores).next_multiple_of(LEAST_SHARE);
    let firsts = (0..).map(|part| first.wrapping_add((part * share / scalar.size()) as u64));
    thread::scope(|scope| {
        for (bytes, first) in bytes.chunks_mut(share).zip(firsts) {
            scope.spawn(move || fill_part(seed, stream, scalar, first, bytes));
        }
    });
}

fn fill_part(seed: u64, stream: &str, scalar: Scalar, first: u64, bytes: &mut [u8]) {
    let start = stream.bytes().fold(word(seed, 0), |start, letter| word(start, letter.into()));
    let offset = first.wrapping_mul(scalar.size() as u64);
    let index = offset / 8;
    let skipped = (offset % 8) as usize;
    let (head, rest) = bytes.split_at_mut(bytes.len().min(8 - skipped));
    head.copy_from_slice(&word(start, index).to_le_bytes()[skipped..][..head.len()]);
    let (words, tail) = rest.as_chunks_mut::<8>();
    words
        .iter_mut()
        .zip(index + 1..)
        .for_each(|(bytes, index)| *bytes = word(start, index).to_le_bytes());
    tail.copy_from_slice(&word(start, index + 1 + words.len() as u64).to_le_bytes()[..tail.len()]);

    match scalar {
        Scalar::F16 => convert(bytes, |bits| {
            let value = f64::from(u16::from_le_bytes(bits) >> 5) / 1024.0 - 1.0;
            (scalar.bits(Number::Float(value)) as u16).to_le_bytes()
        }),
        Scalar::F32 => convert(bytes, |bits| {
            ((u32::from_le_bytes(bits) >> 8).cast_signed() as f32 / (1 << 23) as f32 - 1.0)
                .to_le_bytes()
        }),
        Scalar::F64 => convert(bytes, |bits| {
            ((u64::from_le_bytes(bits) >> 11) as f64 / (1u64 << 52) as f64 - 1.0).to_le_bytes()
        }),
        _ => {}
    }
}

fn convert<const N: usize>(bytes: &mut [u8], convert: impl Fn([u8; N]) -> [u8; N]) {
    bytes.as_chunks_mut().0.iter_mut().for_each(|element| *element = convert(*element));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stream(seed: u64, name: &str, scalar: Scalar, elements: std::ops::Range<usize>) -> Vec<u8> {
        let mut bytes = vec![0; elements.len() * scalar.size()];
        fill(seed, name, scalar, elements.start as u64, &mut bytes);
        bytes
    }

    #[test]
    fn the_generator_is_splitmix64() {
        assert_eq!([word(0, 0), word(0, 1)], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn parts_agree_with_the_whole_and_streams_differ() {
        for scalar in Scalar::ALL {
            let whole = stream(1, "a", scalar, 0..40);
            let parts = [0..3, 3..4, 4..4, 4..29, 29..40].map(|part| stream(1, "a", scalar, part));
            assert_eq!(parts.concat(), whole);
            assert_ne!(stream(1, "b", scalar, 0..40), whole);
            assert_ne!(stream(2, "a", scalar, 0..40), whole);
        }
    }

    #[test]
    fn a_large_input_is_the_same_from_several_threads() {
        let mut alone = vec![0; 4 * (LEAST_SHARE + 3)];
        fill_part(1, "a", Scalar::F32, 5, &mut alone);
        assert!(stream(1, "a", Scalar::F32, 5..LEAST_SHARE + 8) == alone);
    }

    #[test]
    fn floats_span_minus_one_to_one() {
        for scalar in [Scalar::F16, Scalar::F32, Scalar::F64] {
            let bytes = stream(1, "a", scalar, 0..1000);
            let values: Vec<_> =
                bytes.chunks(scalar.size()).map(|bytes| scalar.decode(bytes).as_f64()).collect();
            assert!(values.iter().all(|value| (-1.0..1.0).contains(value)));
            assert!(
                values.iter().any(|&value| value < -0.9) && values.iter().any(|&value| value > 0.9)
            );
        }
    }
}
