//! Conversions between every two types, and packing.

use vklab_device::Scalar;

use crate::expected::Expected;
use crate::table::Table;
use crate::trial::Trial;
use crate::values::{
    FLOATS, SIGNED, UNSIGNED, drawn, edges, float, float_bits, format, is_ordinary, largest,
    least_normal, power_of_two, product, round, signed, ulp, unsigned, width,
};

pub fn trials() -> Vec<Trial> {
    let integers = UNSIGNED.into_iter().chain(SIGNED).map(from_integer);
    let tables = integers.chain(FLOATS.map(from_float)).chain([packing(), unpacking(), bitcasts()]);
    tables.flat_map(|table| table.trials()).collect()
}

/// Vulkan lets a conversion round either way. The model rounds to the nearest.
fn converted(to: Scalar, value: f64) -> Expected {
    let is_exact = round(to, value) == value;
    let fits = value.abs() <= largest(to);
    let error = if !fits {
        f64::INFINITY
    } else if is_exact {
        0.0
    } else {
        ulp(to, value).max(least_normal(to))
    };
    Expected::rounded(value, error)
}

/// Expects an integer's conversion to a float. It is worked out in integers, so that it is rounded
/// only once.
fn to_float(to: Scalar, value: i128) -> Expected {
    let step = 1 << (128 - value.abs().leading_zeros() as i32 - format(to).0 - 1).max(0);
    let steps = value.div_euclid(step);
    let rest = value.rem_euclid(step);
    let nearest = step * (steps + i128::from(2 * rest + (steps & 1) > step));
    Expected::rounded(nearest as f64, if rest == 0 { 0.0 } else { step as f64 })
}

fn from_integer(ty: Scalar) -> Table {
    let mut values = edges(ty);
    // Ties of each float, and their neighbours, which a second rounding would get wrong.
    for (top, to) in [11, 15, 24, 30, 53, 62].into_iter().flat_map(|top| FLOATS.map(|to| (top, to)))
    {
        let half = 1u64 << (top - format(to).0 - 1).max(0);
        let ties = [half - 1, half, half + 1, 3 * half - 1, 3 * half].map(|rest| (1 << top) + rest);
        values.extend(
            ties.into_iter()
                .flat_map(|tie| [tie, tie.wrapping_neg()])
                .map(|tie| unsigned(ty, tie) as u64),
        );
    }
    let mut table = Table::new("conversions", &[&ty], product(&[&values]));
    for to in UNSIGNED.into_iter().chain(SIGNED).filter(|to| to.size() != ty.size()) {
        table.op("OpSConvert $A", to, |row| [Expected::int(signed(ty, row[0]))]);
        if to.letter() == 'u' {
            table.op("OpUConvert $A", to, |row| [Expected::int(row[0])]);
        }
    }
    for to in FLOATS {
        table.op("OpConvertUToF $A", to, |row| [to_float(to, unsigned(ty, row[0]))]);
        table.op("OpConvertSToF $A", to, |row| [to_float(to, signed(ty, row[0]))]);
    }
    table
}

fn from_float(ty: Scalar) -> Table {
    let mut values = Vec::from_iter([7, 8, 15, 16, 31, 32, 63, 64].map(power_of_two));
    for to in [Scalar::F16, Scalar::F32] {
        for start in [0.0, least_normal(to), 1.0, largest(to)] {
            values.extend([0.5, 1.5].map(|steps| start + steps * ulp(to, start)));
        }
    }
    let around = |value: f64| [-1.0, 0.0, 1.0].map(|steps| value + steps * ulp(ty, value));
    let values = values.into_iter().flat_map(around).flat_map(|value| [value, -value]);
    let values = Vec::from_iter(values.map(|value| float_bits(ty, value)).chain(edges(ty)));
    let mut table = Table::new("conversions", &[&ty], product(&[&values]));
    for to in FLOATS.into_iter().filter(|&to| to != ty) {
        table.op("OpFConvert $A", to, |row| [converted(to, float(ty, row[0]))]);
    }
    for (natural, integer) in UNSIGNED.into_iter().zip(SIGNED) {
        let half = power_of_two(width(natural) as i32 - 1);
        let kinds = [
            ('U', natural, 0.0..2.0 * half),
            ('S', integer, -half..half),
            ('S', natural, 0.0..half),
        ];
        for (letter, to, range) in kinds {
            table.op(&format!("OpConvertFTo{letter} $A"), to, |row| {
                let whole = float(ty, row[0]).trunc();
                [Expected::int(whole as i128).only_if(range.contains(&whole))]
            });
        }
    }
    if ty == Scalar::F32 {
        table.op("OpQuantizeToF16 $A", ty, |row| {
            let x = float(ty, row[0]);
            let half = Scalar::F16;
            [match round(half, x) {
                nearest if x.abs() >= least_normal(half) || x.is_nan() => {
                    Expected::rounded(nearest, ulp(half, x))
                }
                // Just below the least normal half, it may round up or be flushed.
                nearest => Expected::near(0.0, 0.0).only_if(nearest.abs() < least_normal(half)),
            }]
        });
    }
    table
}

/// Each row has a packed format's name, the type of one part, its least value and its scale.
const NORMALIZED: [(&str, Scalar, f64, f64); 4] = [
    ("Unorm4x8", Scalar::U8, 0.0, 255.0),
    ("Snorm4x8", Scalar::I8, -1.0, 127.0),
    ("Unorm2x16", Scalar::U16, 0.0, 65535.0),
    ("Snorm2x16", Scalar::I16, -1.0, 32767.0),
];

fn joined(part: Scalar, parts: impl DoubleEndedIterator<Item = u64>) -> Expected {
    Expected::int(parts.rev().fold(0, |whole, next| whole << width(part) | unsigned(part, next)))
}

fn packing() -> Table {
    let f32 = Scalar::F32;
    let f16 = Scalar::F16;
    let mut values = edges(f32);
    values.retain(|&bits| !float(f32, bits).is_nan());
    values.extend((-20..20).map(|step| float_bits(f32, f64::from(step) * 0.0513)));
    let mut table = Table::new("packing", &[&"v4f32", &"v2f32"], drawn(&values, 6, 1024));
    for (name, part, least, scale) in NORMALIZED {
        let (operand, columns) = if part.size() == 1 { ("$A", 0..4) } else { ("$B", 4..6) };
        table.op(&format!("Pack{name} {operand}"), "u32", |row| {
            let scaled = row[columns.clone()]
                .iter()
                .map(|&bits| round(f32, float(f32, bits).clamp(least, 1.0) * scale));
            let has_tie = scaled.clone().any(|value| value.fract().abs() == 0.5);
            [joined(part, scaled.map(|value| value.round() as i64 as u64)).only_if(!has_tie)]
        });
    }
    let code = "$p = OpExtInst %u32 %glsl PackHalf2x16 $B\n$r = OpBitcast %v2f16 $p";
    table.code("PackHalf2x16", "v2f16", code, |_, row| {
        [4, 5].map(|index| converted(f16, float(f32, row[index])))
    });
    table
}

fn unpacking() -> Table {
    let mut rows = drawn(&edges(Scalar::U32), 1, 64);
    rows.extend((0..256).map(|byte| vec![byte * 0x0101_0101]));
    rows.extend(
        drawn(&edges(Scalar::F16), 2, 128).iter().map(|pair| vec![pair[0] << 16 | pair[1]]),
    );
    let mut table = Table::new("unpacking", &[&"u32"], rows);
    for (name, part, least, scale) in NORMALIZED {
        let count = 4 / part.size() as u32;
        table.op(&format!("Unpack{name} $A"), format!("v{count}f32"), |row| {
            let values = (0..count)
                .map(|index| (float(part, row[0] >> (index * width(part))) / scale).max(least));
            Vec::from_iter(
                values.map(|value| Expected::rounded(value, 2.5 * ulp(Scalar::F32, value))),
            )
        });
    }
    table.op("UnpackHalf2x16 $A", "v2f32", |row| {
        let halves = [0, 16].map(|bit| float(Scalar::F16, row[0] >> bit));
        halves.map(|half| {
            Expected::rounded(
                half,
                if is_ordinary(Scalar::F16, half) { 0.0 } else { f64::INFINITY },
            )
        })
    });
    table
}

fn bitcasts() -> Table {
    let rows = drawn(&edges(Scalar::U64), 1, 64).into_iter().chain(product(&[&edges(Scalar::F64)]));
    let pieces = |whole: u64, part: Scalar, count: u32| {
        (0..count).map(move |index| unsigned(part, whole >> (index * width(part))) as u64)
    };
    let shapes = [(Scalar::U64, 1), (Scalar::U32, 2), (Scalar::I16, 4), (Scalar::I8, 4)];
    let rows = rows
        .map(|row| shapes.iter().flat_map(|&(part, count)| pieces(row[0], part, count)).collect());
    let mut table = Table::new("bitcasts", &[&"u64", &"v2u32", &"v4i16", &"v4i8"], rows.collect());
    let wide = ["f64", "v2i32", "v2f32", "v4u16", "v4f16"];
    let casts = ["$A", "$B", "$C"].into_iter().flat_map(|from| wide.map(|to| (from, to)));
    for (from, to) in casts.chain(["u32", "f32", "v2i16", "v4u8"].map(|to| ("$D", to))) {
        let (part, count) = crate::assembly::flat(to);
        let part = crate::assembly::scalar(part).unwrap();
        table.op(&format!("OpBitcast {from}"), to, |row| {
            pieces(row[0], part, count as u32).map(Expected::Bits)
        });
    }
    table.op("PackDouble2x32 $B", "f64", |row| [Expected::Bits(row[0])]);
    let code = "$d = OpBitcast %f64 $A\n$r = OpExtInst %v2u32 %glsl UnpackDouble2x32 $d";
    table.code("UnpackDouble2x32", "v2u32", code, |_, row| [row[1], row[2]].map(Expected::Bits));
    table
}
