//! Finding the line of a key. serde_yaml tells a position only in an error, so this walks to the
//! key and stops there with one.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Gives the line of the last of `keys`, which are a path of keys and list indices.
pub(super) fn line(text: &str, keys: &[&str]) -> Option<usize> {
    let has_arrived = Cell::new(false);
    let walk = Walk { keys, has_arrived: &has_arrived };
    let stop = walk.deserialize(serde_yaml::Deserializer::from_str(text)).err()?;
    stop.location().filter(|_| has_arrived.get()).map(|at| at.line())
}

/// A visitor that follows a path into a value.
#[derive(Clone, Copy)]
struct Walk<'a> {
    /// These keys remain. With none left, the visitor fails on whatever value it is given.
    keys: &'a [&'a str],
    /// This tells the error at the end of the path from one on the way there.
    has_arrived: &'a Cell<bool>,
}

impl<'a> Walk<'a> {
    /// Gives the next key, and the walk that remains after it.
    fn step<E: de::Error>(self) -> Result<(&'a str, Self), E> {
        let (key, keys) = self.keys.split_first().ok_or_else(|| self.arrive())?;
        Ok((key, Self { keys, ..self }))
    }

    fn arrive<E: de::Error>(self) -> E {
        self.has_arrived.set(true);
        E::custom("the end of the path")
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.has_arrived.set(self.keys.is_empty());
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a mapping")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let (index, rest) = self.step()?;
        for _ in 0..index.parse().map_err(de::Error::custom)? {
            access.next_element::<IgnoredAny>()?;
        }
        access.next_element_seed(rest).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let (wanted, rest) = self.step()?;
        while let Some(is_wanted) = access.next_key_seed(Key { wanted, rest })? {
            if is_wanted {
                return access.next_value_seed(rest);
            }
            access.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

/// A visitor that says whether a key is the wanted one. It stops at the last key of the path, since
/// that key's value may begin on a later line.
struct Key<'a> {
    wanted: &'a str,
    rest: Walk<'a>,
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
        if key == self.wanted && self.rest.keys.is_empty() {
            return Err(self.rest.arrive());
        }
        Ok(key == self.wanted)
    }
}
