"""Private: checks a finished tournament from its public data alone."""

from eights.verification.errors import CannotVerify, VerificationError
from eights.verification.tournament import Verified, require_verifiable, verify

__all__ = ["CannotVerify", "VerificationError", "Verified", "require_verifiable", "verify"]
