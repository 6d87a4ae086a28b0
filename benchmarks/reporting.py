"""Taking measurements in turns, and printing them."""

from collections.abc import Callable
from statistics import median


def in_turns(repeats: int, *measures: Callable[[], float]) -> list[list[float]]:
    """Each measure's results. They take turns, so that a busy moment of the machine costs them all alike."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [list(results) for results in zip(*rounds, strict=True)]


def report_ratio(name: str, above: list[float], below: list[float], unit: str) -> None:
    ratios = [one / other for one, other in zip(above, below, strict=True)]
    spread = f"{_short(min(ratios))} to {_short(max(ratios))}"
    report(
        name,
        f"{_short(median(ratios))}x ({spread}); {_short(median(above))} / {_short(median(below))} {unit}",
    )


def report(name: str, figure: str) -> None:
    print(f"{name:<62} {figure}", flush=True)


def _short(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
