import json
from pathlib import Path

import pytest

import ogre_script
from ogre_script import geometry


def test_geometry_and_bones_are_plain_data_with_the_declared_keys(root):
    project = ogre_script.compile(root / "tests/fixtures/models")
    mesh = project.geometry("face.mesh.xml")
    assert mesh["vertex_sets"][0]["positions"][1] == [1, 0, 0]
    assert mesh["submeshes"][0]["topology"] == "triangle_list"
    skeleton = project.skeleton(root / "tests/fixtures/models/arm.skeleton.xml")
    assert [bone["parent"] for bone in skeleton["bones"]] == [None, 0]
    for value, declared in [
        (mesh, geometry.Geometry),
        (mesh["vertex_sets"][0], geometry.Vertices),
        (mesh["submeshes"][0], geometry.Submesh),
        (mesh["poses"][0], geometry.Pose),
        (mesh["poses"][0]["vertices"][0], geometry.PoseVertex),
        (mesh["animations"][0], geometry.VertexAnimation),
        (mesh["animations"][0]["tracks"][0], geometry.VertexTrack),
        (mesh["animations"][0]["tracks"][0]["keyframes"][0], geometry.VertexKeyframe),
        (project.geometry("arm.mesh.xml")["vertex_sets"][1]["weights"][0], geometry.BoneWeight),
        (skeleton, geometry.Skeleton),
        (skeleton["bones"][0], geometry.Bone),
        (skeleton["bones"][0]["transform"], geometry.Transform),
        (skeleton["animations"][0], geometry.BoneAnimation),
        (skeleton["animations"][0]["tracks"][0], geometry.BoneTrack),
    ]:
        assert set(value) == declared.__required_keys__


def test_a_model_is_exported_and_a_bad_one_raises(harbour):
    (harbour / "cut.mesh").write_bytes((harbour / "beacon.mesh").read_bytes()[:900])
    project = ogre_script.compile(harbour, allow="lost-setting")
    assert project.export_model("beacon.mesh", "beacon.gltf") == ()
    assert json.loads(Path("beacon.gltf").read_text())["animations"][0]["name"] == "Bob"
    with pytest.raises(ValueError, match="truncated"):
        project.export_model("cut.mesh", "cut.glb")
    with pytest.raises(FileNotFoundError):
        project.geometry("gone.mesh")
    assert [fault.code for fault in project.export_models("out")] == ["unusable-mesh"]
    assert sorted(path.name for path in Path("out").iterdir()) == ["beacon.glb", "jetty.glb"]
