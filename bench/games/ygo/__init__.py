"""Yu-Gi-Oh! on the real rules core, in YGO-Bench's terms and files."""
