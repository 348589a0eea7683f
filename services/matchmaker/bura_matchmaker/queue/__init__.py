"""Pairing players who ask for the same terms."""
