"""A second process for measurements, so that a crash or a hang costs one row and no more."""

import faulthandler
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any, TypeVar

Value = TypeVar("Value")


class CrashError(Exception):
    """Anything after which the process is not to be trusted: a GPU fault, for one, is final."""

    def __init__(self, message: str, culprit: Any = None) -> None:
        super().__init__(message, culprit)
        self.message, self.culprit = message, culprit


@cache
def worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def with_limit(limit: float, function: Callable[..., Value], *arguments: object) -> Value:
    faulthandler.dump_traceback_later(limit, exit=True)
    try:
        return function(*arguments)
    finally:
        faulthandler.cancel_dump_traceback_later()


def isolated(limit: float, function: Callable[..., Value], *arguments: object) -> Value:
    """Calls the function in the second process, which ends if that takes `limit` seconds."""
    try:
        return worker().submit(with_limit, limit, function, *arguments).result()
    except Exception as error:
        worker().shutdown()
        worker.cache_clear()
        if isinstance(error, CrashError):
            raise
        raise CrashError(f"{type(error).__name__}: {error}") from error
