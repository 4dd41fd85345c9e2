"""The one place that turns what users bring into typed tables.

`find` lists sources. `delimited`, `workbook` and `frames` take them apart into cells, with
`header`, `rows` and `totals` telling data from the text around it. `numbers`, `times` and `words`
give the `readings` of `cells`, which add up to `evidence`. `typed` reads each column as the
`schema` says. `read` ties these together, and `plain` is a short cut for clean files of numbers.
"""

from sourcewise.tables.find import find_sources
from sourcewise.tables.manifest import Manifest, Terms, license_refusal, read_manifest
from sourcewise.tables.read import read_chunks, read_groups, read_table
from sourcewise.tables.schema import Meaning, Schema
from sourcewise.tables.source import Source, as_source, same_source
from sourcewise.tables.table import Column, Kind, Table
from sourcewise.tables.words import column_key

__all__ = [
    "Column",
    "Kind",
    "Manifest",
    "Meaning",
    "Schema",
    "Source",
    "Table",
    "Terms",
    "as_source",
    "column_key",
    "find_sources",
    "license_refusal",
    "read_chunks",
    "read_groups",
    "read_manifest",
    "read_table",
    "same_source",
]
