"""Asks Whisper how sure it is of a place where its transcript leaves the script."""

from rapidfuzz.distance import Postfix, Prefix

from harness.measure.text import language_rules
from harness.measure.text.compare import Mismatch
from harness.measure.whisper.decoder import Decoder
from harness.measure.whisper.encoder import Encoded
from harness.model.measurements import Difference
from harness.model.script import Script

_FOLLOWING = 10  # tokens after a difference; later ones barely depend on it


def weigh(
    decoder: Decoder, audio: Encoded, script: Script, heard: str, mismatch: Mismatch
) -> Difference:
    """Scores the transcript against itself with this one stretch put right, in each spelling."""
    rules = language_rules(script.language)
    spellings = rules.spellings(mismatch.script)
    said = mismatch.before + mismatch.heard + mismatch.after
    mended = [mismatch.before + spelling + mismatch.after for spelling in spellings]
    if not mismatch.heard:  # the transcript's capitals and stops have closed over the gap
        mended.append(mismatch.restored)
    if script.spoken != script.text:
        mended.append(script.text)
    tokens = {text: decoder.sentence(text) for text in (said, *mended)}
    scores = _scores(decoder, audio, tokens)
    best = max(mended, key=lambda text: sum(scores[text]))
    unheard = _scores(decoder, audio.muted(), {text: tokens[text] for text in (said, best)})
    if heard not in tokens:  # scored alone, since it may differ from the others anywhere
        tokens[heard] = decoder.sentence(heard)
        shared = Prefix.similarity(tokens[heard], tokens[best])
        (scores[heard],) = decoder.score(audio, [tokens[heard]], shared)
    return Difference(
        mismatch.script.strip(),
        mismatch.heard.strip(),
        mismatch.inserted,
        mismatch.missing,
        mismatch.replaced,
        log_odds=sum(scores[said]) - sum(scores[best]),
        prior_log_odds=sum(unheard[said]) - sum(unheard[best]),
        # `said` has numerals in kanji, which may be less likely than the transcript itself.
        surprisal=min(
            _surprisal(tokens[text], scores[text], tokens[best]) for text in (heard, said)
        ),
        kind=rules.confusion(mismatch.script, mismatch.heard),
    )


def _scores(
    decoder: Decoder, audio: Encoded, tokens: dict[str, list[int]]
) -> dict[str, list[float]]:
    """Leaves out what all the texts begin with, and most of what they all end with."""
    texts = list(tokens.values())
    skip = min(Prefix.similarity(texts[0], text) for text in texts)
    ending = min(Postfix.similarity(texts[0][skip:], text[skip:]) for text in texts)
    cut = max(0, ending - _FOLLOWING)
    scores = decoder.score(audio, [text[: len(text) - cut] for text in texts], skip)
    return {text: row[:-1] if cut else row for text, row in zip(tokens, scores, strict=True)}


def _surprisal(tokens: list[int], logprobs: list[float], other: list[int]) -> float:
    """Summed over the tokens that `other` does not share, or at the place where it has more."""
    start = Prefix.similarity(tokens, other)
    end = len(tokens) - Postfix.similarity(tokens, other)
    return -sum(logprobs[start : max(end, start + 1)])
