"""English, compared by normalised words."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

from harness.measure.text.base import Language, Letter
from harness.model.measurements import Confusion


class English(Language):
    """Also ignores how numbers, titles, contractions and British spellings are written."""

    @cached_property
    def _normalizer(self) -> Any:
        from whisper.normalizers import EnglishTextNormalizer

        normalizer = EnglishTextNormalizer()
        normalizer.ignore_patterns = "(?!)"  # an unscripted "um" is a defect, not noise
        return normalizer

    def readings(self, text: str) -> set[str]:
        spoken = re.sub(r"[][()<>]", " ", text).replace("’", "'").replace("&", " and ")
        spoken = re.sub(r"(?i):00\b|\bo'clock\b", "", re.sub(r"(?i)\bok\b", "okay", spoken))
        normal = re.sub(r"\bones?\b", "1", self._normalizer(spoken))
        return {self.sounds(text), self.sounds(normal)}

    def confusion(self, script: str, heard: str) -> Confusion:
        return super().confusion(self._normalizer(script), self._normalizer(heard))

    def letters(self, text: str) -> list[Letter]:
        letters = super().letters(text)
        spelled = "".join(letter.text for letter in letters)
        if silent := re.search(r"(?i)[aeiou][a-z]*[^\Waeiou](e)\W*$", spelled):
            letters[silent.start(1)] = replace(letters[silent.start(1)], beats=0)
        return letters
