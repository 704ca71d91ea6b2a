"""Use cases for accounts and signing in. Each way in gives a token, which the browser keeps."""

import secrets
from datetime import timedelta
from functools import partial

from tutor_core.errors import RehearseError, explained
from tutor_core.language.words import plain
from tutor_core.learner.profile import Learner
from tutor_core.records import NOBODY, new_id, now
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
from tutor_core.translation import N_
from tutor_core.use_cases.classes.throttle import throttled
from tutor_core.use_cases.permissions import require, require_admin, teaches
from tutor_core.use_cases.workspace import Workspace

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 200
_STAY = timedelta(hours=12)
_START, _SECRET, _SPARES = 2, 6, 3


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
    return new_token(workspace, account.id)


def as_staff(workspace: Workspace, name: str, password: str, browser: str) -> str:
    """Signs in a teacher or an admin, and returns their token."""
    account = _with_name(workspace, name)
    passwords = "".join(
        sorted(one.hash for one in workspace.store.find(Account))
    )  # A new one frees the browser too.
    with throttled(workspace.store, _target(name, account), f"{browser}/{passwords}"):
        if not matches(password[:LONGEST_PASSWORD], account.hash if account else None) or not account:
            raise RehearseError(N_("The name or the password is wrong."))
    return new_token(workspace, account.id)


def as_learner(workspace: Workspace, class_code: str, personal_code: str, browser: str) -> str:
    """Signs in a learner and returns their token. Tries count by code prefix, so no class is locked out."""
    store, class_code, code = workspace.store, as_typed(class_code), as_typed(personal_code)
    if len(code) != _START + _SECRET:  # It is no guess, and a whole class may make the same slip.
        raise RehearseError(
            N_(
                "Your code has {count} letters and numbers. It is the second one on your slip.",
                count=_START + _SECRET,
            )
        )
    with throttled(store, f"learner/{class_code}/{code[:_START]}", browser):
        classes = [one.id for one in store.find(SchoolClass) if one.code == class_code]
        passes = [one for key in classes for one in store.find(Pass, None, key) if one.start == code[:_START]]
        if not passes:
            matches(code, None)  # So that the time does not tell which codes exist.
        if not (found := next((one for one in passes if matches(code, one.hash)), None)):
            raise RehearseError(
                N_("One of the codes is wrong. Check both, or ask your teacher for a new one.")
            )
    with store.exclusive("passes"):
        if found.id in {
            one.id for one in store.find(Pass, found.owner, found.class_id)
        }:  # It may just have been replaced.
            store.put(found.model_copy(update={"used": True, "at": now()}))
    return new_token(workspace, found.owner)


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
    """Returns a new personal code, which cannot be shown again. The old ones and their sign-ins stop working."""
    code = _new_pass(workspace, learner, keep=False)
    workspace.store.delete(SignIn, learner.id)
    return code


def spare_code(workspace: Workspace, learner: Learner) -> str:
    """Returns one more code, for a slip that was lost. Nobody is signed out, and the code in use still works."""
    return _new_pass(workspace, learner, keep=True)


def carry_codes(workspace: Workspace, learner: Learner) -> str | None:
    """Makes a learner's codes work in their new class. If they cannot, it returns a new one."""
    require(teaches(workspace, learner.id))
    store = workspace.store
    with store.exclusive("passes"):
        own, taken = (
            store.find(Pass, learner.id),
            {one.start for one in store.find(Pass, None, learner.class_id)},
        )
        if carried := [one for one in own if one.start not in taken]:
            for one in carried:
                store.put(one.model_copy(update={"id": new_id(), "class_id": learner.class_id}))
            for one in own:
                store.remove(one)
            return None
    return _new_pass(workspace, learner, keep=False)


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
    with throttled(workspace.store, _target(account.name, account)):
        if not matches(old[:LONGEST_PASSWORD], account.hash):
            raise RehearseError("The old password is wrong.")
    _set_password(workspace, account, new)
    return new_token(workspace, account.id)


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


def _new_pass(workspace: Workspace, learner: Learner, keep: bool) -> str:
    """With `keep`, the code that was used last and the newest unused ones stay valid too."""
    require(teaches(workspace, learner.id))
    if not learner.class_id:
        raise RehearseError("Only a learner in a class has a code.")
    store = workspace.store
    with store.exclusive("passes"):
        own = sorted(store.find(Pass, learner.id), key=lambda one: one.at or learner.created)
        # A code from format 1 has no date, and may be in use.
        used, unused = (
            [one for one in own if keep and (one.used or not one.at) == was] for was in (True, False)
        )
        kept = used[-1:] + unused[-_SPARES:]
        taken = {one.start for one in store.find(Pass, None, learner.class_id)}
        while (start := new_code(_START)) in taken:
            continue
        # Spare codes share their start, since a class has fewer than a thousand to give.
        start = next((one.start for one in kept), start)
        code = start + new_code(_SECRET)
        store.put(Pass(owner=learner.id, class_id=learner.class_id, start=start, hash=hashed(code), at=now()))
        for one in own:
            if one not in kept:
                store.remove(one)
    return printed(code)


def _target(name: str, account: Account | None) -> str:
    """What wrong tries are counted against. A new password starts the count afresh."""
    return f"staff/{plain(name)}/{account.hash if account else ''}"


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


def new_token(workspace: Workspace, owner: str) -> str:
    """Signs someone in. The caller has checked who they are."""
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
