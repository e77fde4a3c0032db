"""The curators' work: the queue, decisions one by one and in bulk, disputes, merges and the dashboard."""

from submissions.review.decisions import decide

__all__ = ["decide"]
