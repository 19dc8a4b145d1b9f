"""Nim, a third game that lives wholly in this folder: the example for docs/architecture.md."""
