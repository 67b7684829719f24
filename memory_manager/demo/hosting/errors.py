"""The one error that starting an app can raise."""


class LaunchFailed(Exception):
    """The app could not be built or served. The message says why."""
