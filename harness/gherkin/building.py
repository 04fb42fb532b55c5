"""Makes behave's feature from the lines that Cucumber's parser has recognised."""

from typing import Any

from behave import model
from behave.parser import BEHAVE_STRIP_STEPS_WITH_TRAILING_COLON
from gherkin.ast_builder import AstBuilder

from harness.gherkin.keywords import Keywords
from harness.gherkin.lean_steps import LeanStep


class Builder(AstBuilder):
    """It makes no syntax tree, so the reader may take the parser back to an earlier state."""

    def __init__(self, file: str, keywords: Keywords) -> None:
        super().__init__()
        self._file, self._keywords = file, keywords
        self.feature: Any = None
        self.heading: Any = None  # the latest: a feature, rule, background, scenario or examples
        self.table: Any = None  # the one that a row would join
        self.tags: list[Any] = []  # those that wait for their heading
        self.fence: Any = None  # the one that opened a doc string, until that is closed
        self._container: Any = None  # the feature or rule
        self._with_steps: Any = None  # the background or scenario
        self._doc_string: list[str] = []

    def start_rule(self, rule_type: str) -> None:
        """The order of the lines says all."""

    def end_rule(self, rule_type: str) -> None:
        """The order of the lines says all."""

    def build(self, token: Any) -> None:
        line = token.location["line"]
        if token.matched_type not in ("TableRow", "Other"):
            self.table = None
        match token.matched_type:
            case "StepLine":
                self._add_step(line, token.matched_keyword, token.matched_text)
            case "TableRow":
                self._add_row(line, [cell["text"] for cell in token.matched_items])
            case "TagLine":
                self.tags += [model.Tag(tag["text"][1:], line) for tag in token.matched_items]
            case "DocStringSeparator":
                self._add_fence(token)
            case "Other" if self.fence:
                self._doc_string.append(token.matched_text)
            case "FeatureLine" | "RuleLine" | "BackgroundLine" | "ScenarioLine" | "ExamplesLine":
                self.heading, self.tags = self._add_heading(token), []

    def _add_heading(self, token: Any) -> Any:
        named = (self._file, token.location["line"], token.matched_keyword, token.matched_text)
        match token.matched_type:
            case "FeatureLine":
                made = model.Feature(*named, tags=self.tags, language=self._keywords.language)
                self.feature = self._container = made
            case "RuleLine":
                made = self._container = model.Rule(*named, tags=self.tags)
                self.feature.add_rule(made)
            case "BackgroundLine":
                made = self._with_steps = model.Background(*named)
                self._container.add_background(made)
            case "ScenarioLine":
                made = self._with_steps = model.Scenario(*named, tags=self.tags)
                self._container.add_scenario(made)
            case _:
                made = model.Examples(*named, tags=self.tags)
                made.description = []
                self._as_outline().examples.append(made)
        return made

    def _as_outline(self) -> Any:
        """To Cucumber it is the examples that make one, whatever its keyword."""
        plain = self._with_steps
        if not isinstance(plain, _Outline):
            del self._container.scenarios[-1], self._container.run_items[-1]
            self._with_steps = _Outline(self._file, plain.line, plain.keyword, plain.name, plain.tags)
            self._with_steps.steps, self._with_steps.description = plain.steps, plain.description
            self._container.add_scenario(self._with_steps)
        return self._with_steps

    def _add_step(self, line: int, keyword: str, text: str) -> None:
        kind = self._keywords.kind_of_step(keyword) or self._kind_before(keyword)
        self._with_steps.steps.append(LeanStep(self._with_steps.filename, line, keyword.rstrip(), kind, text))
        self.heading = self._with_steps

    def _kind_before(self, keyword: str) -> str:
        steps, background = self._with_steps.steps, self._container.background
        if not steps and background and not keyword.startswith("*"):
            steps = background.steps or background.inherited_steps
        return str(steps[-1].step_type) if steps else "given"

    def _add_row(self, line: int, cells: list[str]) -> None:
        if self.table is not None:
            self.table.add_row(cells, line)
        else:
            owner = self.heading if isinstance(self.heading, model.Examples) else self._step_with_argument()
            self.table = owner.table = model.Table(cells, line=line)
            self.table.open_rows = []

    def _add_fence(self, token: Any) -> None:
        if self.fence is None:
            self.fence, self._doc_string = token, []
        else:
            media_type, line = self.fence.matched_text or "text/plain", self.fence.location["line"]
            self._step_with_argument().text = model.Text("\n".join(self._doc_string), media_type, line)
            self.fence = None

    def _step_with_argument(self) -> Any:
        step = self._with_steps.steps[-1]
        if BEHAVE_STRIP_STEPS_WITH_TRAILING_COLON:
            step.name = step.name.removesuffix(":")
        return step


class _Outline(model.ScenarioOutline):  # type: ignore[misc]  # behave has no type annotations
    """behave's leaves the placeholders in a doc string's media type."""

    @property
    def scenarios(self) -> Any:
        known, scenarios = self._scenarios, super().scenarios
        if scenarios is not known:
            rows = (row for examples in self.examples if examples.table for row in examples.table)
            for scenario, row in zip(scenarios, rows, strict=True):
                for text in (step.text for step in scenario.steps if step.text is not None):
                    text.content_type = model.ScenarioOutlineBuilder.render_template(text.content_type, row)
        return scenarios
