"""Who is using the studio, and the records that prove it. No password, code or token is stored as it is."""

import hashlib
import re
import secrets
import unicodedata
from datetime import datetime
from typing import ClassVar, Literal

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from tutor_core.learner.profile import Name
from tutor_core.records import Frozen, Record

StaffRole = Literal["teacher", "admin"]
_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # Without those that look alike.
# OWASP's least settings for argon2id. A whole class signs in at once, on a small server.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Viewer(Frozen):
    """The person who is using the studio.

    An `owner` holds the data folder: the one person in solo mode, or whoever runs a command.
    """

    id: str
    name: str
    role: Literal["visitor", "learner", "owner"] | StaffRole

    @property
    def is_staff(self) -> bool:
        return self.role in ("teacher", "admin", "owner")

    @property
    def is_admin(self) -> bool:
        return self.role in ("admin", "owner")


OWNER = Viewer(id="owner", name="you", role="owner")
VISITOR = Viewer(id="visitor", name="", role="visitor")


class Account(Record):
    collection: ClassVar[str] = "accounts"

    name: Name
    """It is also what they sign in with."""
    role: StaffRole
    hash: str


class Pass(Record):
    """A learner's personal code. Its start finds the learner in their class, and the rest is the secret."""

    collection: ClassVar[str] = "passes"

    class_id: str
    start: str
    hash: str
    at: datetime | None = None
    """When it was made or last used. A learner whose slip was printed again has several."""
    used: bool = False

    @property
    def group(self) -> str:
        return self.class_id


class SetupCode(Record):
    collection: ClassVar[str] = "setup"

    hash: str


class SignIn(Record):
    """A signed-in session. Its id is its token's digest, and its owner is a learner or an account."""

    collection: ClassVar[str] = "sign_ins"

    until: datetime


def new_code(length: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def printed(code: str) -> str:
    """The code in groups of four, joined by dashes."""
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))


def as_typed(code: str) -> str:
    """Tidies a typed code for comparing: upper case, with no spaces, dashes or full-width letters."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", code[:100])).upper()


def hashed(secret: str) -> str:
    return _HASHER.hash(secret)


def matches(secret: str, stored: str | None) -> bool:
    """Whether the secret fits the stored hash.

    It takes as long with no hash, so the time does not reveal which names exist.
    """
    if stored is None:
        hashed(secret)
        return False
    try:
        return _HASHER.verify(stored, secret)
    except VerifyMismatchError:
        return False


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
