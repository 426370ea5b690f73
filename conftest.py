from pathlib import Path


def pytest_ignore_collect(collection_path, config):
    """The project's own tests take no part in the gate, so it need not import them."""
    if (
        config.getoption("voices", None)
        and Path(__file__).parent / "tests" in collection_path.parents
    ):
        return True
    return None
