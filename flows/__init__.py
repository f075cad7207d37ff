"""Prefect flows, imported as `yat.flows`. They wrap plain functions and hold no rules."""
