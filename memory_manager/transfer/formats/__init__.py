"""The three formats that an export is written in, each with what reading it back needs."""
