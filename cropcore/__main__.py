"""The `cropcore` command, which is also `python -m cropcore`."""

import sys
from typing import Any, cast

from cropcore import cli


def main() -> int:
    if "train" not in sys.argv:
        # Only training uses scikit-learn, but XGBoost spends most of a second importing it unless it is hidden.
        sys.modules["sklearn"] = cast(Any, None)
    return cli.main()


if __name__ == "__main__":
    raise SystemExit(main())
