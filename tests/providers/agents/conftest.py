import tempfile

import pytest


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    """No test can find the developer's own agent CLIs or logins."""
    home, programs, temporary = (tmp_path / name for name in ("test-home", "bin", "tmp"))
    for folder in (home, programs, temporary):
        folder.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
