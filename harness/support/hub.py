"""Files from Hugging Face."""

from pathlib import Path

from harness.support.errors import EngineError


def hub_file(repository: str, name: str) -> Path:
    """A file already on disk costs no request, and cannot change between two runs."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(repository, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(repository, name))
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise EngineError(
            f"cannot get {name} of {repository} from Hugging Face: {cause}"
        ) from error
