"""The game's SQL. Each function works inside its caller's transaction.

The queries that every mail needs are built once, beside their functions: building one takes longer
than running it.
"""
