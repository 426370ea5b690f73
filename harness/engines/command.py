"""Any program, run without a shell: once a take, or kept alive for all of a voice's takes."""

import contextlib
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from pydantic import Field

from harness.audio import Audio, decode_audio, read_audio
from harness.engines.base import Engine, Options, Request
from harness.engines.process import WINDOWS, Process
from harness.engines.template import fill_known, fill_text, values_of
from harness.engines.weights import named_paths
from harness.support.devices import resolve_device
from harness.support.errors import ClipError, EngineError


class CommandOptions(Options):
    command: list[str] = Field(min_length=1)
    timeout: float = Field(120, gt=0)
    keep_alive: bool = False
    params: dict[str, Any] = {}


class Command(Engine[CommandOptions]):
    options_class = CommandOptions
    fixed_options = frozenset({"keep_alive"})
    holds_model = False
    _server: Process | None = None
    _server_arguments: list[str] | None = None

    def synthesize(self, request: Request, options: CommandOptions) -> Audio:
        with tempfile.TemporaryDirectory(prefix="voices-", ignore_cleanup_errors=True) as folder:
            output = Path(folder, "take.wav")
            values = values_of(request, options.params) | {"output": str(output)}
            if options.keep_alive:
                self._ask(options, values)
            elif printed := self._run(options, values):
                return decode_audio(printed)
            if not output.exists():
                raise ClipError("the command succeeded but wrote no audio")
            try:
                return read_audio(output)
            except ClipError as error:
                raise ClipError(f"the command's output: {error.__cause__}") from error

    def weight_paths(self, options: CommandOptions) -> list[Path]:
        values = {**options.params, "voice": self.context.voice}
        command = [fill_known(part, values) for part in options.command]
        if Path(command[0]).name.startswith("python"):
            del command[0]
        return list(named_paths([command, options.params], self.context.folder))

    def _arguments(self, options: CommandOptions, values: dict[str, Any]) -> list[str]:
        if _uses(options, "device"):
            values = values | {"device": resolve_device(self.context.device)}
        if values.get("text", "").startswith("-"):  # or it would be read as an option
            values = values | {"text": " " + values["text"]}
        program, *rest = (fill_text(part, values) for part in options.command)
        if WINDOWS and program.lower().endswith((".bat", ".cmd")) and _uses(options, "text"):
            raise EngineError(
                "Windows would read a script's & and % as commands in a batch file's arguments; "
                "leave out {text} and read the script from standard input"
            )
        return [sys.executable if program == "python" else program, *rest]

    def _run(self, options: CommandOptions, values: dict[str, Any]) -> bytes:
        """Returns the audio if the command prints it."""
        process = Process(self._arguments(options, values), self.context.folder)
        with contextlib.closing(process):
            process.send("" if _uses(options, "text") else values["text"] + "\n", last=True)
            printed = b"".join(process.output(options.timeout))
        return b"" if _uses(options, "output") else printed

    def _ask(self, options: CommandOptions, values: dict[str, Any]) -> None:
        arguments = self._arguments(options, {"voice": values["voice"], **options.params})
        if arguments != self._server_arguments:
            self.close()
            self._server = Process(arguments, self.context.folder)
            self._server_arguments = arguments
        assert self._server
        try:
            self._server.send(json.dumps(values) + "\n")
            reply = _reply(self._server, options.timeout)
        except ClipError:
            self.close()  # a late answer must not be taken for the next take's
            raise
        if reply["ok"] is not True:
            raise ClipError(f"the command answered: {reply.get('error', 'not ok')}")

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = self._server_arguments = None


def _uses(options: CommandOptions, placeholder: str) -> bool:
    return any(f"{{{placeholder}}}" in part for part in options.command)


def _reply(process: Process, timeout: float) -> dict[str, Any]:
    """The next line that is a JSON object with `ok`. Other lines are the program's own logging."""
    unfinished = b""
    for chunk in process.output(timeout):
        *lines, unfinished = (unfinished[-(2**20) :] + chunk).split(b"\n")
        for line in lines:
            with contextlib.suppress(ValueError):
                if isinstance(reply := json.loads(line), dict) and "ok" in reply:
                    return reply
    raise ClipError(process.failure("exited without an answer"))
