"""The image APIs of Gemini and OpenAI on loopback, for the real SDKs to talk to.

    with FakeImageVendor(faults=[RateLimit(0.01), Fault.DECLINE]) as vendor:
        model = build_image_model(vendor.selection("openai"))

A fault may also be bytes, which are sent in place of the picture. Chat requests go to `brain`.
"""

import asyncio
import base64
import json
from dataclasses import dataclass

from aiohttp import web
from PIL import Image

from tests.support.pictures import encoded
from tests.support.vendors import Exchange, FakeVendor, Fault, GeminiCodec, RateLimit, Raw, ResponsesCodec
from tests.support.vendors.wire import RejectedError, require

GEMINI_SIZES = {"16:9": (344, 192), "1:1": (256, 256), "4:5": (232, 288), "9:16": (192, 344)}


@dataclass(frozen=True)
class Drawing:
    """What one request asked for. `shape` is an aspect ratio or a size, as its vendor spells it."""

    model: str
    prompt: str
    shape: str
    reference: bytes | None


class FakeImageVendor(FakeVendor):
    """`faults` gives the fault, or None, of each picture request in order of arrival."""

    def __init__(self, brain=None, *, faults=()):
        super().__init__(brain)
        self.drawings = []
        self._faults = iter(faults)

    def selection(self, provider, **changes):
        return super().selection(provider, **{"image_provider": "auto"} | changes)

    async def _handle(self, http):
        if "/images/" in http.path:
            codec, read, answer = ResponsesCodec(), _openai_drawing, _openai_answer
        elif "image" in http.path or "banana" in http.path:
            codec, read, answer = GeminiCodec(), _gemini_drawing, _gemini_answer
        else:
            return await super()._handle(http)
        exchange = Exchange(0, http.path, {name.lower(): value for name, value in http.headers.items()})
        try:
            drawing, size = await read(http)
        except (RejectedError, LookupError, ValueError) as error:
            self._crashes.append(error)
            return web.Response(status=400)
        self.drawings.append(drawing)
        exchange.body["model"] = drawing.model
        match next(self._faults, None) if codec.key(exchange) == self.key else Fault.BAD_KEY:
            case None:
                reply = answer(encoded(Image.radial_gradient("L").resize(size), compress_level=1))
            case bytes(content):
                reply = answer(content)
            case Fault.DECLINE:
                reply = answer(None)
            case Fault.STALL:
                await asyncio.Event().wait()
            case Fault.SERVER_ERROR:
                reply = codec.error(500, "Internal server error")
            case RateLimit(seconds):
                reply = codec.rate_limit(seconds)
            case Raw() as raw:
                reply = raw
            case fault:
                reply = codec.refusal(fault, exchange)
        return web.json_response(reply.body, status=reply.status, headers=reply.headers)


async def _openai_drawing(http):
    is_edit = http.path == "/v1/images/edits"
    require(is_edit or http.path == "/v1/images/generations", "no such endpoint")
    fields = dict(await http.post()) if is_edit else await http.json()
    require(fields.keys() <= {"model", "prompt", "size", "quality", "image"}, "unknown fields")
    width, height = map(int, fields["size"].split("x"))
    require(width % 16 == height % 16 == 0 and 655_360 <= width * height <= 8_294_400, "invalid size")
    reference = None
    if is_edit:
        require(fields["image"].content_type == "image/jpeg", "unsupported mimetype")
        with fields["image"].file as file:
            reference = file.read()
    return Drawing(fields["model"], fields["prompt"], fields["size"], reference), (width // 4, height // 4)


def _openai_answer(content):
    if content is None:
        message = "Your request was rejected by the safety system."
        return Raw(400, {"error": {"message": message, "code": "moderation_blocked"}})
    return Raw(200, {"created": 1, "data": [{"b64_json": base64.b64encode(content).decode()}]})


async def _gemini_drawing(http):
    body = json.loads(await http.content.read())
    config, [content] = body["generationConfig"], body["contents"]
    require("IMAGE" in config["responseModalities"], "no picture was asked for")
    photos = [base64.urlsafe_b64decode(part["inlineData"]["data"]) for part in content["parts"][:-1]]
    model, shape = http.path.rpartition("/")[2].partition(":")[0], config["imageConfig"]["aspectRatio"]
    return Drawing(model, content["parts"][-1]["text"], shape, next(iter(photos), None)), GEMINI_SIZES[shape]


def _gemini_answer(content):
    if content is None:
        return Raw(200, {"candidates": [{"finishReason": "IMAGE_SAFETY"}]})
    picture, sketch = (
        {"inlineData": {"mimeType": "image/png", "data": base64.b64encode(each).decode()}}
        for each in (content, b"a sketch")
    )
    parts = [sketch | {"thought": True}, {"text": "Here it is."}, picture]
    return Raw(200, {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]})
