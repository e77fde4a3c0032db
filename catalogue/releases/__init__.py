"""Numbered, unchanging copies of the curated set."""
