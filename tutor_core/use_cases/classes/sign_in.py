"""Use cases for accounts and signing in. Each way in gives a token, which the browser keeps."""

import secrets
from datetime import timedelta
from functools import partial

from tutor_core.errors import RehearseError, explained
from tutor_core.language.words import plain
from tutor_core.learner.profile import Learner
from tutor_core.records import NOBODY, now
from tutor_core.school.accounts import (
    VISITOR,
    Account,
    Pass,
    SetupCode,
    SignIn,
    StaffRole,
    Viewer,
    as_typed,
    digest,
    hashed,
    matches,
    new_code,
    printed,
)
from tutor_core.school.classes import SchoolClass
from tutor_core.storage.store import NotFound
from tutor_core.use_cases.classes.throttle import throttled
from tutor_core.use_cases.permissions import require, require_admin, teaches
from tutor_core.use_cases.workspace import Workspace

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 200
_STAY = timedelta(hours=12)
_START, _SECRET = 2, 6


def needs_admin(workspace: Workspace) -> bool:
    return not workspace.store.find(Account)


def issue_setup_code(workspace: Workspace) -> str | None:
    """Makes a code for creating the first admin, or None if an account exists. Each server has its own."""
    require(workspace.viewer.role == "owner")
    if not needs_admin(workspace):
        return None
    workspace.store.put(SetupCode(hash=digest(code := new_code(12))))
    return printed(code)


def create_admin(workspace: Workspace, code: str, name: str, password: str) -> str:
    """Creates the first account, given the setup code from the terminal, and returns its token."""
    account = _account(name, "admin", password)
    with workspace.store.exclusive("accounts"), throttled(workspace.store, "setup"):
        issued = [one.hash for one in workspace.store.find(SetupCode)]
        if not needs_admin(workspace) or digest(as_typed(code)) not in issued:
            raise RehearseError("That is not the code in the terminal, or it has been used.")
        workspace.store.put(account)
        workspace.store.delete(SetupCode, NOBODY)
    return _token(workspace, account.id)


def as_staff(workspace: Workspace, name: str, password: str, browser: str) -> str:
    """Signs in a teacher or an admin, and returns their token."""
    with throttled(workspace.store, f"staff/{plain(name)}", browser):
        account = _with_name(workspace, name)
        if not matches(password[:LONGEST_PASSWORD], account.hash if account else None) or not account:
            raise RehearseError("The name or the password is wrong.")
    return _token(workspace, account.id)


def as_learner(workspace: Workspace, class_code: str, personal_code: str, browser: str) -> str:
    """Signs in a learner and returns their token. Tries count by code prefix, so no class is locked out."""
    store, class_code, code = workspace.store, as_typed(class_code), as_typed(personal_code)
    with throttled(store, f"learner/{class_code}/{code[:_START]}", browser):
        passes = [
            one
            for c in store.find(SchoolClass)
            if c.code == class_code
            for one in store.find(Pass, None, c.id)
        ]
        found = next((one for one in passes if one.start == code[:_START]), None)
        if not matches(code, found.hash if found else None) or not found:
            raise RehearseError("One of the codes is wrong. Check both, or ask your teacher for a new one.")
    return _token(workspace, found.owner)


def viewer_for(workspace: Workspace, token: str) -> Viewer:
    """Whoever is signed in with the token, or a visitor."""
    store, owner = workspace.store, token.partition(".")[0]
    if not _is_valid(workspace, token):
        return VISITOR
    staff = [Viewer(id=one.id, name=one.name, role=one.role) for one in store.find(Account, NOBODY, owner)]
    learner = [Viewer(id=one.id, name=one.name, role="learner") for one in store.find(Learner, owner)]
    return next(iter(staff + learner), VISITOR)


def sign_out(workspace: Workspace, token: str) -> None:
    workspace.store.delete(SignIn, workspace.viewer.id, digest(token))


def issue_code(workspace: Workspace, learner: Learner) -> str:
    """Returns a new personal code, which cannot be shown again.

    The old code and its sign-ins stop working.
    """
    require(teaches(workspace, learner.id))
    if not learner.class_id:
        raise RehearseError("Only a learner in a class has a code.")
    with workspace.store.exclusive("passes"):
        taken = {one.start for one in workspace.store.find(Pass, None, learner.class_id)}
        while (code := new_code(_START + _SECRET))[:_START] in taken:
            continue
        workspace.store.put(
            Pass(
                id=learner.id,
                owner=learner.id,
                class_id=learner.class_id,
                start=code[:_START],
                hash=hashed(code),
            )
        )
    workspace.store.delete(SignIn, learner.id)
    return printed(code)


def accounts(workspace: Workspace) -> list[Account]:
    require_admin(workspace)
    return sorted(workspace.store.find(Account), key=lambda account: plain(account.name))


def add_account(workspace: Workspace, name: str, role: StaffRole, password: str) -> Account:
    """Adds a teacher or an admin, under a name that no other account has."""
    require_admin(workspace)
    account = _account(name, role, password)
    with workspace.store.exclusive("accounts"):
        if _with_name(workspace, name):
            raise RehearseError("Another account has that name.")
        workspace.store.put(account)
    return account


def reset_password(workspace: Workspace, name: str, password: str) -> None:
    require_admin(workspace)
    if not (account := _with_name(workspace, name)):
        raise NotFound(f"There is no account called {name}.")
    _set_password(workspace, account, password)


def change_password(workspace: Workspace, old: str, new: str) -> str:
    """Changes the viewer's password, signs out every browser, and returns a new token for this one."""
    account = workspace.store.get(Account, NOBODY, workspace.viewer.id)
    with throttled(workspace.store, f"staff/{plain(account.name)}"):
        if not matches(old[:LONGEST_PASSWORD], account.hash):
            raise RehearseError("The old password is wrong.")
    _set_password(workspace, account, new)
    return _token(workspace, account.id)


def remove_account(workspace: Workspace, account: Account) -> None:
    """Removes an account and signs it out everywhere. The last admin cannot be removed."""
    require_admin(workspace)
    with workspace.store.exclusive("accounts"):
        if not any(other.role == "admin" and other.id != account.id for other in accounts(workspace)):
            raise RehearseError("A school needs one admin. Add another first.")
        workspace.store.delete(SignIn, account.id)
        workspace.store.remove(account)


def workspace_for(workspace: Workspace, token: str) -> Workspace:
    """The workspace as the token's holder may use it. Each permission check tests the token again."""
    return workspace.seen_while(viewer_for(workspace, token), partial(_is_valid, workspace, token))


def _account(name: str, role: StaffRole, password: str) -> Account:
    if not name.strip():
        raise RehearseError("An account needs a name.")
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise RehearseError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
    with explained():
        return Account(name=name, role=role, hash=hashed(password))


def _set_password(workspace: Workspace, account: Account, password: str) -> None:
    workspace.store.put(_account(account.name, account.role, password).model_copy(update={"id": account.id}))
    workspace.store.delete(SignIn, account.id)


def _with_name(workspace: Workspace, name: str) -> Account | None:
    return next((one for one in workspace.store.find(Account) if plain(one.name) == plain(name)), None)


def _token(workspace: Workspace, owner: str) -> str:
    for old in workspace.store.find(SignIn, owner):
        if old.until < now():
            workspace.store.remove(old)
    token = f"{owner}.{secrets.token_urlsafe()}"
    workspace.store.put(SignIn(id=digest(token), owner=owner, until=now() + _STAY))
    return token


def _is_valid(workspace: Workspace, token: str) -> bool:
    try:
        return workspace.store.get(SignIn, token.partition(".")[0], digest(token)).until > now()
    except NotFound:
        return False
