import doctest
import re
import struct

import ogre_script


def run_examples(page):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def mesh(material):
    """The least that names a material: a header, a mesh and a submesh with no indices."""
    submesh = material.encode() + b"\n" + struct.pack("<?I?", True, 0, False)
    body = b"\0" + struct.pack("<HI", 0x4000, 6 + len(submesh)) + submesh
    header = struct.pack("<H", 0x1000) + b"[MeshSerializer_v1.8]\n"
    return header + struct.pack("<HI", 0x3000, 6 + len(body)) + body


def test_the_manuals_examples_run(root, harbour, capsys):
    (harbour / "buoy.mesh").write_bytes(mesh("Harbour/Buoy"))
    (harbour / "extra.material").write_text("material Extra{}\n")
    run_examples(root / "docs/python.md")
    printed = capsys.readouterr().out
    assert "buoy.mesh: buoy.png\n" in printed
    assert "-material Extra{}\n" in printed
    assert (harbour / "extra.material").read_text() == "material Extra\n{\n}\n"


def test_the_packages_own_examples_run(root):
    run_examples(root / "integrations/python/README.md")
    assert doctest.testmod(ogre_script) == (0, 3)
