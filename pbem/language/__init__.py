"""Parse and write commands, and hold sentences until they are translated. No I/O."""
