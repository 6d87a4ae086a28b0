"""Commands for a server's players."""

TITLE = "Compete"

COMMANDS = {
    "login": "login",
    "signup": "login",
    "logout": "login",
    "me": "account",
    "submit": "submit",
    "connect": "connect",
    "bots": "bots",
    "logs": "bots",
    "faults": "debug",
    "debug": "debug",
    "practice": "practice",
    "tournaments": "tournaments",
    "schedule": "schedule",
    "join": "tournaments",
    "pin": "account",
    "leave": "tournaments",
    "standings": "standings",
    "results": "results",
    "games": "results",
    "history": "history",
    "bracket": "bracket",
    "export": "export",
    "verify": "verify",
}
