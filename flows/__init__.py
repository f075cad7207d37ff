"""The Prefect flows, imported as `yat.flows`. Their tasks call plain functions of yat, and hold no rules."""
