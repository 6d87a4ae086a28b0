"""The SQL with which every list keeps to what its reader may see. `operations/access.py` has the rules."""

from dataclasses import asdict, dataclass, field

from eights_service.store.extensions import EXTENDED, WAITS


@dataclass(frozen=True, slots=True)
class Viewer:
    """Whoever reads, as the conditions below need them."""

    viewer_id: int | None
    viewer_is_admin: bool
    viewer_groups: list[str] = field(default_factory=list)
    viewer_runs: list[str] = field(default_factory=list)
    """The groups in which they are staff."""
    viewer_teams: list[int] = field(default_factory=list)

    @property
    def values(self) -> dict[str, object]:
        """The parameters of those conditions."""
        return asdict(self)


# About the user `u`, and their place `m` in a group


def _is_safe_with(staff_id: str, address: str) -> str:
    """Whether those staff have run the group, or its own list vouches for the address."""
    return f"""({staff_id} IS NULL OR coalesce(lower(m.email) = lower({address}), false)
        OR EXISTS (
            SELECT FROM members WHERE user_id = {staff_id} AND group_id = m.group_id AND role = 'staff')
        OR EXISTS (SELECT FROM users WHERE id = {staff_id} AND role = 'admin'))"""


TOKEN_OPENS_GROUP = _is_safe_with("u.token_shown_to", "u.token_mailed_to")
"""A token that staff may hold gives no rights in a group that is not theirs."""
EMAIL_OPENS_GROUP = _is_safe_with("u.email_set_by", "u.email")

# About the bot `b`

OWNS_BOT = "(b.owner_id = %(viewer_id)s OR b.team_id = ANY(%(viewer_teams)s::bigint[]))"
MANAGES_BOT = f"(%(viewer_is_admin)s OR {OWNS_BOT})"

OWNERS_GROUPS = "ARRAY(SELECT group_id FROM members WHERE user_id = b.owner_id AND NOT dropped)"
ENTERED_IN_GROUPS = """ARRAY(
    SELECT DISTINCT held.group_id FROM entrants entry JOIN tournaments held ON held.id = entry.tournament_id
    WHERE b.owner_id IS NOT NULL AND entry.bot_id = b.id AND held.group_id IS NOT NULL)"""
CREDITED_USERS = """ARRAY(
    SELECT DISTINCT credit.user_id FROM entrants entry JOIN credits credit ON credit.entrant_id = entry.id
    WHERE b.owner_id IS NOT NULL AND entry.bot_id = b.id)"""
IS_HIDDEN = """(b.team_id IS NOT NULL
    OR EXISTS (SELECT FROM users WHERE id = b.owner_id AND private AND role <> 'admin'))"""

MADE_FOR_GROUPS = f"""ARRAY(
    SELECT m.group_id FROM members m WHERE m.user_id = b.owner_id AND NOT m.dropped AND (
        m.group_id = ANY({ENTERED_IN_GROUPS}) OR b.name = m.bot_name OR b.team_id = m.team_id
        OR {IS_HIDDEN} AND b.team_id IS NULL AND {ENTERED_IN_GROUPS} = '{{}}'
            AND m.joined_at <= (SELECT submitted_at FROM versions WHERE bot_id = b.id AND number = 1)))"""
"""The groups whose staff may enter it, and so come to read it: not those that it has nothing to do with."""

SEES_BOT = f"""(
    NOT {IS_HIDDEN} OR {MANAGES_BOT} OR {ENTERED_IN_GROUPS} && %(viewer_groups)s::text[]
    OR {MADE_FOR_GROUPS} && %(viewer_groups)s::text[]
)"""
ENTERS_BOT = f"(b.owner_id IS NULL OR {MANAGES_BOT} OR {MADE_FOR_GROUPS} && %(viewer_runs)s::text[])"
KNOWS_OWNERS_NAME = f"""(
    %(viewer_is_admin)s OR b.owner_id = %(viewer_id)s OR {OWNERS_GROUPS} && %(viewer_runs)s::text[]
)"""

READS_VERSION = f"""({MANAGES_BOT} OR EXISTS (
    SELECT FROM entrants entry JOIN tournaments held ON held.id = entry.tournament_id
    WHERE entry.bot_id = b.id AND held.group_id = ANY(%(viewer_runs)s::text[]) AND (
        v.id <= entry.version_id OR v.submitted_at <= held.starts_at
        OR NOT entry.former AND (held.status = 'scheduled' OR held.following
            OR entry.excluded_reason = '{WAITS}'))
))"""
"""About the version `v` of `b`. Staff read those that were sent while an entry of theirs was open."""

# About the tournament `t`

MANAGES_TOURNAMENT = """(
    %(viewer_is_admin)s OR coalesce(t.group_id = ANY(%(viewer_runs)s::text[]), false)
    OR t.group_id IS NULL AND t.owner_id = %(viewer_id)s
)"""
_IS_FOR_VIEWER = "(t.group_id IS NULL OR t.group_id = ANY(%(viewer_groups)s::text[]))"

SEES_ALL_OF_TOURNAMENT = f"({MANAGES_TOURNAMENT} OR t.visibility = 'public' AND {_IS_FOR_VIEWER})"

KNOWS_TOURNAMENT = f"""(
    {SEES_ALL_OF_TOURNAMENT} OR t.group_id = ANY(%(viewer_groups)s::text[]) OR t.group_id IS NULL AND (
        t.open AND %(viewer_id)s::bigint IS NOT NULL
        OR EXISTS (SELECT FROM entrants e JOIN bots b ON b.id = e.bot_id
                   WHERE e.tournament_id = t.id AND {OWNS_BOT}))
)"""
"""A private one is known to its group; or, with none, to its entrants' owners and, if open, to any player."""

_IS_OWN_ENTRY = f"""coalesce((
    SELECT bool_or(CASE WHEN credit.user_id IS NULL THEN {OWNS_BOT} ELSE credit.user_id = %(viewer_id)s END)
    FROM entrants entry LEFT JOIN credits credit ON credit.entrant_id = entry.id
    WHERE entry.tournament_id = t.id AND entry.bot_id = b.id AND NOT entry.former
), {OWNS_BOT}, false)"""
"""Of the bot `b` in `t`. One that has closed stays with those who get its mark, whoever has the bot now."""

SEES_APPEARANCE = f"({SEES_ALL_OF_TOURNAMENT} OR {_IS_OWN_ENTRY} AND {_IS_FOR_VIEWER})"
"""Of the bot `b` in `t`."""

READS_OUTPUT = f"""({MANAGES_TOURNAMENT} AND t.group_id IS NOT NULL OR %(viewer_is_admin)s
    OR {_IS_OWN_ENTRY} AND NOT {EXTENDED})"""
"""The logs and faults of `b` in `t`. They can show the cards, which are withheld while an extension runs."""
