//! Variables, and the parts of them that are read and written.

use super::Generator;
use super::types::{DataType, Type};

/// The most scalars in one variable. More would slow lavapipe's compiler.
const MAX_SCALARS: usize = 8;

/// A variable or a part of one.
#[derive(Clone)]
pub struct Lvalue {
    pub text: String,
    pub data_type: DataType,
    pub writable: bool,
}

pub fn swizzle(components: impl IntoIterator<Item = usize>) -> String {
    components.into_iter().map(|component| ['x', 'y', 'z', 'w'][component]).collect()
}

impl Generator {
    pub(super) fn any_type(&mut self) -> Type {
        Type {
            kind: self.random.pick(&self.kinds),
            width: self.random.pick(&[1, 1, 1, 1, 2, 2, 3, 4]),
        }
    }

    pub(super) fn any_data_type(&mut self) -> DataType {
        loop {
            let data_type = match self.random.below(8) {
                0 | 1 => DataType::Array(self.any_data_type().into(), self.random.between(2, 4)),
                2 if !self.members.is_empty() => DataType::Record(self.members.clone()),
                _ => DataType::Plain(self.any_type()),
            };
            if data_type.scalars() <= MAX_SCALARS {
                return data_type;
            }
        }
    }

    pub(super) fn bring_into_scope(&mut self, text: &str, data_type: DataType, writable: bool) {
        self.scope.push(Lvalue { text: text.into(), data_type, writable });
    }

    pub(super) fn variable(&mut self, to_write: bool) -> Lvalue {
        let fit = self.scope.iter().filter(|lvalue| lvalue.writable || !to_write);
        self.random.pick(&Vec::from_iter(fit)).clone()
    }

    /// Returns an element of an array, or a member of a struct.
    pub(super) fn part(&mut self, whole: Lvalue) -> Lvalue {
        let (step, data_type) = match &whole.data_type {
            DataType::Plain(_) => return whole,
            DataType::Array(element, length) => (format!("[{}]", self.index(*length)), &**element),
            DataType::Record(members) => {
                let member = self.random.below(members.len());
                (format!(".m{member}"), &members[member])
            }
        };
        Lvalue { text: whole.text + &step, data_type: data_type.clone(), writable: whole.writable }
    }

    /// Returns a scalar or a vector somewhere in `lvalue`.
    pub(super) fn plain_part(&mut self, mut lvalue: Lvalue) -> (String, Type) {
        loop {
            match lvalue.data_type {
                DataType::Plain(ty) => return (lvalue.text, ty),
                _ => lvalue = self.part(lvalue),
            }
        }
    }

    /// Returns a scalar, a vector or some of its components, to assign to.
    pub(super) fn target(&mut self) -> (String, Type) {
        let variable = self.variable(true);
        let (text, ty) = self.plain_part(variable);
        match self.random.below(4) {
            0 if ty.width > 1 => (format!("{text}[{}]", self.index(ty.width)), ty.wide(1)),
            1 | 2 if ty.width > 1 => {
                let width = self.random.between(1, ty.width);
                let components = swizzle(self.random.distinct(width, ty.width));
                (format!("{text}.{components}"), ty.wide(width))
            }
            _ => (text, ty),
        }
    }

    /// Returns a variable or a part of one that has this type, if a few tries find one.
    pub(super) fn lvalue_of(&mut self, data_type: &DataType, to_write: bool) -> Option<String> {
        (0..6).find_map(|_| {
            let mut lvalue = self.variable(to_write);
            while lvalue.data_type != *data_type && !matches!(lvalue.data_type, DataType::Plain(_))
            {
                lvalue = self.part(lvalue);
            }
            (lvalue.data_type == *data_type).then_some(lvalue.text)
        })
    }

    pub(super) fn index(&mut self, length: usize) -> String {
        if self.random.one_in(3) {
            return self.random.below(length).to_string();
        }
        format!("{} % {length}u", self.varying())
    }

    /// Returns a `uint` that is cheap to compute, and seldom the same in all lanes.
    pub(super) fn varying(&mut self) -> String {
        let words =
            self.scope.iter().filter(|lvalue| lvalue.data_type == DataType::Plain(Type::UINT));
        let word = self.random.pick(&Vec::from_iter(words)).text.clone();
        match self.random.below(3) {
            0 => format!("(trace >> {})", self.random.between(8, 24)),
            1 => format!("({word} + me)"),
            _ => word,
        }
    }
}
