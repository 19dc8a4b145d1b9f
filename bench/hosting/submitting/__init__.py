"""Sending records to a ladder as a pull request."""

from bench.hosting.submitting.flow import Options, Submission, submit_paths

__all__ = ["Options", "Submission", "submit_paths"]
