"""The cluster's store. It needs the `cluster` extra."""
