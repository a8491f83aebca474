import pytest

from wordlens.model.vectors.reader import read_vectors


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Reads files of these contents. Their names say nothing of their kind."""
    folder = tmp_path_factory.mktemp("files")

    def written(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    def run(content, metadata=None, **options):
        described = None if metadata is None else written("about", metadata)
        return read_vectors(written("file", content), name="mine", metadata=described, **options)

    return run
