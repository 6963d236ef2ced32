//! Writes integers of any size in full, for `#[serde(serialize_with = ...)]`.

use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

/// Writes an integer as a JSON number.
pub fn integer<S: Serializer>(value: &impl ToString, serializer: S) -> Result<S::Ok, S::Error> {
    let digits = value.to_string();
    match digits.parse::<i128>() {
        Ok(wide) if let Ok(small) = wide.try_into() => serializer.serialize_i64(small),
        Ok(wide) => serializer.serialize_i128(wide),
        Err(_) => RawValue::from_string(digits).map_err(S::Error::custom)?.serialize(serializer),
    }
}

/// Writes an integer as a JSON number, or `null`.
pub fn optional_integer<S: Serializer>(value: &Option<impl ToString>, serializer: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => integer(value, serializer),
        None => serializer.serialize_none(),
    }
}
