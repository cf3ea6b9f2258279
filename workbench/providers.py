"""The providers of judges, one row each. Everything else asks a provider's row and never compares its name.

The command line's help is built from this table, so the module imports nothing heavy.
"""

from typing import Literal, NamedTuple

from workbench.phrases import listed

Dialect = Literal["chat", "messages", "ollama"]
"""The form of requests and responses: OpenAI's Chat Completions, Anthropic's Messages, or Ollama's own."""

EXAMPLE_ADDRESS = "http://127.0.0.1:8000/v1"


class Provider(NamedTuple):
    """What the workbench knows about one provider. The defaults describe a paid service that imitates OpenAI."""

    name: str
    """Opens a judge's spec, and is stored in seals."""
    label: str
    """Its name in the app."""
    answers: Literal["server", "local", "files", "people", "imported"] = "server"
    """Where its verdicts come from. A `local` judge is computed in this process, with no model."""
    model_word: str | None = "MODEL"
    """What follows the colon in its spec; None if nothing does."""
    example_model: str = ""
    """Prefills the app's form."""
    options: tuple[str, ...] = ("effort", "temperature", "extra")
    """The judge options that it takes, apart from those that every provider does."""

    dialect: Dialect = "chat"
    client: Literal["openai", "azure", "anthropic", "bedrock", "vertex"] = "openai"
    """The SDK client that signs and sends its requests."""
    cap_field: str = "max_completion_tokens"
    """The field of a chat request that limits the output."""
    cache_breakpoints: bool = False
    """Whether its chat requests can mark where the part worth caching ends."""
    refuses: frozenset[str] = frozenset()
    """The optional parts of a request that it is known to refuse."""
    batch_api: Literal["openai", "anthropic"] | None = None
    concurrency: int = 16
    """The most calls in flight, unless the user says otherwise."""

    address: str | None = None
    """Its usual address, which the first of `address_variables` that is set replaces."""
    address_variables: tuple[str, ...] = ()
    takes_address: bool = False
    """Whether users run or rent a server of their own, so that `base_url` and `api_key_env` apply."""
    default_port: int | None = None
    """For a server whose address may be a bare host, to which the scheme and this port are added."""
    address_path: str = ""
    """Ends its address, and is added to one that names only the server."""
    key_variables: tuple[str, ...] = ()

    free: bool = False
    """Whether a server's calls cost nothing."""
    price_list: str | None = None
    """Its id in genai-prices. Without one, prices are looked up by the judge's address."""

    @property
    def spec(self) -> str:
        """How a user names such a judge, such as `openai:MODEL`."""
        return f"{self.name}:{self.model_word}" if self.model_word else self.name

    @property
    def needs_address(self) -> bool:
        """Whether only the user can say where its server is."""
        return self.takes_address and not (self.address or self.address_variables)

    @property
    def on_cloud(self) -> bool:
        """Whether its address follows from a region, and a cloud's own library can sign its requests."""
        return self.client in ("bedrock", "vertex")

    def takes(self, option: str) -> bool:
        return option in self.options or option not in SPECIAL_OPTIONS


_ROWS = (
    Provider(
        "anthropic",
        "Anthropic",
        example_model="claude-haiku-5-5",
        options=("effort", "extra"),
        dialect="messages",
        client="anthropic",
        batch_api="anthropic",
        address="https://api.anthropic.com",
        address_variables=("ANTHROPIC_BASE_URL",),
        key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        price_list="anthropic",
    ),
    Provider(
        "openai",
        "OpenAI",
        example_model="gpt-6-luna",
        cache_breakpoints=True,
        batch_api="openai",
        address="https://api.openai.com/v1",
        address_variables=("OPENAI_BASE_URL",),
        key_variables=("OPENAI_API_KEY",),
        price_list="openai",
    ),
    Provider(
        "azure",
        "Azure OpenAI",
        model_word="DEPLOYMENT",
        client="azure",
        address_variables=("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_BASE_URL"),
        takes_address=True,
        key_variables=("AZURE_OPENAI_AD_TOKEN", "AZURE_OPENAI_API_KEY"),
        price_list="azure",
    ),
    Provider(
        "gemini",
        "Google Gemini",
        cap_field="max_tokens",
        refuses=frozenset({"store"}),
        address="https://generativelanguage.googleapis.com/v1beta/openai",
        address_variables=("GOOGLE_GEMINI_BASE_URL",),
        address_path="/v1beta/openai",
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        price_list="google",
    ),
    Provider(
        "openrouter",
        "OpenRouter",
        cap_field="max_tokens",
        address="https://openrouter.ai/api/v1",
        address_variables=("OPENROUTER_BASE_URL",),
        key_variables=("OPENROUTER_API_KEY",),
        price_list="openrouter",
    ),
    Provider(
        "bedrock",
        "Claude on Amazon Bedrock",
        options=("effort", "extra"),
        dialect="messages",
        client="bedrock",
        address_variables=("ANTHROPIC_BEDROCK_BASE_URL",),
        key_variables=("AWS_BEARER_TOKEN_BEDROCK",),
        price_list="aws",
    ),
    Provider(
        "vertex",
        "Claude on Google Vertex AI",
        options=("effort", "extra"),
        dialect="messages",
        client="vertex",
        address_variables=("ANTHROPIC_VERTEX_BASE_URL",),
        price_list="google",
    ),
    Provider(
        "ollama",
        "Ollama",
        dialect="ollama",
        cap_field="max_tokens",
        concurrency=1,  # It serves one call at a time by default, and the wait in its queue counts towards the timeout.
        address="http://127.0.0.1:11434/v1",
        address_variables=("OLLAMA_BASE_URL", "OLLAMA_HOST"),
        takes_address=True,
        default_port=11434,
        address_path="/v1",
        free=True,
    ),
    Provider("openai-compatible", "An OpenAI-compatible server", takes_address=True),
    Provider(
        "simulated",
        "Simulated (no key, for trying things out)",
        "local",
        None,
        options=("noise", "seat_bias", "strictness"),
    ),
    Provider("reference", "Word overlap with the reference (no key)", "local", None, options=()),
    Provider("human", "People, on the Review page", "people", None, options=()),
    Provider("offline", "A model on your cluster, through files", "files"),
    Provider("imported", "Imported verdicts", "imported", None, options=()),
)

PROVIDERS = {row.name: row for row in _ROWS}

SELECTABLE = {row.name: row for row in _ROWS if row.answers != "imported"}
"""The providers that a user can name as a judge."""

SPECIAL_OPTIONS = {option for row in _ROWS for option in row.options}
"""The judge options that only some providers take."""

SPECS = listed([row.spec for row in sorted(SELECTABLE.values(), key=lambda row: not row.model_word)], "or")
"""Every form of a judge's spec, in words."""
