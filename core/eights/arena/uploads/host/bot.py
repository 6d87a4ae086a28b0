"""An upload that can be seated, once it has been compiled if its language needs that."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from eights.arena.players import Player, Sitting
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failed, Unplayable
from eights.arena.uploads.common.limits import LOG_BYTES
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.host.errands import compile_main
from eights.arena.uploads.host.player import UploadedPlayer
from eights.arena.uploads.host.reuse import OneProcess, Supply
from eights.arena.uploads.host.spawner import Spawner


class UploadedBot(LoggedBot):
    """Its log keeps the first `log_bytes` bytes that it prints."""

    def __init__(self, sandbox: Spawner, bundle: Bundle, *, log_bytes: int = LOG_BYTES) -> None:
        super().__init__(bundle, log_bytes)
        self.sandbox = sandbox
        self.supply = Supply()
        """Where its sittings look for a process, and leave theirs."""
        self._runnable: Bundle | Failed | None = None

    def sit(self, sitting: Sitting) -> Player:
        if self._runnable is None:
            self._runnable = (
                self._compiled(sitting.checkpoint) if self.bundle.language.is_compiled else self.bundle
            )
        if isinstance(self._runnable, Failed):
            return Unplayable(self._runnable.failure)
        return UploadedPlayer(self.sandbox, self._runnable, self, sitting, self.supply)

    @contextmanager
    def in_one_process(self) -> Iterator[None]:
        """For sittings with one clock in which it may remember what it likes, since nothing hangs on them."""
        usual = self.supply
        self.supply = one = OneProcess()
        try:
            yield
        finally:
            self.supply = usual
            one.close()

    def _compiled(self, checkpoint: Callable[[], None]) -> Bundle | Failed:
        confined = partial(compile_main, self.sandbox, self.bundle.language, checkpoint=checkpoint)
        try:
            return self.sandbox.compiled.runnable(self.bundle, confined, checkpoint)
        except Failed as error:
            return error
