"""Chooses among the takes that pass. How well Whisper heard them plays no part."""

from collections.abc import Sequence

from harness.corpus.drawing import Candidate
from harness.styles import Summary, distance, embedding_distance


class Neutral:
    """The middle of a voice's neutral takes."""

    def __init__(self, takes: Sequence[Candidate]) -> None:
        self._prosody = {"": Summary.of([take.prosody for take in takes if take.prosody])}
        embeddings = [take.embedding for take in takes if take.embedding]
        self._embedding = [list(map(sum, zip(*embeddings, strict=True)))] if embeddings else None

    def distances(self, take: Candidate) -> tuple[float, ...]:
        """In the engine's embedding if it has one, and then in prosody, which settles a tie."""
        assert take.prosody
        prosody = round(distance({"": Summary.of([take.prosody])}, self._prosody), 3)
        if take.embedding and self._embedding:
            return round(embedding_distance([take.embedding], self._embedding), 4), prosody
        return (prosody,)

    def choose(self, takes: Sequence[Candidate], typical: bool) -> Candidate | None:
        """The farthest from neutral, or else the most typical of it."""
        return (min if typical else max)(takes, key=self.distances, default=None)
