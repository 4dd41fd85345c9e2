"""`model.json` records which assumptions held, and claims no guarantee beyond them."""

import json
from dataclasses import replace

from theory.audits.cases import audit, generators
from theory.audits.runs import METHODS, Tables

pools = generators.map(Tables.draw)


def held(tables, method):
    saved = json.loads(tables.select(method).result_.to_json())
    return {assumption["name"]: assumption["held"] for assumption in saved["assumptions"]}


@audit(2, tables=pools)
def test_curvature_is_claimed_only_where_proved(tables):
    """Both methods record the assumptions that can fail, and `paper` never claims the rate."""
    records = {method: held(tables, method) for method in METHODS}
    names = {"overlap", "effective sample size", "conditioning", "gate margin"}
    assert all(names <= record.keys() for record in records.values())
    assert not records["paper"]["curvature"]


@audit(2, tables=pools)
def test_broken_assumptions_are_recorded(tables):
    """Overlap and ESS hold on a sound pool, and fail for a distant target and for short tables."""
    distant = replace(tables, target=tables.target.assign(height=tables.target["height"] + 50))
    short = replace(tables, sources={name: t.head(7) for name, t in tables.sources.items()})
    for method in METHODS:
        sound = held(tables, method)
        assert sound["overlap"] and not held(distant, method)["overlap"]
        assert sound["effective sample size"] and not held(short, method)["effective sample size"]
