//! Giving an array another type, value by value.

use vklab_device::{Number, Scalar};

use super::array::{Array, Fill};

/// Why an array's values cannot have another type.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ConversionError {
    #[error("its element {index} is {value}, which {to} cannot hold")]
    DoesNotFit { index: u64, value: String, to: Scalar },
    #[error("random floats lie in [-1, 1), and random integers cover their type")]
    Random,
}

impl Array {
    /// Converts each element. A float is rounded to the nearest of the new type. A value that is out
    /// of that type's range, or not whole where it must be, is refused.
    pub fn convert(&mut self, to: Scalar) -> Result<(), ConversionError> {
        let from = self.scalar;
        let bits_of = |index: u64, value: Number| {
            let misfit = || ConversionError::DoesNotFit { index, value: from.show(value), to };
            to.fitting_bits(value).ok_or_else(misfit)
        };
        match self.fill {
            // The elements of a generated array are made later, in the new type.
            Some(Fill::Zeros | Fill::Uninit) => {}
            Some(Fill::Random) if from.is_float() == to.is_float() => {}
            Some(Fill::Random) => return Err(ConversionError::Random),
            Some(Fill::Iota) => {
                let last = self.count().saturating_sub(1);
                bits_of(last, Number::Int(last.into()))?;
            }
            None => {
                let mut bytes = Vec::with_capacity(self.count() as usize * to.size());
                for (element, index) in self.bytes.chunks(from.size()).zip(0..) {
                    let bits = bits_of(index, from.decode(element))?;
                    bytes.extend_from_slice(&bits.to_le_bytes()[..to.size()]);
                }
                self.bytes = bytes;
            }
        }
        self.stride = self.stride.map(|stride| stride / from.size() as u64 * to.size() as u64);
        self.scalar = to;
        self.is_boolean = false;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use Number::{Float, Int};
    use Scalar::*;

    use super::*;

    fn converted(value: Number, from: Scalar, to: Scalar) -> Option<Number> {
        let mut array = Array {
            scalar: from,
            is_boolean: false,
            shape: vec![1],
            stride: None,
            fill: None,
            bytes: from.encode(value).unwrap(),
        };
        array.convert(to).ok().map(|()| to.decode(&array.bytes))
    }

    #[test]
    fn a_value_is_kept_rounded_or_refused() {
        let expectations = [
            (Float(0.1), F64, F32, Some(Float(0.1f32.into()))),
            (Float(f64::NEG_INFINITY), F64, F16, Some(Float(f64::NEG_INFINITY))),
            (Float(1e39), F64, F32, None),
            (Float(65520.0), F32, F16, None),
            (Float(-3.0), F64, I8, Some(Int(-3))),
            (Float(0.5), F64, I32, None),
            (Float(f64::NAN), F64, U32, None),
            (Float(2f64.powi(63)), F64, I64, None),
            (Float(2f64.powi(64)), F64, U64, None),
            (Int(u32::MAX.into()), I64, U32, Some(Int(u32::MAX.into()))),
            (Int(1 << 31), I64, I32, None),
            (Int(-1), I64, U32, None),
            (Int(-1), I32, I64, Some(Int(-1))),
            (Int(200), U8, F32, Some(Float(200.0))),
        ];
        for (value, from, to, expected) in expectations {
            assert_eq!(converted(value, from, to), expected, "{value} as {to}");
        }
    }
}
