//! Building a YAML tree of bounded size, in which no key is given twice.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_yaml::{Mapping, Value};

const MAX_DEPTH: usize = 32;
/// Values, with aliases expanded. A long string counts once more for every 64 bytes.
const MAX_VALUES: usize = 100_000;
pub(super) const TOO_MANY_VALUES: &str = "too many values once its aliases are expanded";

pub(super) fn parse(text: &str, text_keys: &[&str]) -> Result<Value, serde_yaml::Error> {
    let root = Node { depth: 0, values: &Cell::new(0), key_of: None, text_keys };
    root.deserialize(serde_yaml::Deserializer::from_str(text))
}

#[derive(Clone, Copy)]
struct Node<'a> {
    depth: usize,
    values: &'a Cell<usize>,
    /// The mapping so far, when this node is its next key.
    key_of: Option<&'a Mapping>,
    /// The values of these keys are taken as they are written.
    text_keys: &'a [&'a str],
}

impl Node<'_> {
    fn admit<E: de::Error>(self, value: Value) -> Result<Value, E> {
        self.values.set(self.values.get() + 1 + value.as_str().map_or(0, |text| text.len() / 64));
        if self.values.get() > MAX_VALUES {
            return Err(E::custom(format!("{TOO_MANY_VALUES}; the limit is {MAX_VALUES}")));
        }
        if self.key_of.is_some_and(|mapping| mapping.contains_key(&value)) {
            let key = serde_yaml::to_string(&value).unwrap_or_default();
            return Err(E::custom(format!("the key `{}` is given twice", key.trim())));
        }
        Ok(value)
    }

    fn child<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(E::custom(format!(
                "nested more than {MAX_DEPTH} deep, which is the limit"
            )));
        }
        Ok(Self { depth: self.depth + 1, key_of: None, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident: $rust:ty),*) => {$(
        fn $visit<E: de::Error>(self, value: $rust) -> Result<Value, E> {
            self.admit(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value with no `!` tag, and no integer over 64 bits")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        self.admit(Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let (child, mut items) = (self.child()?, Vec::new());
        while let Some(item) = access.next_element_seed(child)? {
            items.push(item);
        }
        self.admit(Value::Sequence(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let (child, mut mapping) = (self.child()?, Mapping::new());
        while let Some(key) = access.next_key_seed(Node { key_of: Some(&mapping), ..child })? {
            let value = match key.as_str().is_some_and(|key| self.text_keys.contains(&key)) {
                true => child.admit(Value::String(access.next_value()?))?,
                false => access.next_value_seed(child)?,
            };
            mapping.insert(key, value);
        }
        self.admit(Value::Mapping(mapping))
    }
}
