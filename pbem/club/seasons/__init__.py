"""A season: its invitations, its stages of tables, its final and its standings."""
