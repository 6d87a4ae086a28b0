"""Private: the `eights-server` command, and the processes that it starts and looks after."""


class ServerError(Exception):
    """Something that the person running the server must put right. The message is a line or two."""
