"""Finding a refused certificate beneath the errors that libraries wrap around it."""

import ssl


def untrusted_certificate(error: BaseException | None) -> str | None:
    """Why a certificate was refused, if that is what led to this error."""
    if error is None:
        return None
    if isinstance(error, ssl.SSLCertVerificationError):
        return str(getattr(error, "verify_message", None) or error).rstrip(".")
    beneath = (*getattr(error, "exceptions", ()), error.__cause__ or error.__context__)
    return next(filter(None, map(untrusted_certificate, beneath)), None)
