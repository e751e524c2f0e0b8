"""The one error that a user's input can raise."""


class InputError(ValueError):
    """Bad input. The message names the cause and the fix; `key` is the dotted key at fault."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the message, without pages of sim's own code."""
        return [f"InputError: {self}"]


def shown(value: object) -> str:
    """A user's value as an error message quotes it: short, and with no control characters."""
    too_long_to_print = isinstance(value, int) and abs(value) > 10**40
    text = "a huge number" if too_long_to_print else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
