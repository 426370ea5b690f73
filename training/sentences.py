"""What the synthetic voices say in training."""

import csv
import random
import re
from collections.abc import Iterator
from pathlib import Path

from pyopenjtalk.types import NJDFeature

from harness.measure.phonemes.kana import morae
from harness.measure.text.japanese import pyopenjtalk

# Natural text lets the head guess a sound from its word. In this share of the sentences some
# words have a wrong mora, so that it has to listen.
MISREAD_SHARE = 0.4
COMMON_MORAE = morae(
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワ"
    "ガギグゲゴザジズゼゾダデドバビブベボパピプペポキャキュキョシャシュショチャチュチョジャジュジョ"
    "リュリョニュヒョギョビョ"
)
_COUNTERS = "円 個 人 回 分 秒 年 枚 杯 匹 階 歳 台 件 番 冊 軒 点 キロ パーセント"
_FRAMES = (
    "{word}は{number}でした。",
    "{word}が{number}あるんだよ！",
    "{number}の{word}をお願いします。",
    "えっ、{word}って{number}なの？",
    "それじゃあ、{word}について説明するね。",
    "{word}をしてみませんか？",
    "ねえ、{word}はどうだった？",
    "{word}なんて知らないわ。",
    "{word}でございます。",
    "うん、{word}だと思うけど。",
    "あの{word}には{word}がないのだ。",
    "はい、{word}になっております。",
    "もう{word}しちゃったじゃん。",
    "{word}というのは{word}のことですよね。",
)


def corpus_sentences(table: Path, prefixes: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each text and its authors' reading, of the rows whose `source` starts with a prefix."""
    with table.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row["text"], row["reading"]) for row in rows if row["source"].startswith(prefixes)]


def training_texts(table: Path, words: list[str], rng: random.Random) -> Iterator[str]:
    """ROHAN's clauses, which cover the rare morae, mixed with everyday phrases and numbers.

    The ITA sentences are left for calibration and reporting.
    """
    clauses = [
        clause
        for text, _ in corpus_sentences(table, ("ROHAN",))
        for clause in re.findall("[^、。？！]{5,26}[、。？！]", text)
    ]
    rng.shuffle(clauses)
    for clause in clauses:
        yield re.sub("、$", "。", clause)
        if rng.random() < 0.4:
            number = f"{rng.randint(1, 10 ** rng.randint(1, 3))}{rng.choice(_COUNTERS.split())}"
            frame = rng.choice(_FRAMES).replace("{number}", number)
            yield re.sub("{word}", lambda _: rng.choice(words), frame)


def analysed(text: str, rng: random.Random) -> list[NJDFeature]:
    """Open JTalk's words for a text, at times with wrong morae."""
    nodes = pyopenjtalk.run_frontend(text)
    if rng.random() < MISREAD_SHARE:
        spoken = [node for node in nodes if node["mora_size"]]
        for node in rng.sample(spoken, min(len(spoken), 3)):
            if sounds := morae(node["pron"]):
                sounds[rng.randrange(len(sounds))] = rng.choice(COMMON_MORAE)
                node["pron"] = "".join(sounds)
    return nodes


def pronounced(nodes: list[NJDFeature]) -> str:
    return "".join(node["pron"] for node in nodes).replace("’", "")
