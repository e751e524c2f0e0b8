"""The one error that a user's input can raise."""

HUGE = "a huge number"


class InputError(ValueError):
    """Bad input. The message names the cause and the fix; `key` is the dotted key at fault.

    `str(error)` is always English, for programs. `said` is for people, in their language.
    """

    _said: str | None = None

    def __init__(self, message: str | Exception, key: str | None = None) -> None:
        super().__init__(reason(message) if isinstance(message, Exception) else message)
        self.key = key

    @property
    def said(self) -> str:
        """In the language of the call that failed, or else in the current one."""
        return self._said or self._in_current_language()

    def _in_current_language(self) -> str:
        return str(getattr(self.args[0], "said", self))  # a message that `later` made has `said`

    def keep_language(self, overrule: bool) -> None:
        """Go on speaking the current language. A traceback shows the French under the English."""
        if self._said and not overrule:
            return
        notes = [note for note in getattr(self, "__notes__", ()) if note != self._said]
        self._said = self._in_current_language()
        self.__notes__ = notes if self._said == str(self) else [*notes, self._said]

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the message, without pages of sim's own code."""
        return [f"InputError: {self.said}"]


def reason(error: BaseException) -> str:
    """As `str(error)`, but a message that `later` made can still be translated."""
    message = error.args[0] if error.args else None
    return message if isinstance(message, str) and message == str(error) else str(error)


class Shown(str):
    """A user's value, as Python writes it. French puts text between its own quotation marks."""


def shown(value: object) -> str:
    """A user's value as an error message quotes it: short, and with no control characters."""
    too_long_to_print = isinstance(value, int) and abs(value) > 10**40
    text = HUGE if too_long_to_print else repr(value)
    return Shown(text if len(text) <= 60 else text[:57] + "...")
