"""How much of a mail is read. Pictures and other attachments may be of any size."""

MAIL_BYTES = 64_000_000  # a 45 MB attachment, once encoded; of a larger mail we fetch the headers
MIME_DEPTH = 30
MIME_PARTS = 1_000
SIGNED_PIECES = 100_000  # S/MIME cuts its content into pieces of 1,000 bytes or more
HEADER_BYTES = 1_000_000  # of all parts together
FIELD_CHARACTERS = 20_000  # of one header field; the rest of it is not read
RECIPIENTS = 100  # the rest are not read
PARENTS = 100  # the older ones are not read

TEXT_BYTES = 4_000_000  # plain or HTML, with its quotes and without its embedded pictures
HTML_TAGS = 200_000
LINES = 50_000  # with the quotes
TYPED_LINES = 2_000
TYPED_LINE_CHARACTERS = 20_000

BOUNCE_BYTES = 200_000  # how far into each part of a bounce we look for our mail


class TooComplexError(Exception):
    """The mail's structure passes a limit."""


class TooLongError(Exception):
    """The mail's text passes a limit."""
