"""The errors that a triage can end with."""


class InputError(Exception):
    """Wrong usage or input: trying again will not help."""


class InfrastructureError(Exception):
    """Trouble with the network, the disk or the sandbox. It is retried, and is never an outcome."""


class BuildUnavailable(Exception):
    """A build cannot be downloaded or installed, and a retry will not change that."""


class LinkError(Exception):
    """A link is dead, refused or too large. The message says which, and is shown in the verdict."""


class OutOfTime(Exception):
    """The triage has spent its budget, so a run was stopped or not started."""
