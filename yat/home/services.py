"""The services that `provider` in config.toml can name. All of them speak the Messages API."""

from typing import Literal, NamedTuple

Provider = Literal["none", "anthropic", "ollama", "llama.cpp", "lm-studio", "openrouter", "other"]


class Service(NamedTuple):
    provider: Provider
    title: str
    address: str = ""  # where calls go if `base_url` is not set
    key_variable: str = "YAT_API_KEY"
    is_hosted: bool = False  # it has one address, and always wants an API key
    is_free: bool = False
    to_start: str = "Check that it is up, and base_url in config.toml or YAT_BASE_URL."
    for_more_context: str = "Choose a model with a longer context, with `yat model setup`."
    billing_page: str = "the service's billing page"


ANTHROPIC = Service(
    "anthropic",
    "Claude",
    "https://api.anthropic.com",
    "ANTHROPIC_API_KEY",
    is_hosted=True,
    billing_page="the Billing page at platform.claude.com",
)
OLLAMA = Service(
    "ollama",
    "Ollama",
    "http://127.0.0.1:11434",
    is_free=True,
    to_start="Open the Ollama app, or run `ollama serve`.",
    for_more_context="Raise Context length in Ollama's settings, or run `OLLAMA_CONTEXT_LENGTH=16384 ollama serve`.",
)
LLAMA_CPP = Service(
    "llama.cpp",
    "llama.cpp",
    "http://127.0.0.1:8080",
    is_free=True,
    to_start="Start it with `llama-server -m MODEL.gguf`.",
    for_more_context="Start llama-server with `-c 16384` or more.",
)
LM_STUDIO = Service(
    "lm-studio",
    "LM Studio",
    "http://127.0.0.1:1234",
    is_free=True,
    to_start="Start the server in LM Studio's Developer tab, or run `lms server start`.",
    for_more_context="Load the model again in LM Studio, with a Context Length of 16384 or more.",
)
OPENROUTER = Service(
    "openrouter",
    "OpenRouter",
    "https://openrouter.ai/api",
    "OPENROUTER_API_KEY",
    is_hosted=True,
    billing_page="your settings at openrouter.ai",
)
OTHER = Service("other", "Another server")

SERVICES = {service.provider: service for service in (ANTHROPIC, OLLAMA, LLAMA_CPP, LM_STUDIO, OPENROUTER, OTHER)}
KEY_VARIABLES = frozenset(service.key_variable for service in SERVICES.values())
