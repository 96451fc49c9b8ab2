"""Whatever is typed, only the right password or an unused link signs anyone in."""

from unittest.mock import patch
from urllib.parse import quote

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from hypothesis import example, given
from hypothesis import strategies as st

from skirmish.web.access.links import sign_in_path
from skirmish.web.access.throttles import Throttle
from tests.properties.effort import tried
from tests.properties.fitness import as_postgresql_would
from tests.properties.typed import sendable

NAME, PASSWORD = "marta", "a long enough phrase"
names = st.sampled_from([NAME, NAME.upper(), f"{NAME}\0", "Żółw"]) | sendable
passwords = st.sampled_from([PASSWORD, PASSWORD.upper(), f"{PASSWORD} ", PASSWORD[:-1]]) | sendable


@pytest.fixture(autouse=True)
def account(db, settings):
    settings.OPEN_SIGN_UP = True
    with patch.object(Throttle, "take", return_value=True), connection.execute_wrapper(as_postgresql_would):
        yield User.objects.create_user(NAME, password=PASSWORD)


def post(path, **form):
    """The status, and the name of whoever is then signed in."""
    client = Client()
    return client.post(path, form).status_code, get_user(client).get_username()


@tried(80)
@given(name=names, password=passwords)
@example(name=NAME, password=PASSWORD)
def test_signing_in(name, password):
    is_right = (name.strip(), password) == (NAME, PASSWORD)
    assert post("/sign-in/", username=name, password=password) == ((302, NAME) if is_right else (200, ""))


@tried(60)
@given(name=names, password=passwords)
@example(name="Żółw", password=PASSWORD)
def test_signing_up_makes_an_account_that_signs_in_or_makes_none(name, password):
    with transaction.atomic():
        status, signed_in = post("/sign-up/", username=name, password1=password, password2=password)
        assert (status, User.objects.count()) == ((302, 2) if signed_in else (200, 1))
        assert signed_in.lower() != NAME
        if signed_in:
            assert post("/sign-in/", username=name, password=password) == (302, signed_in)
        transaction.set_rollback(True)


@tried(30)
@given(at=st.integers(0, 20), typed=sendable | st.sampled_from("aZ0-_"))
def test_a_link_with_anything_added_signs_nobody_in_and_spoils_nothing(account, at, typed):
    path = sign_in_path(account)
    token = path.split("/")[-2]
    mistyped = path.replace(token, token[:at] + quote(typed or "x", safe="") + token[at:])
    assert post(mistyped) in ((403, ""), (404, ""))
    assert post(path) == (302, NAME)
