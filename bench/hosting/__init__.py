"""A ladder on GitHub: sending records, judging what is sent, and the runner that plays in Actions."""
