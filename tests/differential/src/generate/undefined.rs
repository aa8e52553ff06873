//! Values that are undefined in some lanes, and the guards that keep them from the output.

use super::Generator;
use super::types::{Kind, Type};

/// One guard in so many is wrong.
const WRONG_GUARDS: usize = 8;
/// In a program that may omit guards, one ordinary operation or declaration in so many has none.
const OMITTED_GUARDS: usize = 6;

/// A `uint` variable, and a `bool` variable that says where it is defined.
struct PartlyDefined {
    value: String,
    is_defined: String,
}

impl Generator {
    /// Decides whether to leave out the guard that keeps an ordinary value defined.
    pub(super) fn omits_guard(&mut self) -> bool {
        let omits_guard = self.may_omit_guards && self.random.one_in(OMITTED_GUARDS);
        self.may_show |= omits_guard;
        omits_guard
    }

    /// Writes a value that is undefined in some lanes, lets it flow on, and uses it under a guard.
    pub(super) fn guarded_undefined(&mut self) {
        let partly_defined = self.partly_defined();
        self.flow_and_use(partly_defined);
    }

    /// Does the same with a shuffle from lanes that may be inactive or absent. Every invocation
    /// must run this, in a workgroup of one row, so that lanes pair up alike in waves of any size.
    pub(super) fn guarded_shuffle(&mut self) {
        let [value, is_defined, takes_part] = ['u', 'd', 'p'].map(|letter| self.name(letter));
        let condition = self.condition();
        let source = self.varying();
        self.line(format!("bool {takes_part} = {condition}; uint {value} = 0u;"));
        self.line(format!("if ({takes_part}) {value} = subgroupShuffleXor({source}, 1u);"));
        self.line(format!("bool {is_defined} = subgroupShuffleXor(uint({takes_part}), 1u) == 1u;"));
        self.line(format!("{is_defined} = (me ^ 1u) < {}u && {is_defined};", self.invocations));
        self.flow_and_use(PartlyDefined { value, is_defined });
    }

    fn partly_defined(&mut self) -> PartlyDefined {
        let [a, b, value, is_defined] = ['a', 'b', 'u', 'd'].map(|letter| self.name(letter));
        let any = self.expression(Type::UINT.of(Kind::INT), 1);
        let small = self.varying();
        let spread = self.random.pick(&[3, 7, 63]);
        self.line(format!("int {a} = {any}, {b} = int({small} & {spread}u) - {};", spread / 3));
        let (condition, expression) = match self.random.below(9) {
            0 => (format!("{b} != 0"), format!("uint({a}) / uint({b})")),
            1 => (format!("{b} != 0"), format!("({a} >> 1) / {b}")),
            2 => (format!("min({a}, {b} - 1) >= 0"), format!("({a} >> 1) % {b}")),
            3 => {
                (format!("uint({b}) < 32u"), format!("{a} {} {b}", self.random.pick(&["<<", ">>"])))
            }
            4 => (format!("{b} > -2"), format!("float({b}) * 0.5")),
            5 => (format!("{b} >= 0"), format!("sqrt(float({b} * abs({b})))")),
            6 => (format!("{b} <= 1"), format!("clamp({a}, {b}, 1)")),
            7 => (format!("uint({b}) <= 27u"), format!("bitfieldExtract({a}, {b}, 5)")),
            _ => {
                let condition = self.condition();
                self.line(format!("uint {value}; bool {is_defined} = {condition};"));
                self.line(format!("if ({is_defined}) {value} = uint({a} + {b});"));
                return PartlyDefined { value, is_defined };
            }
        };
        self.line(format!("uint {value} = uint({expression}); bool {is_defined} = {condition};"));
        PartlyDefined { value, is_defined }
    }

    fn flow_and_use(&mut self, PartlyDefined { value, mut is_defined }: PartlyDefined) {
        self.undefined_values += 1;
        for _ in 0..self.random.below(3) {
            let other = self.varying();
            let array = self.name('w');
            let statement = match self.random.below(5) {
                0 => format!("{value} {}= {other};", self.random.pick(&["+", "^", "*", "&", "|"])),
                1 => format!("{value} = {value} >> ({other} & 31u) << 3;"),
                2 => format!("{value} = second({other}, {value});"),
                3 => format!("{value} = uint(float({value} & 1023u) + 1.0);"),
                _ => format!(
                    "uint {array}[3]; {array}[me % 3u] = {value}; {value} = {array}[me % 3u];"
                ),
            };
            self.line(statement);
        }
        if self.may_omit_guards && self.random.one_in(WRONG_GUARDS) {
            self.may_show = true;
            is_defined = self.condition();
        }
        let safe = self.name('s');
        let statement = match self.random.below(6) {
            0 => format!("uint {safe} = mix(given, {value}, {is_defined});"),
            1 => format!("uint {safe} = {is_defined} ? {value} + 1u : me;"),
            2 => format!("uint {safe} = {value} & -uint({is_defined});"),
            3 => format!("uint {safe} = {value} * uint({is_defined});"),
            4 => format!(
                "uint {safe} = bitfieldInsert({value}, given, 0, {is_defined} ? 7 : 31) << 1;"
            ),
            _ => format!("uint {safe} = 0u; if ({is_defined} && {value} > 2u) {safe} = {value};"),
        };
        self.line(statement);
        self.mark(&safe);
    }
}
