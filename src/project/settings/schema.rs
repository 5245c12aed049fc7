//! The JSON Schema of the project file.

use serde_json::{Map, Value, json};

use super::keys::{Form, KEYS, Key, Values};

/// Returns the JSON Schema of `ogre-script.toml`, which editors can use to complete and check that
/// file.
#[doc(hidden)]
pub fn schema() -> String {
    let keys: Map<_, _> = KEYS.iter().map(|key| (key.name.to_owned(), of_key(key))).collect();
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "ogre-script.toml",
        "description": "The settings of a project. Paths and globs are relative to this file.",
        "type": "object",
        "properties": keys,
        "additionalProperties": false,
    });
    // Sort the keys, because their order would otherwise depend on the features of serde_json.
    schema.sort_all_objects();
    format!("{schema:#}\n")
}

fn of_key(key: &Key) -> Value {
    let one = of_values(key.values);
    let list = json!({ "anyOf": [{ "type": "array", "items": one }, one] });
    let table = |values| {
        let names = of_values(key.names);
        json!({ "type": "object", "propertyNames": names, "additionalProperties": values })
    };
    let mut schema = match key.form {
        Form::One => one,
        Form::List => list,
        Form::Table => table(one),
        Form::TableOfLists => table(list),
    };
    schema["description"] = key.about.into();
    schema
}

fn of_values(values: Values) -> Value {
    match values {
        Values::Text => json!({ "type": "string" }),
        Values::Number => json!({ "type": "integer", "minimum": 0 }),
        Values::Words(words) => json!({ "enum": words() }),
    }
}
