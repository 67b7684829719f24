"""The demo's first page: a chat beside the memory panel."""
