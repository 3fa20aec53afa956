"""See how linear classifiers learn. Importing this package does not import Qt."""

__all__ = ["Fit", "fit", "show"]

# Nothing is imported yet, so that the command line can take over Ctrl+C first.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from marginviz.api import Fit, fit, show
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from marginviz import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
