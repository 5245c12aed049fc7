//! Reads values from the JSON tree as Ogre-Next does, and reports those that it silently skips.

use std::fmt;

use smallvec::SmallVec;

use super::tree::{
    Member, Value, elements_of, inside_of, key_of, member_of, members_of, number_of, span_of,
    string_of,
};
use super::untyped::untyped;
use crate::base::diagnostic::{Advice, Edit, Quoted, Sink, code, suggest};
use crate::compiler::model::Untyped;
use crate::compiler::model::next::blendblock::{channel_mask_of, is_misread_as};
use crate::compiler::model::next::json_words::Word;
use crate::compiler::model::next::keys::{Field, Keyed};
use crate::{Source, Span};

const MAX_KEYS_LISTED: usize = 12;

pub(super) struct Reader<'a> {
    pub(super) source: &'a Source,
    pub(super) sink: &'a mut Sink,
    /// The members with unknown keys that have been found since this list was last emptied.
    pub(super) unknown: Vec<Untyped>,
}

/// A JSON object that is being read, and the keys that have been looked up in it.
pub(super) struct Object<'t> {
    /// The description of the object in messages.
    pub(super) place: Place<'t>,
    pub(super) value: &'t Value<'t>,
    known_keys: SmallVec<[&'static str; 16]>,
}

/// Describes an object in messages. Blocks and datablocks are described by their kind rather than
/// by their name, so that the same mistake in many of them is reported once.
pub(super) enum Place<'t> {
    Key(&'t str),
    Block(&'static str),
    Datablock(&'static str),
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => Quoted(key).fmt(f),
            Self::Block(kind) => write!(f, "a {kind}"),
            Self::Datablock(type_name) => write!(f, "a datablock of the type `{type_name}`"),
        }
    }
}

impl<'t> Object<'t> {
    pub(super) fn get(&mut self, key: &'static str) -> Option<&'t Member<'t>> {
        self.known_keys.push(key);
        self.peek(key)
    }

    /// Returns a member without marking its key as known. Use it for a key that is also passed to
    /// [`Self::get`].
    pub(super) fn peek(&self, key: &str) -> Option<&'t Member<'t>> {
        member_of(self.value, key)
    }
}

/// Returns `true` if the key is meant as a comment. JSON has no comments, so authors use keys that
/// the engine ignores instead.
pub(super) fn is_comment_key(key: &str) -> bool {
    key.starts_with(['/', '#', '_', '$']) || key.eq_ignore_ascii_case("comment")
}

/// Returns `true` if a member of a section is a comment. An object is a definition, whatever its
/// name.
pub(super) fn is_comment(member: &Member<'_>) -> bool {
    member.value.as_object().is_none() && is_comment_key(key_of(member))
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a Source, sink: &'a mut Sink) -> Self {
        Self { source, sink, unknown: Vec::new() }
    }

    pub(super) fn key_span(&self, member: &Member<'_>) -> Span {
        inside_of(self.source, &member.name)
    }

    /// Starts to read the member as an object. Warns and returns `None` if it is not an object.
    pub(super) fn object<'t>(&mut self, member: &'t Member<'t>) -> Option<Object<'t>> {
        if member.value.as_object().is_none() {
            self.wrong_type(member, &member.value, "an object", None);
            return None;
        }
        Some(Object {
            place: Place::Key(key_of(member)),
            value: &member.value,
            known_keys: SmallVec::new(),
        })
    }

    /// Like [`Self::object`], but if the value is not an object, the warning suggests wrapping it
    /// in an object under the key `inner`.
    pub(super) fn object_around<'t>(
        &mut self,
        member: &'t Member<'t>,
        inner: Option<&str>,
    ) -> Option<Object<'t>> {
        if let (None, Some(inner)) = (member.value.as_object(), inner) {
            let meant =
                format!("{{ \"{inner}\": {} }}", span_of(self.source, &member.value).text());
            self.wrong_type(member, &member.value, "an object", Some(meant));
            return None;
        }
        self.object(member)
    }

    /// Reads into `target` those of `T`'s keys that belong to `part`.
    pub(super) fn fill<T: Keyed>(&mut self, target: &mut T, object: &mut Object<'_>, part: &str) {
        for key in T::KEYS.iter().filter(|key| key.part == part) {
            if let Some(member) = object.get(key.name) {
                self.field(member, &member.value, (key.field)(target));
            }
        }
    }

    /// Reads `value`, which is the member's value or an element of it, into `field`. Returns `true`
    /// if Ogre-Next accepts the value.
    pub(super) fn field(
        &mut self,
        member: &Member<'_>,
        value: &Value<'_>,
        field: Field<'_>,
    ) -> bool {
        match (field, value, string_of(value), number_of(value)) {
            (Field::Flag(flag), Value::BooleanLit(written), ..) => *flag = written.value,
            (Field::Number(number), _, _, Some(written)) => {
                *number = written;
                // A number that is too large even for an `f64` is reported as a syntax error.
                let is_valid =
                    || span_of(self.source, value).text().parse().is_ok_and(f64::is_finite);
                if written.is_infinite() && is_valid() {
                    self.ignored(value, || {
                        let message = "this number is too large, so Ogre-Next reads it as infinity";
                        (message.to_owned(), "keep it within 3.4e38 of zero".into())
                    });
                }
            }
            (Field::Word(word), _, Some(written), _) => self.word(member, value, written, word),
            (Field::Numbers(numbers, filler), Value::Array(_), ..) => {
                numbers.fill(filler);
                self.check_length(member, value, numbers.len(), filler);
                self.numbers(member, value, numbers);
            }
            (Field::Channels(mask), _, Some(written), _) => {
                *mask = channel_mask_of(written);
                if is_misread_as(written, mask) {
                    self.ignored(value, || {
                        let message = format!("Ogre-Next reads {} as `{mask}`", Quoted(written));
                        (message, "write only the letters of the channels, in lower case".into())
                    });
                }
            }
            (field, ..) => {
                let meant = converted(span_of(self.source, value).text(), &field);
                self.wrong_type(member, value, &field.expected(), meant);
                return false;
            }
        }
        true
    }

    /// Copies the numbers in `list` to `numbers`. If the list is shorter, the rest are left
    /// unchanged.
    pub(super) fn numbers(&mut self, member: &Member<'_>, list: &Value<'_>, numbers: &mut [f32]) {
        for (number, written) in numbers.iter_mut().zip(elements_of(list)) {
            self.field(member, written, Field::Number(number));
        }
    }

    fn check_length(&mut self, member: &Member<'_>, list: &Value<'_>, wanted: usize, filler: f32) {
        let (key, written) = (Quoted(key_of(member)), elements_of(list));
        // An alpha of 1 makes no difference, so do not warn if it is missing or superfluous.
        let lacks_alpha = (wanted, written.len(), filler) == (4, 3, 1.0);
        let adds_alpha =
            wanted == 3 && matches!(written, [_, _, _, alpha] if number_of(alpha) == Some(1.0));
        if written.len() != wanted && !lacks_alpha && !adds_alpha {
            self.ignored(list, || {
                let fate = match written.len() < wanted {
                    true => format!("uses {filler} for the missing ones"),
                    false => "ignores the rest".to_owned(),
                };
                let message = format!("{key} takes {wanted} numbers, but has {}", written.len());
                (message, format!("Ogre-Next {fate}").into())
            });
        }
    }

    fn word(&mut self, member: &Member<'_>, value: &Value<'_>, written: &str, word: &mut dyn Word) {
        word.set(written);
        if word.word() == written {
            return;
        }
        let in_script = word.script_words().iter().position(|known| *known == written);
        self.unknown_word(member, value, word.words(), word.word(), in_script);
    }

    /// Warns that `value` is not one of `words`, so Ogre-Next uses `taken`. `meant` is the index in
    /// `words` of the intended word, if it is known.
    pub(super) fn unknown_word(
        &mut self,
        member: &Member<'_>,
        value: &Value<'_>,
        words: &[&str],
        taken: &str,
        meant: Option<usize>,
    ) {
        let written = string_of(value).unwrap_or_default();
        self.sink.report(code::IGNORED_VALUE, inside_of(self.source, value), |draft| {
            let (key, unknown) = (Quoted(key_of(member)), Quoted(written));
            let advice = (meant.map(|meant| suggest::instead_of(written, words[meant])))
                .or_else(|| suggest::did_you_mean(written, words.iter().copied()))
                .unwrap_or_else(|| format!("the valid values are `{}`", words.join("`, `")).into());
            draft
                .with_message(format!(
                    "{key} does not accept {unknown}, so Ogre-Next uses `{taken}`"
                ))
                .with_advice(advice)
        });
    }

    /// Warns that `value` has the wrong type. `meant` is the JSON that the author probably
    /// intended.
    pub(super) fn wrong_type(
        &mut self,
        member: &Member<'_>,
        value: &Value<'_>,
        expected: &str,
        meant: Option<String>,
    ) {
        let span = span_of(self.source, value);
        let first_line = if span.spans_lines() { span.part(0, 1) } else { span.clone() };
        self.sink.report(code::IGNORED_VALUE, first_line, |draft| {
            let (key, found) = (Quoted(key_of(member)), type_of(value));
            draft
                .with_message(format!(
                    "Ogre-Next ignores {found} in {key}, where it expects {expected}"
                ))
                .with_optional_help(meant.as_ref().map(|meant| format!("write {}", Quoted(meant))))
                .with_unsafe_fix(meant.map(|meant| Edit::replace(span, meant)))
        });
    }

    /// Warns that `value` does not have the effect that it seems to have. `describe` returns the
    /// message and the help.
    pub(super) fn ignored(
        &mut self,
        value: &Value<'_>,
        describe: impl FnOnce() -> (String, Advice),
    ) {
        self.sink.report(code::IGNORED_VALUE, span_of(self.source, value), |draft| {
            let (message, advice) = describe();
            draft.with_message(message).with_advice(advice)
        });
    }

    /// Warns that `member` has no effect because of `winner`.
    pub(super) fn overridden(&mut self, member: &Member<'_>, winner: &Member<'_>, why: &str) {
        let used = self.key_span(winner);
        self.sink.report(code::OVERRIDDEN_SETTING, self.key_span(member), |draft| {
            draft
                .with_message(format!("this has no effect: {why}"))
                .with_related(used, "this one is used")
                .with_help("remove one of the two")
        });
    }

    /// Reports the unknown keys in `object`, and any known keys that are repeated. `hint` returns
    /// advice for a key that belongs elsewhere.
    pub(super) fn finish(&mut self, object: Object<'_>, hint: impl Fn(&str) -> Option<Advice>) {
        let mut firsts = SmallVec::<[&Member<'_>; 16]>::new();
        for member in members_of(object.value) {
            let key = member.name.as_str();
            if let Some(first) = firsts.iter().find(|first| first.name.as_str() == key) {
                self.overridden(member, first, "if a key is repeated, the first one is used");
            } else if object.known_keys.contains(&key) {
                firsts.push(member);
            } else if !is_comment_key(key) {
                self.unknown_key(&object, member, &hint);
            }
        }
    }

    fn unknown_key(
        &mut self,
        object: &Object<'_>,
        member: &Member<'_>,
        hint: impl Fn(&str) -> Option<Advice>,
    ) {
        let (key, known) = (key_of(member), &object.known_keys);
        self.sink.report(code::UNKNOWN_PROPERTY.as_warning(), self.key_span(member), |draft| {
            // Offer a fix only if it would not create a duplicate key.
            let near = || {
                let advice = suggest::did_you_mean(key, known.iter().copied())?;
                let is_free = advice.meant().is_some_and(|meant| object.peek(meant).is_none());
                Some(advice.keep_fix_if(is_free))
            };
            let otherwise = || match known.len() {
                ..=MAX_KEYS_LISTED => format!("the keys here are `{}`", known.join("`, `")).into(),
                _ => "remove it, unless the application reads it".into(),
            };
            draft
                .with_message(format!(
                    "Ogre-Next ignores the key {} in {}",
                    Quoted(key),
                    object.place
                ))
                .with_advice(hint(key).or_else(near).unwrap_or_else(otherwise))
        });
        self.unknown.push(untyped(self.source, key.into(), &member.value));
    }
}

fn type_of(value: &Value<'_>) -> &'static str {
    match value {
        Value::StringLit(_) => "a string",
        Value::NumberLit(_) => "a number",
        Value::BooleanLit(_) => "a boolean",
        Value::Object(_) => "an object",
        Value::Array(_) => "a list",
        Value::NullKeyword(_) => "`null`",
    }
}

/// Converts a value of the wrong type to JSON of the type that `field` needs, if its meaning is
/// unambiguous.
fn converted(written: &str, field: &Field<'_>) -> Option<String> {
    let bare = written.trim_matches(['"', '[', ']', ' ']);
    let number = bare.parse::<f32>().ok().filter(|number| number.is_finite());
    match (field, bare) {
        (Field::Flag(_), "1" | "true" | "on" | "yes") => Some(true.to_string()),
        (Field::Flag(_), "0" | "false" | "off" | "no") => Some(false.to_string()),
        (Field::Number(_), _) => Some(Field::Number(&mut number?).to_json()),
        (Field::Numbers(numbers, _), _) if numbers.len() < 4 => {
            Some(Field::Numbers(&mut vec![number?; numbers.len()], 0.0).to_json())
        }
        _ => None,
    }
}
