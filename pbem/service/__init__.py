"""The service's steps, each a function that makes one pass. Only they open transactions."""
