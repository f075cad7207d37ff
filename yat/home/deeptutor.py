"""The `[deeptutor]` table of config.toml."""

from pydantic import Field

from yat.home.typed_files import Place, Typed


class Modes(Typed):
    """DeepTutor's capability for each mode of `yat learn`."""

    explain: str = Field(default="chat", pattern=r"^\w+$")
    deep: str = Field(default="deep_research", pattern=r"^\w+$")
    quiz: str = Field(default="deep_question", pattern=r"^\w+$")


class DeepTutorSettings(Typed):
    enabled: bool = True
    command: Place = Field(default="deeptutor", min_length=1)
    home: Place = ""
    modes: Modes = Field(default_factory=Modes)
    timeout_seconds: float = Field(default=180, gt=0)  # of silence, after which a run has hung
    build_timeout_seconds: float = Field(default=3600, gt=0)
