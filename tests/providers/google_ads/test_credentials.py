"""Credentials as Google's own clients read them, and where they may go."""

import json
from base64 import urlsafe_b64decode

import google.auth
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.oauth2.credentials import Credentials

from mads_core.errors import GoogleAdsError, InputError
from mads_core.google.api import client, list_customers, open_customer
from mads_providers import GoogleAdsClient
from mads_providers.google_ads.settings import read_settings
from tests.support.google_ads import CUSTOMER, MANAGER, SECRETS, FakeGoogleAds
from tests.support.google_ads.schema import RefusalError
from tests.support.sites import Site


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setattr(client, "WAITS", ())
    with FakeGoogleAds() as fake:
        yield fake


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("GOOGLE_ADS_CONFIGURATION_FILE_PATH", str(path := tmp_path / "google-ads.yaml"))
    return path


async def opened(settings=None):
    async with GoogleAdsClient(settings) as api:
        return await open_customer(api, "123-456-7890")


def lines(settings):
    return "".join(f"{key}: {value}\n" for key, value in settings.items())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_the_file_is_read_as_an_editor_saves_it(fake, file, encoding):
    text = f"# Mine\n{lines(fake.settings)}login_customer_id: INSERT_ID_HERE\nlogging:\n  version: 1\n"
    file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert (await opened()).currency == "USD"


def test_variables_override_the_file_and_a_whole_identity_replaces_its(file, monkeypatch):
    file.write_text(
        "client_id: a\nclient_secret: b\nrefresh_token: c\nlogin_customer_id: 0123456701\n", "utf-8"
    )
    monkeypatch.setenv("GOOGLE_ADS_CLIENT_ID", "z")
    assert (read_settings()["client_id"], read_settings()["login_customer_id"]) == ("z", "0123456701")
    monkeypatch.setenv("GOOGLE_ADS_JSON_KEY_FILE_PATH", "key.json")
    assert {"refresh_token", "login_customer_id"} & read_settings().keys() == {"login_customer_id"}


async def test_a_service_account_signs_for_itself_or_for_a_user(fake, tmp_path):
    secret = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    key = {
        "client_email": "robot@project.example",
        "private_key": secret.decode(),
        "token_uri": f"{fake.url}/token",
    }
    (path := tmp_path / "key.json").write_text(json.dumps(key), "utf-8")
    settings = {
        "endpoint": fake.url,
        "json_key_file_path": str(path),
        "impersonated_email": "me@shop.example",
    }
    assert (await opened(settings)).number == CUSTOMER
    claims = json.loads(urlsafe_b64decode(fake.token_requests[0]["assertion"].split(".")[1] + "=="))
    assert (claims["sub"], claims["scope"]) == ("me@shop.example", "https://www.googleapis.com/auth/adwords")


async def test_default_credentials_are_asked_for_only_when_the_file_says_so(fake, monkeypatch):
    monkeypatch.setattr(google.auth, "default", lambda scopes: (Credentials(SECRETS["access_token"]), None))
    assert await opened({"endpoint": fake.url, "use_application_default_credentials": "True"})
    with pytest.raises(InputError, match="run `mads login`"):
        await opened({"endpoint": fake.url, "use_application_default_credentials": "false"})


@pytest.mark.parametrize("manager", [{}, {"login_customer_id": "987-654-3210"}])
async def test_a_client_is_reached_through_its_manager_whether_that_is_named_or_not(fake, manager):
    fake.accessible = [fake.manager]
    async with GoogleAdsClient(fake.settings | manager) as api:
        assert await (await open_customer(api, CUSTOMER)).search("campaign", ["campaign.id"]) == []
        assert [(each.number, each.is_manager) for each in await list_customers(api)] == [
            (MANAGER, True),
            (CUSTOMER, False),
        ]
        with pytest.raises(InputError, match="cannot reach 111-222-3334"):
            await open_customer(api, "1112223334")


@pytest.mark.parametrize("key", ["endpoint", "token_uri"])
@pytest.mark.parametrize(
    "address",
    ["http://ads.invalid", "http://127.0.0.1.invalid", "https://me:pw@ads.invalid", "ftp://localhost"],
)
def test_a_secret_goes_in_the_clear_to_no_other_machine(fake, key, address):
    from mads_providers.google_ads.session import Session

    with pytest.raises(InputError, match="plain http is allowed only on this machine"):
        Session(fake.settings | {key: address})


async def test_no_proxy_sees_what_goes_to_this_machine(fake, monkeypatch):
    with Site() as proxy:
        for name in ("HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url())
        assert (bool(await opened(fake.settings)), proxy.requests) == (True, [])


async def test_no_error_quotes_a_secret(fake, file):
    async def failure(settings=None):
        with pytest.raises((InputError, GoogleAdsError)) as raised:
            await opened(settings)
        return f"{raised.value} {raised.value.__cause__}"

    file.write_text(f"client_id: a\nclient_secret: [{SECRETS['client_secret']}\n", "utf-8")
    said = [await failure(), await failure(fake.settings | {"refresh_token": "fake-refresh-token-dead"})]
    said.append(await failure(fake.settings | {"login_customer_id": SECRETS["client_secret"]}))
    said.append(await failure({"endpoint": fake.url, "json_key_file_path": SECRETS["client_secret"]}))
    fake.fault = lambda method, body: RefusalError("requestError.UNKNOWN", " ".join(SECRETS.values()))
    said.append(await failure(fake.settings))
    assert "fake-" not in " ".join(said)
    assert ["near line" in said[0], "invalid_grant" in said[1], "[hidden]" in said[4]] == [True] * 3
