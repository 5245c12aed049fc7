import json
import zipfile
from pathlib import Path

import pytest

import ogre_script

MODEL = """<sdf version="1.6"><model name="crate"><link name="l"><visual name="v">
<geometry><box><size>1 1 1</size></box></geometry>
<material><script><uri>{uri}</uri><name>{name}</name></script></material>
</visual></link></model></sdf>
"""


def test_changes_are_shown_and_written_only_when_applied(write):
    path = write("a.material", "material A{}\n")
    write("tidy.material", "material B\n{\n}\n")
    changes = ogre_script.format(".")
    (file,) = changes.files
    assert (file.path, file.before, file.after) == (path, b"material A{}\n", b"material A\n{\n}\n")
    assert changes.diff().endswith("@@ -1 +1,3 @@\n-material A{}\n+material A\n+{\n+}\n")
    assert path.read_bytes() == file.before
    changes.apply()
    assert path.read_bytes() == file.after
    assert changes and not ogre_script.format(".")


def test_nothing_is_written_if_a_file_has_changed_since(write):
    first = write("a.material", "material A{}")
    write("b.material", "material B{}")
    changes = ogre_script.format(".")
    write("b.material", "material C{}")
    with pytest.raises(OSError, match="b.material: it has changed"):
        changes.apply()
    assert first.read_text() == "material A{}"


def test_formatting_leaves_what_it_cannot_or_must_not_change(write):
    write("broken.material", "material A{")
    write("notes.txt", "material A{}")
    with zipfile.ZipFile("pack.zip", "w") as pack:
        pack.writestr("a.material", "material A{}")
    write("resources.cfg", "[General]\nZip=pack.zip\n")
    changes = ogre_script.format("broken.material", "resources.cfg")
    assert changes.files == ()
    assert [it.code for it in changes.diagnostics] == ["unclosed-brace", "refused-edit"]
    with pytest.raises(ValueError, match="does not have a script's extension"):
        ogre_script.format("notes.txt")


def test_a_guess_is_made_only_when_it_is_asked_for(write):
    write("a.material", b"// Gr\xfcn\r\nmaterial A { recieve_shadows off }\r\n")
    assert not ogre_script.fix(".", encoding="latin1")
    changes = ogre_script.fix(".", encoding="latin1", unsafe_fixes=True)
    assert changes.files[0].after == b"// Gr\xfcn\r\nmaterial A { receive_shadows off }\r\n"
    assert " // Gr\\xfcn" in changes.diff()


def test_upgrading_removes_what_14_rejects(write):
    write("a.material", "material A { technique { pass {\nnormalise_normals on\n} } }\n")
    assert ogre_script.compile(".").has_errors
    ogre_script.upgrade(".").apply()
    assert ogre_script.compile(".").diagnostics == ()


def test_exports_write_their_file_and_say_what_was_lost(write):
    text = "material Red { technique { pass { diffuse 1 0 0\npolygon_mode wireframe } } }"
    write("a.material", text)
    project = ogre_script.compile(".")
    assert [it.code for it in project.export_gltf("out/a.gltf")] == ["lost-setting"]
    (material,) = json.loads(Path("out/a.gltf").read_text())["materials"]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == [1, 0, 0, 1]
    assert ogre_script.compile(".", allow="lost-setting").export_mtl(Path("a.mtl")) == ()
    assert "Kd 1 0 0" in Path("a.mtl").read_text()
    with pytest.raises(OSError, match="must not be overwritten"):
        project.export_mtl("a.material")
    assert Path("a.material").read_text() == text


def test_a_model_is_filled_in(write):
    project = ogre_script.compile_source("material Red { technique { pass { diffuse 1 0 0 } } }")
    write("in.gltf", '{"asset": {"version": "2.0"}, "materials": [{"name": "Red"}], "extras": 7}')
    project.export_gltf("out.gltf", into="in.gltf")
    filled = json.loads(Path("out.gltf").read_text())
    assert filled["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] == [1, 0, 0, 1]
    assert filled["extras"] == 7
    with pytest.raises(FileNotFoundError):
        project.export_gltf("out.gltf", into="none.gltf")
    with pytest.raises(ValueError, match="bad.gltf"):
        project.export_gltf("out.gltf", into=write("bad.gltf", "?"))


def test_a_gazebo_model_is_converted(write):
    path = write("crate/model.sdf", MODEL.format(uri="file://media", name="Gazebo/Red"))
    changes = ogre_script.convert_sdf("crate")
    assert "<diffuse>1 0 0 1</diffuse>" in changes.diff()
    assert "<script>" in path.read_text()
    changes.apply()
    assert "<script>" not in path.read_text()
    with pytest.raises(ValueError, match="no option `jobs`"):
        ogre_script.convert_sdf("crate", jobs=2)


def test_two_files_of_a_model_share_a_new_image(write, root):
    unit = "texture_unit { texture planks.png\nscale 0.5 0.5 }"
    write("crate/materials/a.material", f"material Wood {{ technique {{ pass {{ {unit} }} }} }}")
    write(
        "crate/materials/planks.png", (root / "examples/harbour/textures/planks.png").read_bytes()
    )
    write("crate/model.config", "<model><name>crate</name><sdf>model.sdf</sdf></model>")
    for name in ["model.sdf", "model-1_4.sdf"]:
        write(f"crate/{name}", MODEL.format(uri="model://crate/materials", name="Wood"))
    changes = ogre_script.convert_sdf("crate")
    (image,) = [file for file in changes.files if file.before is None]
    changes.apply()
    assert image.path.read_bytes() == image.after
    assert [image.path.name in it.read_text() for it in Path("crate").glob("*.sdf")] == [True] * 2


def test_a_path_selects_within_its_project(write):
    write("ogre-script.toml", 'paths = ["."]\n')
    write("base.material", "material Base\n{\n}\n")
    write("sub/a.material", 'import Base from "base.material"\nmaterial A : Base{}\n')
    write("other/b.material", "material B{}\n")
    assert not ogre_script.compile("sub").diagnostics
    assert ogre_script.compile("sub", no_config=True).diagnostics
    assert [it.path.name for it in ogre_script.format("sub").files] == ["a.material"]


def test_json_materials_are_compiled_and_written(write):
    write("old/a.material", "material Red { technique { pass { diffuse 1 0 0 } } }")
    assert ogre_script.compile("old").export_datablocks("new/all.material.json") == ()
    red = ogre_script.compile("new", dialect="next").datablocks["Red"]
    assert (list(red.diffuse), red.workflow) == ([1, 0, 0], "specular_ogre")
    assert red.shadow_macroblock.depth_write
