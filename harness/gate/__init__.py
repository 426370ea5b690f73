"""The gate without pytest: cases, baselines, waivers, comparisons and shards."""
