//! NumPy's `.npy` files, of any byte order and in C or Fortran order.

use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};
use vklab_device::Scalar;

use super::array::Array;

const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_HEADER_BYTES: usize = 4096;

/// Why a file cannot be read as a buffer's array.
#[derive(Debug, thiserror::Error)]
pub(super) enum NpyError {
    #[error("this is no .npy file: it does not start as one")]
    NoMagic,
    #[error("its .npy header is cut short, or of a version after 3")]
    UnknownVersion,
    #[error("its .npy header is cut short or too long")]
    HeaderLength,
    #[error("its .npy header is damaged")]
    DamagedHeader,
    #[error("its .npy header gives an impossible shape")]
    ImpossibleShape,
    #[error(
        "it holds records; a buffer takes a plain array, or the bytes of structs as `tofile` writes them to a .bin file"
    )]
    Records,
    #[error("its dtype is {descr}; a buffer holds booleans, or integers or floats of 1 to 8 bytes")]
    UnsupportedType { descr: String },
    #[error("its header promises {promised} bytes of data, but {found} follow")]
    DataLength { promised: u64, found: u64 },
}

pub(super) fn read(mut file: Vec<u8>) -> Result<Array, NpyError> {
    let start = data_start(&file)?;
    let header = NpyHeader::from_reader(&file[..start]).map_err(|_| NpyError::DamagedHeader)?;
    let unsupported = || NpyError::UnsupportedType { descr: header.dtype().descr() };
    let DType::Plain(dtype) = header.dtype() else { return Err(unsupported()) };
    let letter = dtype.type_char().to_str().chars().next().expect("a type has its letter");
    let is_boolean = letter == 'b';
    let letter = if is_boolean { 'u' } else { letter };
    let scalar = Scalar::find(letter, dtype.size_field() as usize).ok_or_else(unsupported)?;

    let size = scalar.size();
    let promised = header.len() * size as u64;
    let found = (file.len() - start) as u64;
    if promised != found {
        return Err(NpyError::DataLength { promised, found });
    }
    let mut bytes = file.split_off(start);
    if dtype.endianness() == Endianness::Big {
        bytes.chunks_mut(size).for_each(<[u8]>::reverse);
    }
    if header.order() == Order::Fortran {
        bytes = (0..header.len())
            .flat_map(|index| &bytes[stored_index(&header, index) * size..][..size])
            .copied()
            .collect();
    }
    // A last dimension of 2 to 4 is taken for a vector.
    let shape = header.shape().to_vec();
    let components = shape.last().filter(|&&last| shape.len() > 1 && last <= 4).unwrap_or(&1);
    Ok(Array {
        scalar,
        is_boolean,
        stride: Some(components * size as u64),
        shape,
        fill: None,
        bytes,
    })
}

/// Gives the position in the file of the element that has this index when counted row by row.
fn stored_index(header: &NpyHeader, mut index: u64) -> usize {
    let mut stored = 0;
    for (length, stride) in header.shape().iter().zip(header.strides()).rev() {
        stored += index % length * stride;
        index /= length;
    }
    stored as usize
}

/// Finds the end of the header. It refuses one on which npyz would overflow or be very slow.
fn data_start(file: &[u8]) -> Result<usize, NpyError> {
    let (text_start, length) = match *file.strip_prefix(MAGIC).ok_or(NpyError::NoMagic)? {
        [1, _, a, b, ..] => (10, u32::from_le_bytes([a, b, 0, 0])),
        [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d])),
        _ => return Err(NpyError::UnknownVersion),
    };
    let end = text_start + length as usize;
    let header = file
        .get(text_start..end)
        .filter(|header| header.len() <= MAX_HEADER_BYTES)
        .ok_or(NpyError::HeaderLength)?;
    if header.iter().filter(|byte| b"[({".contains(byte)).count() > 2 {
        return Err(NpyError::Records);
    }
    let numbers = header.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let product: f64 = numbers
        .map(|digits| String::from_utf8_lossy(digits).parse().unwrap_or(f64::MAX).max(1.0))
        .product();
    let is_decimal =
        !header.windows(2).any(|pair| pair[0].is_ascii_digit() && b"_xXoObB".contains(&pair[1]));
    if product < 1e17 && is_decimal { Ok(end) } else { Err(NpyError::ImpossibleShape) }
}

pub(super) fn write(array: &Array) -> Vec<u8> {
    let size = array.scalar.size();
    let byte_order = if size == 1 { '|' } else { '<' };
    let dtype = format!("{byte_order}{}{size}", array.scalar.letter());
    let mut file = WriteOptions::new_header_only()
        .dtype(DType::Plain(dtype.parse().expect("NumPy has each of the scalar types")))
        .shape(&array.shape)
        .writer(Vec::new())
        .write_header_only()
        .expect("writing to memory cannot fail");
    file.extend(&array.bytes);
    file
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn file(header: &str, data: &[u8]) -> Vec<u8> {
        [MAGIC, &[1, 0], &(header.len() as u16 + 1).to_le_bytes(), header.as_bytes(), b"\n", data]
            .concat()
    }

    #[test]
    fn big_endian_and_fortran_order_are_converted() {
        let header = "{'descr': '>u2', 'fortran_order': True, 'shape': (2, 3), }";
        let array = read(file(header, &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6])).unwrap();
        assert_eq!(
            (array.bytes, array.stride),
            (vec![1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0], Some(6))
        );
    }

    #[test]
    fn what_is_no_plain_array_is_refused_with_the_reason() {
        let reasons = [
            ("'<c8'", "(1,)", "its dtype is '<c8'"),
            ("[('x', '<f4')]", "(2,)", "records"),
            ("'<f4'", "(3,)", "promises 12 bytes of data, but 8 follow"),
            ("'<f4'", "(4294967296, 4294967296)", "impossible shape"),
            ("'<f4'", "(0xffffffffffffffff, 0xff)", "impossible shape"),
        ];
        for (descr, shape, reason) in reasons {
            let header =
                format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}");
            assert!(
                read(file(&header, &[0; 8])).unwrap_err().to_string().contains(reason),
                "{header}"
            );
        }
    }

    fn arrays() -> impl Strategy<Value = Array> {
        (prop::sample::select(&Scalar::ALL[..]), prop::collection::vec(1..6u64, 0..4)).prop_map(
            |(scalar, shape)| {
                let mut array = Array {
                    scalar,
                    is_boolean: false,
                    shape,
                    stride: None,
                    fill: Some(crate::data::Fill::Random),
                    bytes: Vec::new(),
                };
                array.bytes = array.take_bytes(1, "test");
                array
            },
        )
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(3000))]

        #[test]
        fn what_is_written_is_read_back(array in arrays()) {
            let back = read(write(&array)).unwrap();
            prop_assert_eq!((back.scalar, back.shape, back.bytes), (array.scalar, array.shape, array.bytes));
        }

        #[test]
        fn a_damaged_file_is_refused_or_whole(
            array in arrays(),
            damage in prop::collection::vec((0..80usize, prop_oneof![any::<u8>(), b'0'..=b'9', b' '..=b'.']), 1..4),
            cut in prop::option::weighted(0.2, 0..200usize),
        ) {
            let mut file = write(&array);
            let length = file.len();
            damage.into_iter().for_each(|(at, byte)| file[at % length] = byte);
            file.truncate(cut.unwrap_or(length));
            if let Ok(array) = read(file) {
                prop_assert_eq!(array.size(), array.bytes.len() as u64);
            }
        }
    }
}
