"""What every bound component is built on: identity, actions, paging and live updates."""
