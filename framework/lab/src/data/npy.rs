//! NumPy's `.npy` files, of any byte order and in C or Fortran order.

use npyz::{DType, Endianness, NpyHeader, Order};
use vklab_device::Scalar;

use super::array::Array;

const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_HEADER_BYTES: usize = 4096;

pub(super) fn read(mut file: Vec<u8>) -> Result<Array, String> {
    let start = data_start(&file)?;
    let header =
        NpyHeader::from_reader(&file[..start]).map_err(|_| "its .npy header is damaged")?;
    let unsupported = || {
        format!(
            "its dtype is {}; a buffer holds integers or floats of 1 to 8 bytes",
            header.dtype().descr()
        )
    };
    let DType::Plain(dtype) = header.dtype() else { return Err(unsupported()) };
    let letter = dtype.type_char().to_str().chars().next().unwrap_or_default();
    let scalar = Scalar::find(letter, dtype.size_field() as usize).ok_or_else(unsupported)?;

    let (shape, size) = (header.shape().to_vec(), scalar.size());
    let (wanted, found) = (header.len() * size as u64, (file.len() - start) as u64);
    if wanted != found {
        return Err(format!("its header promises {wanted} bytes of data, but {found} follow"));
    }
    let mut bytes = file.split_off(start);
    if dtype.endianness() == Endianness::Big {
        bytes.chunks_mut(size).for_each(<[u8]>::reverse);
    }
    if header.order() == Order::Fortran {
        let place = |mut index: u64| {
            let steps = shape.iter().zip(header.strides()).rev();
            steps
                .map(|(length, stride)| {
                    let at = index % length;
                    index /= length;
                    at * stride
                })
                .sum::<u64>() as usize
        };
        bytes = (0..header.len())
            .flat_map(|index| &bytes[place(index) * size..][..size])
            .copied()
            .collect();
    }
    // A last dimension of 2 to 4 is taken for a vector.
    let components = shape.last().filter(|&&last| shape.len() > 1 && last <= 4).unwrap_or(&1);
    Ok(Array { scalar, stride: Some(components * size as u64), shape, fill: None, bytes })
}

/// Finds the end of the header, and refuses one on which its parser could overflow or crawl.
fn data_start(file: &[u8]) -> Result<usize, String> {
    let (text, length) =
        match *file.strip_prefix(MAGIC).ok_or("this is no .npy file: it does not start as one")? {
            [1, _, a, b, ..] => (10, u32::from_le_bytes([a, b, 0, 0])),
            [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d])),
            _ => return Err("its .npy header is cut short, or of a version after 3".into()),
        };
    let end = text + length as usize;
    let header = file
        .get(text..end)
        .filter(|header| header.len() <= MAX_HEADER_BYTES)
        .ok_or("its .npy header is cut short or too long")?;
    if header.iter().filter(|byte| b"[({".contains(byte)).count() > 2 {
        return Err("it holds records; a buffer takes a plain array of integers or floats".into());
    }
    let numbers = header.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let product: f64 = numbers
        .map(|digits| String::from_utf8_lossy(digits).parse().unwrap_or(f64::MAX).max(1.0))
        .product();
    let is_decimal =
        !header.windows(2).any(|pair| pair[0].is_ascii_digit() && b"_xXoObB".contains(&pair[1]));
    if product < 1e17 && is_decimal {
        Ok(end)
    } else {
        Err("its .npy header gives an impossible shape".into())
    }
}

pub(super) fn write(array: &Array) -> Vec<u8> {
    let shape: String = array.shape.iter().map(|length| format!("{length},")).collect();
    let (letter, size) = (array.scalar.letter(), array.scalar.size());
    let order = if size == 1 { '|' } else { '<' };
    let header = format!(
        "{{'descr': '{order}{letter}{size}', 'fortran_order': False, 'shape': ({shape}), }}"
    );
    // The data start on a multiple of 64.
    let length = (10 + header.len() + 1).next_multiple_of(64) - 10;
    let header = format!("{header:0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes(), &array.bytes].concat()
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
            assert!(read(file(&header, &[0; 8])).unwrap_err().contains(reason), "{header}");
        }
    }

    fn arrays() -> impl Strategy<Value = Array> {
        (prop::sample::select(&Scalar::ALL[..]), prop::collection::vec(1..6u64, 0..4)).prop_map(
            |(scalar, shape)| {
                let mut array = Array {
                    scalar,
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
        #![proptest_config(crate::seeded(3000))]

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
