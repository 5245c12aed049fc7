//! Every command that changes files shows with `--diff`, and writes with `--in-place`.

use crate::Project;

#[test]
fn diff_shows_and_in_place_writes() {
    let model = "<sdf><material><script><name>Gazebo/Red</name></script></material></sdf>\n";
    for command in ["check .", "fmt .", "upgrade .", "rename material A B .", "sdf ."] {
        let script = "material A { lod_distances 9\n}\n";
        let project = Project::new(&[("a.material", script), ("a.sdf", model)]);
        let before = project.files();
        let shown = project.run(&format!("{command} --diff"));
        assert!(shown.code == 0 && shown.out.starts_with("--- a."), "{command}: {shown:?}");
        assert_eq!(project.run(&format!("{command} --diff --in-place")).code, 2, "{command}");
        assert!(project.files() == before, "{command}");
        assert_eq!(project.run(&format!("{command} --in-place")).code, 0, "{command}");
        assert!(project.files() != before, "{command}");
    }
}
