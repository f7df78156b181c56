"""Drawing pictures side by side, each saved the moment that it exists."""

import asyncio
import logging
from collections.abc import Mapping
from functools import partial
from itertools import starmap
from pathlib import Path

from mads_core.agent.retry import Retrier
from mads_core.errors import ChatError, FetchError, StorageError
from mads_core.events import Emit, Step
from mads_core.google.account import Picture
from mads_core.google.kinds import Ratio
from mads_core.images.allotment import Failure, Order
from mads_core.images.pixels import UnreadableError, fit_picture, prepare_reference
from mads_core.images.port import ImageModel, reference_use
from mads_core.images.prompting import full_prompt
from mads_core.input import Input
from mads_core.support.files import write_file
from mads_core.support.reading import MEGABYTE
from mads_core.support.text import shorten
from mads_core.web import Web

logger = logging.getLogger(__name__)

LARGEST_PHOTO = 25 * MEGABYTE
STALL_SECONDS = 300
RETRY_SECONDS = 1.0
MOST_RATE_LIMITS = 8


class PictureGenerator:
    """After a failure that every picture would meet, such as a bad key, it asks for no more."""

    def __init__(self, advertiser: Input, model: ImageModel, web: Web | None, run_dir: Path) -> None:
        self._storage_error: StorageError | None = None
        self._advertiser = advertiser
        self._model = model
        self._web = web
        self._run_dir = run_dir
        self._stopped: Failure | None = None
        # A model that declines a picture once often draws it when asked again.
        self._retrier = Retrier(
            (RETRY_SECONDS,), lambda failure: not failure.ends_run, MOST_RATE_LIMITS, STALL_SECONDS
        )
        self._photos: dict[str, bytes | Failure] = {}
        self._photo_locks: dict[str, asyncio.Lock] = {}
        # A photo may take a few hundred megabytes while it is decoded.
        self._decoding = asyncio.Lock()

    async def draw_all(self, orders: Mapping[str, Order], parallel: int, emit: Emit) -> dict[str, Failure]:
        """The orders and the failures are by stored file."""
        places = asyncio.Semaphore(parallel)
        results: dict[str, Failure | None] = {}

        async def draw(file: str, order: Order) -> None:
            async with places:
                results[file] = failure = await self._draw(order.picture, self._run_dir / file)
            verdict = f" failed: {failure.reason}" if failure else ""
            emit(Step("images", f"{len(results)} of {len(orders)}: {order.label}{verdict}"))

        await asyncio.gather(*starmap(draw, orders.items()))
        if self._storage_error:
            raise self._storage_error
        return {file: failure for file, failure in results.items() if failure}

    async def _draw(self, picture: Picture, path: Path) -> Failure | None:
        reference = self._stopped or await self._reference(picture)
        if isinstance(reference, Failure):
            return reference
        try:
            await self._retrier.ask(partial(self._draw_once, picture, reference, path))
        except StorageError as error:
            self._storage_error, self._stopped = error, Failure(str(error), lasting=False)
        except ChatError as error:
            if not (error.ends_run or error.rate_limited):
                return Failure(str(error), lasting=not error.transient)
            self._stopped = self._stopped or Failure(str(error), lasting=False)
        else:
            return None
        return self._stopped

    async def _draw_once(self, picture: Picture, reference: bytes | None, path: Path) -> None:
        if self._stopped:
            raise ChatError(self._stopped.reason, ends_run=True)
        try:
            async with asyncio.timeout(STALL_SECONDS):
                prompt = full_prompt(picture, self._advertiser.design)
                content = await self._model.draw(prompt, picture.ratio, reference)
        except ChatError:
            raise
        except TimeoutError:
            raise ChatError(f"the model sent no picture in {STALL_SECONDS} s", transient=True) from None
        except Exception as error:
            # A fault in someone's own model must not cost the other pictures.
            logger.debug("the image model crashed", exc_info=True)
            raise ChatError(f"{type(error).__name__}: {shorten(str(error), 300)}") from error
        try:
            # One call, so that a picture which is paid for is saved even if the run is cancelled.
            await asyncio.to_thread(_save, content, picture.ratio, path)
        except UnreadableError as error:
            raise ChatError(f"what the model sent {error}") from error

    async def _reference(self, picture: Picture) -> bytes | Failure | None:
        """The brief's photo, downloaded once however many briefs name it."""
        if not picture.reference or reference_use(self._model) == "ignored":
            return None
        item = self._advertiser.items.get(picture.reference)
        if item is None or not item.image:
            return Failure(f"the catalog has no photo of {picture.reference}", lasting=True)
        async with self._photo_locks.setdefault(item.image, asyncio.Lock()):
            if item.image not in self._photos:
                self._photos[item.image] = await self._download(item.image)
        return self._photos[item.image]

    async def _download(self, url: str) -> bytes | Failure:
        if self._web is None:
            return Failure("this run has no web client to download the catalog's photos with", lasting=False)
        try:
            content = await self._web.download(url, LARGEST_PHOTO)
            async with self._decoding:
                return await asyncio.to_thread(prepare_reference, content)
        except FetchError as error:
            return Failure(f"the photo {shorten(url, 200)} cannot be downloaded: {error}", lasting=True)
        except UnreadableError as error:
            return Failure(f"the photo {shorten(url, 200)} {error}", lasting=True)


def _save(content: bytes, ratio: Ratio, path: Path) -> None:
    write_file(path, fit_picture(content, ratio))
