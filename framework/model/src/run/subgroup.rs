//! Operations across the active lanes of a wave.

use crate::program::{Shuffle, Span, Subgroup, SubgroupKind as Kind, Value};
use crate::registers::{MAX_LANES, Mask, Registers, lanes};

/// What a lane gets from one that is not active, or does not exist.
const UNDEFINED: u64 = vklab_device::POISON as u64 * 0x1_0000_0001;

type Lanes = [u64; MAX_LANES];

fn read(registers: &Registers, value: Value) -> Lanes {
    std::array::from_fn(|lane| registers.bits(value.reg, value.scalar.size(), lane))
}

/// A result that all active lanes share is stored as uniform.
fn write(registers: &mut Registers, to: Value, mask: Mask, value: impl Fn(usize) -> u64) {
    let first = value(mask.trailing_zeros() as usize);
    if lanes(mask).all(|lane| value(lane) == first) {
        to.registers()
            .zip([first, first >> 32])
            .for_each(|(reg, word)| registers.set_uniform(reg, word as u32));
    } else {
        lanes(mask)
            .for_each(|lane| registers.set_bits(to.reg, to.scalar.size(), lane, value(lane)));
    }
}

fn span_of(span: Span, lane: usize) -> Mask {
    match span {
        Span::Cluster(size) => (Mask::MAX >> (64 - size)) << (lane - lane % size as usize),
        Span::Inclusive => Mask::MAX >> (63 - lane),
        Span::Exclusive => (1 << lane) - 1,
    }
}

pub(super) fn run(
    Subgroup { kind, sources, results, .. }: &Subgroup,
    registers: &mut Registers,
    mask: Mask,
    width: usize,
) {
    let first = mask.trailing_zeros() as usize;
    let ballots = |registers: &Registers| -> Lanes {
        let (low, high) = (read(registers, sources[0]), read(registers, sources[1]));
        std::array::from_fn(|lane| (high[lane] << 32 | low[lane]) & Mask::MAX >> (64 - width))
    };
    let values: Lanes = match *kind {
        Kind::Elect => std::array::from_fn(|lane| u64::from(lane == first)),
        Kind::AllEqual => {
            let agrees = |source: &Value| {
                let values = read(registers, *source).map(|bits| source.scalar.value(bits));
                lanes(mask).all(|lane| values[lane] == values[first])
            };
            [sources.iter().all(agrees).into(); MAX_LANES]
        }
        Kind::BallotBit(index) => {
            let (ballots, indices) =
                (ballots(registers), index.map(|index| read(registers, index)));
            let bit = |lane: usize| {
                u32::try_from(indices.map_or(lane as u64, |indices| indices[lane]))
                    .unwrap_or(u32::MAX)
            };
            std::array::from_fn(|lane| ballots[lane].unbounded_shr(bit(lane)) & 1)
        }
        Kind::BallotCount(span) => {
            let ballots = ballots(registers);
            std::array::from_fn(|lane| (ballots[lane] & span_of(span, lane)).count_ones().into())
        }
        Kind::BallotFirst => ballots(registers)
            .map(|ballot| if ballot == 0 { u64::MAX } else { ballot.trailing_zeros().into() }),
        Kind::BallotLast => {
            ballots(registers).map(|ballot| ballot.checked_ilog2().map_or(u64::MAX, u64::from))
        }
        Kind::Ballot => {
            let ballot = mask & registers.truth(sources[0].reg);
            return results
                .iter()
                .zip([ballot, ballot >> 32, 0, 0])
                .for_each(|(to, word)| registers.set_uniform(to.reg, word as u32));
        }
        Kind::BroadcastFirst | Kind::Shuffle(..) | Kind::Reduce(..) => {
            for (&source, &to) in sources.iter().zip(results) {
                let values = component(*kind, source, registers, mask);
                write(registers, to, mask, |lane| values[lane]);
            }
            return;
        }
    };
    write(registers, results[0], mask, |lane| values[lane]);
}

/// One component of an operation that works on each apart.
fn component(kind: Kind, source: Value, registers: &Registers, mask: Mask) -> Lanes {
    let values = read(registers, source);
    match kind {
        Kind::Shuffle(how, index) => {
            let indices = read(registers, index);
            std::array::from_fn(|lane| {
                let (own, index) = (lane as u64, indices[lane]);
                let from = match how {
                    Shuffle::Lane => index,
                    Shuffle::Xor => own ^ index,
                    Shuffle::Up => own.wrapping_sub(index),
                    Shuffle::Down => own.saturating_add(index),
                    Shuffle::InQuad => (own & !3).saturating_add(index),
                };
                if from < 64 && mask >> from & 1 == 1 { values[from as usize] } else { UNDEFINED }
            })
        }
        // In the order of the lanes.
        Kind::Reduce(combine, span) => {
            let (mut results, mut total, mut counted) = ([0; MAX_LANES], None, 0);
            for lane in lanes(mask) {
                let wanted = mask & span_of(span, lane);
                if counted & !wanted != 0 {
                    (total, counted) = (None, 0);
                }
                for next in lanes(wanted & !counted) {
                    total = Some(total.map_or(values[next], |total| {
                        combine.apply(source.scalar, total, values[next])
                    }));
                }
                (results[lane], counted) =
                    (total.unwrap_or(combine.identity(source.scalar)), wanted);
            }
            results
        }
        _ => [values[mask.trailing_zeros() as usize]; MAX_LANES],
    }
}
