"""One way to run a scenario, and many at once: workers, clusters, shards and watching."""
