"""Commands for those who run a server's tournaments."""

TITLE = "Organise"

COMMANDS = {
    "roster": "roster",
    "invite": "invite",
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
    "gradebook": "marks",
    "sources": "marks",
}
