//! The types of generated programs, and how GLSL spells them.

use std::fmt;

/// A scalar type, with its bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Unsigned(u32),
    Signed(u32),
    Float(u32),
}

impl Kind {
    pub const UINT: Self = Self::Unsigned(32);
    pub const INT: Self = Self::Signed(32);
    pub const ALL: [Self; 11] = [
        Self::Bool,
        Self::Unsigned(8),
        Self::Signed(8),
        Self::Unsigned(16),
        Self::Signed(16),
        Self::UINT,
        Self::INT,
        Self::Unsigned(64),
        Self::Signed(64),
        Self::Float(32),
        Self::Float(64),
    ];
}

/// A scalar, or a vector of `width` components.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    pub width: usize,
}

impl Type {
    pub const BOOL: Self = Self { kind: Kind::Bool, width: 1 };
    pub const UINT: Self = Self { kind: Kind::UINT, width: 1 };

    pub fn of(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub fn wide(self, width: usize) -> Self {
        Self { width, ..self }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (scalar, vector) = match self.kind {
            Kind::Bool => ("bool".into(), "b".into()),
            Kind::UINT => ("uint".into(), "u".into()),
            Kind::INT => ("int".into(), "i".into()),
            Kind::Float(32) => ("float".into(), String::new()),
            Kind::Float(_) => ("double".into(), "d".into()),
            Kind::Unsigned(bits) => (format!("uint{bits}_t"), format!("u{bits}")),
            Kind::Signed(bits) => (format!("int{bits}_t"), format!("i{bits}")),
        };
        match self.width {
            1 => formatter.write_str(&scalar),
            width => write!(formatter, "{vector}vec{width}"),
        }
    }
}

/// The type of a variable: a scalar or a vector, an array, or the struct.
#[derive(Clone, PartialEq, Eq)]
pub enum DataType {
    Plain(Type),
    Array(Box<DataType>, usize),
    /// A program has one struct, `Record`. Its members are `m0`, `m1` and so on.
    Record(Vec<DataType>),
}

impl DataType {
    pub fn scalars(&self) -> usize {
        match self {
            Self::Plain(ty) => ty.width,
            Self::Array(element, length) => element.scalars() * length,
            Self::Record(members) => members.iter().map(Self::scalars).sum(),
        }
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Plain(ty) => ty.fmt(formatter),
            Self::Record(_) => formatter.write_str("Record"),
            Self::Array(element, length) => {
                let element = element.to_string();
                let (base, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(formatter, "{base}[{length}]{inner}")
            }
        }
    }
}
