//! Scalars as the 32-bit words that hold them.

use half::f16;

/// A Rust type that one lane can hold in 32-bit registers. The bits above those of a narrow value
/// may be anything.
pub trait LaneValue: Copy {
    /// The number of registers that a value takes.
    const WORDS: u32;
    fn from_u64(bits: u64) -> Self;
    fn to_u64(self) -> u64;

    #[inline]
    fn join(low: u32, high: u32) -> Self {
        Self::from_u64(u64::from(high) << 32 | u64::from(low))
    }

    /// Returns the low word and the high one.
    #[inline]
    fn split(self) -> (u32, u32) {
        let bits = self.to_u64();
        (bits as u32, (bits >> 32) as u32)
    }
}

macro_rules! bits {
    ($($rust:ty: $words:literal, |$bits:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl LaneValue for $rust {
            const WORDS: u32 = $words;

            #[inline]
            fn from_u64($bits: u64) -> Self {
                $from
            }

            #[inline]
            fn to_u64(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )*};
}

// Processors disagree on the bits of a NaN that they compute, so there is only one.
bits! {
    (): 0, |_bits| {}, |_value| 0;
    bool: 1, |bits| bits as u32 != 0, |value| value.into();
    u8: 1, |bits| bits as u8, |value| value.into();
    i8: 1, |bits| bits as i8, |value| value.cast_unsigned().into();
    u16: 1, |bits| bits as u16, |value| value.into();
    i16: 1, |bits| bits as i16, |value| value.cast_unsigned().into();
    u32: 1, |bits| bits as u32, |value| value.into();
    i32: 1, |bits| bits as i32, |value| value.cast_unsigned().into();
    u64: 2, |bits| bits, |value| value;
    i64: 2, |bits| bits as i64, |value| value.cast_unsigned();
    f16: 1, |bits| f16::from_bits(bits as u16), |value| if value.is_nan() { 0x7e00 } else { value.to_bits().into() };
    f32: 1, |bits| f32::from_bits(bits as u32), |value| (if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() }).into();
    f64: 2, |bits| f64::from_bits(bits), |value| if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() };
}
