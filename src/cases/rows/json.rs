//! One row of JSON Lines.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Field, Fields};
use crate::value::excerpt;

/// An object's members, in order. Numbers stay text, since going through f64 would round twice.
struct Members<'a>(Vec<(Key<'a>, &'a RawValue)>);

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::with_capacity(16)))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

fn members(text: &str) -> Result<impl Iterator<Item = (Cow<'_, str>, &str)>, String> {
    let Members(members) = serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column", " at column");
        format!("this is not a JSON object on one line: {cause}")
    })?;
    Ok(members
        .into_iter()
        .map(|(key, value)| (key.0, value.get()))
        .filter(|&(_, value)| value != "null"))
}

pub fn starts_row(text: &str) -> bool {
    text.trim_start().trim_start_matches('[').starts_with('{')
}

pub fn read(text: &str, fields: &mut Fields<'_>) -> Result<(), String> {
    let names = fields.names;
    for (key, value) in members(text)? {
        let is = |name: &str| key.eq_ignore_ascii_case(name);
        if is("inputs") {
            // A recording may have more columns than this sequence takes.
            for (index, value) in
                members(value)?.filter_map(|(name, value)| Some((names.find_input(&name)?, value)))
            {
                fields.set(Field::Input(index), value.trim_matches('"'))?;
            }
        } else if is("outputs") {
            for (name, value) in members(value)? {
                fields.set(Field::Output(names.output(&name)?), value.trim_matches('"'))?;
            }
        } else if is("control_word") {
            fields.set(Field::Control, value.trim_matches('"'))?;
        } else if let Some(index) = names.find_input(&key) {
            fields.set(Field::Input(index), value.trim_matches('"'))?;
        } else if ["input", "output", "control", "cw", "expect"]
            .iter()
            .any(|start| key.to_lowercase().starts_with(start))
        {
            return Err(format!(
                "`{}` is not a key of a row; did you mean inputs, control_word or outputs?",
                excerpt(&key)
            ));
        }
    }
    Ok(())
}
