//! A record's fields for `serde_json`, whose own `Value` would add far more to the library.

use serde_core::{Serialize, Serializer};

pub enum Json {
    Null,
    Flag(bool),
    Number(usize),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(&'static str, Json)>),
}

impl Json {
    #[must_use]
    #[inline(never)]
    pub fn with(mut self, name: &'static str, value: Self) -> Self {
        if let Self::Object(fields) = &mut self {
            fields.push((name, value));
        }
        self
    }
}

macro_rules! object {
    ($($name:literal: $value:expr),* $(,)?) => {
        $crate::json::Json::Object(Vec::new())$(.with($name, $value.into()))*
    };
}

pub(crate) use object;

macro_rules! conversions {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Json {
            #[inline(never)]
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions!(bool => Flag, usize => Number, String => Text, &str => Text, Vec<Json> => List);

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Object(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
        }
    }
}
