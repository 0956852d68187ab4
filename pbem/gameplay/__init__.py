"""Gathers the players, advances a game, and decides who is to be told what."""
