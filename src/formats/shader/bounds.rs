//! What glslang may be given. It has no limits of its own, and a stack or a heap that it
//! overflows would end the process.

use foldhash::HashMap;

use super::tokens::{Token, directive, lines, tokens};

/// The largest real shaders have a tenth of this.
const MOST_TOKENS: usize = 200_000;

/// The tree of an expression can be as deep as its statement is long.
const LONGEST_STATEMENT: usize = 20_000;

/// Structs and constant arrays that each hold another twice grow without end.
const MOST_PARTS: usize = 4_000_000;

/// A phrase for why the text may not be compiled, if it may not.
pub(super) fn excess(text: &str) -> Option<String> {
    let tokens = tokens(text);
    let mut statements = tokens.split(|token| token.text == ";");
    if tokens.len() > MOST_TOKENS {
        Some(format!("it has more than {MOST_TOKENS} words and signs"))
    } else if statements.any(|statement| statement.len() > LONGEST_STATEMENT) {
        Some(format!("a statement has more than {LONGEST_STATEMENT} words and signs"))
    } else if lines(&tokens).any(|line| matches!(directive(line), Some(("define", _)))) {
        Some("it leaves a `#define` to the driver, and its macros have no bound there".to_owned())
    } else if parts(&tokens) > MOST_PARTS {
        Some(format!("its structs and constant arrays can have more than {MOST_PARTS} parts"))
    } else {
        None
    }
}

/// No less than the size of all the structs and constant arrays, counted at each of their uses.
fn parts(tokens: &[Token]) -> usize {
    let (mut sizes, mut total) = (HashMap::<&str, usize>::default(), 0_usize);
    // Each open struct has its name, and its size so far.
    let mut structs = Vec::<(&str, usize)>::new();
    // The braces of an initialiser end no statement.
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

/// Records a size for each name that a statement gives a value, and returns the largest.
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
