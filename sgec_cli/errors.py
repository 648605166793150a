"""The two kinds of failure that a user is told about."""


class SgecError(Exception):
    """Wrong usage, unusable input or a broken set-up: the command stops with status 2."""


class RecordError(Exception):
    """One record cannot be processed. It gets an `error` field and the others go on."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
