from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    """One measured ratio and its target, which is a ceiling when `at_most`, else a floor."""

    work: str
    measured: float
    target: float
    at_most: bool
    detail: str = ""

    @property
    def met(self):
        return self.measured <= self.target if self.at_most else self.measured >= self.target


def against_a_tenth(work, whole, tenth):
    return Ratio(f"{work}, against a tenth", whole / tenth, 12, True, f"{whole:.2f} s against {tenth:.2f} s")
