"""The content of an S/MIME mail that is signed but not in clear, as Outlook can send it.

The signature is not checked: it proves nothing that the service relies on.
"""

from asn1crypto import cms, core

from pbem.mail import limits

_NOT_CONTROL = b"\t\r\n" + bytes(range(32, 256))


def signed_content(ber: bytes) -> bytes | None:
    """Return the signed MIME entity, or None if it is encrypted, damaged or in too many pieces."""
    # Each piece begins with a control character, and the text in the pieces has hardly any.
    if len(ber.translate(None, _NOT_CONTROL)) > limits.SIGNED_CONTROL_BYTES:
        return None
    try:
        outer = cms.ContentInfo.load(ber)
        if outer["content_type"].native != "signed_data":
            return None
        content = outer["content"]["encap_content_info"]["content"]
        if not content.method:  # primitive: in one piece
            return bytes(content.contents)
        # asn1crypto's own joining takes quadratic time.
        pieces = core.SequenceOf(contents=content.contents, spec=core.OctetString)
        return b"".join(piece.contents for piece in pieces)
    except Exception:  # asn1crypto raises all sorts on damaged input
        return None
