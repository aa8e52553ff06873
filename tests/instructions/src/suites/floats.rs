//! Floats, component by component. The errors that are allowed are those of Vulkan's appendix
//! "Precision and Operation of SPIR-V Instructions". The model is held to one rounding.

use std::f64::consts::PI;

use vklab_device::Scalar;

use crate::expected::Expected;
use crate::table::Table;
use crate::trial::Trial;
use crate::values::{
    FLOATS, drawn, edges, float, float_bits, format, largest, least_normal, power_of_two, product,
    round, signed, ulp,
};

const UNBOUNDED: f64 = f64::INFINITY;

type Unary = fn(f64) -> f64;

pub fn trials() -> Vec<Trial> {
    let mut tables = Vec::new();
    for ty in FLOATS {
        tables.extend([unary(ty), binary(ty), ternary(ty)]);
        tables.extend([Scalar::I16, Scalar::I32, Scalar::I64].map(|power| ldexp(ty, power)));
    }
    tables.extend([Scalar::F16, Scalar::F32].map(elementary));
    tables.iter().flat_map(Table::trials).collect()
}

/// Returns an error of `count` units in the last place. Vulkan asks of doubles only the precision
/// of floats.
fn ulps(ty: Scalar, count: f64, value: f64) -> f64 {
    count * ulp(if ty == Scalar::F64 { Scalar::F32 } else { ty }, value)
}

fn sweep(ty: Scalar) -> Vec<u64> {
    let steps = (-100..100).map(|step| float_bits(ty, f64::from(step) * 0.037));
    edges(ty).into_iter().chain(steps).collect()
}

fn unary(ty: Scalar) -> Table {
    let mut table = Table::new("floats", &[&ty], product(&[&sweep(ty)]));
    let x = |row: &[u64]| float(ty, row[0]);
    let exact: [(&str, Unary); 7] = [
        ("OpFNegate", |x| -x),
        ("FAbs", f64::abs),
        ("Trunc", f64::trunc),
        ("Floor", f64::floor),
        ("Ceil", f64::ceil),
        ("RoundEven", f64::round_ties_even),
        ("Fract", |x| x - x.floor()),
    ];
    for (op, expected) in exact {
        let error = |row: &[u64]| if op == "Fract" { ulp(ty, expected(x(row))) } else { 0.0 };
        table.op(&format!("{op} $A"), ty, |row| [Expected::rounded(expected(x(row)), error(row))]);
    }
    // A half may go either way. The model sends it to the even side.
    table.op("Round $A", ty, |row| {
        [Expected::rounded(x(row).round_ties_even(), f64::from(x(row).fract().abs() == 0.5))]
    });
    table.op("FSign $A", ty, |row| {
        let sign = f64::from(x(row) > 0.0) - f64::from(x(row) < 0.0);
        [Expected::near(sign, 0.0).only_if(!x(row).is_nan())]
    });
    table.op("OpIsNan $A", "bool", |row| [Expected::int(x(row).is_nan())]);
    table.op("OpIsInf $A", "bool", |row| [Expected::int(x(row).is_infinite())]);
    table.op("Sqrt $A", ty, |row| {
        [Expected::rounded(x(row).sqrt(), ulps(ty, 5.0, x(row).sqrt())).only_if(x(row) >= 0.0)]
    });
    table.op("InverseSqrt $A", ty, |row| {
        let value = x(row).powf(-0.5);
        let model = Some(2.0 * ulp(ty, value));
        let vulkan = ulps(ty, 2.0, value);
        [Expected::Float { value, model, vulkan }.only_if(x(row) > 0.0)]
    });
    split(&mut table, ty);
    table
}

/// Adds `Modf` and `Frexp`, each with a struct and with a pointer.
fn split(table: &mut Table, ty: Scalar) {
    let modf = |row: &[u64]| {
        let x = float(ty, row[0]);
        [if x.is_infinite() { 0.0 } else { x.fract() }, x.trunc()]
            .map(|part| Expected::near(part, 0.0))
    };
    let frexp = |row: &[u64]| {
        let mut x = float(ty, row[0]);
        let mut exponent = 0;
        while x.is_normal() && !(0.5..1.0).contains(&x.abs()) || x.is_subnormal() {
            (x, exponent) =
                if x.abs() < 0.5 { (x * 2.0, exponent - 1) } else { (x / 2.0, exponent + 1) };
        }
        [x, exponent.into()].map(|part| Expected::exact(part).only_if(x.is_finite()))
    };
    table.module.globals += &format!(
        "%whole = OpVariable %Private_{ty} Private
        %exponent = OpVariable %Private_i32 Private
        %parts = OpTypeStruct %{ty} %i32\n"
    );
    let pair = format!("s2{ty}");
    let join = format!("$r = OpCompositeConstruct %{pair} $x $y");
    let join_exponent = format!("$y = OpConvertSToF %{ty} $e\n{join}");
    table.op("ModfStruct $A", &pair, modf);
    let code =
        format!("$x = OpExtInst %{ty} %glsl Modf $A %whole\n$y = OpLoad %{ty} %whole\n{join}");
    table.code("Modf", &pair, &code, |_, row| modf(row));
    let code = format!(
        "$x = OpExtInst %{ty} %glsl Frexp $A %exponent\n$e = OpLoad %i32 %exponent\n{join_exponent}"
    );
    table.code("Frexp", &pair, &code, |_, row| frexp(row));
    let code = format!(
        "$s = OpExtInst %parts %glsl FrexpStruct $A
        $x = OpCompositeExtract %{ty} $s 0
        $e = OpCompositeExtract %i32 $s 1
        {join_exponent}"
    );
    table.code("FrexpStruct", &pair, &code, |_, row| frexp(row));
}

fn binary(ty: Scalar) -> Table {
    let mut table = Table::new("floats", &[&ty, &ty], product(&[&edges(ty), &edges(ty)]));
    let mut op = |op: &str, result: &dyn ToString, expected: &dyn Fn(f64, f64) -> Expected| {
        table.op(&format!("{op} $A $B"), result.to_string(), |row| {
            [expected(float(ty, row[0]), float(ty, row[1]))]
        });
    };
    op("OpFAdd", &ty, &|a, b| Expected::exact(a + b));
    op("OpFSub", &ty, &|a, b| Expected::exact(a - b));
    op("OpFMul", &ty, &|a, b| Expected::exact(a * b));
    let is_divisor = |b: f64| (least_normal(ty)..=1.0 / least_normal(ty)).contains(&b.abs());
    op("OpFDiv", &ty, &|a, b| {
        Expected::rounded(a / b, if is_divisor(b) { ulps(ty, 2.5, a / b) } else { UNBOUNDED })
    });
    // These inherit the error of a division, so near a whole quotient they can be off by `b`.
    for (name, whole) in [("OpFMod", f64::floor as Unary), ("OpFRem", f64::trunc)] {
        op(name, &ty, &|a, b| {
            let value = a - round(ty, b * whole(round(ty, a / b)));
            let is_clear = is_divisor(b) && (a / b - (a / b).round()).abs() > ulps(ty, 4.0, a / b);
            let vulkan = if is_clear { ulps(ty, 2.0, a.abs().max(b.abs())) } else { UNBOUNDED };
            Expected::Float { value, model: Some(0.0), vulkan }.only_if(b != 0.0)
        });
    }
    op("Step", &ty, &|edge, x| Expected::exact(if x < edge { 0.0 } else { 1.0 }));
    for (name, pick) in [("Min", f64::min as fn(f64, f64) -> f64), ("Max", f64::max)] {
        op(&format!("N{name}"), &ty, &|a, b| Expected::near(pick(a, b), 0.0));
        op(&format!("F{name}"), &ty, &|a, b| {
            Expected::near(pick(a, b), 0.0).only_if(!a.is_nan() && !b.is_nan())
        });
    }
    let orders = [
        ("Equal", f64::eq as fn(&f64, &f64) -> bool),
        ("NotEqual", f64::ne),
        ("LessThan", f64::lt),
        ("LessThanEqual", f64::le),
        ("GreaterThan", f64::gt),
        ("GreaterThanEqual", f64::ge),
    ];
    for (name, holds) in orders {
        for (kind, with_nan) in [("Ord", false), ("Unord", true)] {
            op(&format!("OpF{kind}{name}"), &"bool", &|a, b| {
                Expected::int(if a.is_nan() || b.is_nan() { with_nan } else { holds(&a, &b) })
            });
        }
    }
    table
}

fn ternary(ty: Scalar) -> Table {
    let mut rows = drawn(&edges(ty), 3, 2048);
    rows.extend(drawn(&sweep(ty), 3, 512));
    // Only a fused operation keeps the product's last bit.
    let step = ulp(ty, 1.0);
    rows.push([1.0 + step, 1.0 - step, -1.0].map(|value| float_bits(ty, value)).into());
    let mut table = Table::new("floats", &[&ty, &ty, &ty], rows);
    let mut op = |op: &str, expected: &dyn Fn([f64; 3]) -> Expected| {
        table.op(&format!("{op} $A $B $C"), ty, |row| {
            [expected([0, 1, 2].map(|index| float(ty, row[index])))]
        });
    };
    let is_moderate = |values: [f64; 3]| values.iter().all(|value| value.abs() < 100.0);
    op("Fma", &|[a, b, c]| {
        let value = if ty == Scalar::F32 {
            (a as f32).mul_add(b as f32, c as f32).into()
        } else {
            a.mul_add(b, c)
        };
        let error = 2.0 * ulp(ty, (a * b).abs().max(c.abs())) + least_normal(ty);
        Expected::rounded(value, if (a * b).abs() < largest(ty) { error } else { UNBOUNDED })
    });
    let clamp = |[x, low, high]: [f64; 3]| Expected::near(x.max(low).min(high), 0.0);
    op("FClamp", &|values @ [x, low, high]| clamp(values).only_if(low <= high && !x.is_nan()));
    op("NClamp", &|values @ [_, low, high]| {
        clamp(values).only_if(low <= high || low.is_nan() || high.is_nan())
    });
    op("FMix", &|values @ [x, y, a]| {
        let error = 4.0 * ulp(ty, (x.abs() + y.abs()) * (1.0 + a.abs())) + least_normal(ty);
        Expected::near(x * (1.0 - a) + y * a, error).only_if(is_moderate(values))
    });
    op("SmoothStep", &|values @ [low, high, x]| {
        let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
        Expected::near(t * t * (3.0 - 2.0 * t), 8.0 * step)
            .only_if(high - low > 0.01 && is_moderate(values))
    });
    table
}

fn ldexp(ty: Scalar, power: Scalar) -> Table {
    let most = i64::from(format(ty).1);
    let least = i64::MIN >> (64 - 8 * power.size());
    let powers = [0, 1, -1, 7, -7, most, most + 1, 1 - most, -most - 9, least];
    let powers = powers.map(|value| crate::values::unsigned(power, value as u64) as u64);
    let mut table = Table::new("floats", &[&ty, &power], product(&[&edges(ty), &powers]));
    table.op("Ldexp $A $B", ty, |row| {
        let x = float(ty, row[0]);
        let by = signed(power, row[1]);
        let value = match by {
            ..-2000 if x.is_finite() => x * 0.0,
            ..-2000 => x,
            1.. => x * power_of_two(by as i32 - 1) * 2.0,
            _ => x * power_of_two(by as i32),
        };
        let vulkan = if by < (1 - most).into() { UNBOUNDED } else { 0.0 };
        [Expected::rounded(value, vulkan).only_if(!x.is_finite() || round(ty, value).is_finite())]
    });
    table
}

/// Tests the elementary functions, which exist for 16 and 32 bits.
fn elementary(ty: Scalar) -> Table {
    let mut rows = product(&[&edges(ty), &edges(ty)]);
    rows.extend(drawn(&sweep(ty), 2, 512));
    let mut table = Table::new("elementary functions", &[&ty, &ty], rows);
    let [wave, logarithm, angle] = if ty == Scalar::F16 {
        [power_of_two(-7), power_of_two(-7), 5.0]
    } else {
        [power_of_two(-11), power_of_two(-21), 4096.0]
    };
    let mut op = |text: &str,
                  value: &dyn Fn(f64, f64) -> Option<f64>,
                  error: &dyn Fn(f64, f64, f64) -> f64| {
        table.op(text, ty, |row| {
            let x = float(ty, row[0]);
            let y = float(ty, row[1]);
            [value(x, y).map_or(Expected::Any, |value| Expected::Float {
                value,
                model: Some(0.501 * ulp(ty, value)),
                vulkan: error(x, y, value),
            })]
        });
    };
    let within = |limit: f64, x: f64, error: f64| if x.abs() <= limit { error } else { UNBOUNDED };
    let periodic = |x, _, _| within(PI, x, wave);
    let inverse = |_, _, value: f64| ulps(ty, angle, value.abs().max(1.0));
    let exponential = |x: f64, _, value| ulps(ty, 3.0 + 2.0 * x.abs(), value);
    let logarithmic = |_, _, value| ulps(ty, 3.0, value).max(logarithm);
    // For those whose error is inherited from a formula, a bound on that formula's.
    let inherited = |x, _, value: f64| within(4.0, x, ulps(ty, 64.0, value.abs().max(1.0)));
    op("Radians $A", &|x, _| Some(x / 180.0 * PI), &|_, _, value| ulps(ty, 3.0, value));
    op("Degrees $A", &|x, _| Some(x / PI * 180.0), &|_, _, value| ulps(ty, 3.0, value));
    op("Sin $A", &|x, _| Some(x.sin()), &periodic);
    op("Cos $A", &|x, _| Some(x.cos()), &periodic);
    op("Tan $A", &|x, _| Some(x.tan()), &|x, _, _| within(1.0, x, 8.0 * wave));
    op("Asin $A", &|x, _| (x.abs() <= 1.0).then(|| x.asin()), &inverse);
    op("Acos $A", &|x, _| (x.abs() <= 1.0).then(|| x.acos()), &inverse);
    op("Atan $A", &|x, _| Some(x.atan()), &inverse);
    op("Atan2 $A $B", &|y, x| (y != 0.0 || x != 0.0).then(|| y.atan2(x)), &|y, x, value| {
        if y == 0.0 { UNBOUNDED } else { inverse(y, x, value) }
    });
    op("Sinh $A", &|x, _| Some(x.sinh()), &inherited);
    op("Cosh $A", &|x, _| Some(x.cosh()), &inherited);
    op("Tanh $A", &|x, _| Some(x.tanh()), &inherited);
    op("Asinh $A", &|x, _| Some(x.asinh()), &inherited);
    op("Acosh $A", &|x, _| (x >= 1.0).then(|| x.acosh()), &inherited);
    op("Atanh $A", &|x, _| (x.abs() < 1.0).then(|| x.atanh()), &inherited);
    op("Exp $A", &|x, _| Some(x.exp()), &exponential);
    op("Exp2 $A", &|x, _| Some(x.exp2()), &exponential);
    op("Log $A", &|x, _| (x > 0.0).then(|| x.ln()), &logarithmic);
    op("Log2 $A", &|x, _| (x > 0.0).then(|| x.log2()), &logarithmic);
    op(
        "Pow $A $B",
        &|x, y| (x > 0.0 || (x == 0.0 && y > 0.0)).then(|| x.powf(y)),
        &|x, y, value| within(4.0, y, within(8.0, x.log2(), ulps(ty, 256.0, value))),
    );
    table
}
