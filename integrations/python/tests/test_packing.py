import zipfile
from pathlib import Path

import pytest

import ogre_script


def test_a_package_has_what_its_roots_need(harbour):
    assert ogre_script.compile(harbour).pack("Harbour/Buoy", "buoy.zip") == ()
    names = zipfile.ZipFile("buoy.zip").namelist()
    assert names == ["buoy.png", "harbour.material", "templates.material"]
    ogre_script.compile(harbour).pack(["Harbour/Buoy", "Harbour/Net"], Path("both"))
    assert list(ogre_script.check("both").materials) == ["Harbour/Buoy", "Harbour/Net"]


def test_a_faulty_package_is_not_written(harbour):
    (harbour / "textures/buoy.png").unlink()
    project = ogre_script.compile(harbour)
    with pytest.raises(ogre_script.PackError, match="buoy.png") as raised:
        project.pack("Harbour/Buoy", "buoy.zip")
    assert [fault.code for fault in raised.value.diagnostics] == ["missing-file"]
    with pytest.raises(KeyError):
        project.pack("Nothing", "buoy.zip")
    with pytest.raises(FileExistsError):
        project.pack("Harbour/Net", harbour)
    assert not Path("buoy.zip").exists()


def test_dependencies_of_several_roots_and_of_whole_scripts(harbour):
    def images(*roots, **options):
        needs = ogre_script.compile(harbour).dependencies(roots, **options)
        return [need.name for need in needs if need.kind == "texture"]

    assert images("Harbour/Buoy", "Harbour/Net") == ["buoy.png", "net.png"]
    assert "planks.png" in images("Harbour/Buoy", whole_scripts=True)


def test_meshes_that_nothing_names(harbour):
    unused = ogre_script.compile(harbour).unused(meshes=True)
    assert "jetty.mesh" in [mesh.name for mesh in unused]
