"""The fake's HTTP side: sign-in, access, quota, paging, and the faults that a test asks for."""

import hashlib
import json
import re
import threading
from base64 import urlsafe_b64encode
from urllib.parse import parse_qsl, urlencode, urlsplit

from google.ads.googleads.v26.services.types import geo_target_constant_service as places
from google.ads.googleads.v26.services.types import keyword_plan_idea_service as ideas
from google.protobuf.json_format import ParseError

from tests.support.google_ads.account import Account
from tests.support.google_ads.constants import PLACES
from tests.support.google_ads.queries import rows_of
from tests.support.google_ads.rules import require
from tests.support.google_ads.schema import VERSION, RefusalError, canonical, service
from tests.support.sites import LOOPBACK, Handler, Server

CUSTOMER, MANAGER = "1234567890", "9876543210"
SECRETS = {
    "client_secret": "fake-client-secret-7f3a",
    "refresh_token": "fake-refresh-token-91bc",
    "developer_token": "fake-developer-token-55de",
    "access_token": "fake-access-token-20aa",
}
_CALL = re.compile(rf"/{VERSION}/(?:customers(?:/(\d+))?|geoTargetConstants)(?:/googleAds)?:(\w+)")
_MESSAGES = {
    "search": (service.SearchGoogleAdsRequest, service.SearchGoogleAdsResponse),
    "mutate": (service.MutateGoogleAdsRequest, service.MutateGoogleAdsResponse),
    "suggest": (places.SuggestGeoTargetConstantsRequest, places.SuggestGeoTargetConstantsResponse),
    "generateKeywordIdeas": (ideas.GenerateKeywordIdeasRequest, ideas.GenerateKeywordIdeaResponse),
}


class FakeGoogleAds:
    """`quota` is the operations of a day. `volumes` are by keyword; None is a level without the planner.

    `fault(method, body)` may return `"lose request"`, `"lose reply"`, a status, or a `RefusalError`. With
    `"land late"` the reply is lost, and the request lands only once another has read the account's ads.
    `after_request()` runs before the reply is sent. Without `checks_replies` a large account reads faster.
    """

    def __init__(self, quota=None, page_size=10_000, checks_replies=True, **account):
        self.account = Account(CUSTOMER, **account)
        self.manager = Account(MANAGER, "Agency", clients=[self.account])
        self.accessible = [self.account]
        self.quota, self.used, self.page_size, self.checks_replies = quota, 0, page_size, checks_replies
        self.volumes, self.requests, self.token_requests = None, [], []
        self.fault, self.after_request = lambda method, body: None, lambda: None
        self._lock, self._answers, self._challenge, self._late = threading.Lock(), {}, "", []

    def __enter__(self):
        self._server = Server((LOOPBACK, 0), _Handler)
        self._server.fake = self
        self.url = f"http://{LOOPBACK}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self):
        secrets = {name: secret for name, secret in SECRETS.items() if name != "access_token"}
        return {"endpoint": self.url, "token_uri": f"{self.url}/token", "client_id": "fake-client", **secrets}

    @property
    def environment(self):
        return {f"GOOGLE_ADS_{name.upper()}": value for name, value in self.settings.items()}

    @property
    def operations(self):
        """Every one that was sent to be carried out."""
        sent = (body for method, body in self.requests if method == "mutate" and not body.get("validateOnly"))
        return [each for body in sent for each in body["mutateOperations"]]

    def next_day(self):
        self.used = 0

    def answer(self, path, headers, content):
        """The status, the body and more headers; or None to hang up."""
        if path.startswith("/auth?"):
            return self._consent(dict(parse_qsl(urlsplit(path).query)))
        if path == "/token":
            return self._token(dict(parse_qsl(content.decode())))
        if headers.get("Authorization") != f"Bearer {SECRETS['access_token']}":
            return 401, {"error": {"code": 401, "message": "Request had invalid authentication credentials."}}
        if not (call := _CALL.fullmatch(path)):
            return 404, "<html>Not found</html>"
        number, method, body = call[1], call[2], json.loads(content or "{}")
        with self._lock:
            fault = self.fault(method, body)
            if fault == "land late":
                self._late.append(body["mutateOperations"])
            if fault in ("lose request", "land late"):
                return None
            self.requests.append((method, body))
            if isinstance(fault, int):
                return fault, f"<html>Trouble with {headers['Authorization']}</html>"
            try:
                if isinstance(fault, RefusalError):
                    raise fault
                reply = 200, self._call(number, method, body, headers.get("login-customer-id"))
            except RefusalError as refusal:
                reply = refusal.status, refusal.body()
            while self._late and "FROM ad_group_ad " in body.get("query", ""):
                self.account.mutate(self._late.pop())
            self.after_request()
        return None if fault == "lose reply" else reply

    def _call(self, number, method, body, through):
        # A refused request counts too, but for one that the quota itself refuses.
        cost = len(body.get("mutateOperations", ())) or 1
        wait = {"quotaErrorDetails": {"rateScope": "DEVELOPER", "retryDelay": "30000s"}}
        has_room = self.quota is None or self.used + cost <= self.quota
        require(has_room, "quotaError.RESOURCE_EXHAUSTED", "Too many requests.", status=429, details=wait)
        self.used += cost
        if method == "listAccessibleCustomers":
            return {"resourceNames": [f"customers/{each.number}" for each in self.accessible]}
        request, response = _MESSAGES[method]
        try:
            body = canonical(body, request)
        except ParseError as error:
            raise RefusalError("requestError.UNKNOWN", str(error)) from error
        reply = getattr(self, f"_{method}")(number and self._reach(number, through), body)
        return canonical(reply, response) if self.checks_replies else reply

    def _reach(self, number, through):
        start = next((each for each in self.accessible if each.number == (through or number)), None)
        found = [each for each in (start, *start.clients) if each.number == number] if start else []
        require(found, "authorizationError.USER_PERMISSION_DENIED", status=403)
        return found[0]

    def _search(self, account, body):
        require("pageSize" not in body, "requestError.PAGE_SIZE_NOT_SUPPORTED")
        key, start = (account.number, body["query"]), int(body.get("pageToken", 0))
        is_current = key in self._answers and self._answers[key][0] == account.version
        if not (start or (is_current and not self.checks_replies)):
            self._answers[key] = account.version, rows_of(account, body["query"])
        rows, end = self._answers[key][1], start + self.page_size
        return {"results": rows[start:end]} | ({"nextPageToken": str(end)} if end < len(rows) else {})

    def _mutate(self, account, body):
        require("partialFailure" not in body, "requestError.UNKNOWN", "operations here depend on each other")
        require(not account.clients, "contextError.OPERATION_NOT_PERMITTED_FOR_CONTEXT")
        operations = body.get("mutateOperations", [])
        names = account.mutate(operations, body.get("validateOnly", False))
        results = [
            {next(iter(operation)).replace("Operation", "Result"): {"resourceName": name}}
            for operation, name in zip(operations, names, strict=True)
        ]
        return {} if body.get("validateOnly") else {"mutateOperationResponses": results}

    def _suggest(self, _, body):
        names = body["locationNames"]["names"]
        require(len(names) <= 25, "geoTargetConstantSuggestionError.LOCATION_NAME_LIMIT")
        suggestions = [
            {"searchTerm": name, "reach": "1000", "geoTargetConstant": place}
            for name in names
            for place in PLACES
            if place["name"].lower().startswith(name.partition(",")[0].lower())
            and body.get("countryCode") in (None, place["countryCode"])
        ]
        return {"geoTargetConstantSuggestions": suggestions}

    def _generateKeywordIdeas(self, _, body):  # noqa: N802
        require(self.volumes is not None, "authorizationError.DEVELOPER_TOKEN_NOT_APPROVED", status=403)
        seeds = body["keywordSeed"]["keywords"]
        require(0 < len(seeds) <= 20, "collectionSizeError.TOO_MANY")
        require(len(body.get("geoTargetConstants", ())) <= 10, "collectionSizeError.TOO_MANY")
        results = [
            {"text": text, "keywordIdeaMetrics": metrics}
            for text, metrics in self.volumes.items()
            if any(seed.lower() in text for seed in seeds)
        ]
        return {"results": results}

    def _consent(self, query):
        """A person who is signed in, and agrees."""
        wanted = {"access_type": "offline", "prompt": "consent", "code_challenge_method": "S256"}
        assert wanted.items() <= query.items()
        assert query["scope"] == "https://www.googleapis.com/auth/adwords"
        self._challenge = query["code_challenge"]
        answer = urlencode({"state": query["state"], "code": "fake-code"})
        return 302, "", {"Location": f"{query['redirect_uri']}?{answer}"}

    def _token(self, form):
        self.token_requests.append(form)
        token = {"access_token": SECRETS["access_token"], "expires_in": 3599, "token_type": "Bearer"}
        proof = urlsafe_b64encode(hashlib.sha256(form.get("code_verifier", "").encode()).digest())
        if form.get("code") == "fake-code" and proof.decode().rstrip("=") == self._challenge:
            return 200, token | {"refresh_token": SECRETS["refresh_token"]}
        is_known = all(form.get(name) == SECRETS[name] for name in ("client_secret", "refresh_token"))
        if is_known or "assertion" in form:
            return 200, token
        return 400, {"error": "invalid_grant", "error_description": f"Bad token {form.get('refresh_token')}"}


class _Handler(Handler):
    def do_POST(self):  # noqa: N802
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.fake.answer(self.path, self.headers, content)
        if reply is None:
            self.close_connection = True
            return
        status, body, headers = (*reply, {})[:3]
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST  # noqa: N815
