"""Audiences, owners, and the requests that other readers make."""
