"""Seeded point clouds. The labels y are ±1, and a noise level runs from 0 to 1."""

import numpy as np
from numpy.random import Generator

from marginviz.learn.arrays import Floats

_ACROSS = np.array([0.8, 0.6])
_ALONG = np.array([-0.6, 0.8])


def separable(y: Floats, noise: float, rng: Generator) -> Floats:
    """Two clouds with an empty lane between them, which narrows as the noise grows."""
    distance = 1.0 - 0.9 * noise + np.abs(rng.normal(0, 0.9, len(y)))
    X: Floats = np.outer(y * distance, _ACROSS) + np.outer(rng.normal(0, 1.0, len(y)), _ALONG)
    return X


def overlapping(y: Floats, noise: float, rng: Generator) -> Floats:
    return np.outer(y, _ACROSS) + rng.normal(0, 0.3 + 1.2 * noise, (len(y), 2))


def outlier(y: Floats, noise: float, rng: Generator) -> Floats:
    """Separable, but for the first point: a negative far behind the positives."""
    X = separable(y, noise, rng)
    X[0] = 6.0 * _ACROSS - 3.5 * _ALONG
    return X


def badly_scaled(y: Floats, noise: float, rng: Generator) -> Floats:
    X: Floats = overlapping(y, 0.6 * noise, rng) * np.array([1.0, 1000.0]) + np.array([0.0, 5000.0])
    return X


def xor(y: Floats, noise: float, rng: Generator) -> Floats:
    side = np.where(np.arange(len(y)) % 2, 1.0, -1.0)
    X: Floats = np.column_stack([side, -side * y]) + rng.normal(0, 0.7 * noise, (len(y), 2))
    return X


def circles(y: Floats, noise: float, rng: Generator) -> Floats:
    angle = rng.uniform(0, 2 * np.pi, len(y))
    radius = np.where(y > 0, 0.8, 2.0)
    ring = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    X: Floats = ring + rng.normal(0, 0.4 * noise, (len(y), 2))
    return X


def moons(y: Floats, noise: float, rng: Generator) -> Floats:
    angle = rng.uniform(0, np.pi, len(y))
    arc = np.column_stack([y * (2 * np.cos(angle) - 1), y * (2 * np.sin(angle) - 0.5)])
    X: Floats = arc + rng.normal(0, 0.5 * noise, (len(y), 2))
    return X


def clouds(centres: Floats, noise: float, rng: Generator) -> Floats:
    """A point near each of these, for any number of classes."""
    return centres + rng.normal(0, 0.2 + noise, centres.shape)
