"""The Gemini API's generateContent."""

from base64 import b64decode

from mads_core.agent import ChatRequest
from mads_core.agent.driver import compact_json
from tests.support.vendors.faults import Fault, Raw
from tests.support.vendors.wire import Codec, Conversation, arguments_object, require, seal, text_of

STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
OVER_QUOTA = "You exceeded your current quota, please check your plan and billing details."


class GeminiCodec(Codec):
    path = r"/v1(beta)?/models/[^/:]+:(generateContent|streamGenerateContent)$"
    fields = frozenset({"contents", "systemInstruction", "tools", "toolConfig", "generationConfig"})

    def key(self, exchange):
        return exchange.headers.get("x-goog-api-key")

    def streamed(self, exchange):
        return exchange.path.endswith(":streamGenerateContent")

    def decode(self, exchange):
        body, conversation = exchange.body, Conversation()
        for content in body["contents"]:
            require(content.get("parts"), "contents.parts must not be empty")
            if content["role"] == "model":
                self._read_reply(content["parts"], conversation)
            else:
                require(content["role"] == "user", "the role must be user or model")
                self._read_user(content["parts"], conversation)
        offered = body.get("tools", ())
        functions = [each for tool in offered for each in tool.get("functionDeclarations", ())]
        search = any("googleSearch" in tool for tool in offered)
        mixing = _get(body.get("toolConfig", {}), "includeServerSideToolInvocations")
        require(mixing or not (search and functions), "built-in tools need server-side tool invocations")
        return ChatRequest(
            text_of(body.get("systemInstruction", {}).get("parts")),
            conversation.messages,
            [
                self.tool(each["name"], each.get("description"), _get(each, "parametersJsonSchema") or {})
                for each in functions
            ],
            body.get("generationConfig", {}).get("maxOutputTokens", 4096),
            search,
        )

    def _read_user(self, parts, conversation):
        results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        self.insist(len(results) in {0, len(parts)}, "function responses must have a turn to themselves")
        for result in results:
            require(result["name"], "function_response.name cannot be empty")
            output = result["response"].get("output", result["response"].get("error", result["response"]))
            conversation.result(result.get("id"), output if isinstance(output, str) else compact_json(output))
        if text := text_of(parts):
            conversation.user(text)

    def _read_reply(self, parts, conversation):
        calls = [part for part in parts if "functionCall" in part]
        if calls and self.strict:
            # The SDK sends bytes in the URL-safe alphabet; the API takes either.
            signature = b64decode(calls[0].get("thoughtSignature", ""), altchars=b"-_")
            sealed = b64decode(seal(calls[0]["functionCall"]["id"]))
            require(signature == sealed, "Function call is missing a valid thought_signature")
        self.insist(calls or text_of(parts), "a model turn must hold data")
        conversation.assistant(text_of(part for part in parts if not part.get("thought")))
        for call in (part["functionCall"] for part in calls):
            conversation.call(call.get("id"), call["name"], call.get("args", {}))

    def encode(self, exchange):
        response, tokens = exchange.response, exchange.tokens
        parts = [] if response.text is None else [{"text": response.text}]
        # This API never passes on broken arguments: the call is left out.
        whole = [call for call in response.tool_calls if isinstance(arguments_object(call), dict)]
        for call in whole:
            signed = {"thoughtSignature": seal(call.id)} if call is whole[0] else {}
            function = {"id": call.id, "name": call.name, "args": arguments_object(call)}
            parts.append({"functionCall": function, **signed})
        reason = "STOP" if len(whole) == len(response.tool_calls) else "MALFORMED_FUNCTION_CALL"
        if response.cut_off or exchange.fault is Fault.DECLINE:
            reason = "MAX_TOKENS" if response.cut_off else "SAFETY"
        content = {"role": "model", "parts": parts} if parts else {"role": "model"}
        candidate = {"index": 0, "content": content, "finishReason": reason}
        if exchange.request.web_search:
            candidate["groundingMetadata"] = {"webSearchQueries": ["coffee"]}
        thoughts = tokens.output // 4
        return {
            "candidates": [candidate],
            "usageMetadata": {
                "promptTokenCount": tokens.input,
                "cachedContentTokenCount": tokens.cache_read,
                "candidatesTokenCount": tokens.output - thoughts,
                "thoughtsTokenCount": thoughts,
                "totalTokenCount": tokens.input + tokens.output,
            },
            "modelVersion": _model(exchange),
            "responseId": f"response-{exchange.number}",
        }

    def events(self, answer):
        candidate = answer["candidates"][0]
        parts = candidate["content"].get("parts", [])
        for part in parts[:-1]:
            yield None, {"candidates": [{"index": 0, "content": {"role": "model", "parts": [part]}}]}
        ending = {**candidate, "content": {"role": "model", "parts": parts[-1:]}}
        yield None, {**answer, "candidates": [ending]}

    def error(self, status, message, **details):
        listed = [
            {"@type": f"type.googleapis.com/google.rpc.{name}", **each} for name, each in details.items()
        ]
        error = {"code": status, "message": message, "status": STATUSES.get(status, "INTERNAL")}
        return Raw(status, {"error": {**error, "details": listed}})

    def rate_limit(self, seconds):
        wait = {} if seconds is None else {"RetryInfo": {"retryDelay": f"{seconds:g}s"}}
        return self.error(429, OVER_QUOTA, QuotaFailure=_quota("PerMinute"), **wait)

    def refusal(self, fault, exchange):
        return {
            Fault.BAD_KEY: self.error(
                400, f"API key not valid: {self.key(exchange)}.", ErrorInfo={"reason": "API_KEY_INVALID"}
            ),
            Fault.UNKNOWN_MODEL: self.error(404, f"models/{_model(exchange)} is not found for API version."),
            Fault.NO_QUOTA: self.error(
                429, OVER_QUOTA, QuotaFailure=_quota("PerDay"), RetryInfo={"retryDelay": "20s"}
            ),
            Fault.REFUSE_WEB_SEARCH: self.error(400, "Tool use with function calling is unsupported"),
        }[fault]

    def too_many_tokens(self, asked, cap):
        return f"maxOutputTokens is {asked} but the range is from 1 (inclusive) to {cap + 1} (exclusive)"


def _get(message, name):
    """The API takes a field's name in camel case or in snake case."""
    return next(
        (value for key, value in message.items() if key.replace("_", "").lower() == name.lower()), None
    )


def _model(exchange):
    return exchange.path.rpartition("/")[2].partition(":")[0]


def _quota(period):
    return {"violations": [{"quotaId": f"GenerateRequests{period}PerProjectPerModel"}]}
