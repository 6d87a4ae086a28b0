"""Commands for those who run a server's tournaments."""

TITLE = "Organise"

COMMANDS = {
    "roster": "roster",
    "invite": "invite",
    "reschedule": "tournaments",
    "start": "tournaments",
    "cancel": "tournaments",
    "delete": "tournaments",
    "disqualify": "rulings",
    "reinstate": "rulings",
    "redeal": "rulings",
    "gradebook": "marks",
    "sources": "marks",
}
