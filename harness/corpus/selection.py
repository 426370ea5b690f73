"""Chooses among the takes that pass. How well Whisper heard them plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.checks.statistics import Summary, distance, embedding_distance
from harness.corpus.drawing import Candidate


@dataclass(frozen=True)
class Middle:
    """Of some takes, such as a voice's neutral ones."""

    prosody: Summary
    embedding: list[float] | None

    @classmethod
    def of(cls, takes: Sequence[Candidate]) -> "Middle":
        embeddings = [take.embedding for take in takes if take.embedding]
        summed = [sum(column) for column in zip(*embeddings, strict=True)]
        return cls(Summary.of([take.prosody for take in takes if take.prosody]), summed or None)

    def for_line(self, line: "Middle", style: "Middle") -> "Middle":
        """Moved as far as this line's words move it from the rest of its style.

        Otherwise a quick sentence in a slow style would keep its quickest take.
        """
        own, usual = line.prosody.features, style.prosody.features
        moved = {f: x + own[f] - usual[f] for f, x in self.prosody.features.items() if f in own}
        return replace(self, prosody=replace(self.prosody, features=moved))

    def distances(self, take: Candidate) -> tuple[float, ...]:
        """In the engine's embedding if it has one, and then in prosody, which settles a tie."""
        assert take.prosody
        prosody = round(distance({"": Summary.of([take.prosody])}, {"": self.prosody}), 3)
        if take.embedding and self.embedding:
            return round(embedding_distance([take.embedding], [self.embedding]), 4), prosody
        return (prosody,)

    def choose(self, takes: Sequence[Candidate], typical: bool) -> Candidate | None:
        """The farthest from here, or else the nearest."""
        return (min if typical else max)(takes, key=self.distances, default=None)
