"""From a bundle's recipes and files back to fitted parts."""

from dataclasses import dataclass
from typing import Any, NoReturn, cast

from harness.bundle import archive
from harness.bundle.manifest import Fitted, Recipe
from harness.bundle.parts import PICKLE, Files, pickle_refused, unpack_part
from harness.data.rows import Rows
from harness.data.wording import quoted
from harness.errors import InputError
from harness.fitting.features import FittedFeatures
from harness.fitting.model import FittedModel
from harness.fitting.training import context_for
from harness.plugin.context import Context
from harness.plugin.descriptions import Features, Model, Stage
from harness.plugin.registry import Registry


class LogWanted(InputError):
    """A step reached for the past where none was given."""


class _NoPast:
    def _refuse(self, name: str = "") -> NoReturn:
        raise LogWanted(
            "A feature step read `past` for these rows but not when it was exported, so the bundle has no "
            "log. Make the step read `past` in every call to transform, and export it again."
        )

    __getattr__ = __len__ = _refuse


NO_PAST = cast(Rows, _NoPast())


@dataclass(frozen=True)
class Restorer:
    """Parts come from the registry, which the user controls. The file only names them."""

    fitted: Fitted
    members: Files
    registry: Registry
    allow_pickle: bool

    def features(self) -> FittedFeatures:
        steps = [
            self._part(Features, recipe, archive.step_folder(number), self.fitted.fit.context)
            for number, recipe in enumerate(self.fitted.steps)
        ]
        return FittedFeatures(steps, self.fitted.encoder, self.fitted.hidden_role)

    def model(self) -> FittedModel:
        fitted, fit = self.fitted, self.fitted.fit
        context = context_for(fit.context, fitted.encoder, fit.rows, fit.frauds)
        estimator = self._part(Model, fitted.model, archive.MODEL, context)
        return FittedModel(estimator, fitted.encoder, fitted.input, fitted.ranks_only, fitted.odds)

    def _part(self, kind: type[Stage], recipe: Recipe, folder: str, context: Context) -> Any:
        files = archive.inside(folder, self.members)
        if PICKLE in files and not self.allow_pickle:
            raise pickle_refused(f"The bundle's {quoted(recipe.name)}")
        try:
            fresh = None if PICKLE in files else recipe.choice(kind, self.registry).make(context)
            return unpack_part(fresh, files, self.allow_pickle)
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"Cannot restore the bundle's {quoted(recipe.name)}: {type(error).__name__}: {error}. "
                "Install the plugin that it was exported with, or export it again."
            ) from error
