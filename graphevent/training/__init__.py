"""Fitting and tuning, and the generators of synthetic worlds."""
