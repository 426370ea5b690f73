"""Any server, described by a request template."""

from typing import Any, Literal
from urllib.parse import quote

import httpx
from pydantic import Field

from harness.audio import Audio
from harness.engines.base import Request
from harness.engines.server import Server, ServerOptions
from harness.engines.template import fill, fill_text, values_of


class HttpOptions(ServerOptions):
    method: Literal["GET", "POST"] = "POST"
    query: dict[str, Any] = {}
    body: dict[str, Any] | None = None  # sent as JSON
    setup: list[str] = Field([])  # URLs to GET before the voice's first take


class Http(Server[HttpOptions]):
    options_class = HttpOptions
    fixed_options = Server.fixed_options - {"url"} | {"setup"}
    _ready = False

    def synthesize(self, request: Request, options: HttpOptions) -> Audio:
        values = values_of(request, options.params)
        if not self._ready:
            for url in options.setup:
                self.send("GET", _url(url, values))
            self._ready = True
        full = httpx.URL(_url(options.url, values))
        if options.query:
            full = full.copy_merge_params(fill(options.query, values))
        return self.audio(options.method, str(full), json=fill(options.body, values))


def _url(template: str, values: dict[str, Any]) -> str:
    return fill_text(template, values, lambda value: quote(value, safe=""))
