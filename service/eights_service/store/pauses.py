"""Whose work stands still: a disabled player's admissions, and the tournaments that they have scheduled.

What is others' as well goes on: an admin's tournament, a group's, and the admission of a team's bot.
"""

_DISABLED = "EXISTS (SELECT FROM users o WHERE o.id = {} AND o.disabled AND o.role <> 'admin')"

TOURNAMENT_PAUSED = f"(t.group_id IS NULL AND {_DISABLED.format('t.owner_id')})"
"""About the tournament `t`."""
ADMISSION_PAUSED = f"""EXISTS (
    SELECT FROM bots its WHERE its.id = v.bot_id AND {_DISABLED.format("its.owner_id")} AND NOT EXISTS (
        SELECT FROM members mate
        WHERE mate.team_id = its.team_id AND NOT mate.dropped AND NOT {_DISABLED.format("mate.user_id")}
    )
)"""
"""About the version `v`."""
JOB_PAUSED = f"""(
    EXISTS (SELECT FROM tournaments t WHERE t.id = jobs.tournament_id AND {TOURNAMENT_PAUSED})
    OR EXISTS (SELECT FROM versions v WHERE v.id = jobs.version_id AND {ADMISSION_PAUSED})
)"""
