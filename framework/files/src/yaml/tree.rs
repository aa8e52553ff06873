//! Building a YAML tree of bounded size, in which no key is given twice.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_yaml::{Mapping, Value};

const MAX_DEPTH: usize = 32;
/// Values are counted with aliases expanded. A long string counts once more for every 64 bytes.
const MAX_VALUES: usize = 100_000;
pub(super) const TOO_MANY_VALUES: &str = "too many values once its aliases are expanded";

/// What stays the text that it is written as, so that an id such as `1.10` does not become a number.
#[derive(Clone, Copy, Default)]
pub struct AsWritten<'a> {
    /// The values of these keys, wherever they stand.
    pub values: &'a [&'a str],
    /// The keys of the maps under these keys, unless they are whole numbers.
    pub keys_under: &'a [&'a str],
}

pub(super) enum ParseError {
    Syntax(serde_yaml::Error),
    SecondDocument,
}

/// Parses a text that has one document, and applies its merge keys.
pub(super) fn parse(text: &str, as_written: AsWritten) -> Result<Value, ParseError> {
    let mut documents = serde_yaml::Deserializer::from_str(text);
    let first = documents.next().expect("serde_yaml reads even an empty text as one document");
    let root =
        Node { depth: 0, values: &Cell::new(0), key_of: None, as_written, has_text_keys: false };
    let mut tree = root.deserialize(first).map_err(ParseError::Syntax)?;
    if documents.next().is_some() {
        return Err(ParseError::SecondDocument);
    }
    tree.apply_merge().map_err(ParseError::Syntax)?;
    Ok(tree)
}

/// The builder of one value of the tree.
#[derive(Clone, Copy)]
struct Node<'a> {
    depth: usize,
    /// The whole tree has so many values so far.
    values: &'a Cell<usize>,
    /// If this node is a key, this is the mapping that it will be added to.
    key_of: Option<&'a Mapping>,
    as_written: AsWritten<'a>,
    /// If this node is a map, its keys are taken as they are written.
    has_text_keys: bool,
}

impl Node<'_> {
    /// Counts a finished value against the limit, and refuses a key that is given twice.
    fn admit<E: de::Error>(self, value: Value) -> Result<Value, E> {
        self.values.set(self.values.get() + 1 + value.as_str().map_or(0, |text| text.len() / 64));
        if self.values.get() > MAX_VALUES {
            return Err(E::custom(format!("{TOO_MANY_VALUES}; the limit is {MAX_VALUES}")));
        }
        if self.key_of.is_some_and(|mapping| mapping.contains_key(&value)) {
            let key = serde_yaml::to_string(&value).map_err(E::custom)?;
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
        if self.has_text_keys && self.key_of.is_some() {
            let text: String = de::Deserialize::deserialize(deserializer)?;
            return self.admit(text.parse::<u64>().map_or_else(|_| text.into(), Value::from));
        }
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
        let child = self.child()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(child)? {
            items.push(item);
        }
        self.admit(Value::Sequence(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let child = self.child()?;
        let mut mapping = Mapping::new();
        while let Some(key) = access.next_key_seed(Node { key_of: Some(&mapping), ..child })? {
            let is_among = |keys: &[&str]| key.as_str().is_some_and(|key| keys.contains(&key));
            let has_text_keys =
                is_among(self.as_written.keys_under) || (self.has_text_keys && key == "<<");
            let value = match is_among(self.as_written.values) {
                true => child.admit(Value::String(access.next_value()?))?,
                false => access.next_value_seed(Node { has_text_keys, ..child })?,
            };
            mapping.insert(key, value);
        }
        self.admit(Value::Mapping(mapping))
    }
}
