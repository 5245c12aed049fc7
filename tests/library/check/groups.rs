//! What one group of a `resources.cfg` can see of another.

use ogre_script::loader::ResourcesConfig;
use ogre_script::{Compiler, Dialect};
use pretty_assertions::assert_eq;

use crate::mesh::Mesh;
use crate::{NONE, PNG, folder, in_unit, told};

/// Each name in the folder `asker` stands for something in the folder `owner`.
fn walls(asker: &str, owner: &str, dialect: Dialect) -> Vec<String> {
    let config = format!("[{asker}]\nFileSystem=./asker\n[{owner}]\nFileSystem=./owner\n");
    let root = folder(&[
        ("resources.cfg", &config),
        ("asker/a.material", &format!("import * from base.inc\n{}", in_unit("texture a.png"))),
        ("asker/a.program", "fragment_program P cg { source a.cg }"),
        ("asker/a.cg", "#include \"common.cg\"\nvoid main() { }"),
        ("asker/a.particle", "particle_system Smoke { material Shared }"),
        ("owner/base.inc", "abstract pass Base { }"),
        ("owner/common.cg", "float shared;"),
        ("owner/shared.material", "material Shared { }"),
    ]);
    std::fs::write(root.path().join("owner/a.png"), PNG).unwrap();
    std::fs::write(root.path().join("asker/a.mesh"), Mesh::new(&["Shared"]).bytes()).unwrap();
    let config = ResourcesConfig::open(root.path().join("resources.cfg")).unwrap();
    let said = told(&Compiler::builder().dialect(dialect).loader(config).build().check());
    said.iter().map(|line| line.split(';').next().unwrap().replace(" other-group:", "")).collect()
}

#[test]
fn in_14_a_group_sees_only_itself() {
    let wall = "is in the group `Art`, which the group `Game` cannot see";
    assert_eq!(
        walls("Game", "Art", Dialect::V14),
        [
            format!("asker/a.cg:1 the shader `common.cg` {wall}"),
            format!("asker/a.material:1 the script `base.inc` {wall}"),
            format!("asker/a.material:3 the texture `a.png` {wall}"),
            format!("asker/a.mesh:1 the material `Shared` {wall}"),
        ]
    );
    assert_eq!(walls("Game", "Game", Dialect::V14), NONE);
}

#[test]
fn general_sees_every_groups_files_but_not_their_materials() {
    assert_eq!(
        walls("General", "Art", Dialect::V14),
        ["asker/a.mesh:1 the material `Shared` is in the group `Art`, \
                 which the group `General` cannot see"]
    );
}

#[test]
fn in_1_10_every_group_sees_every_other() {
    assert_eq!(walls("Game", "Art", Dialect::V1_10), NONE);
}
