"""Where a routed cell's time went, and what would be faster."""
