"""Which peers are installed, by their names on PyPI."""

from importlib.metadata import distributions, version


def is_installed(package: str) -> bool:
    return any(True for _ in distributions(name=package))


def release(package: str) -> str:
    return f"{package} {version(package)}" if is_installed(package) else f"{package} not installed"
