"""One turn of a lesson: context, orchestrator, capabilities, tools, loop and events."""
