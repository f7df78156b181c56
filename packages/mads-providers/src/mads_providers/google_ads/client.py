"""The port `GoogleAds`, for a user's credentials."""

from typing import TYPE_CHECKING, Self

from mads_core.google.api.port import Json, Reply
from mads_providers.google_ads.settings import Settings, read_settings

if TYPE_CHECKING:
    from mads_providers.google_ads.session import Session


class GoogleAdsClient:
    """An async context manager. `settings` have the keys of google-ads.yaml, and by default are the user's.

    They are read at the first request, which is an `InputError` if they hold no credentials.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings
        self._session: Session | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def request(self, path: str, body: Json | None = None, *, manager: str = "") -> Reply:
        if self._session is None:
            # A command that asks Google nothing does not pay for importing its libraries.
            from mads_providers.google_ads.session import Session

            self._session = Session(read_settings() if self._settings is None else self._settings)
        return await self._session.request(path, body, manager)
