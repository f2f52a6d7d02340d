"""Find an exercise's check and run it on a student's answer."""

import dis
import re
import traceback
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from inspect import isfunction
from typing import Any

from pulib.exercises._feedback import WrongAnswer


def check(name: str, answer: Callable[..., Any]) -> None:
    """Try your answer to a code exercise on a few small cases.

    It prints "Correct" for a right answer. While the function's body is still
    ``...``, it prints that the exercise is not attempted, and the notebook runs on.

    Parameters
    ----------
    name : str
        The exercise's number, such as ``"2.2"``.
    answer : callable
        The function that the exercise asks for.

    Raises
    ------
    WrongAnswer
        If the answer is wrong or crashes. The message says how.

    Examples
    --------
    >>> from pulib.exercises import check
    >>> def answer(): ...
    >>> check("2.2", answer)
    Exercise 2.2 is not attempted yet: replace the ... with your code.
    """
    examine = _find(name)
    if not callable(answer):
        raise WrongAnswer(
            f"Exercise {name}: Pass the function itself, with no brackets after it."
        )
    if _is_blank(answer):
        print(f"Exercise {name} is not attempted yet: replace the ... with your code.")
        return
    try:
        examine(_guarded(answer))
    except WrongAnswer as error:
        raise WrongAnswer(f"Exercise {name}: {error}") from None
    except Exception as error:
        raise WrongAnswer(
            f"Exercise {name}: Your function ran, but its result is not of the type or "
            f"shape asked for. Using it gave {type(error).__name__}: {error}"
        ) from error
    print(f"Correct: exercise {name} passes its checks.")


def _find(name: str) -> Callable[[Callable[..., Any]], None]:
    number = re.fullmatch(r"(\d+)\.\d+", name) if isinstance(name, str) else None
    if number is None:
        raise ValueError(f'Name an exercise by a string such as "2.2", not {name!r}.')
    module = f"{__package__}._chapter{int(number[1]):02d}"
    checks = import_module(module).CHECKS if find_spec(module) else {}
    if name not in checks:
        known = ", ".join(checks) or "none"
        raise ValueError(f"Exercise {name} has no check. That chapter has: {known}.")
    return checks[name]


def _is_blank(answer: Callable[..., Any]) -> bool:
    """Say whether the body is only ``...`` or ``return ...``, a docstring aside."""

    def blank() -> None: ...

    def steps(function: Callable[..., Any]) -> list[tuple[str, Any]]:
        return [
            (step.opname, None if step.argval is ... else step.argval)
            for step in dis.get_instructions(function)
            if step.opname != "NOP"
        ]

    if not isfunction(answer) or answer.__name__ == "<lambda>":
        return False
    return steps(answer) == steps(blank)


def _guarded(answer: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap an answer, so that its crash is told apart from a wrong result."""

    @wraps(answer)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            result = answer(*args, **kwargs)
        except Exception as error:
            raise WrongAnswer(_describe_crash(error)) from error
        if result is None:
            raise WrongAnswer("Your function returned nothing. Is a `return` missing?")
        return result

    return call


def _describe_crash(error: Exception) -> str:
    message = f"Your function stopped with {type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if not frames and isinstance(error, TypeError):
        return f"{message}\nKeep the arguments that the exercise gives it."
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return (
        f"{message}\nat the line: {own[-1].line}" if own and own[-1].line else message
    )
