import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def harbour(tmp_path, monkeypatch):
    """A copy of the sample project, as `media` in the working folder."""
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(ROOT / "examples/harbour", "media"))


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file below the working folder, which starts empty."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
