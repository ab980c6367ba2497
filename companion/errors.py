"""The one error that is the input's fault rather than the program's."""


class BadInput(ValueError):
    """Its message is one line that names the cause. Commands print it and exit with status 2."""
