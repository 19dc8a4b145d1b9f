"""A ladder's records: finding, verifying and importing them."""

from bench.records.importing import import_paths
from bench.records.scaffold import init_ladder
from bench.records.verdict import Trust, Verdict
from bench.records.verify import verify_ladder, verify_paths

__all__ = ["Trust", "Verdict", "import_paths", "init_ladder", "verify_ladder", "verify_paths"]
