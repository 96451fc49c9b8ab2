"""Validators, constraints and choices for columns, made from what the records in `rules` declare."""

import math
from functools import reduce
from operator import or_
from typing import get_args

from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator
from django.db import models

from skirmish.rules.limits import MOVE_M, Range


def within(allowed: Range) -> list[BaseValidator]:
    ends = (MinValueValidator(allowed.low), MaxValueValidator(allowed.high))
    return [validator for validator in ends if math.isfinite(validator.limit_value)]


def choices_of(literal: object) -> list[tuple[str, str]]:
    """A `Literal` type's values. The empty one is left to `blank=True`."""
    return [(value, value.capitalize()) for value in get_args(literal) if value]


def movement_limit_check(column: str, name: str) -> models.CheckConstraint:
    return models.CheckConstraint(condition=models.Q(**{f"{column}__range": (MOVE_M.low, MOVE_M.high)}), name=name)


def reference_check(name: str, *columns: str) -> models.CheckConstraint:
    """Requires exactly one of these foreign keys, unless the row's `invalid_values` hold what it refers to."""
    only = (models.Q(**{f"{each}__isnull": each != given for each in columns}) for given in columns)
    condition = reduce(or_, only, models.Q(invalid_values__isnull=False))
    return models.CheckConstraint(condition=condition, name=name)
