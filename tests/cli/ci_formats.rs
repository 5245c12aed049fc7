//! What `check` prints for continuous integration.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::Project;

#[test]
fn sarif_has_rules_places_and_fixes() {
    let script = "material É { lod_distances 9 }\nmaterial B : [a](b) { receive_shadows \"{0}\" }";
    let run = Project::new(&[("my media/a.material", script)]).run("check . --format sarif");
    let log = run.json();
    assert_eq!((run.code, &log["version"]), (1, &json!("2.1.0")));
    let (results, rules) = (&log["runs"][0]["results"], &log["runs"][0]["tool"]["driver"]["rules"]);
    let rule = &rules[results[0]["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!((&rule["id"], &results[0]["level"]), (&json!("deprecated"), &json!("warning")));
    assert!(rule["fullDescription"]["text"].as_str().unwrap().starts_with("Warning"));
    let region = json!({ "startLine": 1, "startColumn": 14, "endLine": 1, "endColumn": 27 });
    let change = json!([{
        "artifactLocation": { "uri": "my%20media/a.material" },
        "replacements": [{ "deletedRegion": region, "insertedContent": { "text": "lod_values" } }],
    }]);
    assert_eq!(results[0]["fixes"][0]["artifactChanges"], change);
    assert!(results[1]["message"]["text"].as_str().unwrap().contains(r"\[a\](b)"));
    assert!(results[2]["message"]["text"].as_str().unwrap().contains("{{0}}"));
}

#[test]
fn an_annotation_keeps_users_text_on_its_line() {
    let script = "material A { receive_shadows \"5%\x1b\" }\nmaterial \"B\n::error::x\" { }\n";
    let project = Project::new(&[("a,b.material", &script.repeat(2))]);
    let out = project.run("check . --format github").out;
    let first = "::error file=a%2Cb.material,line=1,endLine=1,col=30,endColumn=34,\
        title=ogre-script (invalid-value)::a,b.material:1:30: expected `on` or `off`, found \
        `5%25␛`";
    assert!(out.starts_with(first), "{out}");
    assert!(out.contains("B%0A::error::x"), "{out}");
    assert!(out.lines().all(|line| line.contains(" file=a%2Cb.material,")), "{out}");
}

#[test]
fn statistics_count_by_code() {
    let script =
        "material A { lod_distances 9 \n receive_shadows a \n transparency_casts_shadows b }";
    let run = Project::new(&[("a.material", script)]).run("check . --statistics");
    assert!(run.out.starts_with("2  invalid-value\n1  deprecated\n"), "{}", run.out);
    assert_eq!(run.code, 1);
}
