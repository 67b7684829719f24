"""What every feature is built from. Not part of the public interface."""
