//! Variables, and the parts of them that are read and written.

use super::Generator;
use super::types::{Shape, Type};

/// More would slow lavapipe's compiler.
const MAX_SCALARS: usize = 8;

/// A variable or a part of one.
#[derive(Clone)]
pub struct Place {
    pub text: String,
    pub shape: Shape,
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

    pub(super) fn any_shape(&mut self) -> Shape {
        loop {
            let shape = match self.random.below(8) {
                0 | 1 => Shape::Array(self.any_shape().into(), self.random.between(2, 4)),
                2 if !self.members.is_empty() => Shape::Record(self.members.clone()),
                _ => Shape::Plain(self.any_type()),
            };
            if shape.scalars() <= MAX_SCALARS {
                return shape;
            }
        }
    }

    pub(super) fn bring_into_scope(&mut self, text: &str, shape: Shape, writable: bool) {
        self.scope.push(Place { text: text.into(), shape, writable });
    }

    pub(super) fn variable(&mut self, to_write: bool) -> Place {
        let fit = self.scope.iter().filter(|place| place.writable || !to_write);
        self.random.pick(&Vec::from_iter(fit)).clone()
    }

    /// One step into an array or a struct.
    pub(super) fn part(&mut self, whole: Place) -> Place {
        let (step, shape) = match &whole.shape {
            Shape::Plain(_) => return whole,
            Shape::Array(element, length) => (format!("[{}]", self.index(*length)), &**element),
            Shape::Record(members) => {
                let member = self.random.below(members.len());
                (format!(".m{member}"), &members[member])
            }
        };
        Place { text: whole.text + &step, shape: shape.clone(), writable: whole.writable }
    }

    /// A scalar or a vector somewhere in `place`.
    pub(super) fn plain_part(&mut self, mut place: Place) -> (String, Type) {
        loop {
            match place.shape {
                Shape::Plain(ty) => return (place.text, ty),
                _ => place = self.part(place),
            }
        }
    }

    /// A scalar, a vector or some of its components, to assign to.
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

    /// A variable or a part of one that has this shape, if a few tries find one.
    pub(super) fn place_of(&mut self, shape: &Shape, to_write: bool) -> Option<String> {
        (0..6).find_map(|_| {
            let mut place = self.variable(to_write);
            while place.shape != *shape && !matches!(place.shape, Shape::Plain(_)) {
                place = self.part(place);
            }
            (place.shape == *shape).then_some(place.text)
        })
    }

    pub(super) fn index(&mut self, length: usize) -> String {
        if self.random.one_in(3) {
            return self.random.below(length).to_string();
        }
        format!("{} % {length}u", self.varying())
    }

    /// A `uint` that is cheap, and seldom the same in all lanes.
    pub(super) fn varying(&mut self) -> String {
        let words = self.scope.iter().filter(|place| place.shape == Shape::Plain(Type::UINT));
        let word = self.random.pick(&Vec::from_iter(words)).text.clone();
        match self.random.below(3) {
            0 => format!("(trace >> {})", self.random.between(8, 24)),
            1 => format!("({word} + me)"),
            _ => word,
        }
    }
}
