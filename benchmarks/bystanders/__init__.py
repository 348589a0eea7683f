"""What others feel while one account does its worst: python -m benchmarks.bystanders.

The account is at its limits, and repeats each case under the default budgets. Meanwhile another
process plays, and asks for advice and reviews. Run it on an idle machine.
"""
