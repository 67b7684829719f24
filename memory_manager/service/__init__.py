"""The operations. Each is one transaction, checked by `domain.access`."""
