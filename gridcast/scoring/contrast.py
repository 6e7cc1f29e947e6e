"""Whether a piece of evidence tells an incident from its control: the same estate without the cause."""

import math

import numpy as np

from gridcast.incident.reader import Incident
from gridcast.scoring.evidence import Evidence, selector
from gridcast.scoring.presence import present, records

# Timings jitter by a few percent between any two runs.
_NOTICEABLE = 0.05


def stands_out(evidence: Evidence, incident: Incident, control: Incident) -> bool:
    """Words must be absent from the control. A whole series or table must differ from the control's."""
    if not present(evidence, control):
        return True
    if evidence.match or evidence.shows in ("future", "repeats"):
        return False
    if evidence.series:
        pairs = zip(_levels(evidence.series, incident), _levels(evidence.series, control), strict=True)
        return not all(math.isclose(*pair, rel_tol=_NOTICEABLE) for pair in pairs)
    # Lines, spans and objects carry times and ids that always differ, so they need words.
    return bool(evidence.table) and list(records(evidence, incident)) != list(records(evidence, control))


def _levels(text: str, incident: Incident) -> tuple[float, ...]:
    """The extremes, and the sum of the last values, which counts across the pods that came and went."""
    chosen = [each.values[~np.isnan(each.values)] for each in incident.series if selector(text)(each.labels)]
    values = [each for each in chosen if len(each)]
    joined = np.concatenate(values or [np.zeros(1)])
    return joined.min(), joined.max(), sum(each[-1] for each in values)
