"""Asks Whisper how sure it is of a place where its transcript leaves the script."""

from rapidfuzz.distance import Postfix, Prefix

from harness.measurements import Difference
from harness.recognition.decoder import Decoder
from harness.recognition.encoder import Encoded
from harness.script import Script
from harness.text import language_rules
from harness.text.compare import Mismatch


def weigh(
    decoder: Decoder, audio: Encoded, row: int, script: Script, heard: str, mismatch: Mismatch
) -> Difference:
    """Scores the transcript against itself with this one stretch put right, in each spelling."""
    rules = language_rules(script.language)
    spellings = rules.spellings(mismatch.script)
    said = mismatch.before + mismatch.heard + mismatch.after
    rests = [mismatch.after]
    if not mismatch.before + mismatch.heard:  # the transcript's first word is no longer first
        rests = [rules.space + rest for rest in (mismatch.after, _decapitalised(mismatch.after))]
    mended = [mismatch.before + spelling + rest for spelling in spellings for rest in rests]
    if script.spoken != script.text:
        mended.append(script.text)
    texts = list(dict.fromkeys([heard, said, *mended]))
    tokens = {text: decoder.sentence(text) for text in texts}
    logprobs = decoder.score(audio.repeat(row, len(texts)), list(tokens.values()))
    scores = dict(zip(texts, logprobs, strict=True))
    best = max(mended, key=lambda text: sum(scores[text]))
    unheard = decoder.score(audio.repeat(row, 2, muted=True), [tokens[said], tokens[best]])
    return Difference(
        mismatch.script.strip(),
        mismatch.heard.strip(),
        mismatch.inserted,
        mismatch.missing,
        mismatch.replaced,
        odds=sum(scores[said]) - sum(scores[best]),
        prejudice=sum(unheard[0]) - sum(unheard[1]),
        # `said` has numerals in kanji, which may be less likely than the transcript itself.
        doubt=min(_doubt(tokens[text], scores[text], tokens[best]) for text in (heard, said)),
        kind=rules.confusion(mismatch.script, mismatch.heard),
    )


def _decapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def _doubt(tokens: list[int], logprobs: list[float], other: list[int]) -> float:
    """Summed over the tokens that `other` does not share, or at the place where it has more."""
    start = Prefix.similarity(tokens, other)
    end = len(tokens) - Postfix.similarity(tokens, other)
    return -sum(logprobs[start : max(end, start + 1)])
