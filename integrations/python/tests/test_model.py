import ast
import json
import pickle
import subprocess
import sys
import types
import typing
from collections.abc import Mapping

import pytest
import stubs

import ogre_script
from ogre_script import model
from ogre_script._schema import DEFINITIONS, attribute

RED = "material Red { technique { pass Main { diffuse 1 0 0.1 } } }"
NOT_KINDS = {"version", "untyped", "diagnostics"}
KINDS = sorted(DEFINITIONS["CompileOutput"]["properties"].keys() - NOT_KINDS)


def test_attributes_are_typed_and_read_only():
    materials = ogre_script.compile_source(RED).materials
    red = materials["Red"]
    main = red.techniques[0].passes[0]
    assert isinstance(main, model.Pass)
    assert (main.name, main.diffuse, main.shading) == ("Main", (1, 0, 0.1, 1), "gouraud")
    assert (main.texture_units, main.vertex_program_ref, main.unknown) == ((), None, ())
    assert ("Red" in materials, materials.get("Blue"), len(materials)) == (True, None, 1)
    with pytest.raises(AttributeError):
        main.lighting = False
    with pytest.raises(AttributeError):
        _ = main.colour
    with pytest.raises(TypeError):
        materials["Blue"] = red
    red.to_dict()["techniques"].clear()
    assert len(red.techniques) == 1


def test_objects_compare_pickle_and_show_themselves():
    project = ogre_script.compile_source(f"{RED}\nmaterial Other {{ what }}")
    red = project.materials["Red"]
    assert red == ogre_script.compile_source(RED).materials["Red"] != project.materials["Other"]
    assert pickle.loads(pickle.dumps(red)) == red
    assert str(pickle.loads(pickle.dumps(project.diagnostics[0]))) == str(project.diagnostics[0])
    assert repr(red).startswith("Material(name='Red', file='<text>', line=1, ")
    assert "diffuse=(1.0, 0.0, 0.1, 1.0)" in repr(red.techniques[0].passes[0])
    assert repr(project.materials) == "<2 of Material: ['Red', 'Other']>"


def test_an_affector_has_the_class_of_its_type():
    text = "particle_system P { affector Scaler { rate 2 }\naffector Rotator { } }"
    scaler, rotator = ogre_script.compile_source(text).particle_systems["P"].affectors
    assert (type(scaler), scaler.type, scaler.rate) == (model.Scaler, "Scaler", 2)
    assert type(rotator) is model.Rotator


def test_a_plug_ins_objects_are_kept():
    project = ogre_script.compile_source("sky Blue { clouds 3 }", classes="sky")
    (sky,) = project.untyped
    assert (sky.keyword, sky.name, sky.children[0].values) == ("sky", "Blue", ("3",))


def test_only_the_definition_that_is_asked_for_is_converted(monkeypatch):
    project = ogre_script.compile_source("".join(f"material M{i} {{ }}\n" for i in range(2000)))
    made, loads = [], json.loads
    monkeypatch.setattr(json, "loads", lambda text: loads(text, object_hook=made.append))
    project.materials["M7"]
    assert [it["name"] for it in made] == ["M7"]


def stub_classes():
    """The stubs, run as code, so that their annotations can be read."""
    text = (stubs.PACKAGE / "model.pyi").read_text(encoding="utf-8")
    names = {"__package__": "ogre_script", "__name__": "stubs"}
    tree = ast.parse("from __future__ import annotations\n" + text)
    # An alias can be made only after the classes and the aliases that it names.
    waiting = [node for node in tree.body if isinstance(node, ast.AnnAssign)]
    tree.body = [node for node in tree.body if node not in waiting]
    exec(compile(tree, "model.pyi", "exec"), names)
    for node in sorted(waiting, key=lambda node: "_" in ast.unparse(node.value)):
        exec(ast.unparse(node), names)
    return names


def fits(value, hint):
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, part) for part in parts)
    if origin is typing.Literal:
        return value in parts
    if origin is tuple:
        if not isinstance(value, tuple):
            return False
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return len(parts) == len(value) and all(map(fits, value, parts))
    if origin is Mapping:
        return isinstance(value, Mapping) and all(fits(it, parts[1]) for it in value.values())
    if hint is float:
        # A number that is not finite is `None`, as it is null in the JSON.
        return value is None or type(value) in (int, float)
    return type(value).__name__ == hint.__name__


def plain(value, hints):
    """Reads every attribute, holds it to its stub, and rebuilds the JSON from them."""
    if isinstance(value, model.Record):
        name = type(value).__name__
        for key, hint in hints[name].items():
            assert fits(getattr(value, key), hint), (name, key, getattr(value, key))
        return {key: plain(getattr(value, attribute(key)), hints) for key in value._data}
    if isinstance(value, tuple):
        return [plain(item, hints) for item in value]
    return dict(value) if isinstance(value, Mapping) else value


def without_flags(document):
    """Where the library's advice names an option, the command's names its flag."""
    text = json.dumps(document).replace("`-I", "`include").replace("`--", "`")
    return text.replace("the option `", "`")


def test_every_attribute_has_the_commands_value_and_the_stubs_type(root):
    names = stub_classes()
    hints = {
        name: {
            key: typing.get_type_hints(member.fget, names)["return"]
            for key, member in vars(names[name]).items()
            if isinstance(member, property)
        }
        for name in model.__all__
    }
    seen = set()
    for folder in (root / "tests/fixtures/conformance").iterdir():
        dialect = {"next": "next", "legacy": "1.10"}.get(folder.name, "14")
        command = ["compile", "--no-config", "--format", "json", "--dialect", dialect, folder]
        run = subprocess.run([sys.executable, "-m", "ogre_script", *command], capture_output=True)
        printed = json.loads(run.stdout)
        project = ogre_script.compile(folder, dialect=dialect)
        assert without_flags(project.to_dict()) == without_flags(printed)
        assert plain(project.diagnostics, hints) == project.to_dict()["diagnostics"]
        for kind in KINDS:
            found = {name: plain(it, hints) for name, it in getattr(project, kind).items()}
            assert found == {it["name"]: it for it in printed.get(kind, [])}
            seen.update([kind] if found else [])
    assert sorted(seen) == KINDS


def test_the_stubs_are_current():
    for path, text in stubs.stubs().items():
        assert path.read_text(encoding="utf-8") == text, "run `python tools/stubs.py`"
