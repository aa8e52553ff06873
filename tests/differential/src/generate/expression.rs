//! Expressions. Each is defined whatever its operands are, unless the generator omits a guard on
//! purpose.
//!
//! Every float is a whole number of at most 1024 in size, so that products and their sums are
//! exact, fused or not. The sign of a zero never shows, because floats are only seen through
//! integers.

use super::Generator;
use super::lvalue::swizzle;
use super::types::{DataType, Kind, Type};

impl Generator {
    pub(super) fn value(&mut self, data_type: &DataType, depth: usize) -> String {
        let parts = match data_type {
            DataType::Plain(ty) => return self.expression(*ty, depth),
            DataType::Array(element, length) => vec![&**element; *length],
            DataType::Record(members) => members.iter().collect(),
        };
        match self.lvalue_of(data_type, false) {
            Some(other) if depth > 0 && self.random.one_in(3) => {
                format!("({} ? {other} : {})", self.condition(), self.value(data_type, 0))
            }
            Some(other) if self.random.one_in(2) => other,
            _ => {
                let parts = Vec::from_iter(parts.into_iter().map(|part| self.value(part, 0)));
                format!("{data_type}({})", parts.join(", "))
            }
        }
    }

    pub(super) fn expression(&mut self, ty: Type, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        match (self.random.below(12), ty.kind) {
            (0, _) => {
                let [then, otherwise] = self.operands(ty, depth);
                format!("({} ? {then} : {otherwise})", self.condition())
            }
            (1, _) => {
                let from = ty.of(self.random.pick(&self.kinds));
                convert(&self.expression(from, depth), from, ty)
            }
            (2, _) if ty.width > 1 => {
                let first = self.random.between(1, ty.width - 1);
                let [a, b] = [first, ty.width - first].map(|n| self.expression(ty.wide(n), depth));
                format!("{ty}({a}, {b})")
            }
            (3, _) if ty.width > 1 => {
                let [a, b] = self.operands(ty, depth);
                format!("mix({a}, {b}, {})", self.truth(ty.of(Kind::Bool), 0))
            }
            (2 | 3, _) => self.call_giving(ty).unwrap_or_else(|| self.leaf(ty)),
            (_, Kind::Bool) => self.truth(ty, depth),
            (_, Kind::Float(_)) => self.float(ty, depth),
            (_, Kind::Unsigned(bits) | Kind::Signed(bits)) => self.integer(ty, bits, depth),
        }
    }

    /// Returns a condition on which lanes are likely to disagree.
    pub(super) fn condition(&mut self) -> String {
        match self.random.below(8) {
            0 => self.truth(Type::BOOL, 1),
            1 | 2 => self.truth(Type::BOOL, 0),
            3 => format!("(me < {}u)", self.random.below(self.invocations + 1)),
            _ => {
                let modulus = self.random.between(2, 5);
                let test = self.random.pick(&["==", "!="]);
                format!("({} % {modulus}u {test} 0u)", self.varying())
            }
        }
    }

    fn operands<const N: usize>(&mut self, ty: Type, depth: usize) -> [String; N] {
        std::array::from_fn(|_| {
            let depth = depth.saturating_sub(self.random.below(2));
            self.expression(ty, depth)
        })
    }

    fn leaf(&mut self, ty: Type) -> String {
        if self.random.one_in(5) {
            let components = Vec::from_iter((0..ty.width).map(|_| self.literal(ty.kind)));
            return format!("{ty}({})", components.join(", "));
        }
        let variable = self.variable(false);
        let (text, from) = self.plain_part(variable);
        let text = match (from.width, ty.width) {
            (1, 1) => text,
            (1, _) => return format!("{ty}({})", convert(&text, from, ty.wide(1))),
            (_, 1) if self.random.one_in(3) => format!("{text}[{}]", self.index(from.width)),
            _ => {
                format!("{text}.{}", swizzle((0..ty.width).map(|_| self.random.below(from.width))))
            }
        };
        convert(&text, from.wide(ty.width), ty)
    }

    fn literal(&mut self, kind: Kind) -> String {
        match kind {
            Kind::Bool => self.random.one_in(2).to_string(),
            Kind::Float(_) => format!("{}.0", self.random.below(41) as i32 - 20),
            Kind::Unsigned(bits) | Kind::Signed(bits) => {
                let any = self.random.bits();
                let top = 1u64 << (bits - 1);
                let value = self.random.pick(&[any, any, any % 8, any % 8, top, top - 1, u64::MAX]);
                format!(
                    "{:#x}{}",
                    value & u64::MAX >> (64 - bits),
                    if bits == 64 { "ul" } else { "u" }
                )
            }
        }
    }

    fn truth(&mut self, ty: Type, depth: usize) -> String {
        match self.random.below(6) {
            0 | 1 if ty.width == 1 && depth > 0 => {
                let operator = self.random.pick(&["&&", "||", "&&", "||", "^^"]);
                format!("({} {operator} {})", self.condition(), self.expression(ty, depth))
            }
            2 if ty.width == 1 => {
                let vector = ty.wide(self.random.between(2, 4));
                format!("{}({})", self.random.pick(&["any", "all", "!any"]), self.truth(vector, 0))
            }
            _ => {
                let compared = ty.of(self.random.pick(&self.kinds));
                let tests = [
                    ("==", "equal"),
                    ("!=", "notEqual"),
                    ("<", "lessThan"),
                    (">", "greaterThan"),
                    ("<=", "lessThanEqual"),
                    (">=", "greaterThanEqual"),
                ];
                let tests = if compared.kind == Kind::Bool { &tests[..2] } else { &tests[1..] };
                let (operator, function) = self.random.pick(tests);
                let [a, b] = self.operands(compared, depth);
                if ty.width == 1 {
                    format!("({a} {operator} {b})")
                } else {
                    format!("{function}({a}, {b})")
                }
            }
        }
    }

    fn integer(&mut self, ty: Type, bits: u32, depth: usize) -> String {
        let [a, b] = self.operands(ty, depth);
        let signed = matches!(ty.kind, Kind::Signed(_));
        match self.random.below(16) {
            0 | 1 if self.omits_guard() => format!("({a} >> ({b} & {ty}({bits})))"),
            2 | 3 if self.omits_guard() => format!("({a} % ({b} & {ty}(63)))"),
            0 => format!("({a} << ({b} & {ty}({})))", bits - 1),
            1 => format!("({a} >> ({b} & {ty}({})))", bits - 1),
            // The least integer cannot be divided by -1, and Vulkan has no remainder of a negative.
            2 if signed => format!("({a} / (({b} & {ty}(-3)) | {ty}(1)))"),
            3 if signed => format!("(({a} & {ty}(127)) % (({b} & {ty}(15)) + {ty}(1)))"),
            2 => format!("({a} / ({b} | {ty}(1)))"),
            3 => format!("({a} % ({b} | {ty}(1)))"),
            4 => format!("{}({a}, {b})", self.random.pick(&["min", "max"])),
            5 => format!("({}{a})", self.random.pick(&["~", "-"])),
            // glslang folds these wrongly for a 64-bit constant, so the argument is never constant.
            6 if signed => format!("{}({a} ^ {ty}(me))", self.random.pick(&["abs", "sign"])),
            7 if bits == 32 => {
                let function =
                    self.random.pick(&["bitCount", "findLSB", "findMSB", "bitfieldReverse"]);
                format!("{ty}({function}({a}))")
            }
            _ => format!("({a} {} {b})", self.random.pick(&["+", "+", "-", "*", "^", "&", "|"])),
        }
    }

    fn float(&mut self, ty: Type, depth: usize) -> String {
        let [a, b] = self.operands(ty, depth);
        let bounded = |sum: String| format!("clamp({sum}, {ty}(-1024), {ty}(1024))");
        match self.random.below(8) {
            0 => bounded(format!("{a} * {b} + {}", self.leaf(ty))),
            1 => bounded(format!("fma({a}, {b}, {})", self.leaf(ty))),
            2 => bounded(format!("{ty}(dot({a}, {b}))")),
            3 => format!("{}({a}, {b})", self.random.pick(&["min", "max", "step"])),
            4 => format!("({}({a}))", self.random.pick(&["abs", "sign", "-"])),
            _ => {
                // For a double, lavapipe (22.3 and 26.2) gives roundEven(1.5) as 1.
                let ways = if ty.kind == Kind::Float(64) { 3 } else { 4 };
                let round = self.random.pick(&["floor", "ceil", "trunc", "roundEven"][..ways]);
                format!("{round}(({a} {} {b}) * {ty}(0.375))", self.random.pick(&["+", "-"]))
            }
        }
    }
}

/// Converts between types with the same number of components. As much as possible of the value is
/// kept.
pub fn convert(text: &str, from: Type, to: Type) -> String {
    let int = to.of(Kind::INT);
    match (from.kind, to.kind) {
        _ if from == to => text.into(),
        (Kind::Unsigned(_) | Kind::Signed(_), Kind::Bool) => format!("{to}({text} & {from}(4))"),
        (Kind::Unsigned(bits), Kind::Float(_)) if bits > 8 => {
            format!("{to}({text} >> {})", bits - 10)
        }
        (Kind::Signed(bits), Kind::Float(_)) if bits > 8 => {
            format!("{to}({text} >> {})", bits - 11)
        }
        (Kind::Float(_), Kind::Unsigned(8) | Kind::Signed(8)) => format!("{to}({int}({text}))"),
        (Kind::Float(_), Kind::Unsigned(_)) => format!("{to}({text} + {from}(1024.5))"),
        _ => format!("{to}({text})"),
    }
}
