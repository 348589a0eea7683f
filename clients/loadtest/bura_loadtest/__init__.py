"""The load tester: bots that play through the public API, and the latencies that they see."""
