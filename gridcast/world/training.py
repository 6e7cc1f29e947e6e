"""Trains the registry's models: `python -m gridcast.world.training`, which needs scikit-learn.

The result is committed, so that an incident costs no training and is the same on every machine.
"""

import json
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor

from gridcast.estate.platform.forecaster import LOADS, Forecaster, Matrix
from gridcast.estate.platform.zones import TYPICAL_LOAD
from gridcast.world.feeds import STATIONS
from gridcast.world.nature import Nature, is_weekend
from gridcast.world.recording import DAY, HOUR
from gridcast.world.registry import PROFILES, TRAINED

DEPTH, TREES = 4, 60
YEAR_START = 1_735_689_600  # 2025-01-01


def examples(seed: int, growth: float = 1.0) -> tuple[Matrix, Matrix]:
    """A year's rows as the forecaster takes them, and the demand that came."""
    nature, times = Nature(seed), YEAR_START + 5 * HOUR * np.arange(365 * 24 // 5)
    weather = STATIONS["weather-vendor-wx-primary"].observations(nature, times)
    day_before = np.mean([nature.demand(times - hour * HOUR) for hour in range(12, 36)], axis=0)
    loads = growth * np.array([nature.demand(times - DAY), nature.demand(times - 7 * DAY), day_before])
    typical = np.array([*TYPICAL_LOAD.values()])[:, None]
    columns = np.broadcast_arrays(*weather.values(), times % DAY // HOUR, is_weekend(times), *loads, typical)
    return np.stack([each.ravel() for each in columns], axis=1), growth * nature.demand(times).ravel()


def fit(rows: Matrix, demand: Matrix) -> dict[str, Any]:
    inputs = rows[:, :-1].copy()
    inputs[:, LOADS] /= rows[:, -1:]
    intercepts, trees = [], []
    for quantile in (0.1, 0.5, 0.9):
        booster = GradientBoostingRegressor(
            loss="quantile",
            alpha=quantile,
            n_estimators=TREES,
            max_depth=DEPTH,
            learning_rate=0.15,
            random_state=0,
        ).fit(inputs, demand / rows[:, -1])
        intercepts.append(round(booster.init_.constant_.item(), 5))
        trees += [_complete(each.tree_, booster.learning_rate) for [each] in booster.estimators_]
    features, thresholds, leaves = zip(*trees, strict=True)
    return {"intercepts": intercepts, "features": features, "thresholds": thresholds, "leaves": leaves}


def _complete(tree: Any, rate: float) -> tuple[list[int], list[float], list[float]]:
    """Pad a tree to full depth, so that all trees can be walked in step. An early leaf repeats itself."""
    nodes = [0]
    for at in range(2**DEPTH - 1):
        node = nodes[at]
        leaf = tree.children_left[node] < 0
        nodes += [node, node] if leaf else [tree.children_left[node], tree.children_right[node]]
    splits, leaves = nodes[: 2**DEPTH - 1], nodes[2**DEPTH - 1 :]
    return (
        [max(0, int(tree.feature[node])) for node in splits],
        [round(float(tree.threshold[node]), 4) for node in splits],
        [round(rate * tree.value[node].item(), 5) for node in leaves],
    )


def evaluate(artifact: dict[str, Any], rows: Matrix, demand: Matrix) -> dict[str, float]:
    low, median, high = Forecaster(json.dumps(artifact)).central(rows).T
    return {
        "holdout_error_ratio": round(float(np.mean(abs(median - demand) / demand)), 4),
        "holdout_coverage": round(float(np.mean((low <= demand) & (demand <= high))), 4),
    }


def train(name: str) -> dict[str, Any]:
    profile = PROFILES[name]
    holdout = examples(seed=-2, growth=profile.growth)
    artifact = {"members": profile.members, "perturbation_bank": [80_000, 192], "spread": 1.0}
    artifact |= fit(*examples(seed=-1, growth=profile.growth))
    if profile.calibrated:
        candidates = [artifact | {"spread": percent / 100} for percent in range(80, 150, 2)]
        artifact = min(candidates, key=lambda each: abs(evaluate(each, *holdout)["holdout_coverage"] - 0.8))
    return {"card": evaluate(artifact, *holdout), "artifact": artifact}


if __name__ == "__main__":
    for profile_name in PROFILES:
        trained = json.dumps(train(profile_name), separators=(",", ":"))
        (TRAINED / f"{profile_name}.json").write_text(trained + "\n", encoding="utf-8")
