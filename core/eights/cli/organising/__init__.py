"""Commands for those who run a server's tournaments."""

TITLE = "Organise"

COMMANDS = {
    "group": "groups",
    "roster": "roster",
    "member": "members",
    "team": "teams",
    "links": "links",
    "invite": "invite",
    "invites": "invite",
    "user": "users",
    "reschedule": "tournaments",
    "change": "tournaments",
    "start": "tournaments",
    "end": "tournaments",
    "reveal": "reveal",
    "cancel": "tournaments",
    "delete": "tournaments",
    "disqualify": "rulings",
    "reinstate": "rulings",
    "redeal": "rulings",
    "extension": "extensions",
    "release": "extensions",
    "marking": "marks",
    "gradebook": "marks",
    "fill": "marks",
    "sources": "marks",
    "workers": "workers",
    "webhooks": "webhooks",
}
