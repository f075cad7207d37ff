"""Measures yat: golden cases, the regression check, calibration, lookup and a simulated learner."""
