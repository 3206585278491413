"""The questions that a kernel puts to the explainer. Each may raise `BridgeError`."""

from __future__ import annotations

import contextlib
import secrets
import sys
import traceback
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from . import unfinished
from .calls.site import Site, sites_of
from .explainer import ask, may_explain
from .kernel_facts import kernel_facts
from .pinned import pinned_by

if TYPE_CHECKING:
    from .. import _protocol as protocol
    from .calls.failed_call import FailedCall

#: Of a longer text, this many characters are read at each end.
_LONGEST_END = 2**17
#: Their messages quote the user's code, which may mention anything.
_NEVER_NUMERICAL = (NameError, SyntaxError)


def about_text(text: str) -> protocol.Answer:
    return ask({"type": "text", "text": _shortened(text)})


def about_failure(
    error: BaseException | None,
    output: str = "",
    warned: FailedCall | None = None,
    known: protocol.Facts | None = None,
    is_fresh: bool = True,
) -> protocol.Answer:
    """`output` was printed before the error, and `warned` is the call of a warning in it.

    An error is fresh if none of the user's code has run since it ended a cell.
    """
    facts = known.copy() if known else {}
    output = _shortened(output)
    if error is not None and _is_worth_asking(error):
        chain = _chain(error)
        text = _shortened(
            "\n".join("".join(traceback.format_exception(each, chain=False)) for each in chain)
        )
        sites = [site for each in chain for site in sites_of(each.__traceback__)]
        # A Dask task may have failed on another machine, of which this one shows nothing.
        if any(site.module == "distributed.client" for site in sites):
            return about_text(text)
        now, earlier = pinned_by(error.__traceback__), facts.get("pinned", {"gpu": 0, "host": 0})
        facts["pinned"] = {
            "gpu": max(now["gpu"], earlier["gpu"]),
            "host": max(now["host"], earlier["host"]),
        }
        if not is_fresh:
            facts["gpusRead"] = "since"
        if line := next((site.line for site in sites if site.is_users), ""):
            facts["line"] = line[:500]
        call = None
        # Where the call cannot be read, the text still has its explanation.
        with contextlib.suppress(Exception):
            call = _call_of(error, is_fresh)
        if answer := about_call(call, text, output, facts, [type(each) for each in chain]):
            return answer
    if not may_explain(output):
        return {}
    if warned:
        warned.settle()
    return about_call(warned, "", output, facts)


def about_call(
    call: FailedCall | None,
    error: str = "",
    output: str = "",
    facts: protocol.Facts | None = None,
    raised: Sequence[type] = (),
    is_patient: bool = False,
) -> protocol.Answer:
    """For a diagnosis on demand, raises `TypeError` or `ValueError` for what is no matrix."""
    kernel = kernel_facts()
    kernel["facts"].update(facts or {})
    # Only IPython has the magic that goes on.
    token = secrets.token_hex(4) if "IPython" in sys.modules and not is_patient else None
    inquiry: protocol.FailureInquiry = {
        "type": "failure",
        "error": error,
        "output": output,
        "raised": [[base.__name__ for base in each.__mro__] for each in raised],
        "kernel": kernel,
        "held": call.held(token, is_patient) if call else None,
    }
    answer = ask(inquiry, call)
    if answer.get("isUnfinished") and call and token:
        unfinished.held.clear()
        unfinished.held[token] = inquiry, call
    return answer


def about_unfinished(token: str | None) -> protocol.Answer:
    """Go on with a diagnosis that ran out of time: the last, if no token is given."""
    found = unfinished.held.pop(token or next(iter(unfinished.held), ""), None)
    if found is None:
        return {"remark": "This kernel no longer holds that diagnosis. Run its cell again."}
    inquiry, call = found
    facts = inquiry["kernel"]["facts"]
    return about_call(call, inquiry["error"], inquiry["output"], facts, is_patient=True)


def about_fallback(reason: str, causes: tuple[protocol.CauseId, ...]) -> protocol.Answer:
    if not (causes or may_explain(reason)):
        return {}
    return ask({"type": "fallback", "text": reason, "causes": causes, "kernel": kernel_facts()})


def about_past(answer: protocol.Answer) -> protocol.Answer:
    """An earlier answer, with what has changed on the GPU since."""
    if "moment" not in answer:
        return answer
    return ask({"type": "past", "moment": answer["moment"], "kernel": kernel_facts()})


def _is_worth_asking(error: BaseException) -> bool:
    sites = sites_of(error.__traceback__)
    # Such as our own refusal to diagnose what is no matrix.
    if sites and sites[0].module.startswith(__package__):
        return False
    if may_explain(_messages(error)):
        return True
    if isinstance(error, _NEVER_NUMERICAL) or "numpy" not in sys.modules:
        return False
    from .calls.failed_call import is_numerical

    return is_numerical(sites)


def _call_of(error: BaseException, is_fresh: bool) -> FailedCall | None:
    """The last of the chain that a call raised, and not the user's own ``raise``."""
    if "numpy" not in sys.modules:
        return None
    from .calls.failed_call import FailedCall

    chain = _chain(error)
    by_error = [sites_of(each.__traceback__) for each in chain]
    at = max((at for at, sites in enumerate(by_error) if _was_called(sites)), default=-1) % len(
        chain
    )
    # A library may have caught an error of its own, whose frames hold the matrix.
    beneath = [
        site
        for sites in by_error[:at]
        if not any(each.is_users for each in sites)
        for site in sites
    ]
    call = FailedCall.at([*beneath, *by_error[at]], "error", type(chain[at]))
    if call:
        has_run_on = any(site.is_users and site.is_in_try for site in by_error[at])
        call.record["mayHaveChanged"] = has_run_on or not is_fresh
    return call


def _was_called(sites: list[Site]) -> bool:
    return next((site.operation is not None for site in sites if site.is_users), False)


def _chain(error: BaseException) -> list[BaseException]:
    """An error and those behind it, the earliest first."""
    found: dict[int, BaseException] = {}

    def behind(each: BaseException) -> Iterator[BaseException | None]:
        is_apart = each.__suppress_context__ or _is_new_failure(each)
        yield each.__cause__ or (None if is_apart else each.__context__)
        yield from each.exceptions if isinstance(each, BaseExceptionGroup) else ()

    waiting = [error]
    while waiting and len(found) < 50:
        each = waiting.pop()
        found[id(each)] = each
        waiting += [other for other in behind(each) if other is not None and id(other) not in found]
    return list(found.values())[::-1]


def _is_new_failure(error: BaseException) -> bool:
    """Whether the user had handled the error before it, and the handler then failed by itself."""
    handled = sites_of(error.__context__.__traceback__) if error.__context__ else []
    own = sites_of(error.__traceback__)
    return bool(
        handled and handled[-1].is_users and own and not (own[0].is_users and own[0].is_raise)
    )


def _messages(error: BaseException) -> str:
    return "".join(
        _shortened("".join(traceback.format_exception_only(each)))
        for each in _chain(error)
        if not isinstance(each, _NEVER_NUMERICAL)
    )


def _shortened(text: str) -> str:
    if len(text) <= 2 * _LONGEST_END:
        return text
    return f"{text[:_LONGEST_END]}\n{text[-_LONGEST_END:]}"
