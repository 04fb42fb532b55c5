"""Says why Cucumber's parser refused a line, and what was likely meant."""

from harness.gherkin.building import Builder
from harness.gherkin.keywords import Keywords, language_with_feature
from harness.gherkin.typos import Typo, Typos, misplaced

FENCES = ('"""', "```", "'''")
STRAY_TAGS = "Tags belong above a heading, and {}. Move the tags."


def why_refused(text: str, built: Builder, keywords: Keywords, typos: Typos) -> Typo:
    if built.feature is None:
        return _why_no_feature(text, keywords, typos)
    if heading := keywords.heading_of(text):
        return misplaced(text.partition(":")[0], heading)
    if built.tags:
        return typos.heading(text) or Typo(STRAY_TAGS.format("this line is none"), None)
    if text.startswith(("|", *FENCES)):
        kind = "table" if text.startswith("|") else "doc string"
        if built.heading.type == "examples":
            return Typo(f"This {kind} belongs to no step. Put it under one.", None)
        return Typo(f"The step above already has a {kind}, and takes only one. Join the two.", None)
    no_step = 'This line is not a step, a table row or a heading. If it is a comment, begin it with "#".'
    return typos.step(text, sure=True) or typos.heading(text) or Typo(no_step, None)


def _why_no_feature(text: str, keywords: Keywords, typos: Typos) -> Typo:
    code = language_with_feature(text.partition(":")[0].strip())
    if code and code != keywords.language:
        return Typo(f'This keyword is of another language. Begin the file with "# language: {code}".', None)
    typo = typos.heading(text)
    if typo and typo.mended and keywords.heading_of(typo.mended) == "feature":
        return typo
    feature = keywords.first("feature")
    return Typo(
        f'A feature file begins with "{feature}:". Add it, or make this line a comment with "#".', None
    )
