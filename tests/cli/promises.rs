//! What each record in `docs/` promises to users, apart from how it is worded and ordered.

use std::collections::BTreeSet;

use serde_json::Value;

pub type Promises = BTreeSet<String>;

/// Every line of `public-api.txt`.
pub fn of_api(record: &str) -> Promises {
    record.lines().map(String::from).collect()
}

/// The commands in `cli.md`, the flags of each, and the possible values of flags and arguments.
pub fn of_help(record: &str) -> Promises {
    let mut promises = Promises::new();
    let (mut command, mut section, mut subject) = ("ogre-script", "", "");
    for line in record.lines() {
        if let Some(name) = line.strip_prefix("## ") {
            command = name;
        }
        if !line.starts_with(' ') {
            section = line;
            continue;
        }
        // Two spaces part what is typed from its description.
        let typed = line.trim_start().split("  ").next().unwrap_or_default();
        if section == "Commands:" {
            promises.insert(format!("{command} {typed}"));
        } else if typed.starts_with('-') {
            for flag in typed.split([',', ' ', '[', '.']).filter(|word| word.starts_with('-')) {
                promises.insert(format!("{command} {flag}"));
                subject = flag;
            }
        } else if section == "Arguments:" {
            subject = "ARGUMENT";
        }
        if let Some((_, rest)) = line.split_once("[possible values: ") {
            let (values, _) = rest.split_once(']').unwrap();
            for value in values.split(", ") {
                promises.insert(format!("{command} {subject} {value}"));
            }
        }
    }
    promises
}

/// The keys and enum words in a JSON schema, each with the type that has it.
pub fn of_schema(record: &str) -> Promises {
    let mut promises = Promises::new();
    add_schema(&serde_json::from_str(record).unwrap(), "#", &mut promises);
    promises
}

fn add_schema(schema: &Value, path: &str, promises: &mut Promises) {
    for keyword in ["$defs", "properties"] {
        for (key, inner) in schema[keyword].as_object().into_iter().flatten() {
            let path = format!("{path}/{key}");
            add_schema(inner, &path, promises);
            promises.insert(path);
        }
    }
    for word in list(&schema["enum"]).iter().chain(schema.get("const")) {
        promises.insert(format!("{path} = {word}"));
    }
    // Without its reference, an object loses all the keys of the type that it named.
    if let Some(target) = schema.get("$ref") {
        promises.insert(format!("{path} is {target}"));
    }
    for keyword in ["items", "additionalProperties"] {
        if let Some(inner) = schema.get(keyword) {
            add_schema(inner, &format!("{path}/*"), promises);
        }
    }
    for (index, inner) in list(&schema["prefixItems"]).iter().enumerate() {
        add_schema(inner, &format!("{path}/{index}"), promises);
    }
    for keyword in ["oneOf", "anyOf", "allOf"] {
        for variant in list(&schema[keyword]) {
            add_schema(variant, &format!("{path}{}", tags(variant)), promises);
        }
    }
}

/// A variant is known by its constant keys, because a new one may change its place in the list.
fn tags(variant: &Value) -> String {
    let keys = variant["properties"].as_object().into_iter().flatten();
    keys.filter_map(|(_, key)| key.get("const")).map(|tag| format!("({tag})")).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
