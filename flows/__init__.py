"""The Prefect flows, imported as `yat.flows`. Each wraps plain functions of yat as tasks, and holds no rules."""
