//! Copying a struct from one layout to another, whole and scalar by scalar, and through each kind
//! of memory. The offsets are worked out from Vulkan's "Offset and Stride Assignment".

use vklab_device::{Number, Scalar};

use self::Rules::{Packed, Std140, Std430};
use self::Type::{Array, Matrix, Struct, Vector};
use crate::assembly::compile;
use crate::expected::Expected;
use crate::trial::{FILL, Trial};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rules {
    Std140,
    Std430,
    /// GLSL calls it `scalar`.
    Packed,
}

#[derive(Clone, Copy, Debug)]
struct Layout {
    rules: Rules,
    /// Matrices are stored row by row.
    by_rows: bool,
}

fn by_rows(rules: Rules) -> Layout {
    Layout { rules, by_rows: true }
}

fn by_columns(rules: Rules) -> Layout {
    Layout { rules, by_rows: false }
}

#[derive(Clone, Copy)]
enum Type {
    /// A scalar is a vector of one.
    Vector(Scalar, usize),
    /// A matrix has its number of columns first, and then that of rows.
    Matrix(Scalar, usize, usize),
    Array(&'static Type, usize),
    Struct(&'static str, &'static [Type]),
}

const INNER: Type =
    Struct("Inner", &[Vector(Scalar::U8, 3), Matrix(Scalar::F32, 2, 3), Vector(Scalar::I16, 1)]);
const LARGE: Type = Struct(
    "Large",
    &[
        Vector(Scalar::I8, 1),
        Vector(Scalar::F32, 3),
        Vector(Scalar::U32, 1),
        Array(&INNER, 2),
        Array(&Array(&Vector(Scalar::F16, 1), 2), 2),
        Array(&Matrix(Scalar::F64, 3, 2), 2),
        Vector(Scalar::U64, 3),
        Matrix(Scalar::F16, 2, 4),
    ],
);
/// This struct fits the push constants of any device.
const SMALL: Type =
    Struct("Small", &[Vector(Scalar::F64, 1), INNER, Array(&Vector(Scalar::U16, 2), 2)]);

pub fn trials() -> Vec<Trial> {
    vec![
        trial(LARGE, "buffer", by_columns(Std430), by_rows(Std140)),
        trial(LARGE, "buffer", by_rows(Packed), by_columns(Std430)),
        trial(LARGE, "uniform", by_columns(Std140), by_rows(Packed)),
        trial(LARGE, "uniform", by_rows(Std140), by_rows(Std430)),
        trial(LARGE, "uniform", by_columns(Packed), by_columns(Std140)),
        trial(SMALL, "push", by_rows(Std430), by_columns(Packed)),
        trial(SMALL, "push", by_columns(Packed), by_columns(Std430)),
    ]
}

/// Where a value's scalars lie, column by column.
struct LaidOut {
    scalars: Vec<(usize, Scalar)>,
    size: usize,
    alignment: usize,
}

impl Type {
    fn lay_out(self, layout @ Layout { rules, by_rows }: Layout) -> LaidOut {
        let parts = match self {
            Vector(scalar, count) => {
                let size = scalar.size();
                let alignment =
                    if rules == Packed { size } else { size * count.next_power_of_two() };
                let scalars = (0..count).map(|index| (index * size, scalar)).collect();
                return LaidOut { scalars, size: count * size, alignment };
            }
            Matrix(scalar, columns, rows) if by_rows => {
                let turned = Matrix(scalar, rows, columns).lay_out(by_columns(rules));
                let cell = |index| turned.scalars[index % rows * columns + index / rows];
                return LaidOut { scalars: (0..rows * columns).map(cell).collect(), ..turned };
            }
            Matrix(scalar, columns, rows) => vec![Vector(scalar, rows); columns],
            Array(element, length) => vec![*element; length],
            Struct(_, members) => members.into(),
        };
        let parts = Vec::from_iter(parts.iter().map(|part| part.lay_out(layout)));
        let least = if rules == Std140 { 16 } else { 1 };
        let alignment = parts.iter().map(|part| part.alignment).fold(least, usize::max);
        let mut scalars = Vec::new();
        let mut end = 0usize;
        for part in parts {
            let start = end.next_multiple_of(if let Struct(..) = self {
                part.alignment
            } else {
                alignment
            });
            scalars.extend(part.scalars.iter().map(|&(offset, scalar)| (start + offset, scalar)));
            end = start + part.size;
        }
        // In the scalar layout, the next member may use the room after the last scalar.
        let size = if rules == Packed { end } else { end.next_multiple_of(alignment) };
        LaidOut { scalars, size, alignment }
    }

    fn declare(self, name: &str) -> String {
        match self {
            Vector(scalar, 1) => {
                let kind = match scalar.letter() {
                    'u' => "uint",
                    'i' => "int",
                    _ => "float",
                };
                format!("{kind}{}_t {name};", 8 * scalar.size())
            }
            Vector(scalar, count) => format!("{scalar}vec{count} {name};"),
            Matrix(scalar, columns, rows) => format!("{scalar}mat{columns}x{rows} {name};"),
            Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Struct(ty, _) => format!("{ty} {name};"),
        }
    }

    fn define(self) -> String {
        let Struct(name, members) = self else { unreachable!() };
        let members =
            members.iter().enumerate().map(|(index, ty)| ty.declare(&format!("m{index}")));
        format!("struct {name} {{ {} }};\n", members.collect::<String>())
    }

    /// Returns statements that copy each scalar, with indices that are constants or that loops
    /// count.
    fn copy(self, to: &str, from: &str, loops: bool) -> String {
        let next = |part: Type, step: &str| {
            part.copy(&format!("{to}{step}"), &format!("{from}{step}"), loops)
        };
        let (part, count) = match self {
            Vector(_, 1) => return format!("{to} = {from};\n"),
            Vector(scalar, count) => (Vector(scalar, 1), count),
            Matrix(scalar, columns, rows) => (Vector(scalar, rows), columns),
            Array(element, length) => (*element, length),
            Struct(_, members) => {
                return members
                    .iter()
                    .enumerate()
                    .map(|(index, &ty)| next(ty, &format!(".m{index}")))
                    .collect();
            }
        };
        if !loops {
            return (0..count).map(|index| next(part, &format!("[{index}]"))).collect();
        }
        let index = format!("i{}", to.len());
        format!(
            "for (int {index} = 0; {index} < {count}; {index}++) {{ {} }}\n",
            next(part, &format!("[{index}]"))
        )
    }
}

fn qualifiers(Layout { rules, by_rows }: Layout) -> String {
    format!(
        "{}, {}_major",
        ["std140", "std430", "scalar"][rules as usize],
        if by_rows { "row" } else { "column" }
    )
}

fn trial(ty: Type, memory: &str, from: Layout, to: Layout) -> Trial {
    let (qualifier, storage) =
        if memory == "push" { ("push_constant", "uniform") } else { ("binding = 0", memory) };
    let routes = [
        "copies[0] = original;".to_owned(),
        ty.copy("copies[1]", "original", false),
        ty.copy("copies[2]", "original", true),
        format!(
            "in_shared = original; {} {} copies[3] = in_function;",
            ty.copy("in_private", "in_shared", true),
            ty.copy("in_function", "in_private", true)
        ),
    ];
    let source = format!(
        "layout(local_size_x = 1) in;
        {}{}
        layout({qualifier}, {}) {storage} Input {{ {} }};
        layout(binding = 1, {}) buffer Output {{ uint count; {} }};
        shared {}
        {}
        void main() {{ {} count = copies.length(); {} }}",
        INNER.define(),
        ty.define(),
        qualifiers(from),
        ty.declare("original"),
        qualifiers(to),
        ty.declare("copies[]"),
        ty.declare("in_shared"),
        ty.declare("in_private"),
        ty.declare("in_function"),
        routes.concat(),
    );
    let mut trial = Trial::new(format!("{memory} {from:?} to {to:?}"), compile(&source));
    let original = ty.lay_out(from);
    let copy = ty.lay_out(to);
    let bits = |index: usize, scalar: Scalar| scalar.bits(Number::Int(index as i128 + 1));
    trial.input = vec![0xee; original.size.next_multiple_of(16)];
    for (index, &(offset, scalar)) in original.scalars.iter().enumerate() {
        trial.input[offset..][..scalar.size()]
            .copy_from_slice(&bits(index, scalar).to_le_bytes()[..scalar.size()]);
    }
    trial.expect("the length", Scalar::U32, Expected::Bits(routes.len() as u64));
    let start = 4usize.next_multiple_of(copy.alignment);
    let stride = copy.size.next_multiple_of(copy.alignment);
    for route in 0..routes.len() {
        for (index, &(offset, scalar)) in copy.scalars.iter().enumerate() {
            let expected = Expected::Bits(bits(index, scalar));
            trial.expect_at(
                &format!("route {route}"),
                start + route * stride + offset,
                scalar,
                expected,
            );
        }
    }
    // The buffer ends just short of one more element.
    let mut is_padding = vec![true; start + (routes.len() + 1) * stride - 4];
    trial
        .checks
        .iter()
        .for_each(|check| is_padding[check.offset..][..check.scalar.size()].fill(false));
    for offset in (0..is_padding.len()).filter(|&offset| is_padding[offset]) {
        trial.expect_at("padding", offset, Scalar::U8, Expected::int(FILL));
    }
    trial
}
