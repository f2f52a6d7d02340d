"""Judging a classifier from positive and unlabelled rows alone."""

from pulib.metrics._lee_liu import lee_liu_score, lee_liu_scorer

__all__ = ["lee_liu_score", "lee_liu_scorer"]
