//! Integers and booleans, worked out in 128 bits.

use vklab_device::Scalar;

use crate::expected::Expected;
use crate::table::Table;
use crate::trial::Trial;
use crate::values::{SIGNED, UNSIGNED, drawn, edges, product, signed, unsigned, width};

type Read = fn(Scalar, u64) -> i128;
type Binary = fn(i128, i128) -> Option<i128>;

pub fn trials() -> Vec<Trial> {
    let mut tables = vec![logical()];
    for ty in UNSIGNED.into_iter().chain(SIGNED) {
        tables.extend([binary(ty), clamps(ty)]);
    }
    for ty in UNSIGNED {
        tables.extend([shifts(ty), dot(ty, 4)]);
    }
    tables.extend([dot(Scalar::U16, 2), dot(Scalar::U32, 3), packed_dot()]);
    // Vulkan has bit fields for 32 bits only, but their offset and count may have any width.
    tables.extend(
        [(Scalar::U32, Scalar::U32), (Scalar::I32, Scalar::I8), (Scalar::U32, Scalar::U64)]
            .map(bit_fields),
    );
    tables.iter().flat_map(Table::trials).collect()
}

fn defined(value: Option<i128>) -> [Expected; 1] {
    [value.map_or(Expected::Any, Expected::int)]
}

/// The instruction decides how bits are read, whatever the type's sign.
fn binary(ty: Scalar) -> Table {
    let mut table = Table::new("integers", &[&ty, &ty], product(&[&edges(ty), &edges(ty)]));
    let u: Read = unsigned;
    let s: Read = signed;
    let bits = width(ty);
    let operations: [(&str, Read, Binary); 15] = [
        ("OpIAdd", u, |a, b| Some(a + b)),
        ("OpISub", u, |a, b| Some(a - b)),
        ("OpIMul", s, |a, b| Some(a * b)),
        ("OpUDiv", u, i128::checked_div),
        ("OpUMod", u, i128::checked_rem),
        ("OpSDiv", s, i128::checked_div),
        ("OpSRem", s, i128::checked_rem),
        ("OpSMod", s, |a, b| Some((a.checked_rem(b)? + b) % b)),
        ("OpBitwiseAnd", u, |a, b| Some(a & b)),
        ("OpBitwiseOr", u, |a, b| Some(a | b)),
        ("OpBitwiseXor", u, |a, b| Some(a ^ b)),
        ("UMin", u, |a, b| Some(a.min(b))),
        ("UMax", u, |a, b| Some(a.max(b))),
        ("SMin", s, |a, b| Some(a.min(b))),
        ("SMax", s, |a, b| Some(a.max(b))),
    ];
    let allowed = |op: &str| ty.letter() == 'u' || !op.starts_with("OpU");
    for (op, read, expected) in operations.into_iter().filter(|entry| allowed(entry.0)) {
        let divides = matches!(op, "OpSDiv" | "OpSRem" | "OpSMod");
        table.op(&format!("{op} $A $B"), ty, |row| {
            let a = read(ty, row[0]);
            let b = read(ty, row[1]);
            defined(expected(a, b).filter(|_| !divides || (a, b) != (-1 << (bits - 1), -1)))
        });
    }
    for (letter, read) in [('U', u), ('S', s)] {
        let orders = [
            ("LessThan", -1..=-1),
            ("LessThanEqual", -1..=0),
            ("GreaterThan", 1..=1),
            ("GreaterThanEqual", 0..=1),
        ];
        for (name, signs) in orders {
            table.op(&format!("Op{letter}{name} $A $B"), "bool", |row| {
                [Expected::int(signs.contains(&(read(ty, row[0]) - read(ty, row[1])).signum()))]
            });
        }
    }
    table.op("OpIEqual $A $B", "bool", |row| [Expected::int(row[0] == row[1])]);
    table.op("OpINotEqual $A $B", "bool", |row| [Expected::int(row[0] != row[1])]);
    table.op("OpNot $A", ty, |row| [Expected::int(!row[0])]);
    table.op("OpSNegate $A", ty, |row| [Expected::int(-s(ty, row[0]))]);
    table.op("SAbs $A", ty, |row| [Expected::int(s(ty, row[0]).abs())]);
    table.op("SSign $A", ty, |row| [Expected::int(s(ty, row[0]).signum())]);

    let pair = format!("s2{ty}");
    let halves = |whole: i128| [whole, whole >> bits].map(Expected::int);
    table.op("OpSMulExtended $A $B", &pair, |row| halves(s(ty, row[0]) * s(ty, row[1])));
    if ty.letter() == 'u' {
        table.op("OpIAddCarry $A $B", &pair, |row| halves(u(ty, row[0]) + u(ty, row[1])));
        table.op("OpUMulExtended $A $B", &pair, |row| {
            halves(u(ty, row[0]).wrapping_mul(u(ty, row[1])))
        });
        table.op("OpISubBorrow $A $B", &pair, |row| {
            [Expected::int(u(ty, row[0]) - u(ty, row[1])), Expected::int(row[0] < row[1])]
        });
    }
    if bits == 32 {
        let ones = |bits: u64| (0..32).filter(move |bit| bits >> bit & 1 == 1);
        let found = |bit: Option<i32>| [Expected::int(bit.unwrap_or(-1))];
        table.op("FindILsb $A", ty, |row| found(ones(row[0]).min()));
        table.op("FindUMsb $A", ty, |row| found(ones(row[0]).max()));
        table.op("FindSMsb $A", ty, |row| {
            found(ones(if s(ty, row[0]) < 0 { !row[0] } else { row[0] }).max())
        });
        table.op("OpBitReverse $A", ty, |row| {
            [Expected::Bits(ones(row[0]).map(|bit| 1 << (31 - bit)).sum())]
        });
        for result in [ty, Scalar::U8, Scalar::I64] {
            table.op("OpBitCount $A", result, |row| [Expected::Bits(ones(row[0]).count() as u64)]);
        }
    }
    table
}

fn clamps(ty: Scalar) -> Table {
    let mut table = Table::new("clamps", &[&ty, &ty, &ty], drawn(&edges(ty), 3, 512));
    for (op, read) in [("UClamp", unsigned as Read), ("SClamp", signed)] {
        table.op(&format!("{op} $A $B $C"), ty, |row| {
            let [value, low, high] = [0, 1, 2].map(|index| read(ty, row[index]));
            defined((low <= high).then(|| value.clamp(low, high)))
        });
    }
    table
}

fn shifts(ty: Scalar) -> Table {
    let counts = Vec::from_iter(0..width(ty).into());
    let rows =
        product(&[&edges(ty), &counts]).into_iter().map(|row| vec![row[0], row[1], row[1], row[1]]);
    let mut table = Table::new("shifts", &[&ty, &"i8", &"u32", &"u64"], rows.collect());
    for count in ["$B", "$C", "$D"] {
        let text = |op| format!("OpShift{op} $A {count}");
        table.op(&text("LeftLogical"), ty, |row| [Expected::int(row[0] << row[1])]);
        table.op(&text("RightLogical"), ty, |row| [Expected::int(row[0] >> row[1])]);
        table.op(&text("RightArithmetic"), ty, |row| [Expected::int(signed(ty, row[0]) >> row[1])]);
    }
    table
}

fn bit_fields((ty, index): (Scalar, Scalar)) -> Table {
    let places = [0, 1, 5, 16, 27, 31, 32];
    let mut rows = product(&[&edges(ty), &[0, 0xffff_ffff, 0x1234_5679], &places, &places]);
    rows.retain(|row| row[2] + row[3] <= 32);
    let mut table = Table::new("bit fields", &[&ty, &ty, &index, &index], rows);
    let field = |row: &[u64]| (row[0] >> row[2]) % (1 << row[3]);
    table.op("OpBitFieldUExtract $A $C $D", ty, |row| [Expected::int(field(row))]);
    table.op("OpBitFieldSExtract $A $C $D", ty, |row| {
        let sign = (2 * field(row)) >> row[3];
        [Expected::int(field(row).wrapping_sub(sign << row[3]))]
    });
    table.op("OpBitFieldInsert $A $B $C $D", ty, |row| {
        [Expected::int(row[0] - (field(row) << row[2]) + ((row[1] % (1 << row[3])) << row[2]))]
    });
    table
}

fn logical() -> Table {
    let mut table = Table::new("logic", &[&"bool", &"bool", &"v3bool"], product(&[&[0, 1][..]; 5]));
    let truths = [("And", 0b1000), ("Or", 0b1110), ("Equal", 0b1001), ("NotEqual", 0b0110)];
    for (op, truth) in truths {
        let text = format!("OpLogical{op} $A $B");
        table.op(&text, "bool", |row| [Expected::Bits(truth >> (2 * row[0] + row[1]) & 1)]);
    }
    table.op("OpLogicalNot $C", "v3bool", |row| {
        [2, 3, 4].map(|index| Expected::int(1 - row[index]))
    });
    table.op("OpAny $C", "bool", |row| [Expected::int(row[2..].contains(&1))]);
    table.op("OpAll $C", "bool", |row| [Expected::int(!row[2..].contains(&0))]);
    table
}

/// `factors` gives the components of both vectors. `$C` is the accumulator, and last in a row.
fn add_dots(
    table: &mut Table,
    part: Scalar,
    result: Scalar,
    format: &str,
    factors: impl Fn(&[u64]) -> Vec<u64>,
) {
    let half = 1i128 << (width(result) - 1);
    let kinds: [(_, Read, Read, _); 3] = [
        ("U", unsigned, unsigned, 0..=2 * half - 1),
        ("S", signed, signed, -half..=half - 1),
        ("SU", signed, unsigned, -half..=half - 1),
    ];
    for (letters, left, right, range) in kinds {
        let terms = |row: &[u64]| {
            let factors = factors(row);
            let (a, b) = factors.split_at(factors.len() / 2);
            Vec::from_iter(
                a.iter().zip(b).map(|(&a, &b)| left(part, a).wrapping_mul(right(part, b))),
            )
        };
        table.op(&format!("Op{letters}DotKHR $A $B {format}"), result, |row| {
            [Expected::int(terms(row).into_iter().fold(0, i128::wrapping_add))]
        });
        // Only the last addition saturates. If an earlier step can overflow, the result is
        // undefined.
        table.op(&format!("Op{letters}DotAccSatKHR $A $B $C {format}"), result, |row| {
            let sum = |sign| {
                terms(row)
                    .into_iter()
                    .filter(|term| term.signum() == sign)
                    .fold(0, i128::saturating_add)
            };
            let fits = range.contains(&sum(1)) && range.contains(&sum(-1));
            let start = left(result, row[row.len() - 1]);
            defined(fits.then(|| (sum(1) + sum(-1) + start).clamp(*range.start(), *range.end())))
        });
    }
}

fn dot(part: Scalar, count: usize) -> Table {
    let result = if part.size() < 4 { Scalar::U32 } else { Scalar::U64 };
    let mut rows = drawn(&edges(part), 2 * count, 512);
    rows.extend(drawn(&edges(part)[..10], 2 * count, 256));
    rows.extend(drawn(&[0, 1, 3], 2 * count, 64));
    rows.iter_mut().zip(edges(result).into_iter().cycle()).for_each(|(row, start)| row.push(start));
    let vector = format!("v{count}{part}");
    let mut table = Table::new("dot products", &[&vector, &vector, &result], rows);
    add_dots(&mut table, part, result, "", |row| row[..2 * count].to_vec());
    table
}

fn packed_dot() -> Table {
    let mut table = Table::new(
        "packed dot products",
        &[&"u32", &"u32", &"u32"],
        drawn(&edges(Scalar::U32), 3, 1024),
    );
    let bytes = |row: &[u64]| Vec::from_iter((0..8).map(|byte| row[byte / 4] >> (byte % 4 * 8)));
    add_dots(&mut table, Scalar::U8, Scalar::U32, "PackedVectorFormat4x8BitKHR", bytes);
    table
}
