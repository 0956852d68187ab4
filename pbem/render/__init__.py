"""Turn a seat's view into a mail's words and pictures. Nothing here sees the true state."""
