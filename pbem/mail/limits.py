"""How much of a mail is read. Pictures and other attachments may be of any size."""

MAIL_BYTES = 64_000_000  # a 45 MB attachment, once encoded; of a larger mail we fetch the headers
MIME_DEPTH = 30
MIME_PARTS = 1_000
MAIL_LINES = 1_200_000  # more than MAIL_BYTES of base64 has
SIGNED_CONTROL_BYTES = 200_000  # two for each piece of S/MIME, which holds 1,000 bytes or more
HEADER_BYTES = 1_000_000  # of all parts together
FIELD_CHARACTERS = 20_000  # of one header field; the rest of it is not read
MIME_FIELD_CHARACTERS = 1_000  # of a Content- field: `email` splits one in quadratic time
RECIPIENTS = 100  # the rest are not read
PARENTS = 100  # the older ones are not read

TEXT_BYTES = 4_000_000  # plain or HTML, with its quotes and without its embedded pictures
HTML_TAGS = 200_000
HTML_DEPTH = 5_000  # elements that are open at once
HTML_ATTRIBUTES = 100  # of one element
LINES = 50_000  # with the quotes
TYPED_LINES = 2_000
TYPED_LINE_CHARACTERS = 20_000

BOUNCE_BYTES = 200_000  # how far into each part of a bounce we look for our mail


class TooComplexError(Exception):
    """The mail's structure passes a limit."""


class TooLongError(Exception):
    """The mail's text passes a limit."""
