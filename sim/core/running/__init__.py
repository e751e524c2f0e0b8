"""Playing trials, on threads or on a cluster, and tallying them."""
