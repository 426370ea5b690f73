"""The manual's YAML loads, and its table of limits is the code's."""

import re
from pathlib import Path

import pytest
import yaml

from harness.checks.limits import Limits, profile_layer
from harness.checks.registry import all_rules
from harness.config.probes import load_probes
from harness.config.voices import load_config
from harness.corpus.lines import read_lines

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [
    pytest.param(text, id=f"{page.stem}-{index}")
    for page in PAGES
    for index, text in enumerate(re.findall(r"```yaml\n(.*?)```", page.read_text("utf-8"), re.S))
]


@pytest.mark.parametrize("text", EXAMPLES)
def test_each_yaml_example_loads(tmp_path, text):
    data, path = yaml.safe_load(text), tmp_path / "example.yaml"
    if isinstance(data, list):
        path.write_text(text, "utf-8")
        assert len(load_probes(path)) == len(data)
        return
    if text.startswith("# lines.yaml"):
        voice = load_config(ROOT / "voices.yaml").voices["narrator"]
        path.write_text(text, "utf-8")
        assert len(read_lines(path, voice, list(voice.styles))) == sum(map(len, data.values()))
        return
    if "voices" not in data:
        usual = {"engine": "openjtalk", "language": "ja", "probes": "probes/ja.yaml"}
        data = {"voices": {"a": usual | {"styles": ["neutral", "joy"]} | data}}
    (tmp_path / "probes").symlink_to(ROOT / "probes")
    path.write_text(yaml.safe_dump(data))
    assert load_config(path).voices.keys() == data["voices"].keys()


def test_the_table_of_limits_is_true():
    page = (ROOT / "docs/checks.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)\.(\w+)` \| (\S+) \| ?([^\s|]*) ?\|", page, re.M)
    for column, profile in enumerate(["business", "casual"]):
        documented = {}
        for check, name, *values in rows:
            documented.setdefault(check, {})[name] = yaml.safe_load(values[column] or values[0])
        assert documented == Limits(profile_layer(profile)).values


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = (page.parent / file if file else page).read_bytes()
        assert not heading or f"# {heading.replace('-', ' ')}\n".encode() in target.lower()


def test_the_table_of_limits_names_every_rule_beside_its_limit():
    page = (ROOT / "docs/checks.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)\.(\w+)` \|[^|]*\|[^|]*\|([^|]*)\|", page, re.M)
    documented = {
        f"{check}.{rule}": limit
        for check, limit, rules in rows
        for rule in re.findall(r"\w+", rules)
    }
    assert documented == {name: rule.limit for name, rule in all_rules().items()}
