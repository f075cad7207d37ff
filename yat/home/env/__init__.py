"""The files in an env's folder: env.toml, map.toml and plan.toml."""
