"""The app that browser tests share: the demo, plus the pages in `pages`."""
