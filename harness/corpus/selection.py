"""Chooses among the takes that pass. How well Whisper heard them plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.checks.statistics import Summary, distance, embedding_distance
from harness.corpus.candidates import Candidate


@dataclass(frozen=True)
class Centroid:
    """The mean prosody of a set of takes, and the direction of their style embeddings."""

    prosody: Summary
    embedding: list[float] | None

    @classmethod
    def of(cls, takes: Sequence[Candidate]) -> "Centroid":
        embeddings = [take.embedding for take in takes if take.embedding]
        summed = [sum(column) for column in zip(*embeddings, strict=True)]
        return cls(Summary.mean([s for take in takes if (s := take.summary)]), summed or None)

    def for_line(self, line: "Centroid", style: "Centroid") -> "Centroid":
        """Returns this centroid, moved as far as a line's words move it from the rest of its style.

        Otherwise a quick sentence in a slow style would keep its quickest take.
        """
        own, usual = line.prosody.features, style.prosody.features
        moved = {f: x + own[f] - usual[f] for f, x in self.prosody.features.items() if f in own}
        return replace(self, prosody=replace(self.prosody, features=moved))

    def distances(self, take: Candidate) -> tuple[float, ...]:
        """Returns a take's distance in the engine's embedding, if any, and then in prosody."""
        assert take.summary
        prosody = round(distance({"": take.summary}, {"": self.prosody}), 3)
        if take.embedding and self.embedding:
            return round(embedding_distance([take.embedding], [self.embedding]), 4), prosody
        return (prosody,)

    def choose(self, takes: Sequence[Candidate], typical: bool) -> Candidate | None:
        """Returns the take that is nearest to this centroid if `typical`, or else the farthest."""
        return (min if typical else max)(takes, key=self.distances, default=None)
