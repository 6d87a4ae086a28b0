"""An upload that can be seated, once it has been compiled if its language needs that."""

from collections.abc import Callable
from functools import partial

from eights.arena.players import Player, Sitting
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failed, Unplayable
from eights.arena.uploads.common.limits import LOG_BYTES
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.host.errands import compile_main
from eights.arena.uploads.host.player import UploadedPlayer
from eights.arena.uploads.host.spawner import Spawner


class UploadedBot(LoggedBot):
    """Its log keeps the first `log_bytes` bytes that it prints."""

    def __init__(self, sandbox: Spawner, bundle: Bundle, *, log_bytes: int = LOG_BYTES) -> None:
        super().__init__(bundle, log_bytes)
        self.sandbox = sandbox
        self._runnable: Bundle | Failed | None = None

    def sit(self, sitting: Sitting) -> Player:
        if self._runnable is None:
            self._runnable = (
                self._compiled(sitting.checkpoint) if self.bundle.language.is_compiled else self.bundle
            )
        if isinstance(self._runnable, Failed):
            return Unplayable(self._runnable.failure)
        return UploadedPlayer(self.sandbox, self._runnable, self, sitting)

    def _compiled(self, checkpoint: Callable[[], None]) -> Bundle | Failed:
        confined = partial(compile_main, self.sandbox, self.bundle.language, checkpoint=checkpoint)
        try:
            return self.sandbox.compiled.runnable(self.bundle, confined, checkpoint)
        except Failed as error:
            return error
