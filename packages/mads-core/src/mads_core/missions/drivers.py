"""Who does the work of a run."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field

from mads_core import defaults
from mads_core.agent import Driver
from mads_core.errors import InputError
from mads_core.images import ImageModel
from mads_core.input import Input
from mads_core.workspace.authors import model_name


@dataclass(frozen=True)
class Drivers:
    """`campaign` carries out every mission, except the plan when `plan` is set. The `auditor` reads
    every text against the facts; without one, code checks only prices and percentages.

    `provider` and `model` label the run. `options` holds whatever else is needed to build the same
    drivers on a resume; it is stored in the run directory, so it never holds a secret.
    """

    campaign: Driver
    plan: Driver | None = None
    image_model: ImageModel | None = None
    _: KW_ONLY
    auditor: Driver | None = None
    provider: str = "custom"
    model: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A model may name itself, as the rule-based drafter does so that its work is always called that.
        if self.provider == "custom":
            object.__setattr__(self, "provider", getattr(self._model, "provider_name", "custom"))

    @property
    def planner(self) -> Driver:
        return self.plan or self.campaign

    @property
    def auditor_name(self) -> str:
        return model_name(self.provider, self.options.get("auditor_model", self.model))

    @property
    def _model(self) -> object:
        return _model_of(self.campaign)

    @property
    def is_rule_based(self) -> bool:
        """Whether the model says that it is none, and so cannot follow an instruction."""
        return bool(getattr(self._model, "is_rule_based", False))

    @property
    def parallel(self) -> int:
        """Missions at a time, where the user sets no limit. A process or a local server takes only a few."""
        models = (_model_of(each) for each in (self.campaign, self.plan, self.auditor) if each)
        return min(getattr(model, "parallel", defaults.PARALLEL) for model in models)

    def require_languages(self, advertiser: Input) -> None:
        """A model that writes only some languages raises `InputError` for the others."""
        for index, each in enumerate(advertiser.markets if self.is_rule_based else ()):
            if keys := each.market and each.market.untranslated:
                raise InputError(
                    f"markets[{index}]: the offline drafter cannot translate; give this market its own "
                    f"{', '.join(keys)} in {each.business.language}, or use a model"
                )
        if require := getattr(self._model, "require_language", None):
            for each in advertiser.sellers:
                require(each.business.language)


def caches_prompts(driver: Driver) -> bool:
    """Whether one more mission costs next to nothing, since its model has the shared beginning cached."""
    return bool(getattr(_model_of(driver), "caches_prompts", False))


def _model_of(driver: Driver) -> object:
    """None for an agent CLI, which has its own."""
    return getattr(driver, "model", None)
