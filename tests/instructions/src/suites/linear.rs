//! Vectors and matrices of floats. A matrix is a list of columns.

use vklab_device::Scalar;

use crate::expected::Expected;
use crate::table::Table;
use crate::trial::Trial;
use crate::values::{FLOATS, drawn, float, float_bits, ulp};

/// A result's components from those of up to three operands.
type Formula<'a> = &'a dyn Fn(&[f64], &[f64], &[f64]) -> Vec<f64>;

pub fn trials() -> Vec<Trial> {
    let mut tables = Vec::new();
    for (ty, shape) in FLOATS.into_iter().zip([[2, 3, 4], [4, 2, 3], [3, 4, 2]]) {
        tables.push(products(ty, shape));
        tables.extend([1, 2, 3, 4].map(|count| geometry(ty, count)));
        tables.extend([2, 3, 4].map(|edge| square(ty, edge)));
    }
    tables.iter().flat_map(Table::trials).collect()
}

/// Returns rows of multiples of 0.5, so that every sum of products is exact in any order.
fn rows(ty: Scalar, columns: usize, more: &[f64]) -> Vec<Vec<u64>> {
    let halves = (-4..=4).map(|halves| f64::from(halves) / 2.0);
    let bits =
        Vec::from_iter(halves.chain(more.iter().copied()).map(|value| float_bits(ty, value)));
    [drawn(&bits[..9], columns, 192), drawn(&bits, columns, 64)].concat()
}

fn floats(ty: Scalar, row: &[u64]) -> Vec<f64> {
    row.iter().map(|&bits| float(ty, bits)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn multiply(left: &[f64], right: &[f64], inner: usize) -> Vec<Expected> {
    let height = left.len() / inner;
    let mut cells = Vec::new();
    for column in right.chunks(inner) {
        for row in 0..height {
            let terms = (0..inner).map(|index| left[index * height + row] * column[index]);
            cells.push(Expected::near(terms.sum(), 0.0));
        }
    }
    cells
}

fn products(ty: Scalar, [height, inner, breadth]: [usize; 3]) -> Table {
    let tall = format!("v{height}{ty}");
    let short = format!("v{inner}{ty}");
    let left = format!("m{inner}{tall}");
    let right = format!("m{breadth}{short}");
    let sizes = [height * inner, inner * breadth, height, inner, 1];
    let rows = rows(ty, sizes.iter().sum(), &[-0.0, f64::INFINITY, f64::NAN]);
    let mut table = Table::new("products", &[&left, &right, &tall, &short, &ty], rows);
    let at =
        |row: &[u64], index: usize| floats(ty, &row[sizes[..index].iter().sum()..][..sizes[index]]);
    table.op("OpMatrixTimesMatrix $A $B", format!("m{breadth}{tall}"), |row| {
        multiply(&at(row, 0), &at(row, 1), inner)
    });
    table.op("OpMatrixTimesVector $A $D", &tall, |row| multiply(&at(row, 0), &at(row, 3), inner));
    table.op("OpVectorTimesMatrix $C $A", &short, |row| multiply(&at(row, 2), &at(row, 0), height));
    table.op("OpOuterProduct $C $D", &left, |row| multiply(&at(row, 2), &at(row, 3), 1));
    table.op("OpMatrixTimesScalar $A $E", &left, |row| multiply(&at(row, 0), &at(row, 4), 1));
    table.op("OpVectorTimesScalar $C $E", &tall, |row| multiply(&at(row, 2), &at(row, 4), 1));
    table.op("OpTranspose $A", format!("m{height}{short}"), |row| {
        Vec::from_iter(
            (0..sizes[0]).map(|index| Expected::Bits(row[index % inner * height + index / inner])),
        )
    });
    table
}

fn geometry(ty: Scalar, count: usize) -> Table {
    let vector = if count == 1 { ty.to_string() } else { format!("v{count}{ty}") };
    let mut table =
        Table::new("geometry", &[&vector, &vector, &vector, &ty], rows(ty, 3 * count + 1, &[-0.0]));
    let mut op = |text: &str, result: &str, expected: Formula| {
        table.op(text, result, |row| {
            let values = floats(ty, row);
            let wanted =
                expected(&values[..count], &values[count..2 * count], &values[2 * count..]);
            let scale = if text.starts_with("Refract") { 32.0 } else { 0.0 };
            let near = |value: f64| {
                Expected::near(value, 4.0 * ulp(ty, value.abs().max(scale)))
                    .only_if(!value.is_nan())
            };
            Vec::from_iter(wanted.into_iter().map(near))
        });
    };
    let blend = |a: &[f64], x: f64, b: &[f64], y: f64| {
        Vec::from_iter(a.iter().zip(b).map(|(a, b)| a * x + b * y))
    };
    let scalar = ty.to_string();
    let length = |a: &[f64]| dot(a, a).sqrt();
    op("Length $A", &scalar, &|a, _, _| vec![length(a)]);
    op("Distance $A $B", &scalar, &|a, b, _| vec![length(&blend(a, 1.0, b, -1.0))]);
    op("Normalize $A", &vector, &|a, _, _| a.iter().map(|part| part / length(a)).collect());
    op("FaceForward $A $B $C", &vector, &|a, b, c| {
        blend(a, if dot(b, c) < 0.0 { 1.0 } else { -1.0 }, a, 0.0)
    });
    op("Reflect $A $B", &vector, &|a, b, _| blend(a, 1.0, b, -2.0 * dot(a, b)));
    op("Refract $A $B $D", &vector, &|a, b, rest| {
        let eta = rest[count];
        let cosine = dot(a, b);
        match 1.0 - eta * eta * (1.0 - cosine * cosine) {
            ..0.0 => vec![0.0; count],
            k => blend(a, eta, b, -(eta * cosine + k.sqrt())),
        }
    });
    if count > 1 {
        op("OpDot $A $B", &scalar, &|a, b, _| vec![dot(a, b)]);
    }
    if count == 3 {
        op("Cross $A $B", &vector, &|a, b, _| {
            vec![a[1] * b[2] - b[1] * a[2], a[2] * b[0] - b[2] * a[0], a[0] * b[1] - b[0] * a[1]]
        });
    }
    table
}

/// Computes a determinant by Leibniz's formula, over every permutation.
fn determinant(matrix: &[f64], edge: usize) -> f64 {
    let term = |code: usize| {
        let rows = Vec::from_iter((0..edge).map(|column| code / edge.pow(column as u32) % edge));
        let pairs = (0..edge).flat_map(|late| (0..late).map(move |early| (early, late)));
        let sign: i32 = pairs.map(|(early, late)| rows[late].cmp(&rows[early]) as i32).product();
        (0..edge).fold(sign.into(), |term: f64, column| term * matrix[column * edge + rows[column]])
    };
    (0..edge.pow(edge as u32)).map(term).sum()
}

fn square(ty: Scalar, edge: usize) -> Table {
    let matrix = format!("m{edge}v{edge}{ty}");
    let mut table = Table::new("squares", &[&matrix], rows(ty, edge * edge, &[]));
    table
        .op("Determinant $A", ty, |row| [Expected::near(determinant(&floats(ty, row), edge), 0.0)]);
    // The inverse is worked out by Cramer's rule.
    table.op("MatrixInverse $A", &matrix, |row| {
        let matrix = floats(ty, row);
        let whole = determinant(&floats(ty, row), edge);
        let cell = |index: usize| {
            let mut replaced = matrix.clone();
            (0..edge).for_each(|row| {
                replaced[index % edge * edge + row] = f64::from(row == index / edge)
            });
            let value = determinant(&replaced, edge) / whole;
            Expected::near(value, 4.0 * ulp(ty, value)).only_if(whole != 0.0)
        };
        Vec::from_iter((0..edge * edge).map(cell))
    });
    table
}
