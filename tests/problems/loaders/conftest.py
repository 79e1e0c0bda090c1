import pytest


@pytest.fixture(autouse=True)
def _without_pypy(request, tmp_path_factory, monkeypatch):
    """Hide PyPy from tests that do not need it. A package prefers it, and it is slow to start."""
    if not any("pypy3" in mark.args for mark in request.node.iter_markers("needs")):
        languages = tmp_path_factory.getbasetemp() / "without-pypy.toml"
        languages.write_text('[pypy]\ntools = ["no-such-interpreter"]')
        monkeypatch.setenv("CANDYCORN_LANGUAGES", str(languages))
