//! Runs the examples in `grammar/semantics.md`.

use ogre_script::loader::Memory;
use ogre_script::write::Writer;
use ogre_script::{Compiler, Source};
use pretty_assertions::assert_eq;

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A block fenced as `ogre NAME` is a file to import, and one fenced as `ogre` is the script.
/// The next `resolved` block, which may name a dialect, is what that script becomes.
#[test]
fn each_example_resolves_as_shown() {
    let page = crate::read("grammar/semantics.md");
    let (mut files, mut script, mut unchecked) = (Memory::default(), "", false);
    for block in page.split("```").skip(1).step_by(2) {
        let (fence, text) = block.split_once('\n').unwrap();
        match fence.split(' ').collect::<Vec<_>>()[..] {
            ["ogre", name] => files.insert(name, text),
            ["ogre"] => {
                assert!(!unchecked, "this has no result:\n{script}");
                (script, unchecked) = (text, true);
            }
            ["resolved", ref dialect @ ..] => {
                let dialect = dialect.first().map(|name| name.parse().unwrap()).unwrap_or_default();
                let compiler = Compiler::builder().dialect(dialect).loader(files.clone()).build();
                let resolved = compiler.resolve_source(Source::new("example.material", script));
                assert!(!resolved.has_errors(), "{:?}", resolved.diagnostics());
                let mut writer = Writer::new(dialect);
                let nodes = resolved.files().flat_map(|file| file.nodes());
                let flat: String = nodes.map(|node| writer.resolved(node).to_owned()).collect();
                assert_eq!(words(&flat), words(text), "from\n{script}");
                unchecked = false;
            }
            _ => panic!("unknown fence `{fence}`"),
        }
    }
    assert!(!script.is_empty() && !unchecked, "the last example has no result");
}
