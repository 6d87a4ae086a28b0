"""Carries a worker's requests to a bot's polls, and the answers back, through Redis.

A request stays in Redis until it is answered or withdrawn, so a poll that dies takes nothing with it, and a
worker that finds its request gone offers it again. Each step is one script, and is timed by Redis's clock.
Every method raises RedisError while Redis is away.
"""

import json
import secrets
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

from redis import Redis
from redis.commands.core import Script

WAIT_SECONDS = 0.5
"""The longest that any method blocks, which is less than the client's timeout."""

# A request outlives a worker that has died by this long.
_LIFE_SECONDS = 10
# Polls that give no `poller` cannot be told apart, so each is given this long to answer before another,
# coming empty-handed, is taken for the same one.
_UNNAMED_GRACE_MS = 1000

_PRELUDE = f"""
local prefix, life = ARGV[1], {_LIFE_SECONDS}
local pending, bell = prefix .. 'pending', prefix .. 'bell'
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local function withdraw(id)
    redis.call('DEL', prefix .. 'request:' .. id)
    redis.call('LREM', pending, 0, id)
end
"""
_OFFER = """
local id, body, limit = ARGV[2], ARGV[3], ARGV[4]
redis.call('HSET', prefix .. 'request:' .. id, 'body', body, 'limit', limit)
redis.call('RPUSH', pending, id)
redis.call('RPUSH', bell, 1)
redis.call('LTRIM', bell, 0, redis.call('LLEN', pending) - 1)
for _, key in ipairs({prefix .. 'request:' .. id, pending, bell}) do redis.call('EXPIRE', key, life) end
"""
_CHECK = """
local id = ARGV[2]
local key = prefix .. 'request:' .. id
if redis.call('EXISTS', prefix .. 'answer:' .. id) == 1 then return {'handed', 0, 0} end
local limit, handed, began = unpack(redis.call('HMGET', key, 'limit', 'handed', 'began'))
if not limit then return {'lost', 0, 0} end
if handed and now - handed > tonumber(limit) then
    withdraw(id)
    return {'overrun', tonumber(handed), tonumber(began)}
end
redis.call('EXPIRE', key, life)
redis.call('EXPIRE', pending, life)
return {handed and 'handed' or 'waiting', 0, 0}
"""
_WITHDRAW = "withdraw(ARGV[2])"
_ANSWER = """
local id, answer = ARGV[2], ARGV[3]
local limit, handed = unpack(redis.call('HMGET', prefix .. 'request:' .. id, 'limit', 'handed'))
if not handed or now - handed > tonumber(limit) then return 0 end
withdraw(id)
redis.call('RPUSH', prefix .. 'answer:' .. id, '[' .. answer .. ',' .. (now - handed) .. ']')
redis.call('EXPIRE', prefix .. 'answer:' .. id, life)
return 1
"""
_TAKE = f"""
local poller, answered, began = ARGV[2], ARGV[3] == '1', tonumber(ARGV[4]) or now
for _, id in ipairs(redis.call('LRANGE', pending, 0, -1)) do
    local key = prefix .. 'request:' .. id
    local limit, handed, holder, sent = unpack(redis.call('HMGET', key, 'limit', 'handed', 'poller', 'sent'))
    if not limit then
        withdraw(id)
    elseif not handed then
        redis.call('HSET', key, 'handed', now, 'sent', now, 'began', began, 'poller', poller)
        return {{began, redis.call('HGET', key, 'body')}}
    elseif holder == poller and began >= tonumber(sent) and now - handed <= tonumber(limit)
        and (poller ~= '' or not answered and now - sent > {_UNNAMED_GRACE_MS}) then
        redis.call('HSET', key, 'sent', now)
        return {{began, redis.call('HGET', key, 'body')}}
    end
end
return {{began}}
"""


@dataclass(frozen=True, slots=True)
class Answer:
    """What a bot says to a request: its moves, or why it has none."""

    moves: list[Any] | None = None
    error: str | None = None
    turn_fields: list[str] | None = None


@dataclass(frozen=True, slots=True)
class Progress:
    state: str
    """`waiting` for a poll, `handed` to one, `overrun` and so withdrawn, or `lost` with Redis's data."""
    handed_at: int
    poll_began_at: int
    """Both are set for an overrun, in Redis's milliseconds."""


class Relay:
    """One bot's requests. Whoever polls for it answers for all of its versions."""

    def __init__(self, redis: Redis, bot_id: int) -> None:
        self._redis = redis
        self._prefix = f"eights:relay:{bot_id}:"

    def offer(self, body: bytes, limit_ms: int, about: dict[str, object]) -> str:
        """Leave a protocol request for the next poll, and give its id. Its clock starts when it is taken."""
        request_id = secrets.token_hex(12)
        heading = json.dumps({"id": request_id, "about": about}, separators=(",", ":")).encode()
        self._run(_OFFER, request_id, heading[:-1] + b"," + body[1:], limit_ms)
        return request_id

    def wait_for_answer(self, request_id: str) -> tuple[Answer, float] | None:
        """With the seconds from the request's hand-out to the answer."""
        found = cast(Any, self._redis.blpop([f"{self._prefix}answer:{request_id}"], WAIT_SECONDS))
        if not found:
            return None
        answer, milliseconds = json.loads(found[1])
        return Answer(*answer), milliseconds / 1000

    def check(self, request_id: str) -> Progress:
        """Also keeps the request alive, so call it between waits."""
        state, handed_at, poll_began_at = self._run(_CHECK, request_id)
        return Progress(state.decode(), handed_at, poll_began_at)

    def withdraw(self, request_id: str) -> None:
        self._run(_WITHDRAW, request_id)

    def answer(self, request_id: str, answer: Answer) -> bool:
        """False, with nothing changed, if it is late, repeated, or to no request of this bot's."""
        text = json.dumps([answer.moves, answer.error, answer.turn_fields])
        return bool(self._run(_ANSWER, request_id, text))

    def take(self, poller: str, *, answered: bool, began_at: int | None) -> tuple[int, bytes | None]:
        """When this poll began, to pass next time, and the oldest request for it, if there is one.

        A poller that holds a request and polls without answering it never got it, so it is sent again, on
        the same clock.
        """
        began_at, *request = self._run(_TAKE, poller, int(answered), began_at or "")
        return began_at, request[0] if request else None

    def wait_for_offer(self, seconds: float) -> None:
        """It may return with nothing to take."""
        # Redis takes a timeout that rounds to 0 for no timeout at all.
        self._redis.blpop([f"{self._prefix}bell"], max(0.01, min(seconds, WAIT_SECONDS)))

    def _run(self, script: str, *values: str | bytes | int) -> Any:
        return _registered(self._redis, script)(args=[self._prefix, *values])


@lru_cache(maxsize=64)
def _registered(redis: Redis, script: str) -> Script:
    return redis.register_script(_PRELUDE + script)
