"""What we have to tell the user: warnings that accompany an answer, and errors that replace one."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning: a stable code for programs, and a sentence for people."""

    code: str
    message: str


class LightCurveError(ValueError):
    """Input that cannot be used. The message is for the user: it names the place, the cause and the way out."""


class ReadError(LightCurveError):
    """A file that holds no light curve, or is past a limit."""


class Question(ReadError):
    """Something that the file leaves open. Reading again with `option` set to one of `choices` settles it."""

    def __init__(self, message: str, option: str, choices: tuple[str, ...]) -> None:
        super().__init__(message, option, choices)
        self.message, self.option, self.choices = message, option, choices

    def __str__(self) -> str:
        return self.message
