"""Many scenarios at once: workers, clusters, shards and watching. docs/running.md describes them."""
