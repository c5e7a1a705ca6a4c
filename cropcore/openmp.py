"""On macOS, XGBoost loads Homebrew's OpenMP library, while PyTorch and scikit-learn each bring their own.

Two copies crash the process once they start worker threads, whichever is imported first. With one thread they start
none: https://github.com/dmlc/xgboost/issues/11500, https://github.com/pytorch/pytorch/issues/191933
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

lazy from cropcore.errors import CropcoreError


def let_copies_coexist() -> None:
    """Must run before any of those libraries is loaded."""
    if sys.platform == "darwin":
        os.environ["OMP_NUM_THREADS"] = "1"
        # Otherwise the second copy aborts on finding the first. scikit-learn sets this too.
        os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "True")


@contextmanager
def required() -> Iterator[None]:
    """Around the import of XGBoost, whose own error is a ValueError of a dozen lines."""
    try:
        yield
    except ValueError as error:
        if sys.platform == "darwin" and "libomp" in str(error):
            raise CropcoreError("errors.no_libomp") from error
        raise
