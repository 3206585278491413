"""Our functions where PyTorch calls them: in its dispatcher, and under its compiler."""

from collections.abc import Callable
from typing import Any

import torch

from ...interception.frames import hide_our_frames


def keep_from_compiler(function: Any) -> None:
    """Have it run as it is, with all that it calls.

    ``torch.compiler.disable`` would import the compiler, which takes seconds.
    """
    frames = torch._C._dynamo.eval_frame
    skip = frames._FrameAction.SKIP
    frames.set_code_exec_strategy(function.__code__, frames._FrameExecStrategy(skip, skip))


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """For the dispatcher. It leaves no frame of ours in a traceback."""

    def run(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except BaseException as error:
            hide_our_frames(error)
            raise

    keep_from_compiler(run)
    return run
