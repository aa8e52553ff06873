//! Whether typed data suit a buffer that a shader declares.

use vklab_device::Scalar;

/// The types of a buffer's scalars. Several blocks may view one binding, and each has its list.
#[derive(Clone, Debug)]
pub(crate) struct Contents(pub Vec<Vec<Scalar>>);

/// What is known of the data that a buffer is given.
#[derive(Clone, Copy, Debug)]
pub struct DataType {
    pub scalar: Scalar,
    /// The elements are NumPy's booleans, so they are never parts of a wider word.
    pub is_boolean: bool,
    /// The data are all zero or unwritten, which means the same in every type.
    pub is_blank: bool,
}

/// What the shader does with a buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    /// It may take the buffer's integers for the bits of floats, or put such bits into it.
    pub casts_bits: bool,
    pub writable: bool,
}

/// How data get into a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// The bits go in as they are.
    Same,
    /// The bits go in as they are, and the shader has to unpack them from words of this type.
    Packed(Scalar),
    /// Each value becomes one of this type.
    Convert(Scalar),
    /// The shader takes the buffer's integers for floats, and the data are floats of another size.
    OtherFloats,
    /// The buffer has several types, and the data cannot be an image of it.
    Impossible,
}

impl Contents {
    /// Gives each type once.
    pub fn scalars(&self) -> Vec<Scalar> {
        let has = |scalar: &Scalar| self.0.iter().any(|view| view.contains(scalar));
        Scalar::ALL.into_iter().filter(has).collect()
    }

    pub fn transfer(&self, data: DataType, usage: Usage) -> Transfer {
        if self.0.iter().any(|view| view[..] == [data.scalar]) {
            return Transfer::Same;
        }
        match self.scalars()[..] {
            [declared] => to_plain(data, declared, usage.casts_bits),
            ref members if can_be_image(data, members, usage) => Transfer::Same,
            _ => Transfer::Impossible,
        }
    }
}

fn to_plain(data: DataType, declared: Scalar, casts_bits: bool) -> Transfer {
    let given = data.scalar;
    let is_same_size = given.size() == declared.size();
    if declared.is_float() || data.is_boolean {
        Transfer::Convert(declared)
    } else if is_same_size && !given.is_float() {
        Transfer::Same
    } else if (is_small(given) && given.size() < declared.size()) || (is_same_size && casts_bits) {
        Transfer::Packed(declared)
    } else if casts_bits && given.is_float() && !data.is_blank {
        Transfer::OtherFloats
    } else {
        Transfer::Convert(declared)
    }
}

/// Shaders commonly unpack such elements from words, since small types need an optional feature.
fn is_small(scalar: Scalar) -> bool {
    scalar.size() <= 2
}

/// Says whether an array of one type can be meant as the bytes of a struct with these members. NumPy's
/// default types cannot, unless every member is as wide. That holds for their zeros too if the shader
/// can write the buffer, since the results are shown and saved in the data's type.
fn can_be_image(data: DataType, members: &[Scalar], usage: Usage) -> bool {
    let would_garble = usage.writable && (data.is_boolean || data.scalar.size() == 8);
    match data.scalar {
        _ if data.is_blank && !would_garble => true,
        _ if data.is_boolean => false,
        Scalar::F64 => members.contains(&Scalar::F64) && members.iter().all(|it| it.size() == 8),
        Scalar::I64 | Scalar::U64 => members.iter().all(|member| member.size() == 8),
        Scalar::F32 => members.contains(&Scalar::F32) || usage.casts_bits,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use Scalar::*;
    use Transfer::*;

    use super::*;

    #[test]
    fn each_kind_of_data_has_its_way_in() {
        let expectations: [(Scalar, &[&[Scalar]], bool, Transfer); 20] = [
            (F64, &[&[F32]], true, Convert(F32)),
            (U8, &[&[F32]], false, Convert(F32)),
            (I64, &[&[U32]], false, Convert(U32)),
            (I32, &[&[I64]], false, Convert(I64)),
            (I32, &[&[U32]], false, Same),
            (F32, &[&[U32]], false, Convert(U32)),
            (F32, &[&[U32]], true, Packed(U32)),
            (F64, &[&[U32]], true, OtherFloats),
            (F32, &[&[U64]], true, OtherFloats),
            (F64, &[&[U32]], false, Convert(U32)),
            (F16, &[&[U32]], true, Packed(U32)),
            (U64, &[&[F32, U32]], false, Impossible),
            (U64, &[&[F64, U64]], false, Same),
            (F16, &[&[U32]], false, Packed(U32)),
            (F32, &[&[F32, U32]], false, Same),
            (F32, &[&[I32, U32]], false, Impossible),
            (F64, &[&[F32, U32]], false, Impossible),
            (F64, &[&[F64, U32]], false, Impossible),
            (F64, &[&[F64], &[U32]], false, Same),
            (I64, &[&[F32], &[U32]], false, Impossible),
        ];
        for (scalar, views, casts_bits, expected) in expectations {
            let contents = Contents(views.iter().map(|view| view.to_vec()).collect());
            let data = DataType { scalar, is_boolean: false, is_blank: false };
            let usage = Usage { casts_bits, writable: true };
            assert_eq!(contents.transfer(data, usage), expected, "{scalar} for {views:?}");
        }
    }

    #[test]
    fn zeros_suit_any_buffer_unless_its_results_would_be_garbled() {
        let expectations: [(Scalar, &[Scalar], bool, Transfer); 6] = [
            (F64, &[U32], true, Convert(U32)),
            (F64, &[F32, U32], false, Same),
            (F64, &[F32, U32], true, Impossible),
            (U64, &[F32, U32], true, Impossible),
            (I64, &[F64, I64], true, Same),
            (U32, &[F32, U32], true, Same),
        ];
        for (scalar, members, writable, expected) in expectations {
            let data = DataType { scalar, is_boolean: false, is_blank: true };
            let found = Contents(vec![members.to_vec()])
                .transfer(data, Usage { casts_bits: true, writable });
            assert_eq!(found, expected, "{scalar} for {members:?}");
        }
    }
}
