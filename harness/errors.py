"""The two ways in which the harness and its plugins decline."""


class InputError(Exception):
    """A wrong call or unusable input. The message names the cause and the remedy."""


class NotApplicable(Exception):
    """A method cannot run on this data. Its entrants are listed as skipped, with this reason."""
