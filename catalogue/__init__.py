"""The public, read-only side: browsing, cone search, exports and releases."""
