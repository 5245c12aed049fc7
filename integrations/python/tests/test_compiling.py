import codecs
import os
import threading
import zipfile
from pathlib import Path

import pytest

import ogre_script

RED = "material Red { technique { pass { diffuse 1 0 0 } } }"
FAULTY = "material Faulty { receive_shadows maybe }"


def codes(result):
    return [diagnostic.code for diagnostic in result.diagnostics]


def test_paths_come_singly_or_together(write):
    a, b = write("a/a.material", "material A { }"), write("b/b.material", "material B { }")
    assert list(ogre_script.compile("a").materials) == ["A"]
    assert list(ogre_script.compile(b).materials) == ["B"]
    for paths in [("a", b), ([a, "b"],), (Path().glob("a/*"), "b")]:
        assert list(ogre_script.compile(*paths).materials) == ["A", "B"]


def test_a_zip_and_a_resources_file_are_paths(write):
    with zipfile.ZipFile("pack.zip", "w") as pack:
        pack.writestr("red.material", RED)
    write("other/b.material", "material B { }")
    write("resources.cfg", "[One]\nZip=pack.zip\n[Two]\nFileSystem=other\n")
    assert list(ogre_script.compile("pack.zip").materials) == ["Red"]
    assert list(ogre_script.compile("resources.cfg", group="Two").materials) == ["B"]


def test_a_mistake_is_a_diagnostic_and_the_rest_is_kept(write):
    write("a.material", f"{RED}\n{FAULTY}")
    project = ogre_script.compile("a.material")
    (fault,) = project.diagnostics
    assert (fault.code, fault.severity) == ("invalid-value", "error")
    assert (fault.file, fault.line, fault.column) == ("a.material", 2, 35)
    assert str(fault).startswith(f"error[invalid-value]: {fault.message}\n --> a.material:2:35")
    assert project.has_errors
    assert list(project.materials) == ["Red", "Faulty"]
    assert repr(project) == "<Project: 2 definitions, 1 error, 0 warnings>"


@pytest.mark.parametrize("text", ["}{", "material {" * 100_000, '"', "\0\udc80 {"], ids=len)
def test_no_text_raises(text):
    assert ogre_script.compile_source(text).has_errors


def test_check_reads_the_other_files(harbour):
    (harbour / "textures/buoy.png").unlink()
    assert codes(ogre_script.compile(harbour)) == []
    assert codes(ogre_script.check(harbour)) == ["missing-file"]
    assert codes(ogre_script.check(harbour, allow_missing="buoy.*")) == []


@pytest.mark.parametrize("name", ["compile", "check", "format", "fix", "upgrade", "convert_sdf"])
def test_a_missing_path_raises(name, write):
    for path in ["nowhere", "nowhere.material", "no/where.zip", "nowhere.cfg"]:
        with pytest.raises(FileNotFoundError, match="nowhere|where"):
            getattr(ogre_script, name)(path)
    with pytest.raises(ValueError, match="name a path"):
        getattr(ogre_script, name)([])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dialect": "15"}, "expected one of 14, 1.10, next"),
        ({"dialect": 1.10}, "there is no dialect `1.1`"),
        ({"dialekt": "14"}, "did you mean `dialect`"),
        ({"encoding": "klingon"}, "klingon"),
        ({"deny": ["depreciated"]}, "did you mean `deprecated`"),
        ({"jobs": -1}, "whole number"),
        ({"limit": {"speed": 1}}, "there is no limit `speed`"),
        ({"define": "x"}, "NAME=VALUE"),
        ({"group": "General"}, "resources.cfg"),
        ({"config": ["a", "b"]}, "one file"),
    ],
)
def test_a_bad_option_raises(options, message, harbour):
    with pytest.raises(ValueError, match=message):
        ogre_script.compile(harbour, **options)


def test_options_are_the_commands(write):
    write("base/base.material", "abstract pass Base { diffuse $tint }")
    text = 'import * from "base.material"\nmaterial A { technique { pass : Base { } } }'
    project = ogre_script.compile_source(text, include=Path("base"), define={"tint": "0 1 0"})
    assert project.materials["A"].techniques[0].passes[0].diffuse == (0, 1, 0, 1)

    old = "material A { technique { pass { normalise_normals on } } }"
    assert codes(ogre_script.compile_source(old, dialect="1.10")) == []
    assert ogre_script.compile_source(old, dialect=None).has_errors
    assert codes(ogre_script.compile_source(FAULTY, allow="invalid-value")) == []
    assert codes(ogre_script.compile_source(RED, limit={"nesting-depth": 2})) == ["limit-exceeded"]
    assert ogre_script.compile_source(FAULTY, name="wall").diagnostics[0].file == "wall"


def test_the_project_file_is_found_or_named(write):
    write("media/a.material", FAULTY)
    write("ogre-script.toml", 'paths = ["media"]\nallow = ["invalid-value"]\n')
    assert codes(ogre_script.check("media")) == []
    assert codes(ogre_script.check("media", no_config=True)) == ["invalid-value"]
    project = ogre_script.check(config="ogre-script.toml")
    assert (list(project.materials), codes(project)) == (["Faulty"], [])
    write("ogre-script.toml", 'pathz = ["media"]')
    with pytest.raises(ValueError, match="ogre-script.toml:1:1.*did you mean `paths`"):
        ogre_script.check(config="ogre-script.toml")


def test_names_come_out_as_they_were_saved(write):
    text = "material Grün\r\n{\r\n}\r\n"
    write("latin/a.material", text.encode("latin-1"))
    write("wide/a.material", text.encode("utf-16"))
    write("marked/a.material", codecs.BOM_UTF8 + text.encode())
    assert list(ogre_script.compile("latin", encoding="latin1").materials) == ["Grün"]
    assert list(ogre_script.compile("wide").materials) == ["Grün"]
    assert list(ogre_script.compile("marked").materials) == ["Grün"]
    assert list(ogre_script.compile_source("\ufeff" + text).materials) == ["Grün"]
    undecoded = ogre_script.compile("latin")
    assert undecoded.materials["Gr\ufffdn"].name == "Gr\ufffdn"
    assert codes(undecoded) == ["undecodable-text"]


def test_dependencies_and_what_is_unused(harbour):
    (harbour / "textures/spare.png").write_bytes(b"")
    project = ogre_script.compile(harbour)
    images = [it for it in project.dependencies("Harbour/Buoy") if it.kind == "texture"]
    assert [(it.name, it.path) for it in images] == [("buoy.png", harbour / "textures/buoy.png")]
    assert set(images) < set(project.dependencies())
    with pytest.raises(KeyError):
        project.dependencies("Nothing")
    assert [it.name for it in project.unused()] == ["spare.png"]
    assert "Harbour/Water" in [it.name for it in project.unused(materials=True)]
    assert ogre_script.compile(harbour, keep="sp*").unused() == ()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
def test_a_long_call_lets_other_threads_run(write):
    # The export cannot end until this thread has read it.
    project = ogre_script.compile_source(RED)
    os.mkfifo("out.mtl")
    worker = threading.Thread(target=project.export_mtl, args=["out.mtl"], daemon=True)
    worker.start()
    assert "newmtl Red" in Path("out.mtl").read_text()
    worker.join()
