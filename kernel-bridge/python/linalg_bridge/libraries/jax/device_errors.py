"""Telling a failure of JAX's device from a mistake in the call."""

import re

#: JAX's fast dispatch raises XLA's status as a ValueError, with the code in front.
_STATUS = re.compile(r"[A-Z][A-Z_]+: ")
_DEVICE_FAILURE = re.compile(
    r"""
      RESOURCE_EXHAUSTED | out[ _]of[ _]memory
    | (?:cu|gpu|hip)(?:blas|solver)\w*Create
    | (?:cu|hip)(?:blas|solver)(?:Lt)?[ ]handle
    | (?:cu|hip)(?:blas|solver)(?:_STATUS_|[ ](?:has[ ])?)
      (?:not[ _](?:been[ ])?initialized | alloc | internal[ _]error | execution[ _]failed | arch)
    # XLA's own words for a stream that could not get its cuBLAS handle.
    | BLAS[ ]support | GetBlasGemmAlgorithms | blas\w*[ ]!=[ ]nullptr
    | launch[ ]cuBLAS | Blas[ ]\w+[ ]launch[ ]failed
    """,
    re.IGNORECASE | re.VERBOSE,
)
#: XLA tries several kernels for a product. Where all fail, it often drops their own errors.
_NO_KERNEL = re.compile(
    r"""
      autotun\w+[ ](?:failed|could[ ]not) | cannot[ ]autotune | failed[ ]to[ ]get[ ]configs
    | no[ ](?:valid|supported)[ ]configs?[ ]found | no[ ]configs[ ]could[ ]be
    | all[ ](?:supported[ ])?configs[ ]failed
    """,
    re.IGNORECASE | re.VERBOSE,
)


def device_failure(error: BaseException) -> str | None:
    """The line of an error that tells of a handle, device memory or autotuning, if any does."""
    if not isinstance(error, RuntimeError | ValueError):
        return None
    text = str(error)
    if isinstance(error, ValueError) and not _STATUS.match(text):
        return None
    lines = [line.strip() for line in text.splitlines()]
    telling = (
        line for sign in (_DEVICE_FAILURE, _NO_KERNEL) for line in lines if sign.search(line)
    )
    return next(telling, None)
