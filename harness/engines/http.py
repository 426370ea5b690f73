"""Any server, described by a request template."""

import re
from typing import Any, Literal
from urllib.parse import parse_qsl, quote, urlsplit

import httpx
from pydantic import Field

from harness.audio import Audio
from harness.engines.base import Context, Request
from harness.engines.server import Server, ServerOptions
from harness.engines.template import fill, fill_known, fill_text, values_of
from harness.engines.weights import describe_weights, named_paths
from harness.support.credentials import expand_variables


class HttpOptions(ServerOptions):
    method: Literal["GET", "POST"] = "POST"
    query: dict[str, Any] = {}
    body: dict[str, Any] | None = None  # sent as JSON
    setup: list[str] = Field([])  # URLs to GET before the voice's first take


class Http(Server[HttpOptions]):
    options_class = HttpOptions
    fixed_options = Server.fixed_options - {"url"} | {"setup"}

    def __init__(self, options: HttpOptions, context: Context) -> None:
        super().__init__(options, context)
        self._set_up: list[str] = []  # the URLs that brought the server to its present state
        if any(re.search(r"(?<!\$)\{(?!voice\})\w+\}", url) for url in options.setup):
            self.concurrency = 1  # the takes need different weights, so none may overlap

    @classmethod
    def exclusive_resource(cls, options: HttpOptions) -> str | None:
        return cls.shared_resource(options) if options.setup else None

    def weights_identity(self) -> str | None:
        """The values in the queries of `setup`, which is how such servers are told what to load."""
        values = {**self.options.params, "voice": self.context.voice}
        urls = (expand_variables(fill_known(url, values)) for url in self.options.setup)
        names = [name for url in urls for _, name in parse_qsl(urlsplit(url).query)]
        files = describe_weights(named_paths(names, self.context.folder))
        return ", ".join(filter(None, [*names, files])) or None

    def synthesize(self, request: Request, options: HttpOptions) -> Audio:
        values = values_of(request, options.params)
        if (setup := [_url(url, values) for url in options.setup]) != self._set_up:
            self._set_up = []
            for url in setup:
                self.send("GET", url)
            self._set_up = setup
        full = httpx.URL(_url(options.url, values))
        if options.query:
            full = full.copy_merge_params(fill(options.query, values))
        return self.audio(options.method, str(full), json=fill(options.body, values))


def _url(template: str, values: dict[str, Any]) -> str:
    return fill_text(template, values, lambda value: quote(value, safe=""))
