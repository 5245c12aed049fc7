//! One exported material, followed through every stage.

use ogre_script::ast::Item;
use ogre_script::model::{Colour, Filter, TextureType};
use ogre_script::syntax::{self, Node, NodeKind, TokenKind};
use ogre_script::{Compiler, Source};
use pretty_assertions::assert_eq;

const SCRIPT: &str = "// exported
material Crate
{
    technique
    {
        pass
        {
            ambient 0.5 0.5 0.5 1
            diffuse 0.8 0.6 0.4 1
            specular 0 0 0 1 10

            texture_unit
            {
                texture \"old crate.png\" /* 512 */
            }
        }
    }
}
";

#[test]
fn tokens() {
    use TokenKind::*;
    let tree = syntax::parse(SCRIPT);
    let line = |number| {
        let tokens = tree
            .root()
            .tokens()
            .filter(|token| token.span().line() == number && token.kind() != Whitespace);
        tokens.map(|token| (token.kind(), token.text())).collect::<Vec<_>>()
    };
    assert_eq!(line(1), [(LineComment, "// exported"), (Newline, "\n")]);
    assert_eq!(line(2), [(Word, "material"), (Word, "Crate"), (Newline, "\n")]);
    assert_eq!(line(3), [(OpenBrace, "{"), (Newline, "\n")]);
    assert_eq!(
        line(10),
        [
            (Word, "specular"),
            (Word, "0"),
            (Word, "0"),
            (Word, "0"),
            (Word, "1"),
            (Word, "10"),
            (Newline, "\n")
        ]
    );
    assert_eq!(
        line(14),
        [
            (Word, "texture"),
            (Quote, "\"old crate.png\""),
            (BlockComment, "/* 512 */"),
            (Newline, "\n")
        ]
    );
    assert_eq!(line(18), [(CloseBrace, "}"), (Newline, "\n")]);
    assert_eq!(tree.to_string(), SCRIPT);
}

#[test]
fn concrete_tree() {
    fn outline(node: Node<'_>, lines: &mut Vec<String>) {
        lines.push(format!("{:?} {}", node.kind(), node.span()));
        for child in node.children() {
            assert_eq!(child.parent(), Some(node));
            outline(child, lines);
        }
    }
    let tree = syntax::parse(Source::new("crate.material", SCRIPT));
    let mut lines = Vec::new();
    outline(tree.root(), &mut lines);
    assert_eq!(
        lines,
        [
            "Script crate.material:1:1",
            "Object crate.material:2:1",
            "Object crate.material:4:5",
            "Object crate.material:6:9",
            "Property crate.material:8:13",
            "Property crate.material:9:13",
            "Property crate.material:10:13",
            "Object crate.material:12:13",
            "Property crate.material:14:17",
        ]
    );
    assert_eq!((tree.root().kind(), tree.root().parent()), (NodeKind::Script, None));
    assert_eq!(tree.root().children().next().unwrap().span().range(), 12..SCRIPT.len() - 1);
}

#[test]
fn abstract_tree() {
    let script = Compiler::default().parse(SCRIPT);
    let Some(Item::Object(material)) = script.items().next() else { panic!("no object") };
    assert_eq!(
        (material.class(), material.name(), material.is_abstract()),
        ("material", Some("Crate"), false)
    );
    let Some(Item::Object(technique)) = material.items().next() else { panic!("no technique") };
    let Some(Item::Object(pass)) = technique.items().next() else { panic!("no pass") };
    assert_eq!((pass.class(), pass.name(), pass.bases().count()), ("pass", None, 0));
    let items: Vec<_> = pass.items().collect();
    let [_, _, Item::Property(specular), Item::Object(unit)] = items[..] else {
        panic!("{items:?}")
    };
    assert_eq!(specular.name().text(), "specular");
    assert_eq!(
        specular.values().map(|value| value.text()).collect::<Vec<_>>(),
        ["0", "0", "0", "1", "10"]
    );
    let Some(Item::Property(texture)) = unit.items().next() else { panic!("no texture") };
    assert_eq!(texture.values().map(|value| value.text()).collect::<Vec<_>>(), ["old crate.png"]);
}

#[test]
fn abstract_tree_of_imports_bases_and_variables() {
    let script = Compiler::default().parse(
        "import A from \"a.program\"\nabstract vertex_program V glsl : A B { set $x \"1 2\" }",
    );
    let items: Vec<_> = script.items().collect();
    let [Item::Import(import), Item::Object(program)] = items[..] else { panic!("{items:?}") };
    assert_eq!((import.target().text(), import.file().text()), ("A", "a.program"));
    assert_eq!(
        program.values().chain(program.bases()).map(|atom| atom.text()).collect::<Vec<_>>(),
        ["glsl", "A", "B"]
    );
    assert_eq!(
        program.variables().map(|set| (set.name(), set.value().text())).collect::<Vec<_>>(),
        [("$x", "1 2")]
    );
}

#[test]
fn typed_material() {
    let compiled = Compiler::default().compile_source(SCRIPT);
    assert_eq!(compiled.diagnostics(), []);
    let material = compiled.material("Crate").unwrap();
    assert_eq!((material.span().unwrap().line(), material.receive_shadows()), (2, true));
    let [technique] = material.techniques() else { panic!("{material:?}") };
    let [pass] = technique.passes() else { panic!("{technique:?}") };
    assert_eq!(pass.ambient(), Colour::new(0.5, 0.5, 0.5, 1.0));
    assert_eq!(pass.diffuse(), Colour::new(0.8, 0.6, 0.4, 1.0));
    assert_eq!((pass.specular(), pass.shininess()), (Colour::BLACK, 10.0));
    let [unit] = pass.texture_units() else { panic!("{pass:?}") };
    let texture = unit.texture().unwrap();
    assert_eq!(
        (texture.name(), texture.texture_type()),
        (Some("old crate.png"), TextureType::TwoD)
    );
    assert_eq!(unit.sampling().filtering().mip(), Filter::Point);
}

#[test]
fn results_can_cross_threads_and_outlive_their_compiler() {
    fn is_shareable<T: Send + Sync + 'static>(_: &T) {}
    let compiler = Compiler::default();
    let (resolved, compiled) = (compiler.resolve_source(SCRIPT), compiler.compile_source(SCRIPT));
    is_shareable(&compiler);
    drop(compiler);
    let count =
        std::thread::spawn(move || (resolved.files().count(), compiled.definitions().len()));
    assert_eq!(count.join().unwrap(), (1, 1));
}

/// Short lines of simple words take a short cut, and a comment at a line's end rules it out.
#[test]
fn plain_lines_give_the_same_tree_as_any_others() {
    fn outline(node: ogre_script::syntax::Node<'_>) -> String {
        use ogre_script::syntax::TokenKind::{Quote, Variable, Word};
        let tokens = node.tokens().filter(|token| matches!(token.kind(), Word | Quote | Variable));
        let words: Vec<_> = tokens.map(|token| token.text()).collect();
        format!(
            "{:?} {words:?} {:?}",
            node.kind(),
            node.children().map(outline).collect::<Vec<_>>()
        )
    }
    let starts = ["a", "a\t b/c  d ", "set $x", "import * from", "settle \"q r\"", "a $v", "a : b"];
    for start in starts {
        for length in 0..80 {
            let line = format!("{start} {}", "w".repeat(length + 1));
            let script = |end: &str| {
                let lines = ["outer", "{", &line, &line, "{", "}", "}", &"-".repeat(70)];
                ogre_script::syntax::parse(&*lines.join(end))
            };
            assert_eq!(outline(script("\r\n").root()), outline(script(" //\n").root()), "{line}");
        }
    }
}
