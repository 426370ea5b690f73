"""`voices compare`"""

from argparse import Namespace

from harness.gate.comparison import compare
from harness.reports import html, run_files
from harness.reports.html.comparison import comparison_page
from harness.reports.terminal import columns
from harness.support.errors import VoicesError
from harness.support.files import shown


def run(arguments: Namespace) -> int:
    a, b = (path if path.is_dir() else path.parent for path in (arguments.a, arguments.b))
    if (folder := arguments.report).resolve() in (a.resolve(), b.resolve()):
        raise VoicesError(f"{shown(folder)} holds a run that is compared; give another --report")
    html.clear(folder, "compare")
    old, new = run_files.read(arguments.a), run_files.read(arguments.b)
    found = compare(old, new)
    rows = [
        [voice, c.subject, c.change, c.finding.message]
        for voice, comparisons in found.items()
        for c in comparisons
        if arguments.all or c.change != "within noise"
    ]
    page = comparison_page(found, old, a, new, b)
    for line in [*columns(rows), *page.notes]:
        print(line)
    print(f"report: {shown(html.write(page, folder))}")
    changes = [c.change for comparisons in found.values() for c in comparisons]
    print(", ".join(f"{changes.count(c)} {c}" for c in ("worse", "better", "within noise")))
    return int("worse" in changes)
