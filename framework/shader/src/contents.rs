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

/// How data get into a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// The bits go in as they are.
    Same,
    /// The bits go in as they are, and the shader has to unpack them from words of this type.
    Packed(Scalar),
    /// Each value becomes one of this type.
    Convert(Scalar),
    /// The buffer has several types, and the data cannot be an image of it.
    Impossible,
}

impl Contents {
    /// Gives each type once.
    pub fn scalars(&self) -> Vec<Scalar> {
        let has = |scalar: &Scalar| self.0.iter().any(|view| view.contains(scalar));
        Scalar::ALL.into_iter().filter(has).collect()
    }

    /// `casts_bits` says that the shader takes integers' bits for floats, or the reverse.
    pub fn transfer(&self, data: DataType, casts_bits: bool) -> Transfer {
        if self.0.iter().any(|view| view[..] == [data.scalar]) {
            return Transfer::Same;
        }
        match self.scalars()[..] {
            [declared] => to_plain(data, declared, casts_bits),
            ref members if can_be_image(data, members, casts_bits) => Transfer::Same,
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
    } else {
        Transfer::Convert(declared)
    }
}

/// Shaders commonly unpack such elements from words, since small types need an optional feature.
fn is_small(scalar: Scalar) -> bool {
    scalar.size() <= 2
}

/// Says whether an array of one type can be meant as the bytes of a struct with these members. NumPy's
/// default types cannot, unless every member is as wide.
fn can_be_image(data: DataType, members: &[Scalar], casts_bits: bool) -> bool {
    match data.scalar {
        _ if data.is_blank => true,
        _ if data.is_boolean => false,
        Scalar::F64 => members.contains(&Scalar::F64) && members.iter().all(|it| it.size() == 8),
        Scalar::I64 => members.iter().all(|member| member.size() == 8),
        Scalar::F32 => members.contains(&Scalar::F32) || casts_bits,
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
        let expectations: [(Scalar, &[&[Scalar]], bool, Transfer); 15] = [
            (F64, &[&[F32]], true, Convert(F32)),
            (U8, &[&[F32]], false, Convert(F32)),
            (I64, &[&[U32]], false, Convert(U32)),
            (I32, &[&[I64]], false, Convert(I64)),
            (I32, &[&[U32]], false, Same),
            (F32, &[&[U32]], false, Convert(U32)),
            (F32, &[&[U32]], true, Packed(U32)),
            (F64, &[&[U32]], true, Convert(U32)),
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
            assert_eq!(contents.transfer(data, casts_bits), expected, "{scalar} for {views:?}");
        }
    }
}
