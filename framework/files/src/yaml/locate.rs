//! Finding the line of a key. serde_yaml tells a position only in an error, so this walks to the
//! key and fails there.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

const FOUND: &str = "the wanted place";

pub(super) fn line(text: &str, keys: &[&str]) -> Option<usize> {
    let error = Walk(keys).deserialize(serde_yaml::Deserializer::from_str(text)).err()?;
    error.to_string().contains(FOUND).then(|| error.location().map(|at| at.line()))?
}

/// The keys that remain. With none left, any value is of the wrong type, and so an error.
struct Walk<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if self.0.is_empty() { FOUND } else { "a list or a mapping" })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let (index, rest) = self.0.split_first().ok_or_else(|| de::Error::custom(FOUND))?;
        for _ in 0..index.parse().map_err(de::Error::custom)? {
            access.next_element::<IgnoredAny>()?;
        }
        access.next_element_seed(Walk(rest)).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let (wanted, rest) = self.0.split_first().ok_or_else(|| de::Error::custom(FOUND))?;
        while let Some(matches) = access.next_key_seed(Key { wanted, last: rest.is_empty() })? {
            if matches {
                return access.next_value_seed(Walk(rest));
            }
            access.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

struct Key<'a> {
    wanted: &'a str,
    last: bool,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        if key == self.wanted && self.last { Err(E::custom(FOUND)) } else { Ok(key == self.wanted) }
    }
}
