"""Which recognizer heard a run or a baseline."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RecognizerId:
    name: str
    digest: str | None  # of the weights; a stored file may lack it

    @classmethod
    def of(cls, model: str, digest: str) -> "RecognizerId":
        """The name leaves out the folder, which differs between machines."""
        return cls(Path(model).name.removeprefix("whisper-").removesuffix(".pt"), digest)

    def difference_from(self, other: "RecognizerId") -> str | None:
        """Such as "base, not small". Weights are compared by content if both have a digest."""
        if self.digest and other.digest:
            if self.digest == other.digest:
                return None
            return f"{self.name} ({self.digest[:8]}), not {other.name} ({other.digest[:8]})"
        return None if self.name == other.name else f"{self.name}, not {other.name}"
