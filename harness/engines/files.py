"""Audio that was rendered earlier."""

from harness.audio import Audio, read_audio
from harness.engines.base import Engine, Options, Request
from harness.engines.template import fill_text, values_of
from harness.support.files import resolve


class FilesOptions(Options):
    path: str  # such as renders/{style}/{probe}.wav


class Files(Engine[FilesOptions]):
    options_class = FilesOptions
    fixed_takes = True
    holds_model = False

    def synthesize(self, request: Request, options: FilesOptions) -> Audio:
        path = fill_text(options.path, values_of(request, {}), _one_component)
        return read_audio(resolve(self.context.folder, path))


def _one_component(value: str) -> str:
    return "_" if value in (".", "..", "~") else value.replace("/", "_").replace("\\", "_")
