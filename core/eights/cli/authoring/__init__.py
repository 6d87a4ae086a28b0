"""Commands for writing a bot, which need no server."""

TITLE = "Write a bot, with no server"

COMMANDS = {
    "new": "new",
    "check": "check",
    "play": "play",
    "rulesets": "rulesets",
    "serve-bot": "serve_bot",
}
