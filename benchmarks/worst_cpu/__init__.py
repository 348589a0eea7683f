"""The most CPU that one call of each public RPC can take: python -m benchmarks.worst_cpu.

Each call is made once, with the budgets lifted. Its cost is that of all the services' threads, with
the work that follows the answer, less their idle rate. A case runs for a new account, for one at
its limits with a long history, and for that one again as JSON through the gateway. Then each field
is made too long, to find the costliest refusal.
"""
