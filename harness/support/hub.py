"""Files from Hugging Face."""

from pathlib import Path

from harness.support.errors import EngineError


def hub_file(repository: str, name: str) -> Path:
    """A file already on disk costs no request, and cannot change between two runs."""
    if on_disk := hub_file_on_disk(repository, name):
        return on_disk
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise EngineError(
            f"cannot get {name} of {repository} from Hugging Face: {cause}"
        ) from error


def hub_file_on_disk(repository: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(repository, name)
    except (ValueError, OSError):  # downloading it will say what is wrong
        return None
    return Path(cached) if isinstance(cached, str) else None
