//! What buffers hold, and the numbers that shaders are given.

use vklab_abi as abi;

mod sealed {
    pub trait Sealed {}
}

/// A scalar that a buffer can hold. It has no padding, and any bits are a valid value.
pub trait Element: sealed::Sealed + Copy + Default + 'static {
    #[doc(hidden)]
    const TYPE: u32;
}

/// The bits of a 16-bit float.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default)]
pub struct F16(pub u16);

macro_rules! elements {
    ($($rust:ty = $code:ident),*) => {$(
        impl sealed::Sealed for $rust {}
        impl Element for $rust {
            const TYPE: u32 = abi::$code;
        }
    )*};
}
elements!(
    u8 = U8,
    i8 = I8,
    u16 = U16,
    i16 = I16,
    u32 = U32,
    i32 = I32,
    u64 = U64,
    i64 = I64,
    F16 = F16,
    f32 = F32,
    f64 = F64
);

/// A push or specialization constant. The host converts it to the type that the shader declares.
#[derive(Clone, Copy)]
pub struct Number(pub(crate) abi::Number);

macro_rules! numbers {
    ($code:ident, $bits:expr, $($rust:ty),*) => {$(
        impl From<$rust> for Number {
            fn from(value: $rust) -> Self {
                Self(abi::Number { r#type: abi::$code, r#as: $bits(value as _) })
            }
        }
    )*};
}
numbers!(U64, std::convert::identity::<u64>, bool, u32, u64, usize);
numbers!(I64, i64::cast_unsigned, i32, i64);
numbers!(F64, f64::to_bits, f32, f64);
