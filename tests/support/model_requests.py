"""Requests for the model client, and what each kind of server says of its models."""

from yat.model.request import Request, user_message

TOOL = {"name": "lookup", "description": "Searches.", "input_schema": {"type": "object"}}
PICTURE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "A" * 40_000}}
PICTURE_RESULT = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "u", "content": [PICTURE]}]}


def asking(*messages, tools=(), **options):
    listed = [user_message(one) if isinstance(one, str) else one for one in messages or ["hi"]]
    return Request("chat", "v", "system", listed, tools, **options)


def send(client, request=None, shown=None, calls=None):
    return client.stream(
        request or asking(), ([] if shown is None else shown).append, ([] if calls is None else calls).append
    )


def llama_cpp(context=4096, *, tools=True):
    caps = {"chat_template_caps": {"supports_tools": tools}, "modalities": {"vision": False}}
    return {"/props": {"default_generation_settings": {"n_ctx": context}, **caps}}


def ollama(context=4096, can=("tools",)):
    """Its model shows its context only once it is loaded."""
    loaded = []
    return {
        "/v1/models": {"data": [{"id": "m:latest"}, {"id": "nomic-embed-text:latest"}]},
        "/api/show": {"capabilities": ["completion", *can], "model_info": {"llama.context_length": 131_072}},
        "/api/generate": lambda: loaded.append({"name": "m:latest", "context_length": context}) or {},
        "/api/ps": {"models": loaded},
    }


def lm_studio():
    loaded = [{"id": "m", "config": {"context_length": 8192}}]
    can = {"vision": True, "trained_for_tool_use": False}
    entry = {"key": "m", "max_context_length": 32_768, "loaded_instances": loaded, "capabilities": can}
    return {"/api/v1/models": {"models": [entry]}}


def openrouter(name="m"):
    entry = {
        "id": name,
        "context_length": 64_000,
        "architecture": {"input_modalities": ["text"]},
        "supported_parameters": ["tools"],
        "top_provider": {"max_completion_tokens": 4000},
        "pricing": {"prompt": "0.0000003", "completion": "0.0000012"},
    }
    return {"/v1/models": {"data": [entry, {"id": "auto", "pricing": {"prompt": "-1", "completion": "-1"}}]}}
