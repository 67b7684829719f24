"""The host's own components. The name does not collide with anything that the memory manager installs."""
