"""The one thing that OpenSSL's configuration can take away: the SHA-256 that matplotlib uses."""

import hashlib

from secnvm.errors import InputError

FAULT = "OpenSSL's configuration allows no SHA-256, as with fips=yes and no FIPS provider"
REMEDY = "activate that provider, or set OPENSSL_CONF=/dev/null for secnvm"


def has_sha256() -> bool:
    try:
        hashlib.sha256()
    except ValueError:
        return False
    return True


def require_sha256() -> None:
    if not has_sha256():
        raise InputError(f"matplotlib cannot draw, since {FAULT}: {REMEDY}")
