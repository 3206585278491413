"""What Tab offers after ``%%linalg`` and ``%linalg``."""

from IPython.core.completer import (
    CompletionContext,
    SimpleCompletion,
    SimpleMatcherResult,
    context_matcher,
)

from ..flags import FLAGS
from ..options import MODES


@context_matcher(priority=1)  # type: ignore[untyped-decorator]
def complete(context: CompletionContext) -> SimpleMatcherResult:
    *before, word = context.text_until_cursor.lstrip().split(" ")
    offered = _offered([each for each in before if each])
    found = [SimpleCompletion(each, type="keyword") for each in offered if each.startswith(word)]
    return {"completions": found, "matched_fragment": word, "suppress": bool(found)}


def _offered(given: list[str]) -> list[str]:
    if given == ["%linalg"]:
        return ["on", "off"]
    if (given[:1] != ["%%linalg"] and given[:2] != ["%linalg", "on"]) or given[-1] == "--device":
        return []
    modes = [] if MODES.keys() & given else [*MODES]
    return [each for each in [*modes, *(flag.split()[0] for flag in FLAGS)] if each not in given]
