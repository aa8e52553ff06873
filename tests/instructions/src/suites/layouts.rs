//! Copying a struct from one layout to another, whole and scalar by scalar, and through each kind
//! of memory. The offsets are worked out from Vulkan's "Offset and Stride Assignment".

use vklab_device::{Number, Scalar};

use self::Rules::{Packed, Std140, Std430};
use self::Type::{Array, Matrix, Struct, Vector};
use crate::assembly::compile;
use crate::trial::{FILL, Trial};
use crate::want::Want;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rules {
    Std140,
    Std430,
    /// GLSL calls it `scalar`.
    Packed,
}

/// The rules, and whether matrices are stored by rows.
type Layout = (Rules, bool);

#[derive(Clone, Copy)]
enum Type {
    /// A scalar is a vector of one.
    Vector(Scalar, usize),
    /// Columns, then rows.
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
/// It fits the push constants of any device.
const SMALL: Type =
    Struct("Small", &[Vector(Scalar::F64, 1), INNER, Array(&Vector(Scalar::U16, 2), 2)]);

pub fn trials() -> Vec<Trial> {
    vec![
        trial(LARGE, "buffer", (Std430, false), (Std140, true)),
        trial(LARGE, "buffer", (Packed, true), (Std430, false)),
        trial(LARGE, "uniform", (Std140, false), (Packed, true)),
        trial(LARGE, "uniform", (Std140, true), (Std430, true)),
        trial(LARGE, "uniform", (Packed, false), (Std140, false)),
        trial(SMALL, "push", (Std430, true), (Packed, false)),
        trial(SMALL, "push", (Packed, false), (Std430, false)),
    ]
}

/// Where a value's scalars lie, column by column.
struct Placed {
    scalars: Vec<(usize, Scalar)>,
    size: usize,
    alignment: usize,
}

impl Type {
    fn place(self, layout @ (rules, by_rows): Layout) -> Placed {
        let parts = match self {
            Vector(scalar, count) => {
                let size = scalar.size();
                let alignment =
                    if rules == Packed { size } else { size * count.next_power_of_two() };
                let scalars = (0..count).map(|index| (index * size, scalar)).collect();
                return Placed { scalars, size: count * size, alignment };
            }
            Matrix(scalar, columns, rows) if by_rows => {
                let turned = Matrix(scalar, rows, columns).place((rules, false));
                let cell = |index| turned.scalars[index % rows * columns + index / rows];
                return Placed { scalars: (0..rows * columns).map(cell).collect(), ..turned };
            }
            Matrix(scalar, columns, rows) => vec![Vector(scalar, rows); columns],
            Array(element, length) => vec![*element; length],
            Struct(_, members) => members.into(),
        };
        let parts = Vec::from_iter(parts.iter().map(|part| part.place(layout)));
        let least = if rules == Std140 { 16 } else { 1 };
        let alignment = parts.iter().map(|part| part.alignment).fold(least, usize::max);
        let (mut scalars, mut end) = (Vec::new(), 0usize);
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
        Placed { scalars, size, alignment }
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

    /// Statements that copy each scalar, with indices that are constants or that loops count.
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

fn qualifiers((rules, by_rows): Layout) -> String {
    format!(
        "{}, {}_major",
        ["std140", "std430", "scalar"][rules as usize],
        if by_rows { "row" } else { "column" }
    )
}

fn trial(ty: Type, memory: &str, from: Layout, to: Layout) -> Trial {
    let (place, storage) =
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
        layout({place}, {}) {storage} Input {{ {} }};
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
    let (original, copy) = (ty.place(from), ty.place(to));
    let bits = |index: usize, scalar: Scalar| scalar.bits(Number::Int(index as i128 + 1));
    trial.input = vec![0xee; original.size.next_multiple_of(16)];
    for (index, &(offset, scalar)) in original.scalars.iter().enumerate() {
        trial.input[offset..][..scalar.size()]
            .copy_from_slice(&bits(index, scalar).to_le_bytes()[..scalar.size()]);
    }
    trial.expect("the length", Scalar::U32, Want::Bits(routes.len() as u64));
    let (start, stride) =
        (4usize.next_multiple_of(copy.alignment), copy.size.next_multiple_of(copy.alignment));
    for route in 0..routes.len() {
        for (index, &(offset, scalar)) in copy.scalars.iter().enumerate() {
            let want = Want::Bits(bits(index, scalar));
            trial.expect_at(
                &format!("route {route}"),
                start + route * stride + offset,
                scalar,
                want,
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
        trial.expect_at("padding", offset, Scalar::U8, Want::int(FILL));
    }
    trial
}
