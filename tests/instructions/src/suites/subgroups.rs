//! Subgroup operations, with all, most, few and single lanes active, and a last wave that is not
//! full.

use vklab_device::Scalar;

use crate::expected::Expected;
use crate::table::Table;
use crate::trial::Trial;
use crate::values::{edges, float, float_bits, noise, signed, unsigned, width};

pub const WAVES: [u32; 4] = [8, 16, 32, 64];

const WORKGROUP: usize = 100;
const MASKS: [fn(usize) -> bool; 6] = [
    |_| true,
    |_| true,
    |row| noise(row) >> 20 & 3 != 0,
    |row| noise(row) >> 20 & 3 == 0,
    |row| row % 2 == 1,
    |row| row % WORKGROUP % 64 == 31 || row % WORKGROUP == 0,
];

pub fn trials() -> Vec<Trial> {
    use Scalar::*;
    let mut tables = Vec::new();
    for wave in WAVES {
        tables.extend([U8, I16, U32, I32, U64, F16, F32, F64].map(|ty| arithmetic(ty, wave)));
        tables.extend([I8, F16, U32, F64].map(|ty| shuffles(ty, wave)));
        tables.extend([votes(wave), rotations(wave)]);
    }
    tables.iter().flat_map(|waves| waves.table.at_run_time()).collect()
}

/// One invocation's view: its lane, and the active lanes of its wave with their rows.
struct View<'a> {
    lane: usize,
    row: &'a [u64],
    active: Vec<(usize, &'a [u64])>,
}

/// A table whose expected values depend on the other lanes of a wave.
struct Waves {
    table: Table,
    size: usize,
}

impl Waves {
    /// The operands are followed by a boolean that says whether the row is active.
    fn new(
        name: &str,
        operands: &[&dyn ToString],
        wave: u32,
        row: impl Fn(usize) -> Vec<u64>,
    ) -> Self {
        let whole = |index| [row(index), vec![MASKS[index / WORKGROUP](index).into()]].concat();
        let rows = (0..MASKS.len() * WORKGROUP).map(whole).collect();
        let mut table = Table::new(
            &format!("{name} in waves of {wave}"),
            &[operands, &[&"bool"]].concat(),
            rows,
        );
        table.workgroup = WORKGROUP;
        table.wave = Some(wave);
        Self { table, size: wave as usize }
    }

    fn op<const N: usize>(
        &mut self,
        op: &str,
        operands: &str,
        result: impl ToString,
        expected: impl Fn(&View) -> [Expected; N],
    ) {
        let rows = self.table.rows.clone();
        let size = self.size;
        let result = result.to_string();
        let code = format!("$r = OpGroupNonUniform{op} %{result} %u32_3 {operands}");
        self.table.code(&format!("{op} {operands}"), result, &code, |index, row| {
            let local = index % WORKGROUP;
            let lane = index % WORKGROUP % size;
            let wave = rows[index - lane..][..size.min(WORKGROUP - (local - lane))].iter();
            let active =
                wave.map(Vec::as_slice).enumerate().filter(|(_, row)| row.last() == Some(&1));
            match row.last() {
                Some(1) => expected(&View { lane, row, active: active.collect() }),
                _ => [Expected::Any; N],
            }
        });
    }

    /// Adds a reduction, both scans, and clustered reductions. `fold` gets the values of the lanes
    /// that are combined.
    fn reductions(
        &mut self,
        op: &str,
        (operand, column): (&str, usize),
        ty: &str,
        fold: impl Fn(Vec<u64>) -> Expected,
    ) {
        let mut add = |operands: String, counts: &dyn Fn(usize, usize) -> bool| {
            self.op(op, &operands, ty, |view| {
                let counted = view.active.iter().filter(|(lane, _)| counts(*lane, view.lane));
                [fold(counted.map(|(_, row)| row[column]).collect())]
            });
        };
        add(format!("Reduce {operand}"), &|_, _| true);
        add(format!("InclusiveScan {operand}"), &|other, own| other <= own);
        add(format!("ExclusiveScan {operand}"), &|other, own| other < own);
        for size in [1, 2, 8] {
            add(format!("ClusteredReduce {operand} %u32_{size}"), &|other, own| {
                other / size == own / size
            });
        }
    }
}

fn pick<T: Copy>(list: &[T], seed: usize) -> T {
    list[(noise(seed) >> 12) as usize % list.len()]
}

/// `$A` has edge values. `$B` is for products and sums of floats, which are exact in any order.
fn arithmetic(ty: Scalar, wave: u32) -> Waves {
    let name = ty.to_string();
    let mut edges = edges(ty);
    edges.retain(|&bits| !float(ty, bits).is_nan());
    let mut waves = Waves::new("reductions", &[&ty, &ty], wave, |row| match ty.is_float() {
        true => {
            let factor =
                if row % 9 == 0 { pick(&[2.0, 0.5], row) } else { pick(&[1.0, -1.0], row) };
            let edge = if row < WORKGROUP {
                pick(&edges, row)
            } else {
                float_bits(ty, (noise(row) >> 56) as f64 - 99.5)
            };
            vec![edge, float_bits(ty, factor)]
        }
        false => vec![pick(&edges, row), pick(&edges, row + 1) | 1],
    });
    if ty.is_float() {
        let operations = [
            ("FAdd", ("$B", 1), 0.0, (|a, b| a + b) as fn(f64, f64) -> f64),
            ("FMul", ("$B", 1), 1.0, |a, b| a * b),
            ("FMin", ("$A", 0), f64::INFINITY, f64::min),
            ("FMax", ("$A", 0), f64::NEG_INFINITY, f64::max),
        ];
        for (op, operand, identity, combine) in operations {
            waves.reductions(op, operand, &name, |values| {
                let values = values.into_iter().map(|bits| float(ty, bits));
                let is_ordinary = values.clone().all(|value| crate::values::is_ordinary(ty, value));
                let vulkan = if is_ordinary { 0.0 } else { f64::INFINITY };
                Expected::Float { value: values.fold(identity, combine), model: Some(0.0), vulkan }
            });
        }
        return waves;
    }
    let half = 1i128 << (width(ty) - 1);
    let u = unsigned as fn(_, _) -> _;
    let s = signed as fn(_, _) -> _;
    let operations = [
        ("IAdd", u, 0, i128::wrapping_add as fn(_, _) -> _),
        ("IMul", u, 1, i128::wrapping_mul),
        ("UMin", u, 2 * half - 1, i128::min),
        ("UMax", u, 0, i128::max),
        ("SMin", s, half - 1, i128::min),
        ("SMax", s, -half, i128::max),
        ("BitwiseAnd", u, -1, |a, b| a & b),
        ("BitwiseOr", u, 0, |a, b| a | b),
        ("BitwiseXor", u, 0, |a, b| a ^ b),
    ];
    for (op, read, identity, combine) in operations {
        if ty.letter() == 'u' || !op.starts_with('U') {
            waves.reductions(
                op,
                if op == "IMul" { ("$B", 1) } else { ("$A", 0) },
                &name,
                |values| {
                    Expected::int(
                        values.into_iter().map(|bits| read(ty, bits)).fold(identity, combine),
                    )
                },
            );
        }
    }
    waves
}

/// `$B` is a lane, and `$C` a vector on which many waves agree.
fn shuffles(ty: Scalar, wave: u32) -> Waves {
    let pair = format!("v2{ty}");
    let edges = edges(ty);
    let mut waves = Waves::new("shuffles", &[&pair, &"u32", &pair], wave, |row| {
        let own = unsigned(ty, row as u64) as u64;
        let lane = (noise(row) >> 30) % u64::from(wave);
        let one = float_bits(Scalar::F16, 1.0) >> 8;
        let zero = if ty.is_float() { edges[row % 2] } else { 0 };
        vec![
            pick(&edges, row),
            own,
            lane,
            zero,
            if row % 97 == 50 { 0 } else { one << (width(ty) - 8) },
        ]
    });
    let mut from = |op: &str, operand: &str, source: &dyn Fn(&View) -> usize| {
        waves.op(op, &format!("$A {operand}"), &pair, |view| {
            let found = view.active.iter().find(|(lane, _)| *lane == source(view));
            [0, 1].map(|part| found.map_or(Expected::Any, |(_, row)| Expected::Bits(row[part])))
        });
    };
    from("BroadcastFirst", "", &|view| view.active[0].0);
    from("Shuffle", "$B", &|view| view.row[2] as usize);
    for by in [0, 3, wave as usize - 1] {
        let operand = format!("%u32_{by}");
        from("Broadcast", &operand, &|_| by);
        from("ShuffleXor", &operand, &|view| view.lane ^ by);
        from("ShuffleUp", &operand, &|view| view.lane.wrapping_sub(by));
        from("ShuffleDown", &operand, &|view| view.lane + by);
    }
    for (direction, partners) in [[1, 0, 3, 2], [2, 3, 0, 1], [3, 2, 1, 0]].iter().enumerate() {
        let operand = format!("%u32_{direction}");
        from("QuadSwap", &operand, &|view| view.lane / 4 * 4 + partners[view.lane % 4]);
        from("QuadBroadcast", &operand, &|view| view.lane / 4 * 4 + direction);
    }
    // The two zeros of a float are equal.
    waves.op("AllEqual", "$C", "bool", |view| {
        [Expected::int(view.active.iter().all(|(_, row)| row[4] == view.row[4]))]
    });
    waves
}

/// `$B` is a distance that a workgroup shares. It may be beyond the wave.
fn rotations(wave: u32) -> Waves {
    let mut waves = Waves::new("rotations", &[&"u32", &"u32"], wave, |row| {
        vec![row as u64, [0, 1, 7, 33, 69, 2][row / WORKGROUP]]
    });
    for (operand, size) in [("", wave as usize), ("%u32_1", 1), ("%u32_4", 4)] {
        waves.op("RotateKHR", &format!("$A $B {operand}"), "u32", |view| {
            let source = view.lane / size * size + (view.lane + view.row[1] as usize) % size;
            let found = view.active.iter().find(|(lane, _)| *lane == source);
            [found.map_or(Expected::Any, |(_, row)| Expected::Bits(row[0]))]
        });
    }
    waves
}

/// `$B` is a ballot that a workgroup shares, with bits beyond the wave too. `$C` is a lane.
fn votes(wave: u32) -> Waves {
    let mut waves = Waves::new("votes", &[&"bool", &"v4u32", &"u32"], wave, |row| {
        let truth = [row % 41 != 7, row % 41 == 7, noise(row) >> 40 & 1 == 1][row / WORKGROUP % 3];
        let ballot = (0..4).map(|word| noise(row / WORKGROUP * 4 + word) >> 16 & 0xffff_ffff);
        [truth.into()]
            .into_iter()
            .chain(ballot)
            .chain([(noise(row) >> 30) % u64::from(wave)])
            .collect()
    });
    let true_lanes = |view: &View| {
        Vec::from_iter(view.active.iter().filter(|(_, row)| row[0] == 1).map(|(lane, _)| *lane))
    };
    waves.op("Elect", "", "bool", |view| [Expected::int(view.lane == view.active[0].0)]);
    waves.op("All", "$A", "bool", |view| {
        [Expected::int(true_lanes(view).len() == view.active.len())]
    });
    waves.op("Any", "$A", "bool", |view| [Expected::int(!true_lanes(view).is_empty())]);
    waves.op("AllEqual", "$A", "bool", |view| {
        [Expected::int([0, view.active.len()].contains(&true_lanes(view).len()))]
    });
    waves.op("Ballot", "$A", "v4u32", |view| {
        let ballot: i128 = true_lanes(view).iter().map(|lane| 1 << lane).sum();
        [0, 32, 64, 96].map(|bit| Expected::int(ballot >> bit))
    });
    waves.reductions("LogicalAnd", ("$A", 0), "bool", |values| Expected::int(!values.contains(&0)));
    waves.reductions("LogicalOr", ("$A", 0), "bool", |values| Expected::int(values.contains(&1)));
    waves.reductions("LogicalXor", ("$A", 0), "bool", |values| {
        Expected::int(values.iter().sum::<u64>() % 2)
    });

    let set = |view: &View| {
        Vec::from_iter(
            (0..wave as usize).filter(|bit| view.row[1 + bit / 32] >> (bit % 32) & 1 == 1),
        )
    };
    let number = |number: Option<usize>| {
        [number.map_or(Expected::Any, |number| Expected::Bits(number as u64))]
    };
    waves.op("InverseBallot", "$B", "bool", |view| [Expected::int(set(view).contains(&view.lane))]);
    waves.op("BallotBitExtract", "$B $C", "bool", |view| {
        [Expected::int(set(view).contains(&(view.row[5] as usize)))]
    });
    waves.op("BallotFindLSB", "$B", "u32", |view| number(set(view).first().copied()));
    waves.op("BallotFindMSB", "$B", "u32", |view| number(set(view).last().copied()));
    for (span, reach) in [("Reduce", 64), ("InclusiveScan", 1), ("ExclusiveScan", 0)] {
        waves.op("BallotBitCount", &format!("{span} $B"), "u32", |view| {
            number(Some(set(view).iter().filter(|&&bit| bit < view.lane + reach).count()))
        });
    }
    waves
}
