"""The `cropcore` command, which is also `python -m cropcore`."""

import sys
import traceback

from cropcore import cli


class _SklearnHiddenFromXgboost:
    """XGBoost spends most of a second importing scikit-learn, for wrappers that we never use. Others still find it."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        callers = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(sys._getframe()))
        if name == "sklearn" and "xgboost.compat" in callers:
            raise ModuleNotFoundError(name=name)


def main() -> int:
    sys.meta_path.insert(0, _SklearnHiddenFromXgboost())
    return cli.main()


if __name__ == "__main__":
    raise SystemExit(main())
