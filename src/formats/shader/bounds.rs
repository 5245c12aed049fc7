//! Limits on the input to glslang. The library has no limits of its own, and if it overflowed the
//! stack or the heap, the process would end.

use foldhash::HashMap;

use super::tokens::{Token, directive, lines, tokens};

/// The maximum number of tokens. The largest real shaders have a tenth as many.
const MAX_TOKENS: usize = 200_000;

/// The maximum number of tokens in a statement. An expression's tree can be as deep as its
/// statement is long.
const MAX_STATEMENT_TOKENS: usize = 20_000;

/// The maximum total size of structs and constant arrays. If each contains the previous one twice,
/// their size grows exponentially.
const MAX_PARTS: usize = 4_000_000;

/// Returns a description of the limit that `text` exceeds, if any.
pub(super) fn exceeded_limit(text: &str) -> Option<String> {
    let tokens = tokens(text);
    let mut statements = tokens.split(|token| token.text == ";");
    if tokens.len() > MAX_TOKENS {
        Some(format!("it has more than {MAX_TOKENS} tokens"))
    } else if statements.any(|statement| statement.len() > MAX_STATEMENT_TOKENS) {
        Some(format!("a statement has more than {MAX_STATEMENT_TOKENS} tokens"))
    } else if lines(&tokens).any(|line| matches!(directive(line), Some(("define", _)))) {
        Some(
            "a `#define` remains after OGRE's preprocessing, and its macro could expand without \
             limit"
                .to_owned(),
        )
    } else if parts(&tokens) > MAX_PARTS {
        Some(format!(
            "its structs and constant arrays may have more than {MAX_PARTS} members and elements"
        ))
    } else {
        None
    }
}

/// Returns an upper bound on the total size of the structs and constant arrays, counting each once
/// for every use.
fn parts(tokens: &[Token]) -> usize {
    let (mut sizes, mut total) = (HashMap::<&str, usize>::default(), 0_usize);
    // The name of each open struct, and its size so far.
    let mut structs = Vec::<(&str, usize)>::new();
    // The braces of an initialiser do not end a statement.
    let mut is_in_value = false;
    let ends_statement = |token: &Token| {
        is_in_value = token.text == "=" || (is_in_value && token.text != ";");
        !is_in_value && matches!(&*token.text, ";" | "{" | "}")
    };
    for statement in tokens.split_inclusive(ends_statement) {
        let count = |word: &str| statement.iter().filter(|token| token.text == word).count();
        let known = statement.iter().filter_map(|token| sizes.get(token.text.as_str()));
        let mentioned = known.fold(0_usize, |sum, size| sum.saturating_add(*size));
        total = total.saturating_add(mentioned);
        if let Some(header) = statement.windows(2).find(|pair| pair[0].text == "struct") {
            structs.push((&header[1].text, 1));
        } else if let Some((name, size)) = structs.last_mut() {
            *size = size.saturating_add(mentioned.max(1).saturating_mul(count(",") + 1));
            sizes.insert(name, *size);
            structs.truncate(structs.len().saturating_sub(count("}")));
        } else if count("const") > 0 && (mentioned > 0 || count("[") > 0) {
            total = total.saturating_add(measure_constants(statement, &mut sizes));
        }
    }
    total
}

/// Records a size for each name that the statement assigns to, and returns the largest.
fn measure_constants<'a>(statement: &'a [Token], sizes: &mut HashMap<&'a str, usize>) -> usize {
    let (mut name, mut last_name, mut size, mut depth) = (None, None, 0_usize, 0_usize);
    let mut largest = 0;
    for token in statement {
        size = size.saturating_add(sizes.get(token.text.as_str()).copied().unwrap_or(1));
        match token.text.as_str() {
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            "=" => (name, size) = (last_name, 0),
            word if depth == 0 && token.is_name() => last_name = Some(word),
            _ => {}
        }
        sizes.extend(name.map(|name| (name, size)));
        largest = largest.max(size);
    }
    largest
}
