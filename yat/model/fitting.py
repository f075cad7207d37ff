"""Fits a request to a model and its server, and tells when that cannot be done."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from yat.home.services import ANTHROPIC, OLLAMA, Service
from yat.model.abilities import Abilities
from yat.model.refusals import Limit, OverLimit
from yat.model.request import LEAST_REPLY_TOKENS, Json, Request, tokens_in

_MOST_CHARS_PER_TOKEN = 6  # English has between 4 and 5
_LEAST_CONTEXT = 2048  # tokens, of any server in use
_MOST_ERROR = 4  # times the estimate of its tokens, which no text exceeds: a token is at least a byte
_SHRINK = 0.8  # of a request that was too long, when the estimate of its tokens said that it would fit


def fitted(request: Request, service: Service, abilities: Abilities) -> Request:
    if service.is_free and not request.tools_allowed:  # these servers ignore `tool_choice`
        request = replace(request, tools=(), tools_allowed=True)
    if service != ANTHROPIC:
        request = replace(request, messages=[_with_pictures_last(message) for message in request.messages])
    room = abilities.context_tokens and max(abilities.context_tokens - tokens_in(request), LEAST_REPLY_TOKENS)
    return replace(request, max_tokens=min(filter(None, (request.max_tokens, room, abilities.reply_tokens))))


def limit_passed(request: Request, abilities: Abilities) -> Limit | None:
    """Asked before sending, since a server may drop tools, pictures or the start of a prompt with no error."""
    if request.tools and not abilities.tools:
        return "tools"
    if not abilities.vision and _has_pictures(request):
        return "vision"
    context = abilities.context_tokens
    return "context" if context and tokens_in(request) + LEAST_REPLY_TOKENS > context else None


def lowered(abilities: Abilities, refusal: OverLimit, request: Request) -> Abilities:
    """What the refusal of `request` shows. The same abilities if it blames something that the request did not have."""
    if refusal.limit == "tools":
        return replace(abilities, tools=False) if request.tools else abilities
    if refusal.limit == "vision":
        return replace(abilities, vision=False) if _has_pictures(request) else abilities
    stated, known = refusal.context_tokens, abilities.context_tokens
    if stated and (not known or stated < known):
        return replace(abilities, context_tokens=stated)
    if _MOST_ERROR * tokens_in(request) < (known or _LEAST_CONTEXT):  # so the cause is another
        return abilities
    return replace(abilities, context_tokens=round(_SHRINK * tokens_in(request)))


def was_cut(request: Request, service: Service, abilities: Abilities, tokens: Mapping[str, int]) -> bool:
    """Whether Ollama's counts show that it cut the prompt. It drops whole messages, or else keeps what just fits."""
    read = tokens.get("input_tokens", 0) + tokens.get("cache_read_tokens", 0)
    if service != OLLAMA or not abilities.context_tokens or not read:
        return False
    if read == abilities.context_tokens:
        return True
    # A low count alone proves nothing, as a server may leave out what it had cached: the prompt must be long too.
    chars = len(request.system) + sum(len(block.get("text", "")) for block in _blocks(request.messages))
    could_overflow = len(request.messages) > 1 and _MOST_ERROR * tokens_in(request) > abilities.context_tokens
    has_the_system_prompt = read >= len(request.system) / _MOST_CHARS_PER_TOKEN  # which is never dropped
    return could_overflow and has_the_system_prompt and read < chars / _MOST_CHARS_PER_TOKEN


def _has_pictures(request: Request) -> bool:
    return any(block.get("type") == "image" for block in _blocks(request.messages))


def _blocks(holders: Sequence[Json]) -> Iterator[Json]:
    """The blocks of messages, with those inside a tool's result."""
    for holder in holders:
        if isinstance(content := holder.get("content"), list):
            yield from content
            yield from _blocks(content)


def _with_pictures_last(message: Json) -> Json:
    """Other servers pass a tool's result on as text alone, so its pictures follow it in the same message."""
    blocks, pictures = [], []
    for block in message["content"]:
        inner = block.get("content")
        if isinstance(inner, list):
            pictures += [part for part in inner if part["type"] == "image"]
            blocks.append(block | {"content": [part for part in inner if part["type"] != "image"]})
        else:
            blocks.append(block)
    return message | {"content": blocks + pictures}
