//! A JSON value that keeps the order of its keys, whatever features the host's `serde_json` has.

use std::fmt;

use indexmap::IndexMap;
use serde::de::value::{BorrowedStrDeserializer, Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::{Serialize, forward_to_deserialize_any};

use crate::budget::stack;
use crate::response::{Document, Node};

/// A result or a cited record. `Display` writes it as JSON, and `{:#}` as indented JSON.
///
/// `&Json` is a serde `Deserializer`, so any part of it can be read as a Rust type, or as a `serde_json::Value`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Json {
    /// `None`, and NaN.
    #[default]
    Null,
    /// A `bool`.
    Bool(bool),
    /// An integer that fits an `i64`.
    Int(i64),
    /// A larger integer that fits a `u64`. Those beyond are text.
    Unsigned(u64),
    /// A finite float. The infinities are text.
    Float(f64),
    /// A string, or the text that stands for a value that JSON has no form for.
    Text(String),
    /// A list, a tuple or a set.
    #[serde(serialize_with = "serialize_members")]
    Array(Vec<Json>),
    /// A dict, in its own order.
    #[serde(serialize_with = "serialize_members")]
    Object(JsonObject),
}

/// The members of a [`Json::Object`], in their order. Two objects are equal whatever their order.
///
/// ```
/// use puffadder::{Interpreter, Json};
///
/// let report = Interpreter::new().run("{'won': 3, 'lost': 1}");
///
/// let Json::Object(counts) = report.value() else { panic!("a dict becomes an object") };
/// assert_eq!(counts.keys().collect::<Vec<_>>(), ["won", "lost"]);
/// assert_eq!(counts.get("lost"), Some(&Json::Int(1)));
/// ```
#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct JsonObject(pub(crate) IndexMap<String, Json>);

impl JsonObject {
    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.0.get(key)
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each key with its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Json)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The keys.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The values.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &Json> {
        self.0.values()
    }
}

impl fmt::Debug for JsonObject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

fn serialize_members<S: serde::Serializer>(members: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    stack::with_margin(|| members.serialize(serializer))
}

impl Json {
    pub(super) fn from_float(float: f64) -> Self {
        match float {
            f64::INFINITY => Self::Text("inf".into()),
            f64::NEG_INFINITY => Self::Text("-inf".into()),
            _ if float.is_nan() => Self::Null,
            _ => Self::Float(float),
        }
    }

    pub(super) fn from_node(document: &Document, node: Node) -> Self {
        let children =
            document.children(node).map(|child| stack::with_margin(|| Self::from_node(document, document.node(child))));
        match node {
            Node::Null => Self::Null,
            Node::Bool(flag) => Self::Bool(flag),
            Node::Int(int) => Self::Int(int.into()),
            Node::WideInt(word) => Self::Int(document.wide_int(word)),
            Node::Float(word) => Self::from_float(document.float(word)),
            Node::BigInt(index) => document
                .big_int(index)
                .try_into()
                .map_or_else(|_| Self::Text(document.big_int(index).to_string()), Self::Unsigned),
            Node::Text { .. } | Node::LongText { .. } => Self::Text(document.text_of(node).0.into()),
            Node::Array(_) => Self::Array(children.collect()),
            Node::Object(number) => {
                let keys =
                    document.keys(document.container(number).len_or_shape).map(|key| document.text(key).to_owned());
                Self::Object(JsonObject(keys.zip(children).collect()))
            }
        }
    }

    /// The position and the value of the member that one token of a JSON Pointer names.
    pub(super) fn member(&self, token: &str) -> Option<(usize, &Self)> {
        match self {
            Self::Array(items) => token.parse().ok().and_then(|index: usize| Some((index, items.get(index)?))),
            Self::Object(JsonObject(members)) => {
                members.get_full(&token.replace("~1", "/").replace("~0", "~")).map(|(index, _, member)| (index, member))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = if formatter.alternate() { serde_json::to_string_pretty(self) } else { serde_json::to_string(self) };
        formatter.write_str(&text.map_err(|_| fmt::Error)?)
    }
}

fn members<'a>(members: &'a JsonObject) -> MapDeserializer<'a, impl Iterator<Item = (Key<'a>, &'a Json)>, Error> {
    MapDeserializer::new(members.iter().map(|(key, member)| (Key(key), member)))
}

impl<'a> Deserializer<'a> for &'a Json {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Json::Null => visitor.visit_unit(),
            Json::Bool(flag) => visitor.visit_bool(*flag),
            Json::Int(int) => visitor.visit_i64(*int),
            Json::Unsigned(int) => visitor.visit_u64(*int),
            Json::Float(float) => visitor.visit_f64(*float),
            Json::Text(text) => visitor.visit_borrowed_str(text),
            Json::Array(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Json::Object(object) => members(object).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if matches!(self, Json::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self {
            Json::Text(variant) => visitor.visit_enum(BorrowedStrDeserializer::new(variant)),
            Json::Object(object) if object.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(members(object)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, Error> for &'a Json {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The key of an object. It was made text for JSON, so it turns back into a number or a boolean on request.
struct Key<'a>(&'a str);

macro_rules! parse_key {
    ($($visit:ident: $($method:ident)*;)*) => {$($(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
            match self.0.parse() {
                Ok(parsed) => visitor.$visit(parsed),
                Err(_) => self.deserialize_any(visitor),
            }
        }
    )*)*};
}

impl<'a> Deserializer<'a> for Key<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }

    parse_key! {
        visit_bool: deserialize_bool;
        visit_i64: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64;
        visit_u64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64;
        visit_i128: deserialize_i128;
        visit_u128: deserialize_u128;
    }

    forward_to_deserialize_any! {
        <V: Visitor<'a>>
        f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, Error> for Key<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
